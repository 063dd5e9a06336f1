//! Dividing tasks into those to train on and those to test.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Dataset, Error};

/// Each fold trains every method anew, and lists nearly all tasks.
const MOST_FOLDS: usize = 5_000;

/// Tasks to learn from, and others to be judged on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// Rows of the results.
    pub train: Vec<usize>,
    /// Likewise.
    pub test: Vec<usize>,
}

/// A kind of cross-validation. It goes by tasks' names, never by their results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Split {
    /// So many folds, each with its part of every domain. It tests new tasks of known domains.
    Tasks(usize),
    /// So many folds of whole domains, of about the same size. It tests unseen domains.
    Domains(usize),
    /// A fold for each domain.
    EachDomain,
    /// The fold of each row of the results.
    Given(Vec<usize>),
}

impl Split {
    /// Folds in which each of the `tasks`, which are in order, is tested once.
    pub fn folds(&self, data: &Dataset, tasks: &[usize], seed: u64) -> Result<Vec<Fold>, Error> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let domains = tasks.chunk_by(|&a, &b| data.domain(a) == data.domain(b));
        let mut domains = domains.map(<[usize]>::to_vec).collect_vec();
        let enough = |count: usize, things: &str, folds: usize| match folds {
            _ if folds > MOST_FOLDS => {
                Err(Error::Input(format!("{folds} folds are too many: the most is {MOST_FOLDS}")))
            }
            _ if count >= folds.max(2) => Ok(()),
            _ => Err(Error::Input(format!(
                "{} folds need as many {things}, and there are {count}\n\
                 help: choose other folds, or give the tasks domains with --task-map or --domain-from",
                folds.max(2)
            ))),
        };
        let tests = match *self {
            Self::Tasks(folds) => {
                enough(tasks.len(), "tasks", folds)?;
                domains.iter_mut().for_each(|domain| domain.shuffle(&mut random));
                let dealt = domains.concat();
                (0..folds)
                    .map(|fold| dealt[fold..].iter().copied().step_by(folds).collect())
                    .collect()
            }
            Self::Domains(folds) => {
                enough(domains.len(), "domains", folds)?;
                domains.shuffle(&mut random);
                domains.sort_by_key(|domain| Reverse(domain.len()));
                let mut tests = vec![Vec::new(); folds];
                for domain in domains {
                    tests
                        .iter_mut()
                        .min_by_key(|test| test.len())
                        .into_iter()
                        .for_each(|test| test.extend(&domain));
                }
                tests
            }
            Self::EachDomain => {
                enough(domains.len(), "domains", domains.len()).map(|()| domains)?
            }
            Self::Given(ref fold_of) => {
                let folds = tasks.iter().copied().into_group_map_by(|&task| fold_of[task]);
                enough(folds.len(), "fold numbers", folds.len())?;
                folds.into_iter().sorted().map(|(_, test)| test).collect()
            }
        };
        let fold = |mut test: Vec<usize>| {
            test.sort_unstable();
            let train = tasks.iter().copied().filter(|task| test.binary_search(task).is_err());
            Fold { train: train.collect(), test }
        };
        Ok(tests.into_iter().map(fold).collect())
    }
}
