//! The runs that one planner's models are fitted to.

use std::collections::BTreeMap;

use bdl_spec::Parameters;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{axes::Axes, ending::Ending, levels::Levels};

/// A recorded database holds far more runs than a smooth model can use. A random part of it gives
/// the same fit in a fraction of the time.
const MOST_TASKS: usize = 2000;
const MOST_RUNS: usize = 12_000;

/// All of one planner's runs, by task.
#[derive(Default)]
pub struct Record(BTreeMap<Parameters, Vec<Ending>>);

/// Runs on one task.
#[derive(Clone)]
pub(crate) struct TaskRuns {
    pub coordinates: Vec<f64>,
    pub endings: Vec<Ending>,
}

impl Record {
    /// Takes in a run.
    pub fn add(&mut self, task: Parameters, ending: Ending) {
        self.0.entry(task).or_default().push(ending);
    }

    /// How the runs on a task ended.
    pub fn endings(&self, task: &Parameters) -> &[Ending] {
        self.0.get(task).map_or(&[], Vec::as_slice)
    }

    /// The runs to fit to: all of them, unless they are very many.
    pub(crate) fn sample(&self, axes: &Axes, levels: Levels) -> Vec<TaskRuns> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let is_quick = |ending: &Ending| ending.is_quick(levels.floor());
        let (mut quick, mut telling): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(_, endings)| endings.iter().all(is_quick));
        keep_some(&mut quick, MOST_TASKS / 2, &mut random);
        keep_some(&mut telling, MOST_TASKS, &mut random);
        let runs_per_task = MOST_RUNS / (quick.len() + telling.len()).max(1);
        let runs = |(task, endings): (&Parameters, &Vec<Ending>)| {
            let mut endings = endings.clone();
            keep_some(&mut endings, runs_per_task, &mut random);
            TaskRuns { coordinates: axes.coordinates(task), endings }
        };
        quick.into_iter().chain(telling).map(runs).collect()
    }
}

fn keep_some<T>(items: &mut Vec<T>, most: usize, random: &mut ChaCha8Rng) {
    if items.len() > most {
        items.shuffle(random);
        items.truncate(most);
    }
}
