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

/// Tries every image for one object after another, and backs up when a statement can have none.
fn some_renaming_fits(domain: &Domain, own: &Problem, other: &Problem) -> bool {
    let names = [own, other]
        .map(|problem| problem.objects.names().skip(domain.constants.len()).collect_vec());
    let all = [own, other].map(|problem| statements(domain, problem));
    extend(&mut [Vec::new(), Vec::new()], &names, &all)
}

/// The objects in `chosen` are paired off by their positions.
fn extend<'a>(
    chosen: &mut [Vec<&'a str>; 2],
    names: &[Vec<&'a str>; 2],
    all: &[BTreeSet<String>; 2],
) -> bool {
    // Each statement, with numbers for the objects that are paired and blanks for the others.
    let [own, other] = [0, 1].map(|side| {
        let numbers = (0..chosen[side].len()).map(|at| format!("#{at}")).collect_vec();
        let blanks = names[side].iter().map(|&name| (name, "_"));
        let map = blanks
            .chain(chosen[side].iter().copied().zip(numbers.iter().map(|it| &**it)))
            .collect();
        all[side].iter().map(|it| rename(it, &map)).collect_vec()
    });
    if !own.iter().sorted().eq(other.iter().sorted()) {
        return false;
    }
    // Next to those that are paired, a wrong image shows soon.
    let closeness = |name: &&&str| {
        let mentions =
            all[0].iter().zip(&own).filter(|(it, _)| it.split([' ', ')', '\n']).contains(*name));
        mentions.map(|(_, blanked)| blanked.matches('#').count()).sum::<usize>()
    };
    let free =
        |side: usize| names[side].iter().filter(|name| !chosen[side].contains(name)).collect_vec();
    let (Some(&name), images) = (free(0).into_iter().max_by_key(closeness), free(1)) else {
        return true;
    };
    chosen[0].push(name);
    let fits = images.into_iter().any(|image| {
        chosen[1].push(image);
        (extend(chosen, names, all), chosen[1].pop()).0
    });
    chosen[0].pop();
    fits
}
