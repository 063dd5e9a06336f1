//! Portfolio files for Fast Downward, and Fast Downward running them.

use insta::assert_snapshot;

use super::sandbox;
use crate::sandbox::{Sandbox, val_accepts};

/// The table, with the planners renamed to searches of Fast Downward.
fn trained(flags: &str, quick: &str) -> Sandbox {
    let sandbox = sandbox();
    let names = format!("--rename narrow=fd:lmcut --rename wide=fd:blind --rename 'quick={quick}'");
    sandbox.bdl(&format!("portfolio train runs.csv {names} {flags} --out p.json")).success();
    sandbox
}

#[test]
fn a_schedule_becomes_a_list_of_configurations() {
    assert_snapshot!(trained("", "fd:lama-first").bdl("portfolio export p.json").success(), @r#"
    # A portfolio for coverage, learned by bdl. Run it with:
    #   fast-downward.py --portfolio THIS.py --overall-time-limit 100 DOMAIN PROBLEM

    from driver.aliases import ALIASES

    # To the driver, this says whether to stop at the first plan.
    OPTIMAL = True

    CONFIGS = [
        # "fd:lmcut"
        (98.77778, ["--search", "astar(lmcut())"]),
        # "fd:lama-first"
        (1.2222222, ALIASES["lama-first"]),
    ]
    "#);
}

#[test]
fn a_planner_of_unknown_make_needs_its_search() {
    let sandbox = trained("--target quality", "mine");
    assert_snapshot!(sandbox.bdl("portfolio export p.json").refusal(), @"
    error: `mine` is not known as a search of Fast Downward
    help: if it is one, give --search 'mine=SEARCH'; else train without it, by --exclude
    ");
    assert_snapshot!(sandbox.bdl("portfolio export p.json --search 'mine=ehc(ff())'").success(), @r#"
    # A portfolio for quality, learned by bdl. Run it with:
    #   fast-downward.py --portfolio THIS.py --overall-time-limit 100 DOMAIN PROBLEM

    # To the driver, this says whether to stop at the first plan.
    OPTIMAL = False

    CONFIGS = [
        # "fd:lmcut"
        (82.55556, ["--search", "astar(lmcut(),bound=BOUND)"]),
        # "fd:blind"
        (16.444445, ["--search", "astar(blind(),bound=BOUND)"]),
        # "mine"
        (1, ["--search", "ehc(ff(),bound=BOUND)"]),
    ]
    "#);
}

#[test]
#[ignore = "needs Fast Downward and VAL"]
fn fast_downward_runs_what_is_exported() {
    const DRIVER: &str = "import importlib.util as u, runpy, sys
folder = u.find_spec('up_fast_downward').submodule_search_locations[0] + '/downward'
sys.path.insert(0, folder)
runpy.run_path(folder + '/fast-downward.py', run_name='__main__')";
    let cases = [
        ("", "fd:lama-first", "sas_plan"),
        ("--planner quick", "fd:lama-first", "sas_plan"),
        ("--target quality --method uniform", "fd:let(h,ff(),lazy_greedy([h]))", "sas_plan.1"),
    ];
    for (flags, quick, plan) in cases {
        let sandbox = trained(flags, quick);
        sandbox.bdl("portfolio export p.json --out p.py").success();
        sandbox.write(
            "p.pddl",
            sandbox.bdl("generate gripper n=4 --domain-file domain.pddl").success(),
        );
        let arguments = [
            "-c",
            DRIVER,
            "--portfolio",
            "p.py",
            "--overall-time-limit",
            "100",
            "domain.pddl",
            "p.pddl",
        ];
        sandbox.run(sandbox.command("python3").args(arguments)).success();
        let [domain, problem, plan] =
            ["domain.pddl", "p.pddl", plan].map(|file| sandbox.path(file));
        assert!(val_accepts(&domain, &problem, &plan), "{flags}");
    }
}
