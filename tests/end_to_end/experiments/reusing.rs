//! No run is stale in silence, and none is made again in silence.

use std::os::unix::fs::symlink;

use rustix::process::Signal;

use super::bench::{Bench, column, signal, wait_until};
use crate::sandbox::{BDL, project};

fn starts_for(bench: &Bench, flags: &str) -> usize {
    let before = bench.starts();
    bench.experiment(flags);
    bench.starts() - before
}

#[test]
fn rerun_makes_just_the_runs_of_an_outcome_or_a_planner() {
    let bench = Bench::new(3);
    let script = "[ -e $SANDBOX/mended ] || ! grep -q spare-2 problem.pddl || exit 0; solve";
    bench.planner("it", script, "files = []").planner("other", "solve", "files = []");
    let both = "--planner it --planner other";
    let first = bench.bdl(&format!("run suite --out exp {both}"));
    assert!(first.stderr.contains("`--rerun gave-up`"), "{first:?}");
    bench.write("mended", "");

    let cost = bench.bdl(&format!("run suite --out exp {both} --rerun it --dry-run --json")).json();
    assert_eq!((&cost["to_make"], starts_for(&bench, both)), (&3.into(), 0));
    assert_eq!(starts_for(&bench, &format!("{both} --rerun gave-up")), 1);
    assert_eq!(
        (starts_for(&bench, both), column(&bench.runs(), "coverage")),
        (0, "1 1 1 1 1 1".into())
    );
    assert!(bench.read("exp/properties.previous").contains("gave-up"));
    for (what, starts) in [("other", 3), ("other", 3), ("crashed", 0), ("all", 6)] {
        assert_eq!(starts_for(&bench, &format!("{both} --rerun {what}")), starts, "{what}");
    }
    assert_eq!(bench.status()["runs"], 6);
    let slip = bench.bdl(&format!("run suite --out exp {both} --rerun crahsed")).refusal();
    assert!(slip.contains("did you mean `crashed`?"), "{slip}");
}

#[test]
fn a_rerun_under_a_lower_limit_keeps_the_longer_run() {
    let bench = Bench::new(1);
    bench.planner("it", "burn 300; solve", "files = []").experiment("--planner it");
    let short = "--planner it --time-limit 0.1s --wall-limit 5m";
    assert_eq!(starts_for(&bench, short), 0);
    assert_eq!(starts_for(&bench, &format!("{short} --rerun out-of-time")), 1);
    assert_eq!(starts_for(&bench, "--planner it"), 0);
}

#[test]
fn an_interrupted_rerun_resumes() {
    let bench = Bench::new(2);
    let script = "grep -q spare-1 problem.pddl || await $SANDBOX/go; solve";
    bench.planner("it", script, "files = []").write("go", "").experiment("--planner it");
    fs_err::remove_file(bench.path("go")).unwrap();
    let mut bdl = bench.start("run suite --planner it --out exp --jobs 1 --rerun it");
    wait_until(|| bench.starts() == 4);
    signal(&bdl, Signal::INT);
    bdl.wait().unwrap();
    bench.write("go", "");
    assert_eq!(starts_for(&bench, "--planner it --rerun it"), 1);
}

#[test]
fn a_script_that_may_have_changed_stops_the_command_before_any_run() {
    let bench = Bench::new(2);
    bench.write("engine", "solve 2").planner("it", ". $SANDBOX/engine", "");
    bench.planner("new", "solve", "files = []").experiment("--planner it");
    let results = bench.read("exp/properties");
    for flags in ["", "--planner new", "--time-limit 1m", "--rerun crashed"] {
        let question = bench.bdl(&format!("run suite --planner it --out exp {flags}")).refusal();
        assert!(["--reuse it", "--rerun it", "`files = "].iter().all(|it| question.contains(it)));
    }
    assert_eq!((bench.starts(), bench.read("exp/properties")), (2, results));
    assert_eq!(bench.status()["unfinished"], serde_json::json!([]));

    assert_eq!(starts_for(&bench, "--planner it --planner new --reuse it"), 2);
    bench.write("engine", "solve 3");
    assert_eq!(starts_for(&bench, "--planner it --planner new --rerun it"), 2);
    assert_eq!(starts_for(&bench, "--planner it --reuse all"), 0);
    assert_eq!(column(&bench.runs(), "cost"), "3.0 3.0");
}

#[test]
fn a_finished_search_with_a_script_asks_too() {
    let bench = Bench::new(2);
    bench.planner("it", "solve", "");
    let learn = "reformulation learn suite --planner it --out learned";
    bench.bdl(learn).success();
    let starts = bench.starts();
    assert!(bench.bdl(learn).refusal().contains("--reuse it"));
    bench.bdl(&format!("{learn} --reuse it")).success();
    assert_eq!(bench.starts(), starts);
    bench.bdl(&format!("{learn} --rerun it")).success();
    assert_eq!(bench.starts(), 2 * starts);
}

