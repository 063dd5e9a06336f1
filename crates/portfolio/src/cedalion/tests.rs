//! Cedalion on a made-up planner whose best portfolio is known.

use itertools::Itertools;

use super::*;
use crate::Goal;

/// Three options of five values. Task `t` needs the value `t % 2 + 1` for the first, and takes
/// longer the higher `t` and the second are. The third makes plans dearer, and may not be 4.
#[derive(Default)]
struct Toy {
    spent: f64,
}

impl Laboratory for Toy {
    type Error = Error;

    fn sizes(&self) -> Vec<usize> {
        vec![5; 3]
    }

    fn defaults(&self) -> Vec<Vec<usize>> {
        vec![vec![1, 3, 3]]
    }

    fn configuration(&mut self, choices: &[usize]) -> Option<Variant> {
        (choices[2] != 4).then(|| Variant { name: choices.iter().join(""), in_use: vec![true; 3] })
    }

    fn capacity(&self) -> usize {
        1
    }

    fn run(&mut self, probes: &[Probe<'_>]) -> Result<Vec<Measurement>, Error> {
        let run = |&Probe { planner, task, seconds: allowed }: &Probe<'_>| {
            let [kind, drag, waste] =
                [0, 1, 2].map(|at| usize::from(planner.as_bytes()[at] - b'0'));
            let needed = 0.1 * 1.16_f64.powi(task as i32) * (drag + 1) as f64;
            let plan = Some((needed, (10 + waste) as f64));
            let plan = plan.filter(|_| kind == task % 2 + 1 && needed <= allowed);
            let seconds = plan.map_or(allowed, |_| needed);
            self.spent += seconds;
            Measurement { plans: plan.into_iter().collect(), seconds, was_cut_off: plan.is_none() }
        };
        Ok(probes.iter().map(run).collect())
    }
}

fn configure(goal: Goal, budget: f64) -> Configured {
    let (domains, mut toy) = (["even", "odd"].repeat(20), Toy::default());
    let found = Cedalion { goal, time_limit: 100.0, budget }.configure(&domains, &mut toy).unwrap();
    assert!(toy.spent <= budget);
    assert!((found.portfolio.schedule.seconds() - 100.0).abs() < 1e-6);
    found
}

fn kinds(schedule: &Schedule) -> String {
    schedule.slices.iter().map(|slice| &slice.planner[..1]).sorted().dedup().collect()
}

#[test]
fn it_finds_the_configurations_that_complement_each_other() {
    for seed in 0..10 {
        let found = configure(Goal { seed, ..Goal::default() }, 20_000.0);
        assert_eq!(kinds(&found.portfolio.schedule), "12");
        // The default alone solves 19.
        assert!(found.solved >= 34, "{} with seed {seed}", found.solved);
    }
}

#[test]
fn a_member_whose_tasks_the_others_solve_too_is_dropped() {
    let mut evidence = evidence::Evidence::new(Target::Coverage, 0.01);
    let members = [("quick", [0.1, 9.0, 9.0], 0.1), ("sure", [2.0, 4.0, 9.0], 4.0)];
    for (name, times, seconds) in members.into_iter().chain([("odd", [9.0, 9.0, 0.5], 0.5)]) {
        let candidate = evidence.add(Variant { name: name.into(), in_use: vec![] }, vec![]);
        for (task, time) in times.into_iter().enumerate() {
            let plans = Vec::from_iter((time < 5.0).then_some((time, 1.0)));
            evidence.record(candidate, task, Measurement { plans, ..Default::default() }, 5.0);
        }
        evidence.make(evidence::Move { candidate, seconds, rate: 0.0 });
    }
    evidence.drop_needless_members(5.0);
    assert_eq!(["quick", "sure", "odd"].map(|name| evidence.is_member(name)), [false, true, true]);
    assert_eq!(evidence.solved(), 3);
}

#[test]
fn a_small_budget_is_kept_and_a_seed_fixes_the_result() {
    let [first, second] = [(); 2].map(|()| configure(Goal::default(), 50.0).portfolio);
    assert_eq!(first, second);
}

#[test]
fn size_and_scope_are_heeded() {
    let one = configure(Goal { size: Some(1), ..Goal::default() }, 20_000.0).portfolio;
    assert_eq!(one.schedule.slices.len(), 1);
    let each =
        configure(Goal { scope: Some(Scope::Domain), ..Goal::default() }, 20_000.0).portfolio;
    let chosen = ["even", "odd"]
        .map(|domain| kinds(&each.choose(crate::TaskFeatures { domain, features: &[] })));
    assert_eq!(chosen, ["1", "2"]);
}

#[test]
fn for_quality_the_cheap_configurations_get_the_time() {
    let found = configure(Goal { target: Target::Quality, ..Goal::default() }, 100_000.0);
    let cheap = found.portfolio.schedule.slices.iter().filter(|it| it.planner.ends_with('0'));
    assert!(cheap.map(|slice| slice.seconds).sum::<f64>() > 50.0, "{:?}", found.portfolio.schedule);
}
