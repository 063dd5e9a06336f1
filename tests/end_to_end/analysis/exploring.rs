//! The page's controls, and the ways from a report to the logs.

use itertools::{Itertools, iproduct};
use regex::Regex;
use serde_json::{Value, json};

use super::formats::open_in_chromium;
use crate::{experiments::bench::Bench, sandbox::Sandbox};

#[test]
fn errors_are_grouped_by_cause_and_each_leads_to_its_log() {
    let bench = Bench::new(4);
    let script = "grep -q spare-1 problem.pddl && solve && exit\n\
        grep -q spare-2 problem.pddl && echo '(switch-on b)' > $plan && exit\necho broken; exit 7";
    bench.script("it", script);
    bench.experiment("--planner 'a:#b?=sh it.sh {plan} {problem}'");
    let errors = bench.bdl("report exp --only errors --format csv").success();
    assert_eq!(
        errors.lines().skip(1).collect_vec(),
        [
            "a:#b?,crashed,2,exited with code 7,lamps:p3.pddl and lamps:p4.pddl",
            "a:#b?,invalid-plan,1,wrote a wrong plan,lamps:p2.pddl"
        ]
    );
    let runs = bench.bdl("report exp --only failed-runs --format csv").success();
    assert!(runs.ends_with(",broken,exp/runs/a:#b?/lamps/p4.pddl.log\n"), "{runs}");
    for (page, way) in [("exp/page.html", ""), ("new/folder/page.html", "../../exp/")] {
        bench.bdl(&format!("report exp --only errors --out {page}")).success();
        let link = format!("<a href=\"{way}runs/a%3A%23b%3F/lamps/p4.pddl.log\">lamps:p4.pddl</a>");
        assert!(bench.read(page).contains(&link), "{}", bench.read(page));
    }
}

#[test]
fn labs_logs_and_revisions_are_found() {
    let sandbox = Sandbox::new();
    let run = json!({
        "domain": "d", "problem": "p", "algorithm": "a", "coverage": 0, "error": "segfault",
        "run_dir": "runs-00001-00100/00001", "experiment_name": "exp", "local_revision": "main",
        "global_revision": "0123abc", "driver_options": ["--validate"],
        "component_options": ["--search", "astar(blind())"],
    });
    sandbox.write("exp-eval/properties", json!({ "a-d-p": run }).to_string());
    sandbox.write("exp/runs-00001-00100/00001/run.log", "");
    let table = |name| sandbox.bdl(&format!("report exp --only {name} --format csv")).success();
    assert!(
        table("failed-runs")
            .ends_with("a,d:p,crashed,segfault,exp/runs-00001-00100/00001/run.log\n")
    );
    let command = "fast-downward.py --validate {domain} {problem} --search astar(blind())";
    assert!(table("planners").ends_with(&format!("a,main,0123abc,{command}\n")));
}

/// 14 planners on 42 domains of 30 tasks, as many as Autoscale's evaluation has.
fn large_experiment() -> Sandbox {
    let mut runs = serde_json::Map::new();
    for (planner, domain, task) in iproduct!(0..14, 0..42, 1..=30) {
        let id = [format!("planner{planner}"), format!("d{domain}"), format!("p{task}.pddl")];
        let outcome = match task {
            30 if planner == 5 => "crashed",
            _ if task > 1 + (domain * 7 + planner) % 28 => "out-of-time",
            _ => "solved",
        };
        // One mark lies far from all others, so that it can be pointed at.
        let memory =
            if (domain, task, planner) == (1, 1, 1) { 900_000 } else { 100 * task + domain };
        let run = json!({
            "algorithm": id[0], "domain": id[1], "problem": id[2], "outcome": outcome, "memory": memory,
            "planner_time": task * (domain + 1), "run_dir": format!("runs/{}", id.join("/")),
        });
        runs.insert(id.join("-"), run);
    }
    let sandbox = Sandbox::new();
    sandbox.write("exp/properties", Value::from(runs).to_string());
    sandbox.write("exp/runs/planner1/d1/p1.pddl.log", "the log");
    sandbox
}

#[test]
#[ignore = "needs Chromium"]
fn the_controls_work_with_14_planners_on_1260_tasks() {
    let sandbox = large_experiment();
    sandbox.bdl("report exp --attribute memory --pair planner0 planner1 --out page.html").success();
    // The page's policy lets its own script run, and here the test's too.
    let page = sandbox.read("page.html").replace("script-src", "script-src 'nonce-test'");
    sandbox.write(
        "used.html",
        format!("{page}<script nonce=\"test\">{}</script>", include_str!("controls.js")),
    );
    let (used, errors) = open_in_chromium(&sandbox, "used.html");
    assert_eq!(errors, "");
    let title = Regex::new("<title>([0-9,]+)</title>").unwrap().captures(&used).unwrap();
    let bytes = title[1].split(',').map(|byte| byte.parse().unwrap()).collect_vec();
    let seen: Value = serde_json::from_slice(&bytes).unwrap();

    let numbers =
        |name: &str| seen[name].as_array().unwrap().iter().map(Value::as_f64).collect_vec();
    let solved = (0..42).map(|domain| Some(f64::from(1 + domain * 7 % 28)));
    let rising = solved.sorted_by(|a, b| a.partial_cmp(b).unwrap()).collect_vec();
    assert_eq!(numbers("rising"), rising);
    assert!(numbers("falling").iter().rev().eq(&rising) && seen["restored"] == true);
    let times = numbers("times");
    assert!(times.len() == 1260 && times.is_sorted_by_key(|time| time.unwrap_or(f64::MAX)));

    assert_eq!([&seen["opened"], &seen["closed"]], [30, 0]);
    assert_eq!(seen["firstTask"].as_array().unwrap()[..3], ["p1.pddl", "101", "900000"]);
    assert_eq!(
        seen["tip"],
        "d1:p1.pddl\nplanner0: 101\nplanner1: 900000\nA click opens the log of planner1."
    );
    let log = |planner| {
        format!("file://{}", sandbox.path(format!("exp/runs/{planner}/d1/p1.pddl.log")).display())
    };
    assert_eq!([&seen["taskLog"], &seen["markLog"]], [&log("planner0"), &log("planner1")]);
    let drawn: u32 = (0..42).map(|domain| 2 + domain * 7 % 28).sum();
    assert_eq!([&seen["marks"], &seen["highlighted"], &seen["errorLogs"]], [drawn, 2, 42]);

    // Without its script, the page has the same rows, marks and links.
    sandbox.write("bare.html", page.split("<script>").next().unwrap());
    let bare = open_in_chromium(&sandbox, "bare.html").0;
    for part in ["<tr>", "<a href", "class=\"mark\""] {
        assert_eq!(bare.matches(part).count(), used.matches(part).count(), "{part}");
    }
}
