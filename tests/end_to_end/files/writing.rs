//! Single files, for every command that writes one.

use std::{
    fs::Permissions,
    os::unix::fs::{PermissionsExt, symlink},
};

use super::{RUNS, project, snapshot};
use crate::sandbox::BDL;

const TASK: &str = "suite/gripper/domain.pddl suite/gripper/p.pddl";

/// Each ends with the flag for a file, and comes with a name for that.
fn commands() -> Vec<(String, &'static str)> {
    let results = "runs.csv --time-limit 10";
    vec![
        (format!("portfolio train {results} --out"), "p.json"),
        (format!("report {results} --out"), "report.tex"),
        (format!("report {results} --out"), "report.svg"),
        (format!("report {results} --format text --out"), "report"),
        (format!("report {results} --format csv --out"), "report.dat"),
        (format!("compare {results} --out"), "report.html"),
        (format!("assess {results} --format json --out"), "report.out"),
        (format!("portfolio evaluate {results} --folds 2 --out"), "evaluation.html"),
        ("portfolio export p.json --search 'a=x()' --search 'b=y()' --out".into(), "p.py"),
        (
            format!("portfolio solve p.json {TASK} --planner a=blind --planner b=bfws --plan"),
            "plan",
        ),
        (format!("plan {TASK} --plan"), "plan.pddl"),
        ("generate gripper n=3 --plan".into(), "witness"),
        ("generate gripper n=3 --domain-file".into(), "domain.pddl"),
    ]
}

#[test]
fn every_command_repeats_over_its_own_file_and_needs_force_for_any_other() {
    let sandbox = project();
    let theirs = [
        "MINE\n",
        "\\documentclass{article}\n",
        "<!DOCTYPE html>\n<html>\n",
        "(define (problem mine) (:domain d))\n",
        "{\n  \"format\": 1,\n  \"domain\": \"d\"\n}\n",
        "{\n  \"encoding_version\": 1,\n  \"domains\": {}\n}\n",
    ];
    for (round, (command, file)) in commands().into_iter().enumerate() {
        let command = format!("{command} {file}");
        for text in theirs {
            let error = sandbox.write(file, text).bdl(&command).refusal();
            assert!(error.contains(&format!("will not replace `{file}`")), "{command}: {error}");
            assert!(error.contains("--force") && sandbox.read(file) == text, "{command}");
        }
        sandbox.bdl(&format!("{command} --force")).success();
        assert!(!theirs.contains(&&*sandbox.read(file)), "{command}");
        sandbox.write("runs.csv", format!("{RUNS}e,q{round},a,solved,1\ne,q{round},b,solved,2\n"));
        sandbox.bdl(&command.replace("n=3", "n=4")).success();
    }
    let names = snapshot(&sandbox, ".").into_keys().map(|name| name.display().to_string());
    assert_eq!(names.filter(|name| name.contains("previous") || name.contains("draft")).count(), 0);
}

#[test]
fn a_report_that_was_edited_is_the_users() {
    let sandbox = project();
    for file in ["r.tex", "r.html", "r.svg", "r.txt"] {
        let report = format!("report runs.csv --time-limit 10 --out {file}");
        sandbox.bdl(&report).success();
        let error = sandbox.write(file, sandbox.read(file).replacen('a', "A", 1)).bdl(&report);
        assert!(error.refusal().contains("it has been changed since bdl wrote it"));
    }
}

#[test]
fn a_table_that_may_be_the_users_is_kept_and_a_stored_file_is_refused() {
    let sandbox = project();
    let report = |file| sandbox.bdl(&format!("report runs.csv --time-limit 10 --out {file}"));
    for (file, text) in [
        ("t.csv", RUNS),
        ("u.csv", "Domain,Tasks,LAMA\nmine,30,28\n"),
        ("t.txt", "notes"),
        ("t.json", "{\"mine\": 1}"),
    ] {
        sandbox.write(file, text);
        assert!(report(file).stderr.contains(&format!("is now in `{file}.previous`")));
        assert_eq!(sandbox.read(format!("{file}.previous")), text);
    }
    sandbox.bdl("portfolio train runs.csv --time-limit 10 --out p.json").success();
    report("p.json").refusal();
    sandbox.bdl("run suite --planner blind --out exp").success();
    for stored in ["exp/properties --format json", ".bdl/runs.sqlite --format csv"] {
        report(stored).refusal();
    }
}

