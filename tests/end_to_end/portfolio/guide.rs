//! The guide to portfolios, as a reader would follow it.

use crate::{page::Page, sandbox::Sandbox};

#[test]
fn the_guide_leads_from_nothing_to_a_portfolio_that_solves_unseen_tasks() {
    let sandbox = Sandbox::new();
    let shorten = |line: &str| {
        let line = line.replace("--time-limit 2s", "--time-limit 0.1s --wall-limit 5m");
        line.replace("--tasks 10", "--tasks 3").replace("--budget 2m", "--budget 0.5s")
    };
    Page::read("docs/guides/portfolios.md").follow(&sandbox, shorten);
    let runs = sandbox.read_json("test/properties");
    for portfolio in ["best.json", "tuned.json"] {
        let own = runs.as_object().unwrap().values().filter(|run| run["algorithm"] == portfolio);
        assert!(own.clone().any(|run| run["outcome"] == "solved"), "{runs}");
        assert!(own.clone().all(|run| run["unexplained_errors"].is_null()), "{runs}");
    }
    assert!(sandbox.read("p01.plan").starts_with('('));
}
