//! The sequences that the default method finds, in easy and in awkward domains.

use bdl_optimize::{Candidate, Goal, Method};
use bdl_scaling::Role;

use crate::world::{World, numbers, parameters};

#[test]
fn the_result_is_as_good_at_any_time_scale() {
    for (limit, start_up) in [(10.0, 0.002), (0.01, 0.0), (1800.0, 0.5), (1e6, 0.1)] {
        let world = World { limit, start_up, ..World::default() };
        let penalty = world.penalty(&world.tune().0.candidates()[0]);
        assert!(penalty < 3.0, "{penalty} at {limit} s");
    }
}

#[test]
fn the_model_beats_the_published_method_on_a_tenth_of_its_budget() {
    let world = World::default();
    let mut published = world.optimizer(Method::Published, 20.0);
    world.serve(&mut published, 1);
    let of_best = |best: &[Candidate]| best[..5].iter().map(|it| world.penalty(it)).sum::<f64>();
    assert!(of_best(&world.tune().0.candidates()) < of_best(&published.candidates()));
}

#[test]
fn the_selector_gets_every_choice_every_quota_and_many_lengths() {
    let world = World::default();
    let candidates = world.tune().0.candidates();
    assert!((50..=200).contains(&candidates.len()));
    let starts = || candidates.iter().map(|it| numbers(&it.tasks[0].parameters));
    for wanted in [1.0, 2.0, 3.0] {
        assert!(starts().any(|[_, _, decks]| decks == wanted));
    }
    assert!(starts().any(|[_, ports, _]| ports == 7.0));
    let within_reach = |candidate: &Candidate| {
        let efforts = candidate.tasks.iter().map(|task| task.estimates.state_of_the_art.effort);
        efforts.filter(|&effort| effort < 10.0 * world.limit).count()
    };
    for lengths in [5..10, 10..15, 15..20, 20..25, 25..30] {
        assert!(candidates.iter().any(|it| lengths.contains(&within_reach(it))), "{lengths:?}");
    }
}

#[test]
fn if_nothing_is_hard_the_steepest_sequence_wins_after_few_runs() {
    let level = |_, [cars, ports, _]: [f64; 3]| cars.ln() + 0.5 * ports.ln() - 14.0;
    let world = World { level, ..World::default() };
    let (mut optimizer, probes) = world.tune();
    assert!(probes.len() < 250, "{} probes", probes.len());
    let last = optimizer.candidates()[0].tasks[29].clone();
    assert!(numbers(&last.parameters)[0] > 110.0, "{last:?}");
    assert!(last.estimates.state_of_the_art.effort < 0.1 * world.limit, "{last:?}");
}

#[test]
fn if_only_the_baseline_struggles_the_sequence_suits_it() {
    let level = |role, [cars, ..]: [f64; 3]| match role {
        Role::Baseline => 0.5 * cars - 10.0,
        Role::StateOfTheArt => cars.ln() - 13.0,
    };
    let world = World { level, ..World::default() };
    let penalty = world.penalty(&world.tune().0.candidates()[0]);
    // The state of the art costs 20 whatever the sequence.
    assert!(penalty < 21.5, "{penalty}");
}

#[test]
fn if_no_task_is_trivial_the_lowest_bases_win() {
    let level = |_, [cars, ports, _]: [f64; 3]| 0.4 * cars + ports.ln() - 4.5;
    let best = World { level, ..World::default() }.tune().0.candidates().remove(0);
    assert_eq!(numbers(&best.tasks[0].parameters)[..2], [1.0, 2.0]);
}

#[test]
fn a_choice_that_fails_is_neither_bought_nor_chosen() {
    let world = World { fails: |[_, _, decks]| decks == 1.0, ..World::default() };
    let (mut optimizer, probes) = world.tune();
    let later = &probes[probes.len() / 2..];
    let failed = later.iter().filter(|probe| (world.fails)(numbers(&probe.parameters))).count();
    assert!(failed * 10 < later.len(), "{failed} of {}", later.len());
    for candidate in &optimizer.candidates()[..5] {
        assert!(!(world.fails)(numbers(&candidate.tasks[0].parameters)));
    }
}

#[test]
fn runs_go_to_a_chosen_sequence_even_if_it_is_not_among_the_best() {
    let world = World::default();
    let (mut optimizer, _) = world.tune();
    let chosen = parameters(&optimizer.candidates()[40]);
    optimizer.aim_at(std::slice::from_ref(&chosen), Goal::Smoothness, 0.5 * world.limit);
    let probes = world.serve(&mut optimizer, 2);
    assert!(probes.len() > 10 && optimizer.spent() <= 2.5 * world.limit);
    let longest = world.scale().cut_off() * (1.0 + 1e-9);
    assert!(probes.iter().all(|it| chosen.contains(&it.parameters) && it.limit <= longest));
}

#[test]
fn the_published_method_ranks_a_recorded_sequence_without_a_run() {
    let world = World::default();
    let best = world.tune().0.candidates().remove(0);
    let mut optimizer = world.optimizer(Method::Published, 0.0);
    for (task, seed) in parameters(&best).into_iter().zip(0..) {
        for role in Role::ALL {
            let ending = world.run(role, &task, seed, world.scale().cut_off());
            optimizer.learn(role, task.clone(), ending);
        }
    }
    optimizer.consider(best.configuration.clone());
    world.serve(&mut optimizer, 1);
    assert!(optimizer.candidates()[..3].iter().any(|it| parameters(it) == parameters(&best)));
}