#[test]
fn an_input_is_known_under_any_name() {
    let sandbox = project();
    symlink("runs.csv", sandbox.path("link.csv")).unwrap();
    fs_err::hard_link(sandbox.path("runs.csv"), sandbox.path("twin.csv")).unwrap();
    sandbox.write("own.pddl", "(define (domain d) (:predicates (p)))").write(
        "own.bdl",
        "domain d\npddl \"own.pddl\"\nparam n = linear(base 1..2, slope 1..2)\n\
         command \"echo '(define (problem p{n}) (:domain d) (:init) (:goal (p)))'\"\n",
    );
    for command in [
        "report runs.csv --time-limit 10 --out link.csv",
        "report old=runs.csv --time-limit 10 --out twin.csv",
        "portfolio train runs.csv --out suite/../runs.csv",
        "generate own.bdl n=1 --domain-file own.bdl",
    ] {
        assert!(sandbox.bdl(command).refusal().contains("it is one of the inputs"), "{command}");
    }
    sandbox.bdl("generate own.bdl n=1 --domain-file own.pddl").success();
    let twice = sandbox.bdl("generate gripper n=2 --plan x --domain-file x").refusal();
    assert!(twice.contains("`x` is named twice"), "{twice}");
}

#[test]
fn links_permissions_and_streams_stay_what_they_are() {
    let sandbox = project();
    let (real, link) = (sandbox.path("real/plan"), sandbox.path("link"));
    let generate = |n| sandbox.bdl(&format!("generate gripper n={n} --plan link"));
    symlink("real/plan", &link).unwrap();
    generate(2).success();
    fs_err::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
    generate(3).success();
    assert!(link.is_symlink() && sandbox.read(&real).contains("ball3"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs_err::set_permissions(&real, Permissions::from_mode(0o400)).unwrap();
    assert!(generate(2).refusal().contains("it is read-only"));

    let script = "{ echo first; \"$0\" generate gripper n=2 --plan /dev/stdout; } >> both";
    sandbox.run(sandbox.command("sh").args(["-c", script, BDL])).success();
    let both = sandbox.read("both");
    assert!(both.starts_with("first\n(pick") && both.contains("(:goal"), "{both}");
}

#[test]
fn a_sweep_replaces_only_an_earlier_sweeps_tasks() {
    let sandbox = project();
    let sweep = |flags| sandbox.bdl(&format!("sweep gripper --planner blind --out . {flags}"));
    sandbox.bdl("run suite --planner blind --out .").success();
    sandbox.write("tasks/gripper/domain.pddl", "MINE").write("tasks/gripper/p1.pddl", "MINE");
    assert!(sweep("--vary n=2").refusal().contains("tasks/gripper/domain.pddl"));
    assert_eq!(sandbox.bdl("status --json").json()["runs"], 1);
    assert_eq!(sandbox.read("tasks/gripper/domain.pddl"), "MINE");

    sweep("--vary n=2 --force").success();
    sweep("--vary n=3").success();
    let names = snapshot(&sandbox, "tasks/gripper").into_keys().map(|it| it.display().to_string());
    let expected = [".bdl-sweep", "domain.pddl", "n-3-seed-1.pddl", "p1.pddl"];
    assert_eq!(names.collect::<Vec<_>>(), expected);
    sandbox.write("tasks/gripper/n-3-seed-1.pddl", "EDITED");
    assert!(sweep("--vary n=4").refusal().contains("n-3-seed-1.pddl"));
}

#[test]
fn results_that_another_tool_put_into_our_folder_are_kept() {
    let sandbox = project();
    let run = "run suite --planner blind --out exp";
    let theirs = "{\n  \"theirs\": {}\n}";
    sandbox.write("exp/properties", theirs).bdl(&format!("{run} --force")).success();
    sandbox.write("exp/properties", theirs).bdl(run).success();
    sandbox.bdl(run).success();
    assert_eq!(
        ["exp/properties.previous", "exp/properties.previous-2"].map(|it| sandbox.read(it)),
        [theirs; 2]
    );
    assert!(!sandbox.path("exp/properties.previous-3").exists());
}

#[test]
fn changed_tasks_replace_a_folder_only_by_force_and_keep_it() {
    let sandbox = project();
    let apply = "reformulation apply e.json suite --out suite";
    sandbox.write("e.json", r#"{"encoding_version": 1, "domains": {"gripper-strips": {}}}"#);
    let original = snapshot(&sandbox, "suite/gripper");
    assert!(sandbox.bdl(apply).refusal().contains("it is not empty"));
    sandbox.bdl(&format!("{apply} --force")).success();
    assert_eq!(snapshot(&sandbox, "suite/.gripper.previous"), original);
}

#[test]
fn an_edited_table_is_kept_although_its_header_is_ours() {
    for file in ["table.csv", "table.json"] {
        let sandbox = project();
        let report = |limit: u32| {
            sandbox.write("runs.csv", "problem,algorithm,coverage,time\np,a,1,5\n");
            sandbox.bdl(&format!("report runs.csv --cut-off {limit} --out {file}")).success();
            sandbox.path(format!("{file}.previous")).exists()
        };
        assert_eq!([report(1), report(9)], [false; 2]);
        let edited = sandbox.read(file).replace("Total", "All");
        sandbox.write(file, &edited);
        assert!(report(1));
        assert_eq!(sandbox.read(format!("{file}.previous")), edited);
    }
}
