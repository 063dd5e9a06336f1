//! What every registered domain must do. A new domain is covered as soon as it is listed.

mod numeric_costs;
mod optimal_costs;
mod pinned;
mod renaming;
mod witnesses;

use bdl_domains::ALL;
use bdl_generate::{
    Error, Generator, LARGEST_PARAMETER, Task,
    spec::{Attribute, Parameters, Setting, Track, Type, Value},
};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_source::Source;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const SEQUENCE_LENGTH: usize = 30;

#[test]
fn every_task_of_the_space_is_sound_and_fixed_by_its_seed() {
    for generator in ALL {
        let (spec, mut random) = (generator.spec(), ChaCha8Rng::seed_from_u64(0));
        let mut cases = Vec::new();
        for track in Track::ALL {
            cases.push(spec.sample(track, SEQUENCE_LENGTH).unwrap().1[0].clone());
            let sequences = (0..10_000).filter_map(|_| {
                let mut configuration = spec.draw(&mut random);
                // Skipping steps leads to tasks of many megabytes.
                let mut names = spec.attributes().iter().map(|it| &it.name);
                if let Some(at) = names.position(|name| name == Attribute::ACCELERATION) {
                    configuration.0[at] = Setting::Choice(0);
                }
                spec.sequence(&configuration, track, SEQUENCE_LENGTH).ok()
            });
            // Small tasks are cheap and have the special cases, so most come from the first steps.
            for (sequence, step) in sequences.zip([0, 0, 0, 1, 1, 2, 3, 5, 9, 16, 29]) {
                cases.push(sequence[step.min(sequence.len() - 1)].clone());
            }
        }
        for parameters in cases {
            let (case, seed) = (describe(generator, &parameters), random.random());
            let generate = |seed| {
                generator
                    .generate(&parameters, seed)
                    .unwrap_or_else(|error| panic!("{case}: {error}"))
            };
            let task = generate(seed);
            let fingerprint = check(generator, &task, &format!("{case} --seed {seed}"));
            assert!(generate(seed) == task, "{case}: one seed gives two tasks");
            if spec.is_deterministic() {
                assert!(generate(!seed) == task, "{case}: the seed matters");
            } else {
                let differs = |seed| check(generator, &generate(seed), &case) != fingerprint;
                assert!((0..20).any(differs), "{case}: the seed is ignored");
            }
        }
    }
}

/// `bdl generate` takes any parameters that pass the `require`s, also far below the spec's space.
#[test]
fn tiny_parameters_give_a_sound_task_or_a_refusal() {
    for generator in ALL {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut parameters = smallest(generator);
        for seed in 0..400 {
            let index = random.random_range(0..parameters.len());
            let ty = generator.spec().params()[index].ty;
            let value = match ty {
                Type::Int => Value::Int(random.random_range(-1..=7)),
                Type::Real => {
                    ty.parse(["0", "0.01", "0.5", "1", "3"].choose(&mut random).unwrap()).unwrap()
                }
                _ => level(generator, index, &mut random).unwrap_or(parameters[index].clone()),
            };
            let changed = with_value(&parameters, index, value);
            let case = format!("{} --seed {seed}", describe(generator, &changed));
            match generator.generate(&changed, seed) {
                Ok(task) => {
                    check(generator, &task, &case);
                    parameters = changed;
                }
                Err(Error::Parameters(_)) => {}
                Err(error) => panic!("{case}: {error}"),
            }
        }
    }
}

#[test]
fn huge_parameters_are_refused() {
    for generator in ALL {
        let mut parameters = smallest(generator);
        for (index, param) in generator.spec().params().iter().enumerate() {
            if param.ty == Type::Int {
                let huge = Value::Int(LARGEST_PARAMETER as i64 + 1);
                parameters = with_value(&parameters, index, huge);
                let result = generator.generate(&parameters, 0);
                assert!(matches!(result, Err(Error::TooLarge(_))), "{}", generator.name());
            }
        }
    }
}

