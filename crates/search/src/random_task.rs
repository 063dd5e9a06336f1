//! Small random ground tasks, for the tests of parts that no planner string reaches directly.

use bdl_ground::{Fact, Task};
use rand::{RngExt, seq::index::sample};
use rand_chacha::ChaCha8Rng;

const VARIABLES: u32 = 6;
const VALUES: u32 = 4;

/// Like grounded actions, its operators come in families that differ in one or two conditions.
pub(crate) fn random_task(random: &mut ChaCha8Rng) -> Task {
    let mut task = Task::default();
    task.variables = (0..VARIABLES).map(|it| it * VALUES..(it + 1) * VALUES).collect();
    task.variable_of = (0..VARIABLES * VALUES).map(|fact| fact / VALUES).collect();
    task.predicates = task.variable_of.iter().map(|variable| Some(variable / 2)).collect();
    task.basic_variables = VARIABLES as usize;
    task.initial = random_state(random);
    task.goal = random_facts(random, 3);
    for _ in 0..30 {
        let (mut conditions, effects) = (random_facts(random, 3), random_facts(random, 2));
        let cost = random.random_range(0..3);
        for _ in 0..random.random_range(1..6) {
            task.operators.push(&conditions, &effects);
            task.costs.push(cost);
            let varied = random.random_range(0..conditions.len());
            conditions[varied] = random_value(random, conditions[varied] / VALUES);
        }
    }
    task
}

pub(crate) fn random_state(random: &mut ChaCha8Rng) -> Vec<Fact> {
    (0..VARIABLES).map(|variable| random_value(random, variable)).collect()
}

fn random_facts(random: &mut ChaCha8Rng, most: usize) -> Vec<Fact> {
    let count = random.random_range(1..=most);
    let mut variables = sample(random, VARIABLES as usize, count).into_vec();
    variables.sort_unstable();
    variables.into_iter().map(|variable| random_value(random, variable as u32)).collect()
}

fn random_value(random: &mut ChaCha8Rng, variable: u32) -> Fact {
    variable * VALUES + random.random_range(0..VALUES)
}
