//! What a caller may rely on, whichever the method.

use std::collections::BTreeSet;

use bdl_optimize::{Ending, Method, Observation, Optimizer, Settings, TUNING_SEEDS};
use bdl_scaling::Role;
use bdl_spec::Track;

use crate::world::{World, spec};

const METHODS: [Method; 2] = [Method::Model, Method::Published];

#[test]
fn the_budget_holds_even_if_every_probe_runs_to_its_limit() {
    let world = World::default();
    for method in METHODS {
        let mut optimizer = world.optimizer(method, 1.0);
        loop {
            let batch = optimizer.ask(32);
            let reserved: f64 = batch.iter().map(|probe| probe.limit).sum();
            assert!(optimizer.spent() + reserved <= world.limit + 1e-9);
            if batch.is_empty() {
                break;
            }
            for probe in batch {
                assert!(probe.seed < TUNING_SEEDS);
                let ending = world.run(probe.role, &probe.parameters, probe.seed, probe.limit);
                optimizer.tell(probe.id, Observation { charge: probe.limit, ending });
            }
        }
        assert!(optimizer.spent() > 0.85 * world.limit, "{method:?} stopped early");
    }
}

#[test]
fn an_extension_comes_out_of_the_budget() {
    let mut optimizer = World::default().optimizer(Method::Model, 1.0);
    let probe = optimizer.ask(1).remove(0);
    assert!(!optimizer.extend(probe.id, 10.0));
    assert!(optimizer.extend(probe.id, 9.999 - probe.limit));
    assert_eq!(optimizer.ask(1), []);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let world = World::default();
    for method in METHODS {
        let on = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let mut optimizer = world.optimizer(method, 0.5);
                (world.serve(&mut optimizer, 4), optimizer.candidates())
            })
        };
        assert!(on(1) == on(3), "{method:?} differs");
    }
}

#[test]
fn a_deterministic_task_is_not_solved_twice() {
    let world = World { spec: spec("deterministic"), noise: 0.0, ..World::default() };
    for method in METHODS {
        let mut solved = BTreeSet::new();
        for probe in world.serve(&mut world.optimizer(method, 2.0), 8) {
            let ending = world.run(probe.role, &probe.parameters, probe.seed, probe.limit);
            let is_solved = matches!(ending, Ending::Solved { .. });
            assert!(!is_solved || solved.insert((probe.role, probe.parameters)), "{method:?}");
        }
    }
}

#[test]
fn recorded_runs_need_no_budget() {
    let world = World::default();
    let mut earlier = world.optimizer(Method::Published, 40.0);
    let recorded = world.serve(&mut earlier, 1);
    for (method, worst) in [(Method::Model, 4.0), (Method::Published, 10.0)] {
        let mut optimizer = world.optimizer(method, 0.0);
        for probe in &recorded {
            let ending = world.run(probe.role, &probe.parameters, probe.seed, probe.limit);
            optimizer.learn(probe.role, probe.parameters.clone(), ending);
        }
        assert_eq!(optimizer.ask(8), []);
        let penalty = world.penalty(&optimizer.candidates()[0]);
        assert!(penalty < worst, "{method:?} has {penalty}");
    }
}

#[test]
fn a_generator_that_always_fails_ends_tuning_and_makes_nothing_hard() {
    let world = World { fails: |_| true, ..World::default() };
    for method in METHODS {
        let mut optimizer = world.optimizer(method, 2.0);
        let probes = world.serve(&mut optimizer, 2).len();
        assert!(probes < 200, "{method:?} made {probes} probes");
        assert!(optimizer.candidates().iter().all(|it| it.tasks[0].chance_failed > 0.5));
    }
}

#[test]
fn estimates_are_finite_and_never_fall_however_little_is_known() {
    let world = World::default();
    for method in METHODS {
        for limits in [0.0, 0.02, 2.0] {
            let mut optimizer = world.optimizer(method, limits);
            world.serve(&mut optimizer, 1);
            let candidates = optimizer.candidates();
            assert!(!candidates.is_empty());
            for candidate in candidates {
                for role in Role::ALL {
                    let estimates = || candidate.tasks.iter().map(|task| task.estimates[role]);
                    assert!(estimates().map(|it| it.effort).is_sorted());
                    assert!(estimates().map(|it| it.seconds.median).is_sorted());
                    assert!(estimates().map(|it| -it.chance_solved).is_sorted());
                    assert!(estimates().all(|it| it.seconds.interval().1.is_finite()));
                }
            }
        }
    }
}

#[test]
fn a_spec_without_a_sequence_is_refused_with_the_rule_to_blame() {
    let settings = Settings {
        track: Track::Agile,
        scale: World::default().scale(),
        memory_limit: World::MEMORY_LIMIT,
        length: 30,
        seed: 0,
        budget: 1.0,
        method: Method::Model,
    };
    let error = Optimizer::new(&spec("restrict cars > 50"), settings).err().unwrap();
    assert!(error.to_string().contains("restrict cars > 50"), "{error}");
}