#[test]
fn the_limits_go_by_what_a_task_really_takes() {
    for (name, arguments, is_refused) in [
        ("delivery", "rooms=3200 items=3200 robots=1", false),
        ("mprime", "goals=1 cargos=1 locations=4000 vehicles=1 fuel=5000", false),
        ("mprime", "goals=2000 cargos=2000 locations=900000 vehicles=1 fuel=2", true),
        ("recharging-robots", "robots=1 locations=1000000 areas=90 guards=1", true),
    ] {
        let (generator, parameters) = find(name, arguments);
        let result = generator.generate(&parameters, 0);
        assert_eq!(matches!(result, Err(Error::TooLarge(_))), is_refused, "{name} {arguments}");
    }
}

#[test]
fn tight_tanks_do_not_jam_the_pipes() {
    for tankage in ["0", "0.3"] {
        let arguments = format!("goals=60 areas=3 pipes=2 volume=4 batches=150 tankage={tankage}");
        let (generator, parameters) = find("pipesworld-tankage", &arguments);
        for seed in 0..8 {
            let problem = generator.generate(&parameters, seed).unwrap().problem;
            let (init, goal) = problem.split_once("(:goal").unwrap();
            let wanted: Vec<_> =
                goal.lines().map(str::trim).filter(|it| it.starts_with("(on ")).collect();
            let open = wanted.iter().filter(|&&fact| !init.contains(fact));
            assert_eq!(open.count(), 60, "{arguments} --seed {seed}");
        }
    }
}

#[test]
fn the_list_is_sorted() {
    assert!(ALL.is_sorted_by(|a, b| a.name() < b.name()));
}

/// Checks that a task is type-correct and not yet solved, and that its witness solves it.
/// Returns what identifies the task, whatever the order of its facts.
#[track_caller]
fn check(generator: &Generator, task: &Task, case: &str) -> [u8; 32] {
    let domain = Domain::parse(task.domain.as_deref().unwrap_or(generator.domain()));
    let domain = domain.unwrap_or_else(|error| panic!("{case}: {error:?}"));
    let problem = Problem::parse(&domain, &task.problem);
    let problem = problem.unwrap_or_else(|error| panic!("{case}: {error:?}"));
    let warnings = [&domain.warnings[..], &problem.warnings].concat();
    assert!(warnings.is_empty(), "{case}: {warnings:?}");
    assert!(!problem.goal_holds_initially(&domain), "{case}: the goal is already true");
    let verdict = validate(&domain, &problem, &Source::new("witness", &task.plan));
    assert!(matches!(verdict, Verdict::Valid { .. }), "{case}: {verdict:?}");
    problem.fingerprint(&domain)
}

/// A generator, and the parameters that are written as for `bdl generate`.
fn find(name: &str, arguments: &str) -> (&'static Generator, Parameters) {
    let generator = ALL.iter().find(|generator| generator.name() == name).unwrap();
    let pairs = arguments.split(' ').map(|pair| pair.split_once('=').unwrap());
    (generator, generator.spec().from_pairs(pairs).unwrap())
}

fn is_numeric(generator: &Generator) -> bool {
    Domain::parse(generator.domain()).unwrap().is_numeric
}

fn classical() -> impl Iterator<Item = &'static Generator> {
    ALL.iter().copied().filter(|generator| !is_numeric(generator))
}

fn describe(generator: &Generator, parameters: &Parameters) -> String {
    format!("{} {}", generator.name(), generator.spec().describe(parameters))
}

fn smallest(generator: &Generator) -> Parameters {
    generator.spec().sample(Track::Optimal, SEQUENCE_LENGTH).unwrap().1[0].clone()
}

fn level(generator: &Generator, index: usize, random: &mut ChaCha8Rng) -> Option<Value> {
    generator.spec().levels(index)?.choose(random).cloned()
}

fn with_value(parameters: &Parameters, index: usize, value: Value) -> Parameters {
    let mut values = parameters.to_vec();
    values[index] = value;
    values.into_iter().collect()
}
