//! What sites, options and the user's shell do to jobs, on the cluster of `cargo xtask slurm`.
//!
//! Its default partition `short` allows two hours, and `long` two days. Scripts around the real
//! commands stand in for a second cluster, a site's rules and a controller that does not answer.

use std::{env, fs::Permissions, os::unix::fs::PermissionsExt, process::Command};

use rustix::process::Signal;

use super::{
    bench::{Bench, column, signal, wait_until},
    slurm::{RUN, array_tasks, job_name, planner_on_nodes, slurm},
};
use crate::sandbox::{BDL, Output};

/// Replaces the `[slurm]` table.
fn with_table<'a>(bench: &'a Bench, table: &str) -> &'a Bench {
    let config = bench.read("bdl.toml");
    let planners = config.split("[slurm]").next().unwrap();
    bench.write("bdl.toml", format!("{planners}[slurm]\n{table}\n"))
}

/// Puts a script in front of a command of Slurm's, which it calls as `real`.
fn stand_in(bench: &Bench, program: &str, script: &str) {
    let file = format!("bin/{program}");
    let real = format!("real() {{ PATH=${{PATH#*:}} {program} \"$@\"; }}");
    bench.write(&file, format!("#!/bin/bash\n{real}\n{script}\n"));
    fs_err::set_permissions(bench.path(file), Permissions::from_mode(0o755)).unwrap();
}

/// `bdl` with the stand-ins on its path, after a line for its shell.
fn command(bench: &Bench, shell: &str, arguments: &str) -> Command {
    let mut command = bench.marked("bash", "-c");
    let path = format!("{}:{}", bench.path("bin").display(), env::var("PATH").unwrap());
    command.arg(format!("{shell}\nexec '{BDL}' {arguments}")).env("PATH", path);
    command
}

fn bdl(bench: &Bench, shell: &str, arguments: &str) -> Output {
    bench.run(&mut command(bench, shell, arguments))
}

/// Notes each submission in the file `submitted`, and then runs the script.
fn on_submission(bench: &Bench, script: &str) {
    let prelude = "[[ $* == *--test-only* ]] && { real \"$@\"; exit; }\necho >> $SANDBOX/submitted";
    stand_in(bench.write("submitted", ""), "sbatch", &format!("{prelude}\n{script}"));
}

fn submissions(bench: &Bench) -> usize {
    bench.read("submitted").lines().count()
}

