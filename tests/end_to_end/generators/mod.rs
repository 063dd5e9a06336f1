//! The built-in generators against the tasks that Autoscale released.

mod competitions;
mod meaning;

use std::path::PathBuf;

use bdl::{
    domain::{Domain, Registry},
    pddl,
    spec::Parameters,
};
use itertools::Itertools;
use serde_json::{Map, Value};

use self::meaning::statements;
use crate::sandbox::{Sandbox, reference_data, val_accepts};

#[test]
#[ignore = "needs the reference data"]
fn every_released_task_has_a_counterpart_with_a_valid_witness() {
    let released = released();
    assert_eq!(released.len(), 1620);
    for (seed, task) in (0..).zip(released) {
        let checked = task.domain.generate_checked(&task.parameters, seed).unwrap();
        assert!(checked.witness_cost.is_some() && !checked.goal_holds, "{:?}", task.problem);
    }
}

#[test]
#[ignore = "needs VAL and the reference data"]
fn val_accepts_our_witnesses_under_the_released_domain_files() {
    let sandbox = unpacked();
    for task in released().iter().filter(|task| task.is_among(&["p01", "p11", "p21"])) {
        let (name, spec) = (task.domain.name(), task.domain.spec());
        let arguments = format!("{name} {}", spec.describe(&task.parameters));
        let problem = sandbox.bdl(&format!("generate {arguments} --plan plan --domain-file own"));
        sandbox.write("problem", problem.success());
        let accepts = |domain| {
            let [domain, problem, plan] =
                [domain, "problem", "plan"].map(|file| sandbox.path(file));
            val_accepts(&domain, &problem, &plan)
        };
        assert!(accepts("own"), "{arguments}");
        if let Some(released) = task.shared_domain(&sandbox) {
            // VAL takes this variable of data-network for a keyword, and then reads no task at all.
            sandbox.write("released", released.replace("?after", "?afterwards"));
            assert!(accepts("released"), "{arguments}");
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn our_domain_files_mean_the_same_as_the_released_ones_and_take_their_problems() {
    let sandbox = unpacked();
    for task in released().iter().filter(|task| task.is_among(&["p01", "p21"])) {
        if let Some(released) = task.shared_domain(&sandbox) {
            let ours = task.domain.generate(&task.parameters, 0).unwrap().domain;
            let [ours, theirs] = [ours, released].map(|text| pddl::Domain::parse(&text).unwrap());
            let [said, released] = [&ours, &theirs].map(statements);
            assert_eq!(
                said.symmetric_difference(&released).collect_vec(),
                [""; 0],
                "{}",
                ours.name
            );
            pddl::Problem::parse(&ours, &sandbox.read(&task.problem)).unwrap();
        }
    }
}

struct Released {
    domain: Domain,
    parameters: Parameters,
    /// Its path in the archive.
    problem: PathBuf,
}

impl Released {
    /// Openstacks has none, as each of its domain files belongs to one task.
    fn shared_domain(&self, sandbox: &Sandbox) -> Option<String> {
        fs_err::read_to_string(sandbox.path(self.problem.with_file_name("domain.pddl"))).ok()
    }

    fn is_among(&self, names: &[&str]) -> bool {
        self.problem.starts_with("optimal")
            && names.iter().any(|&name| self.problem.file_stem().unwrap() == name)
    }
}

fn released() -> Vec<Released> {
    let table = csv::Reader::from_path(reference_data("generators/reference-parameters.csv"));
    let registry = Registry::built_in();
    let read = |row: csv::StringRecord| {
        let domain = registry.find(&row[1]).unwrap();
        let mut values: Map<String, Value> = serde_json::from_str(&row[3]).unwrap();
        values.retain(|name, _| domain.spec().param_index(name).is_ok());
        let parameters = domain.spec().from_json(&values).unwrap();
        Released {
            domain,
            parameters,
            problem: format!("{}/{}/{}.pddl", &row[0], &row[1], &row[2]).into(),
        }
    };
    table.unwrap().records().map(|row| read(row.unwrap())).collect()
}

/// A sandbox with the released tasks of the optimal track.
fn unpacked() -> Sandbox {
    let (sandbox, archive) = (Sandbox::new(), reference_data("generators/reference.tar.xz"));
    sandbox.run(sandbox.command("tar").arg("-xf").arg(archive).arg("optimal")).success();
    sandbox
}
