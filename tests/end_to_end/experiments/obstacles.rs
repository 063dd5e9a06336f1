//! A locked store, a damaged journal and a left-over folder block nothing for good.

use itertools::Itertools;
use rustix::process::{Signal, kill_process};

use super::bench::{Bench, column, signal, wait_until};
use crate::sandbox::BDL;

const RUN: &str = "run suite --planner it --out exp";

fn lock(bench: &Bench) -> rusqlite::Connection {
    let database = rusqlite::Connection::open(bench.path(".bdl/runs.sqlite")).unwrap();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    database
}

fn wait_for_the_message(bench: &Bench) {
    wait_until(|| bench.read("stderr").contains("waiting for another process to unlock"));
}

#[test]
fn the_wait_for_a_locked_store_is_announced_and_can_be_interrupted() {
    let bench = Bench::new(1);
    bench.planner("it", "solve", "files = []").experiment("--planner it");
    let held = lock(&bench);
    let mut interrupted = bench.start(RUN);
    wait_for_the_message(&bench);
    signal(&interrupted, Signal::INT);
    assert_eq!(interrupted.wait().unwrap().code(), Some(130));

    let patient = [RUN, "status"].map(|command| {
        fs_err::remove_file(bench.path("stderr")).unwrap();
        let bdl = bench.start(command);
        wait_for_the_message(&bench);
        bdl
    });
    drop(held);
    assert!(patient.into_iter().all(|mut bdl| bdl.wait().unwrap().success()));
}

#[test]
fn so_is_the_wait_to_save_a_run() {
    let bench = Bench::new(1);
    bench.planner("it", "await $SANDBOX/go; solve", "files = []");
    let mut bdl = bench.start(RUN);
    wait_until(|| bench.starts() == 1);
    let _held = lock(&bench);
    bench.write("go", "");
    wait_for_the_message(&bench);
    signal(&bdl, Signal::INT);
    assert_eq!(bdl.wait().unwrap().code(), Some(130));
}

#[test]
fn damaged_bookkeeping_costs_no_run() {
    let bench = Bench::new(2);
    bench.planner("it", "solve", "files = []").experiment("--planner it");
    let journals =
        || fs_err::read_dir(bench.path(".bdl/journals")).unwrap().map(|it| it.unwrap().path());
    for damage in [&b""[..], b"{\"title\":", b"\0\0\xff\n", b"[]\n"] {
        for command in [RUN, "status", "clean"] {
            for file in journals().chain([bench.path("exp/.bdl-experiment")]) {
                bench.write(file, damage);
            }
            bench.bdl(command).success();
        }
    }
    assert_eq!((journals().count(), bench.starts()), (0, 2));
    assert_eq!(column(&bench.runs(), "outcome"), "solved solved");
}

#[test]
fn the_folders_of_killed_supervisors_go_and_no_others() {
    let bench = Bench::new(1);
    bench.planner("it", "sleep 9999", "").write("tmp/bdl-mine/notes", "");
    let command = |arguments| {
        let mut command = bench.marked(BDL, arguments);
        command.env("TMPDIR", bench.path("tmp")).stderr(std::process::Stdio::null());
        command
    };
    let folders = || fs_err::read_dir(bench.path("tmp")).unwrap().count();
    for (round, next) in
        ["run suite --planner blind --out other", "clean --store none"].into_iter().enumerate()
    {
        let mut bdl = command(RUN).spawn().unwrap();
        wait_until(|| bench.starts() > round);
        bench.run(&mut command("clean --store none")).success();
        assert_eq!(folders(), 2);
        let all = bench.processes();
        for (signal, &pid) in [Signal::STOP, Signal::KILL].into_iter().cartesian_product(&all) {
            let _ = kill_process(pid, signal);
        }
        bdl.wait().unwrap();
        wait_until(|| bench.processes().is_empty());
        assert_eq!(folders(), 2);
        // A dying process gives up its locks a moment after it has left the list.
        wait_until(|| {
            bench.run(&mut command(next)).success();
            folders() == 1
        });
        assert!(bench.path("tmp/bdl-mine/notes").exists());
    }
}