#[test]
#[ignore = "needs Slurm"]
fn runs_are_reused_on_the_same_hardware_however_it_is_named_and_on_no_other() {
    let bench = Bench::new(1);
    let run = RUN.replace("--planner it", "--planner blind");
    let to_make = |(table, shell): (&str, &str)| {
        bdl(with_table(&bench, table), shell, &format!("{run} --dry-run --json")).json()["to_make"]
            .take()
    };
    bench.bdl(&run).success();
    let same = [("", ""), ("partition = 'short'", ""), ("options = ['-pshort', '--nice=5']", "")];
    assert_eq!(same.map(to_make), [0; 3]);
    let others = [
        ("options = ['-p', 'long']", ""),
        ("options = ['--part=long']", ""),
        ("options = ['--constraint=amd']", ""),
        ("options = ['-C', 'amd']", ""),
        ("options = ['--prefer', 'new']", ""),
        ("", "export SBATCH_CONSTRAINT=amd"),
        ("", "export SBATCH_PARTITION=long"),
    ];
    assert_eq!(others.map(to_make), [1; 7]);

    with_table(&bench, "options = ['-p', 'long', '-C', 'amd']").bdl(&run).success();
    assert_eq!(to_make(("partition = 'long'", "export SBATCH_CONSTRAINT=amd")), 0);
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_has_the_time_and_memory_that_its_run_needs() {
    // A run of three hours asks for more, as it may hang.
    for (table, shell, limit, granted) in [
        ("options = ['-H', '-p', 'long']", "", "3h", "long 18:20:00 456M"),
        ("options = ['-H']\npartition = 'short,long'", "", "3h", "short,long 18:20:00 456M"),
        ("options = ['-H']\npartition = 'short,long'", "", "1h", "short,long 2:00:00 456M"),
        ("options = ['-H', '--mem-bind=local']", "", "1h", "short 2:00:00 456M"),
        ("options = ['-H', '--mem', '1G', '-t70']", "", "1h", "short 1:10:00 1G"),
        (
            "options = ['-H']",
            "export SBATCH_MEM_PER_NODE=5 SBATCH_WAIT=1",
            "1h",
            "short 2:00:00 456M",
        ),
    ] {
        let bench = Bench::new(1);
        with_table(planner_on_nodes(&bench, "solve"), table);
        bdl(&bench, shell, &format!("{RUN} --detach --time-limit {limit}")).success();
        let name = job_name(&bench);
        let listed = slurm(&bench, "squeue", &format!("--noheader --name={name} -o '%P %l %m'"));
        slurm(&bench, "scancel", &format!("--name={name}"));
        assert_eq!(listed.trim(), granted, "{table}");
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_is_too_small_for_a_run_is_refused_before_it_is_submitted() {
    let bench = Bench::new(1);
    on_submission(planner_on_nodes(&bench, "solve"), "real \"$@\"");
    for (table, limit, problem) in [
        ("", "3h", "the partition `short` allows 120 min, and a run needs a job of 181 min"),
        ("", "2h", "the partition `short` allows 120 min, and a run needs a job of 121 min"),
        ("options = ['-t', '10']", "30m", "Slurm would end a job after 10 min"),
        ("options = ['--time-min=10']", "30m", "Slurm would end a job after 10 min"),
        ("options = ['--time=5:00:00']", "30m", "a job of 300 min would never start"),
        ("options = ['--mem=100']", "30m", "Slurm gives a job 100 MiB, and a run may use 200 MiB"),
    ] {
        let error =
            bdl(with_table(&bench, table), "", &format!("{RUN} --time-limit {limit}")).refusal();
        assert!(error.contains(problem), "{error}");
    }
    assert_eq!(submissions(&bench), 0);
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_the_site_cuts_short_is_cancelled() {
    let bench = Bench::new(1);
    let cut = "real \"${@:1:$#-1}\" --time=5 --hold \"${@: -1}\" | tee $SANDBOX/job";
    on_submission(planner_on_nodes(&bench, "solve"), cut);
    assert!(bdl(&bench, "", RUN).refusal().contains("Slurm would end a job after 5 min"));
    let job = format!("--noheader --states=all --format=%T --jobs={}", bench.read("job"));
    assert_eq!(slurm(&bench, "squeue", &job), "CANCELLED\n");
}

#[test]
#[ignore = "needs Slurm"]
fn a_task_leaves_the_runs_that_it_has_no_time_for_and_none_counts_as_lost() {
    let bench = Bench::new(2);
    let table = "options = ['--time=1']\nmax-array-size = 1\nattempts = 1";
    on_submission(with_table(planner_on_nodes(&bench, "sleep 2; solve"), table), "real \"$@\"");
    let output = bdl(&bench, "", &format!("{RUN} --time-limit 29s"));
    assert!(!output.stderr.contains("lost"), "{output:?}");
    assert_eq!(
        (column(&bench.runs(), "outcome").as_str(), submissions(&bench)),
        ("solved solved", 2)
    );
}

/// Submits a run that waits, and checks that the command sees it for as long as it does.
fn jobs_are_found_again(bench: &Bench, shell: &str) {
    let farewell = bdl(bench, shell, &format!("{RUN} --detach")).stderr;
    assert!(farewell.contains("on Slurm: 1"), "{farewell}");
    let status = || bdl(bench, shell, "status --json").json()["unfinished"][0]["slurm"].take();
    wait_until(|| status()["running"] == 1);
    bdl(bench, shell, &format!("{RUN} --detach")).success();
    bdl(bench, shell, "clean --older-than 0d").success();
    bench.write("go", "");
    bdl(bench, shell, RUN).success();
    assert_eq!((column(&bench.runs(), "outcome").as_str(), submissions(bench)), ("solved", 1));
}

#[test]
#[ignore = "needs Slurm"]
fn the_users_variables_hide_no_job() {
    let bench = Bench::new(1);
    with_table(planner_on_nodes(&bench, "await $SANDBOX/go; solve"), "partition = 'long'");
    on_submission(&bench, "real \"$@\"");
    jobs_are_found_again(
        &bench,
        "export SQUEUE_PARTITION=short SQUEUE_USERS=nobody SQUEUE_ACCOUNT=x",
    );
}

#[test]
#[ignore = "needs Slurm"]
fn jobs_on_a_second_cluster_are_looked_for_there() {
    /// The real cluster plays the other one, and the local one has no jobs.
    const OTHER: &str = r#"rest=(); other=
        for word; do [[ $word == --clusters=other ]] && other=1 || rest+=("$word"); done"#;
    let bench = Bench::new(1);
    with_table(
        planner_on_nodes(&bench, "await $SANDBOX/go; solve"),
        "options = ['--clusters=other']",
    );
    bench.write("submitted", "");
    let sbatch = r#"if [[ $* == *--test-only* ]]
        then [[ $other ]] && echo 'sbatch: clusters            : other' >&2; real "${rest[@]}"
        else echo >> $SANDBOX/submitted; echo "$(real "${rest[@]}");other"; fi"#;
    stand_in(&bench, "sbatch", &format!("{OTHER}\n{sbatch}"));
    let squeue = r#"[[ $other ]] || exit 0; echo 'CLUSTER: other'; real "${rest[@]}""#;
    stand_in(&bench, "squeue", &format!("{OTHER}\n{squeue}"));
    for program in ["scontrol", "sinfo"] {
        stand_in(&bench, program, &format!("{OTHER}\nreal \"${{rest[@]}}\""));
    }
    jobs_are_found_again(&bench, "");
    let to_make = |table| {
        let dry_run = format!("{RUN} --reuse it --dry-run --json");
        bdl(with_table(&bench, table), "", &dry_run).json()["to_make"].take()
    };
    assert_eq!(["options = ['--clusters=other']", ""].map(to_make), [0, 1]);
}

const TIME_OUT: &str = "echo 'sbatch: error: Batch job submission failed: Socket timed out on \
                        send/recv operation' >&2; exit 1";

#[test]
#[ignore = "needs Slurm"]
fn a_time_out_of_sbatch_is_survived_and_nothing_is_submitted_twice() {
    // The controller may or may not have got the job.
    for (first_try, calls) in [("true", 2), ("real \"$@\" > /dev/null", 1)] {
        let bench = Bench::new(1);
        let script = format!("mkdir $SANDBOX/once && {{ {first_try}; {TIME_OUT}; }}; real \"$@\"");
        on_submission(planner_on_nodes(&bench, "solve"), &script);
        let output = bdl(&bench, "", RUN);
        assert!(output.code == Some(0) && output.stderr.contains("Socket timed out"), "{output:?}");
        assert_eq!((submissions(&bench), bench.starts()), (calls, 1));
    }
}

#[test]
#[ignore = "needs Slurm"]
fn waiting_for_the_controller_is_announced_and_heeds_ctrl_c() {
    let bench = Bench::new(1);
    on_submission(planner_on_nodes(&bench, "solve").write("stderr", ""), TIME_OUT);
    let mut waiting = command(&bench, "exec 2> stderr", RUN).spawn().unwrap();
    wait_until(|| bench.read("stderr").contains("for Slurm to answer"));
    signal(&waiting, Signal::INT);
    assert_eq!(waiting.wait().unwrap().code(), Some(130));
}

#[test]
#[ignore = "needs Slurm"]
fn a_reason_for_waiting_is_told() {
    let bench = Bench::new(1);
    with_table(planner_on_nodes(&bench, "solve"), "options = ['--hold']");
    let mut waiting = bench.start(RUN);
    wait_until(|| bench.read("stderr").contains("Slurm keeps jobs waiting: JobHeldUser"));
    slurm(
        &bench,
        "scontrol",
        &format!("release {}", array_tasks(&bench, &job_name(&bench), "all")[0]),
    );
    assert!(waiting.wait().unwrap().success());
}

#[test]
#[ignore = "needs Slurm"]
fn a_run_that_was_suspended_past_its_wall_limit_is_no_time_out() {
    let bench = Bench::new(1);
    planner_on_nodes(&bench, "await $SANDBOX/go; sleep 0.5; solve");
    let mut waiting = bench.start(&format!("{RUN} --wall-limit 10s"));
    wait_until(|| bench.starts() > 0);
    let task = array_tasks(&bench, &job_name(&bench), "all").remove(0);
    slurm(&bench, "scontrol", &format!("suspend {task}"));
    // Slurm takes two seconds to stop a job.
    slurm(&bench, "sleep", "14");
    assert_eq!(array_tasks(&bench, &job_name(&bench), "all").len(), 1);
    slurm(bench.write("go", ""), "scontrol", &format!("resume {task}"));
    assert!(waiting.wait().unwrap().success());
    assert_eq!(column(&bench.runs(), "outcome"), "solved");
}

#[test]
#[ignore = "needs Slurm"]
fn the_login_shells_limits_do_not_reach_a_run() {
    let bench = Bench::new(1);
    planner_on_nodes(&bench, "ulimit -S -t > $SANDBOX/cpu; ulimit -S -v > $SANDBOX/memory; solve");
    bdl(&bench, "ulimit -S -t 100 -v 4000000", RUN).success();
    assert_eq!(bench.read("memory"), "unlimited\n");
    assert!(
        bench.read("cpu").trim().parse().is_ok_and(|seconds: u32| seconds >= 1800)
            || bench.read("cpu") == "unlimited\n"
    );
}

#[test]
#[ignore = "needs Slurm"]
fn polling_a_finished_command_submits_nothing() {
    let bench = Bench::new(2);
    // We cannot see what this script calls, and one of its runs crashes at once.
    on_submission(
        planner_on_nodes(&bench, "grep -q spare-2 problem.pddl && exit 1; solve"),
        "real \"$@\"",
    );
    let poll = || bdl(&bench, "", &format!("{RUN} --detach --json")).json()["missing"].take();
    wait_until(|| poll() == 0);
    assert_eq!([poll(), poll()], [0, 0]);
    assert_eq!((submissions(&bench), bench.starts()), (1, 2));
    assert_eq!(column(&bench.runs(), "outcome"), "solved crashed");
}
