//! Experiments and builds on a real Slurm: `cargo xtask slurm -- cargo test -- --ignored slurm`.

use rustix::process::Signal;
use serde_json::json;

use super::{
    bench::{Bench, column, signal, wait_until},
    planners::awkward_names_stay_text,
};

pub(super) const RUN: &str = "run suite --planner it --out exp --slurm --memory-limit 200M";

/// The stand-in `it`, which on the login node solves its task at once and leaves no trace.
pub(super) fn planner_on_nodes<'a>(bench: &'a Bench, script: &str) -> &'a Bench {
    let on_login_node = r#"[ -n "$SLURM_JOB_ID" ] || { echo '(switch-on a)' > "$1"; exit; }"#;
    bench.planner("it", script, "");
    bench.write("it.sh", format!("{on_login_node}\n{}", bench.read("it.sh")))
}

pub(super) fn slurm(bench: &Bench, program: &str, arguments: &str) -> String {
    bench.run(&mut bench.marked(program, arguments)).success()
}

pub(super) fn job_name(bench: &Bench) -> String {
    bench.status()["unfinished"][0]["slurm"]["job_name"].as_str().unwrap().to_owned()
}

/// Every array task that was submitted under a name, as `JOB_INDEX`.
pub(super) fn array_tasks(bench: &Bench, name: &str, states: &str) -> Vec<String> {
    let listing = slurm(
        bench,
        "squeue",
        &format!("--noheader --array --format=%i --name={name} --states={states}"),
    );
    listing.lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs Slurm"]
fn more_runs_than_an_array_holds_give_the_same_results_as_locally() {
    let bench = Bench::new(8);
    bench.planner("it", "grep -q spare-3 problem.pddl && exit 1; solve 2", "");
    let flags = "--planner it --planner lmcut --memory-limit 200M";
    let local = bench.experiment(flags);
    let output = bench.bdl(&format!("run suite --out exp --slurm {flags}"));
    // The test cluster allows arrays of 4.
    assert!(output.stderr.contains("(runs: 16, array tasks: 4)"), "{output:?}");
    for name in ["id", "outcome", "cost", "expansions", "node", "cpu_model", "unexplained_errors"] {
        assert_eq!(column(&bench.runs(), name), column(&local, name));
    }
    assert_eq!(bench.status(), json!({"runs": 32, "unfinished": []}));
    // A spool stays for as long as Slurm lists a task of it.
    wait_until(|| {
        bench.bdl("clean").success();
        fs_err::read_dir(bench.path(".bdl/slurm")).unwrap().count() == 0
    });
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_coordinator_attaches_again_and_a_cancelled_task_is_resubmitted() {
    let bench = Bench::new(2);
    planner_on_nodes(&bench, "await $SANDBOX/go; solve");
    let mut killed = bench.start(RUN);
    wait_until(|| bench.starts() > 0);
    killed.kill().unwrap();
    killed.wait().unwrap();
    let name = job_name(&bench);
    let submitted = array_tasks(&bench, &name, "all");

    let mut interrupted = bench.start(RUN);
    wait_until(|| bench.read("stderr").contains("at most"));
    signal(&interrupted, Signal::INT);
    assert_eq!(interrupted.wait().unwrap().code(), Some(130));
    let farewell = bench.read("stderr");
    assert!(
        farewell.contains("on Slurm: 2\n")
            && farewell.contains(&format!("scancel --name {name}\n")),
        "{farewell}"
    );
    assert_eq!(array_tasks(&bench, &name, "all").len(), submitted.len());

    let mut last = bench.start(RUN);
    wait_until(|| bench.read("stderr").contains("at most"));
    slurm(&bench, "scancel", &array_tasks(&bench, &name, "running")[0]);
    wait_until(|| bench.read("stderr").contains("(runs lost: 1, submitted again: 1)"));
    bench.write("go", "");
    assert!(last.wait().unwrap().success());
    assert_eq!(column(&bench.runs(), "outcome"), "solved solved");
    assert_eq!((array_tasks(&bench, &name, "all").len(), &bench.status()["runs"]), (3, &2.into()));
}

#[test]
#[ignore = "needs Slurm"]
fn short_runs_are_shuffled_into_one_task_and_collected_later() {
    let bench = Bench::new(12);
    planner_on_nodes(&bench, "grep -o 'spare-[0-9]*' problem.pddl >> $SANDBOX/order; solve");
    assert_eq!(bench.bdl(&format!("{RUN} --time-limit 5s --detach --json")).json()["missing"], 12);
    wait_until(|| bench.status()["unfinished"][0]["slurm"]["uncollected"] == 12);
    assert_eq!(array_tasks(&bench, &job_name(&bench), "all").len(), 1);
    assert_eq!(bench.bdl(&format!("{RUN} --time-limit 5s --detach --json")).json()["missing"], 0);
    assert_eq!((bench.starts(), bench.status()), (12, json!({"runs": 12, "unfinished": []})));
    assert_ne!(
        bench.read("order"),
        (1..=12).map(|task| format!("spare-{task}\n")).collect::<String>()
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_run_that_is_always_lost_ends_as_missing() {
    let bench = Bench::new(1);
    planner_on_nodes(&bench, "solve").configure(
        "[slurm]\nattempts = 2\nsetup = 'echo no such module; echo >> $SANDBOX/starts; exit 1'",
    );
    let output = bench.bdl(RUN);
    assert!(output.code == Some(1) && output.stderr.contains("| no such module"), "{output:?}");
    assert_eq!((column(&bench.runs(), "outcome").as_str(), bench.starts()), ("missing", 2));
}

#[test]
#[ignore = "needs Slurm"]
fn a_slip_in_a_command_shows_before_the_jobs_have_their_turn() {
    let bench = Bench::new(1);
    bench.planner("it", "echo 'unknown flag'; exit 2", "");
    bench.configure("[slurm]\noptions = ['--hold']");
    let submit =
        || bench.bdl(&format!("{RUN} --planner mute=true --planner lmcut --detach")).stderr;
    let [first, second] = [submit(), submit()];
    slurm(&bench, "scancel", &format!("--name={}", job_name(&bench)));
    let warnings = [
        "it fails on this machine, on lamps:p1.pddl: exited with code 2\n  | unknown flag\n",
        "mute fails on this machine, on lamps:p1.pddl: it wrote no plan\n",
    ];
    assert!(warnings.iter().all(|warning| first.contains(warning)), "{first}");
    assert_eq!([first, second].map(|messages| messages.matches("warning").count()), [2, 0]);
    assert_eq!(bench.status()["runs"], 0);
}

#[test]
#[ignore = "needs Slurm"]
fn a_refusal_by_sbatch_is_shown() {
    let bench = Bench::new(1);
    bench.planner("it", "solve", "").configure("[slurm]\npartition = 'absent'");
    assert!(bench.bdl(RUN).refusal().contains("invalid partition specified: absent"));
}

#[test]
#[ignore = "needs Slurm"]
fn names_stay_text_in_scripts() {
    awkward_names_stay_text(&Bench::new(0), "--slurm --memory-limit 200M");
}

#[test]
#[ignore = "needs Slurm"]
fn a_build_survives_its_coordinator_and_a_cancelled_job() {
    let bench = Bench::new(0);
    let build = "build gripper --tasks 5 --time-limit 1s --memory-limit 500M --slurm --out bench";
    let mut killed = bench.start(build);
    wait_until(|| bench.read("stderr").contains("submitted Slurm job"));
    killed.kill().unwrap();
    killed.wait().unwrap();
    slurm(&bench, "scancel", &format!("--name={}", job_name(&bench)));
    bench.bdl(build).success();
    let set = bench.read_json("bench/gripper/set.json");
    assert_eq!(set["tasks"].as_array().unwrap().len(), 5);
    assert!(set["probes"].as_array().unwrap().iter().any(|probe| probe["outcome"] == "solved"));
    assert_eq!(bench.status()["unfinished"], json!([]));
}

#[test]
#[ignore = "needs Slurm"]
fn a_mix_of_cpu_models_is_flagged() {
    let bench = Bench::new(2);
    // Each array task sees a processor of its own, in a mount namespace of its own.
    let setup = r#"[ -n "$INSIDE" ] || INSIDE=1 exec unshare --mount bash "$0"
        echo "model name: type $SLURM_ARRAY_TASK_ID" > cpu$$ && mount --bind cpu$$ /proc/cpuinfo"#;
    bench.planner("it", "solve", "").configure(&format!("[slurm]\nsetup = '''{setup}'''"));
    let output = bench.bdl(RUN);
    assert!(output.stderr.contains("times come from different CPUs: type 0; type 1"), "{output:?}");
}
