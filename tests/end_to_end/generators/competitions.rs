//! The generators of the domains that Autoscale does not scale, against the competitions' files.

use bdl::{domain::Registry, pddl, spec::Track};
use itertools::Itertools;

use super::meaning::statements;
use crate::sandbox::{Sandbox, reference_data, val_accepts};

/// Each domain that has one domain file for all tasks, with a released problem beside that file.
const PROBLEMS: [(&str, &str); 14] = [
    ("ferry", "ferry-learning23/small1.pddl"),
    ("folding", "folding-opt23-adl/p01.pddl"),
    ("ged", "ged-opt14-strips/d-1-2.pddl"),
    ("labyrinth", "labyrinth-opt23-adl/p01.pddl"),
    ("mprime", "mprime/prob01.pddl"),
    ("pegsol", "pegsol-08-strips/p01.pddl"),
    ("pipesworld-notankage", "pipesworld-notankage/p01-net1-b6-g2.pddl"),
    ("pipesworld-tankage", "pipesworld-tankage/p01-net1-b6-g2-t50.pddl"),
    ("recharging-robots", "recharging-robots-opt23-adl/p05.pddl"),
    ("ricochet-robots", "ricochet-robots-opt23-adl/p01.pddl"),
    ("rubiks-cube", "rubiks-cube-opt23-adl/p01.pddl"),
    ("slitherlink", "slitherlink-opt23-adl/p01.pddl"),
    ("sokoban", "sokoban-opt08-strips/p01.pddl"),
    ("spanner", "spanner-learning23/small1.pddl"),
];

const QUANTUM: &str = "quantum-layout-opt23-strips";

#[test]
#[ignore = "needs VAL and the reference data"]
fn val_accepts_our_witnesses_under_the_competitions_domain_files() {
    let sandbox = unpacked();
    let released = PROBLEMS.map(|(name, problem)| (name, Some(domain_file(problem))));
    for (name, released) in released.into_iter().chain([("quantum-layout", None)]) {
        let domain = Registry::built_in().find(name).unwrap();
        let (_, sequence) = domain.spec().sample(Track::Optimal, 30).unwrap();
        // These have actions that the lowest choices do without.
        let other = match name {
            "recharging-robots" => Some("robots=3 locations=20 areas=2 guards=2"),
            "pipesworld-notankage" => Some("areas=4 pipes=3 volume=5 batches=12 goals=3"),
            "pipesworld-tankage" => Some("areas=4 pipes=3 volume=5 batches=12 goals=3 tankage=0.5"),
            "mprime" => Some("locations=9 vehicles=1 cargos=9 goals=8 fuel=2"),
            _ => None,
        };
        let sampled = [0, 9, 29].map(|step| domain.spec().describe(&sequence[step]).to_string());
        for arguments in sampled.iter().map(String::as_str).chain(other) {
            let command =
                format!("generate {name} {arguments} --plan plan --domain-file {name}.own");
            sandbox.write("problem", sandbox.bdl(&command).success());
            for file in released.iter().chain([&format!("{name}.own")]) {
                let [domain, problem, plan] = [file, "problem", "plan"].map(|it| sandbox.path(it));
                assert!(val_accepts(&domain, &problem, &plan), "{command}, under {file}");
            }
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn our_domain_files_mean_the_same_as_the_competitions_and_take_their_problems() {
    let sandbox = unpacked();
    for (name, problem) in PROBLEMS {
        let domain = Registry::built_in().find(name).unwrap();
        let (_, sequence) = domain.spec().sample(Track::Optimal, 1).unwrap();
        let ours = domain.generate(&sequence[0], 0).unwrap().domain;
        let texts = [ours, sandbox.read(domain_file(problem))];
        let domains = texts.map(|text| pddl::Domain::parse(&text).unwrap());
        let [said, released] = domains.each_ref().map(statements);
        assert_eq!(said.symmetric_difference(&released).collect_vec(), [""; 0], "{name}");
        pddl::Problem::parse(&domains[0], &sandbox.read(problem)).unwrap();
    }
}

/// Each domain file is for one circuit, so the files are compared with the numbers of qubits and gates
/// left out.
#[test]
#[ignore = "needs the reference data"]
fn our_quantum_domains_say_the_same_kinds_of_things_as_the_competitions() {
    let domain = Registry::built_in().find("quantum-layout").unwrap();
    let pairs = [("qubits", "9"), ("gates", "40"), ("rows", "2"), ("columns", "7")];
    let ours = domain.generate(&domain.spec().from_pairs(pairs).unwrap(), 0).unwrap().domain;
    let released = unpacked().read(format!("{QUANTUM}/domain_p05.pddl"));
    let numbers = regex::Regex::new(r"([li])\d+").unwrap();
    let [said, released] = [ours, released].map(|text| {
        let lines = statements(&pddl::Domain::parse(&text).unwrap());
        lines
            .iter()
            .map(|line| numbers.replace_all(line, "$1").into_owned())
            .sorted()
            .dedup()
            .collect_vec()
    });
    assert_eq!(said, released);
}

fn domain_file(problem: &str) -> String {
    format!("{}/domain.pddl", problem.split_once('/').unwrap().0)
}

/// A sandbox with the folders of those domains.
fn unpacked() -> Sandbox {
    let sandbox = Sandbox::new();
    let folders = PROBLEMS.map(|(_, problem)| problem.split_once('/').unwrap().0);
    let (new, old): (Vec<_>, _) =
        folders.into_iter().chain([QUANTUM]).partition(|it| it.contains("23"));
    for (archive, folders) in [("ipc2023-classical", new), ("ipc-benchmarks", old)] {
        let mut tar = sandbox.command("tar");
        tar.arg("-xf").arg(reference_data(&format!("pddl/{archive}.tar.xz")));
        sandbox.run(tar.args(folders.iter().map(|folder| format!("./{folder}")))).success();
    }
    sandbox
}