#[test]
fn the_tutorials_planner_keeps_its_runs_without_a_question() {
    let bench = Bench::new(2);
    let solve = project("examples/ferry/solve");
    bench.run(bench.command("install").arg(solve).arg("solve")).success();
    bench.write("bin/.keep", "");
    symlink(BDL, bench.path("bin/bdl")).unwrap();
    bench.configure(
        "[planners.mine]\ncommand = './solve {h} {domain} {problem} {plan}'\noptions.h = ['blind', 'hmax']",
    );
    let path = format!("{}:{}", bench.path("bin").display(), std::env::var("PATH").unwrap());
    let reused = |flags: &str| {
        let mut run =
            bench.marked(BDL, &format!("run suite --planner mine --out exp --json {flags}"));
        let output = bench.run(run.env("PATH", &path));
        assert!(!output.stderr.contains("note:"), "{output:?}");
        output.json()["reused"].take()
    };
    assert_eq!([reused(""), reused("--planner lmcut"), reused("--rerun mine")], [0, 4, 0]);
    assert_eq!(column(&bench.runs(), "coverage"), "1 1 1 1");
}

#[test]
fn a_plain_wrapper_gets_new_runs_when_its_program_is_rebuilt() {
    let bench = Bench::new(1);
    bench.write("wrapper.sh", format!("exec {} \"$@\"\n", bench.path("planner").display()));
    let as_program = |program: &str| {
        bench.run(bench.command("sh").args(["-c", &format!("install $(which {program}) planner")]));
        let summary =
            bench.bdl("run suite --planner 'it=sh wrapper.sh {plan}' --out exp --json").json();
        format!("{} {}", column(&bench.runs(), "outcome"), summary["reused"])
    };
    assert_eq!(["true", "true", "false"].map(as_program), ["gave-up 0", "gave-up 1", "crashed 0"]);
}

#[test]
fn linked_folders_count_in_files_and_may_form_a_circle() {
    let bench = Bench::new(1);
    bench.write("src/main", "").write("real/engine", "solve");
    for (target, link) in
        [("../real", "src/lib"), ("../src", "real/back"), ("..", "src/up"), ("x", "src/x")]
    {
        symlink(target, bench.path(link)).unwrap();
    }
    bench.planner("it", ". $SANDBOX/src/lib/engine", "files = ['src']");
    assert_eq!([(); 2].map(|()| starts_for(&bench, "--planner it")), [1, 0]);
    bench.write("real/engine", "solve 2");
    assert_eq!(column(&bench.experiment("--planner it"), "cost"), "2.0");
}

#[test]
fn a_file_that_is_renamed_makes_another_planner() {
    let bench = Bench::new(1);
    bench.write("src/off", "").planner("it", "solve", "files = ['src']");
    assert_eq!([(); 2].map(|()| starts_for(&bench, "--planner it")), [1, 0]);
    fs_err::rename(bench.path("src/off"), bench.path("src/on")).unwrap();
    assert_eq!(starts_for(&bench, "--planner it"), 1);
}

#[test]
fn paths_are_found_after_an_equals_sign_and_in_lists() {
    let bench = Bench::new(1);
    bench.write("src/a", "").write("work/lib/b", "").write("work/x.cfg", "");
    bench.write("work/show", "echo $PYTHONPATH $ROOT $MODE $*");
    let command = "env PYTHONPATH=../src:lib:/absent ROOT=.. MODE=lib sh show cfg=x.cfg x.cfg:lib/b a:x.cfg .";
    bench.write("work/bdl.toml", format!("planners.it.command = '{command}'"));
    bench.experiment("--planner it --config work/bdl.toml");
    let folder = bench.path("work").display().to_string();
    assert_eq!(
        bench.read("exp/runs/it/lamps/p1.pddl.log").replace(&folder, "W"),
        "W/../src:W/lib:/absent W/.. lib cfg=W/x.cfg W/x.cfg:W/lib/b a:x.cfg .\n"
    );
}

#[test]
#[ignore = "needs Slurm"]
fn polling_a_finished_slurm_command_submits_nothing() {
    let bench = Bench::new(2);
    bench.planner("it", "grep -q spare-1 problem.pddl || exit 1; solve", "");
    let run = "run suite --planner it --out exp --slurm --detach --memory-limit 200M --json";
    for flags in ["", "--rerun crashed"] {
        let missing = || bench.bdl(&format!("{run} {flags}")).json()["missing"].take();
        assert_eq!(missing(), if flags.is_empty() { 2 } else { 1 });
        wait_until(|| missing() == 0);
        let starts = bench.starts();
        assert_eq!([missing(), missing()], [0, 0]);
        assert_eq!(
            (bench.starts(), column(&bench.runs(), "outcome")),
            (starts, "solved crashed".into())
        );
    }
}
