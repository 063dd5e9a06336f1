//! Whole experiments on planners whose times are known.

use bdl_runs::Draws;

use crate::{Chooser, Contestant, Difficulty, Known, Order, TaskHints};

const LIMIT: f64 = 100.0;
const TASKS: usize = 120;

/// Four domains of 30 tasks, whose times grow at different rates.
fn seconds(speed: f64, task: usize) -> f64 {
    let wobble = (task as f64 * 12.9898).sin();
    0.05 * (1.5 + (task / 30) as f64 / 10.0).powf((task % 30) as f64 + wobble) / speed
}

fn coverage(speed: f64) -> usize {
    (0..TASKS).filter(|&task| seconds(speed, task) <= LIMIT).count()
}

fn chooser(planners: u64, can_be_cut_short: bool) -> Chooser {
    let task = |task| TaskHints { domain: task / 30, size: (task % 30) as f64, hints: Vec::new() };
    let tasks: Vec<_> = (0..TASKS).map(task).collect();
    let contestants = (0..planners).map(|seed| Contestant { can_be_cut_short, seed });
    Chooser::new(Difficulty::new(&tasks, LIMIT), contestants.collect())
}

/// Returns the runs that were made, and what they took.
fn spend(chooser: &mut Chooser, speeds: &[f64], budget: f64) -> (Vec<Order>, f64) {
    let (mut made, mut spent) = (Vec::new(), 0.0);
    while let orders @ [_, ..] = &chooser.batch(budget - spent)[..] {
        for &Order { planner, task, limit } in orders {
            let seconds = seconds(speeds[planner], task);
            let known = match seconds {
                _ if seconds <= limit => Known::Solved(seconds),
                _ if limit < LIMIT => Known::SlowerThan(limit),
                _ => Known::Unsolved,
            };
            chooser.tell(planner, task, known);
            spent += seconds.min(limit);
        }
        made.extend_from_slice(orders);
    }
    (made, spent)
}

#[test]
fn a_tenth_of_the_cost_gives_each_coverage_within_a_task_per_domain() {
    let (speeds, mut chooser) = ([1.0, 10.0], chooser(2, true));
    let all =
        speeds.iter().flat_map(|&it| (0..TASKS).map(move |task| seconds(it, task).min(LIMIT)));
    let budget = all.sum::<f64>() / 10.0;
    let spent = spend(&mut chooser, &speeds, budget).1;
    assert!((0.9 * budget..=budget).contains(&spent), "{spent} of {budget}");
    for (forecasts, speed) in chooser.forecasts().iter().zip(speeds) {
        let expected =
            forecasts.iter().flat_map(|it| it.draws.solved()).count() as f64 / Draws::COUNT as f64;
        assert!((expected - coverage(speed) as f64).abs() < 4.0, "{expected} at speed {speed}");
    }
}

#[test]
fn an_ample_budget_settles_every_run_and_repeats_none() {
    let mut chooser = chooser(1, true);
    let made = spend(&mut chooser, &[1.0], 1e9).0;
    assert_eq!(
        chooser.forecasts()[0].iter().flat_map(|it| it.draws.solved()).count(),
        coverage(1.0) * Draws::COUNT
    );
    assert!((0..made.len()).all(|at| !made[..at].contains(&made[at])));
}

#[test]
fn a_planner_that_is_told_its_limit_always_gets_the_full_one() {
    let (made, spent) = spend(&mut chooser(1, false), &[1.0], 10.0 * LIMIT);
    assert!(spent <= 10.0 * LIMIT && made.len() > 10);
    assert!(made.iter().all(|order| order.limit == LIMIT));
}
