//! The runs that one role's models are fitted to.

use std::collections::BTreeMap;

use bdl_spec::Parameters;
use rand::{SeedableRng, seq::SliceRandom};

use super::{Axes, Clock};
use crate::{Ending, Random};

// A recorded database holds far more runs than a smooth model can use. A random part of it gives
// the same fit in a fraction of the time.
const MOST_TELLING_TASKS: usize = 2000;
const MOST_QUICK_TASKS: usize = 400;
const MOST_RUNS: usize = 12_000;

/// All of one role's runs, by task.
#[derive(Default)]
pub(crate) struct Record(BTreeMap<Parameters, Vec<Ending>>);

/// Runs on one task.
#[derive(Clone)]
pub(crate) struct Site {
    pub coordinates: Vec<f64>,
    pub endings: Vec<Ending>,
}

impl Record {
    pub(crate) fn add(&mut self, task: Parameters, ending: Ending) {
        self.0.entry(task).or_default().push(ending);
    }

    pub(crate) fn endings(&self, task: &Parameters) -> &[Ending] {
        self.0.get(task).map_or(&[], Vec::as_slice)
    }

    /// The runs to fit to: all of them, unless they are very many.
    pub(crate) fn sites(&self, axes: &Axes, clock: Clock) -> Vec<Site> {
        let mut random = Random::seed_from_u64(0);
        let is_quick = |ending: &Ending| ending.is_quick(clock.floor());
        let (mut quick, mut telling): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(_, endings)| endings.iter().all(is_quick));
        keep_some(&mut quick, MOST_QUICK_TASKS, &mut random);
        keep_some(&mut telling, MOST_TELLING_TASKS, &mut random);
        let runs_per_task = MOST_RUNS / (quick.len() + telling.len()).max(1);
        let site = |(task, endings): (&Parameters, &Vec<Ending>)| {
            let mut endings = endings.clone();
            keep_some(&mut endings, runs_per_task, &mut random);
            Site { coordinates: axes.coordinates(task), endings }
        };
        quick.into_iter().chain(telling).map(site).collect()
    }
}

fn keep_some<T>(items: &mut Vec<T>, most: usize, random: &mut Random) {
    if items.len() > most {
        items.shuffle(random);
        items.truncate(most);
    }
}
