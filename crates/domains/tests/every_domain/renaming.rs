//! The test of equality up to renaming agrees with trying every renaming.

use std::collections::{BTreeSet, HashMap};

use bdl_domains::ALL;
use bdl_generate::{Generator, spec::Value};
use bdl_pddl::{Domain, Problem};
use bdl_renaming::Shape;
use itertools::Itertools;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{smallest, with_value};

#[test]
fn tasks_match_just_if_some_renaming_makes_them_equal() {
    let (mut random, mut answers) = (ChaCha8Rng::seed_from_u64(0), [0, 0]);
    for generator in ALL {
        let tasks = tiny_tasks(generator);
        eprintln!("{} {:?}", generator.name(), std::time::SystemTime::now()); //X
        for (text, problem) in &tasks {
            let domain = Domain::parse(text).unwrap();
            let read = |text: &str| Problem::parse(&domain, text).unwrap();
            let (own, names) = (
                read(problem),
                read(problem)
                    .objects
                    .names()
                    .skip(domain.constants.len())
                    .map(String::from)
                    .collect_vec(),
            );
            let mut shuffled = names.clone();
            shuffled.shuffle(&mut random);
            let copy = read(&reversed(&rename(
                &own.to_pddl(&domain),
                &names.iter().map(|it| &**it).zip(shuffled.iter().map(|it| &**it)).collect(),
            )));
            assert!(
                Shape::new(&domain, &own).matches(&Shape::new(&domain, &copy)),
                "{}",
                generator.name()
            );

            for other in tasks.iter().filter(|other| other.0 == *text).map(|other| read(&other.1)) {
                let is_equal = some_renaming_fits(&domain, &own, &other);
                let matches = Shape::new(&domain, &own).matches(&Shape::new(&domain, &other));
                // Here the operands of a sum or an equality have an order, which for the shapes they have not.
                assert!(
                    matches == is_equal || matches && own.is_numeric,
                    "{problem}\n{}",
                    other.to_pddl(&domain)
                );
                answers[usize::from(is_equal)] += 1;
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 200), "{answers:?}");
}

fn tiny_tasks(generator: &Generator) -> Vec<(String, String)> {
    let mut parameters = smallest(generator);
    for index in (0..3).flat_map(|_| 0..generator.spec().params().len()) {
        let Some(value) = parameters[index].to_int::<i64>() else { continue };
        let mut lower =
            (2..value.min(10)).map(|value| with_value(&parameters, index, Value::Int(value)));
        parameters =
            lower.find(|it| generator.generate(it, 0).is_ok()).unwrap_or(parameters.clone());
    }
    let tasks = (0..4).map(|seed| generator.generate(&parameters, seed).unwrap());
    tasks.map(|task| (task.domain.unwrap_or(generator.domain().into()), task.problem)).collect()
}

fn rename(text: &str, names: &HashMap<&str, &str>) -> String {
    let rename = |piece: &str| {
        let (word, gap) = piece.split_at(piece.trim_end_matches([' ', ')', '\n']).len());
        format!("{}{gap}", names.get(word).unwrap_or(&word))
    };
    text.split_inclusive([' ', ')', '\n']).map(rename).collect()
}

/// With the objects declared in the opposite order, so that they get other numbers.
fn reversed(problem: &str) -> String {
    let Some((before, rest)) = problem.split_once("(:objects") else { return problem.into() };
    let (objects, after) = rest.split_once(')').unwrap();
    format!("{before}(:objects {}){after}", objects.lines().rev().join(" "))
}

/// Each object, fact, value and goal as a text.
fn statements(domain: &Domain, problem: &Problem) -> BTreeSet<String> {
    let objects = problem
        .objects
        .iter()
        .map(|(id, object)| problem.show(&format!("{:?}", object.types), &[id]));
    let facts = problem
        .init
        .iter()
        .map(|(symbol, objects)| problem.show(&format!("fact{symbol}"), objects));
    let values = problem
        .cost_values()
        .map(|(symbol, objects, value)| problem.show(&format!("value{symbol}={value}"), objects));
    let goals = problem.goal.conjuncts().iter().map(|goal| {
        let mut alone = problem.clone();
        alone.goal = goal.clone();
        alone.to_pddl(domain).split_once("(:goal").unwrap().1.to_owned()
    });
    objects.chain(facts).chain(values).chain(goals).collect()
}

/// Tries every image for one object after another, and backs up when a statement has none.
fn some_renaming_fits(domain: &Domain, own: &Problem, other: &Problem) -> bool {
    fn extend<'a>(
        map: &mut HashMap<&'a str, &'a str>,
        [names, images]: [&[&'a str]; 2],
        due: &[Vec<String>],
        wanted: &BTreeSet<String>,
    ) -> bool {
        let at = map.len();
        due[at].iter().all(|statement| wanted.contains(&rename(statement, map)))
            && (at == names.len()
                || images.iter().any(|image| {
                    let is_free = !map.values().contains(image);
                    map.insert(names[at], image);
                    is_free && extend(map, [names, images], due, wanted)
                        || map.remove(names[at]).is_none()
                }))
    }
    let [names, images] = [own, other]
        .map(|problem| problem.objects.names().skip(domain.constants.len()).collect_vec());
    let [given, wanted] = [own, other].map(|problem| statements(domain, problem));
    let names = by_connection(&names, &given);
    let mut due = vec![Vec::new(); names.len() + 1];
    for statement in &given {
        let last = names.iter().rposition(|name| statement.split([' ', ')', '\n']).contains(name));
        due[last.map_or(0, |last| last + 1)].push(statement.clone());
    }
    // Counting first spares trying every order of some alike objects in vain.
    let blind = |all: &BTreeSet<String>, names: &[&str]| {
        all.iter()
            .map(|it| rename(it, &names.iter().map(|&name| (name, "_")).collect()))
            .sorted()
            .collect_vec()
    };
    blind(&given, &names) == blind(&wanted, &images)
        && extend(&mut HashMap::new(), [&names, &images], &due, &wanted)
}

/// Each object follows those with which it shares most statements, so that a wrong image shows soon.
fn by_connection<'a>(names: &[&'a str], statements: &BTreeSet<String>) -> Vec<&'a str> {
    let mentions = |statement: &String| {
        names
            .iter()
            .copied()
            .filter(|name| statement.split([' ', ')', '\n']).contains(name))
            .collect_vec()
    };
    let mentions = statements.iter().map(mentions).collect_vec();
    let mut order = Vec::new();
    while order.len() < names.len() {
        let completed = |name: &&&str| {
            let own = || mentions.iter().filter(|it| it.contains(name));
            (
                own()
                    .filter(|it| {
                        it.len() > 1 && it.iter().all(|it| it == *name || order.contains(it))
                    })
                    .count(),
                own().count(),
            )
        };
        order.push(
            *names.iter().filter(|name| !order.contains(*name)).max_by_key(completed).unwrap(),
        );
    }
    order
}
