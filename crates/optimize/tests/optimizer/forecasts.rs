//! Where the forecasts put the frontier.

use bdl_forecast::{Forecaster, Priors, Purpose, TaskForecast};
use bdl_optimize::{Ending, Goal, Probe};
use bdl_scaling::{Panel, Role};
use bdl_spec::Track;

use crate::world::{World, parameters};

/// The forecasts for the best sequence before and after the probes at its frontier, and those.
fn probe(world: &World) -> ([Vec<TaskForecast>; 2], Vec<Probe>) {
    let (mut optimizer, _) = world.tune();
    let before = optimizer.candidates().remove(0);
    let mut probes = Vec::new();
    for _ in 0..2 {
        optimizer.aim_at(&[parameters(&before)], Goal::Frontier, 4.0 * world.limit);
        probes.extend(world.serve(&mut optimizer, 2));
    }
    assert!(optimizer.spent() <= 10.0 * world.limit);
    assert!(probes.iter().all(|it| (world.scale().cut_off()..=world.limit).contains(&it.limit)));
    let after = optimizer.candidates().remove(0);
    assert_eq!(before.configuration, after.configuration);
    ([before.tasks, after.tasks], probes)
}

#[test]
fn probes_find_a_bend_that_tuning_cannot_see() {
    let level = |role, task| {
        let level = (World::default().level)(role, task);
        level.min(-2.0 + 0.3 * (level + 2.0))
    };
    let world = World { level, ..World::default() };
    let [before, after] = probe(&world).0.map(|tasks| world.miscount(Role::StateOfTheArt, &tasks));
    assert!(before > 4.0 && after < 2.0, "off by {before}, then by {after}");
}

#[test]
fn memory_sets_the_frontier_if_it_runs_out_first() {
    // After the cut-off, within the window, and below the usual floor.
    for wall in [0.25, 0.03, 0.002] {
        let world = World { wall, limit: 1800.0, start_up: 0.01, ..World::default() };
        let ([before, after], _) = probe(&world);
        let miscount = world.miscount(Role::StateOfTheArt, &after);
        assert!(miscount < 1.5, "off by {miscount} with a wall at {wall}");
        for tasks in [before, after] {
            let estimates = tasks.iter().map(|task| task.estimates.state_of_the_art);
            let first_beyond = estimates.clone().find(|it| it.effort > world.limit).unwrap();
            assert!(first_beyond.seconds.median < world.limit);
            let ratio = first_beyond.memory.unwrap().median / World::MEMORY_LIMIT as f64;
            assert!((0.7..3.0).contains(&ratio), "{ratio} with a wall at {wall}");
        }
    }
}

#[test]
fn the_baseline_is_probed_if_the_state_of_the_art_solves_all() {
    let level = |role, [cars, ..]: [f64; 3]| match role {
        Role::Baseline => 5.0 * cars.ln() - 17.0,
        Role::StateOfTheArt => cars.ln() - 13.0,
    };
    let world = World { level, ..World::default() };
    let ([_, after], probes) = probe(&world);
    assert!(probes.iter().any(|probe| probe.role == Role::Baseline));
    for role in Role::ALL {
        assert!(world.miscount(role, &after) < 1.5);
    }
}

#[test]
fn intervals_hold_the_truth() {
    let world = World::default();
    let ([_, tasks], _) = probe(&world);
    let role = Role::StateOfTheArt;
    for task in tasks {
        let (truth, (low, high)) =
            (world.seconds(role, &task.parameters, 0.0), task.estimates[role].seconds.interval());
        if (world.scale().floor(role)..10.0 * world.limit).contains(&truth) {
            assert!((low..high).contains(&truth), "{truth} is not in {low}..{high}");
            assert!(truth > world.limit || high < 10.0 * low, "{low}..{high} says nothing");
        }
    }
}

#[test]
fn where_seeds_scatter_widely_the_chances_agree_with_the_intervals() {
    let world = World { noise: 1.5, ..World::default() };
    let ([_, tasks], _) = probe(&world);
    let estimates = tasks.iter().map(|task| task.estimates.state_of_the_art);
    let chances = estimates.map(|it| (it.seconds.chance_below(world.limit), it.chance_solved));
    let in_doubt: Vec<_> = chances.filter(|(implied, _)| (0.03..0.97).contains(implied)).collect();
    assert!(in_doubt.len() > 2, "{in_doubt:?}");
    assert!(
        in_doubt.iter().all(|(implied, stated)| (implied - stated).abs() < 0.08),
        "{in_doubt:?}"
    );
}

#[test]
fn a_recorded_exponential_is_followed() {
    let level = |_, [cars, ..]: [f64; 3]| 0.5 * cars - 9.0;
    let world = World { level, noise: 0.05, ..World::default() };
    let (role, scale) = (Role::StateOfTheArt, world.scale());
    let tasks = world.spec.sequence(&world.spec.lowest(), Track::Optimal, 30).unwrap();
    let growing: Vec<bool> = world.spec.params().iter().map(|param| param.grows).collect();
    // Where records stop at the cut-off, memory is suspected of ending runs before the limit.
    for (limit, tolerance) in [(scale.cut_off(), 2.0), (scale.limit(), 1.0)] {
        let mut forecaster = Forecaster::new(
            Panel::of_roles(scale),
            (scale.limit(), World::MEMORY_LIMIT),
            &growing,
            &tasks,
            Priors::default(),
        );
        for (task, seed) in tasks.iter().cycle().zip(0..90) {
            let ending = match world.run(role, task, seed, limit) {
                Ending::Solved { seconds, .. } => Ending::Solved { seconds, memory: None },
                _ => Ending::Unsolved { limit },
            };
            forecaster.learn(1, task.clone(), ending, Purpose::Recorded);
        }
        let forecasts = forecaster.estimate(&tasks);
        let miscount = world.miscount(role, &forecasts);
        assert!(miscount < tolerance, "off by {miscount} with records up to {limit} s");
        for task in forecasts {
            let truth = world.seconds(role, &task.parameters, 0.0);
            let ratio = task.estimates[role].effort / truth;
            let is_in_window = (scale.floor(role)..scale.cut_off()).contains(&truth);
            assert!(!is_in_window || (0.8..1.25).contains(&ratio), "{ratio} at {truth} s");
        }
    }
}
