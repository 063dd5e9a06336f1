//! Finished sets, and the commands in them.

use serde_json::Value;

use super::snapshot;
use crate::sandbox::{BDL, Sandbox};

const BUILD: &str = "build blocksworld --tasks 3 --time-limit 0.3s --budget 0.6s --out bench";

fn stored_runs(sandbox: &Sandbox) -> Value {
    sandbox.bdl("status --json").json()["runs"].take()
}

#[test]
fn a_finished_set_is_refused_before_any_run_and_kept_when_forced() {
    let sandbox = Sandbox::new();
    sandbox.bdl(BUILD).success();
    sandbox.write("bench/blocksworld/notes", "mine");
    let (set, runs) = (snapshot(&sandbox, "bench"), stored_runs(&sandbox));
    sandbox.bdl(BUILD).success();
    fs_err::remove_file(sandbox.path("bench/blocksworld/p02.pddl")).unwrap();
    sandbox.bdl("generate --from bench/blocksworld --out bench").success();

    // With a byte more, its embedded planners are others.
    let upgraded = "cp \"$0\" new && echo >> new && ./new $1";
    let refusals = [
        sandbox.run(sandbox.command("sh").args(["-c", upgraded, BDL, BUILD])),
        sandbox.bdl(&format!("{BUILD} --seed 1")),
        sandbox.bdl(&format!("{BUILD} --store other --dry-run")),
        sandbox.bdl(&BUILD.replace("--tasks 3", "--tasks 4")),
        sandbox.bdl("generate --from bench/blocksworld/set.json --out bench --seed 1"),
        sandbox.bdl("generate gripper n=2 --domain-file bench/blocksworld/domain.pddl"),
    ];
    for error in refusals.map(|output| output.refusal()) {
        assert!(error.contains("finished set") && error.contains("--force"), "{error}");
    }
    assert_eq!((&snapshot(&sandbox, "bench"), stored_runs(&sandbox)), (&set, runs));

    let old = snapshot(&sandbox, "bench/blocksworld");
    sandbox.bdl("generate --from bench/blocksworld --out bench --seed 1 --force").success();
    assert_ne!(snapshot(&sandbox, "bench/blocksworld"), old);
    assert_eq!(snapshot(&sandbox, "bench/.blocksworld.previous"), old);
    assert_eq!(
        sandbox.bdl("run bench --planner bfws --out exp --dry-run --json").json()["runs"],
        3
    );
}

#[test]
fn a_pool_is_not_replaced_by_its_own_set() {
    let sandbox = Sandbox::new();
    sandbox.bdl(BUILD).success();
    let source = snapshot(&sandbox, "bench");
    sandbox.write("pool.bdl", "domain blocksworld\ntasks \"bench/blocksworld/*.pddl\" solvable\n");
    let error = sandbox.bdl("build pool.bdl --tasks 2 --time-limit 0.3s --out bench").refusal();
    assert!(error.contains("it holds tasks of the pool"), "{error}");
    assert_eq!(snapshot(&sandbox, "bench"), source);
}

#[test]
fn a_set_runs_its_command_only_where_it_was_built_or_on_trust() {
    let author = Sandbox::new();
    let generator = format!(
        "touch \"$(dirname \"$0\")/ran\"; '{BDL}' generate blocksworld n=$1 --seed $2 --plan $3"
    );
    author.bdl("generate blocksworld n=3 --domain-file domain.pddl").success();
    author.write("make.sh", generator).write(
        "own.bdl",
        "domain own\npddl \"domain.pddl\"\ncommand \"sh ./make.sh {n} {seed} {plan}\"\n\
         param n = linear(base 3..6, slope 1..3)\n",
    );
    author.bdl(&BUILD.replace("blocksworld", "own.bdl")).success();
    author.bdl("generate --from bench/own --out copy --seed 1").success();
    author.bdl("generate --from copy/own --out again").success();
    author.bdl("generate --from bench/own --out again --store other").refusal();
    fs_err::remove_file(author.path("ran")).unwrap();

    // The download even has the author's store in it.
    let reader = Sandbox::new();
    reader.run(reader.command("cp").arg("-r").arg(author.path(".")).arg(".")).success();
    for flags in ["", "--seed 1", "--force"] {
        let error = reader.bdl(&format!("generate --from bench/own --out new {flags}")).refusal();
        assert!(error.contains("sh ./make.sh {n} {seed} {plan}") && error.contains("--trust"));
    }
    assert!(!reader.path("ran").exists() && !reader.path("new").exists());
    reader.bdl("generate --from bench/own --out new --trust").success();
    assert_eq!(snapshot(&reader, "new"), snapshot(&reader, "bench"));

    // Nor does the author's store vouch for a set that came back with another command.
    let changed = author.read("bench/own/set.json").replace("sh ./make", "sh \\u001b[8m./make");
    let error =
        author.write("bench/own/set.json", changed).bdl("generate --from bench/own --out x");
    assert!(error.refusal().contains("sh \\u{1b}[8m./make.sh"));
}

#[test]
fn a_sets_page_is_refused_if_it_is_the_users_and_kept_if_it_was_edited() {
    let (sandbox, page) = (Sandbox::new(), "bench/blocksworld/set.html");
    sandbox.bdl(BUILD).success();
    let ours = sandbox.read(page);
    assert!(sandbox.write(page, "MINE").bdl(BUILD).refusal().contains("--force"));
    assert_eq!(sandbox.read(page), "MINE");
    let edited = format!("{ours}<p>My remark</p>");
    sandbox.write(page, &edited).bdl("generate --from bench/blocksworld --out bench").success();
    assert_eq!([page, &format!("{page}.previous")].map(|it| sandbox.read(it)), [ours, edited]);
}
