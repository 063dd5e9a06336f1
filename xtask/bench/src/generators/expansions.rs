//! The expansions of an optimal planner, on released tasks and on their counterparts.

use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use bdl::{
    domain::Domain,
    exec::{Job, Journal, Limits, Next, Planner, Runner, TaskContent},
    experiment::Settings,
    runs::Outcome,
    spec::Parameters,
    stats::sorted,
};
use bdl_checkout::binary;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::texts::{Texts, generate, show};

/// So that a busy machine slows the benchmark down, but does not change it.
const WALL_LIMIT: Duration = Duration::from_secs(600);
/// A domain's parameters are tried from the smallest on, up to so many time-outs.
const MOST_TIME_OUTS: usize = 10;
const RESAMPLINGS: usize = 2000;

pub(super) struct Search {
    runner: Runner,
    settings: Settings,
    limits: Limits,
    _journal: Journal,
}

impl Search {
    pub(super) fn open(store: PathBuf, seconds: u64) -> Result<Self> {
        let defaults = Settings::new(binary::bdl()?);
        let settings = Settings { store, wall_limit: Some(WALL_LIMIT), jobs: Some(1), ..defaults };
        let journal = settings.journal(&"difficulty", "cargo xtask bench difficulty", &[])?;
        Ok(Self {
            runner: settings.runner(&journal)?,
            limits: settings.limits_at(Duration::from_secs(seconds)),
            settings,
            _journal: journal,
        })
    }

    /// Runs released tasks, each given with its rank and its parameters, and `seeds` counterparts of
    /// each.
    pub(super) fn compare(
        &mut self,
        planner: &str,
        domain: &Domain,
        mut tasks: Vec<(usize, Texts, Parameters)>,
        seeds: u64,
        most_rows: usize,
    ) -> Result<Expansions> {
        let planner = self.settings.planner(planner)?;
        tasks.sort_by_key(|&(rank, ..)| rank);
        let mut table: Vec<Vec<f64>> = Vec::new();
        for (index, (_, released, parameters)) in (0..).zip(tasks).take(most_rows) {
            if table.iter().flatten().filter(|count| count.is_infinite()).count() >= MOST_TIME_OUTS
            {
                break;
            }
            let mut row = vec![self.expansions(&planner, &released)?];
            for seed in index * seeds..(index + 1) * seeds {
                row.push(self.expansions(&planner, &generate(domain, &parameters, seed)?)?);
            }
            table.push(row);
        }
        Ok(Expansions(table))
    }

    fn expansions(&mut self, planner: &Arc<Planner>, [domain, problem]: &Texts) -> Result<f64> {
        let (planner, task) = (Arc::clone(planner), TaskContent::from_text(domain, problem));
        self.runner.submit(Job { planner, task, limits: self.limits, repetition: 0 })?;
        let Next::Finished(finished) = self.runner.wait()? else { bail!("a run was lost") };
        let run = finished.run;
        if run.outcome == Outcome::OutOfTime {
            return Ok(f64::INFINITY);
        }
        let figure = run.figures.iter().find(|(name, _)| name == "expansions");
        let failure = || format!("{}: {}", run.outcome, run.cause.unwrap_or_default());
        Ok(figure.with_context(failure)?.1)
    }
}

/// For each set of parameters, the expansions of the released task and then of each of our seeds.
/// A time-out is infinite: more than all that was measured, which is all that a median needs.
pub(super) struct Expansions(Vec<Vec<f64>>);

impl Expansions {
    /// Those of the cells that it is displayed as.
    pub(super) const TITLES: &str = "tried | solved | expansions | seed noise";

    /// How many released tasks were solved, and how many of ours for each seed.
    fn solved(&self) -> (usize, f64) {
        let solved = |runs: &[f64]| runs.iter().filter(|count| count.is_finite()).count();
        let ours = self.0.iter().map(|row| solved(&row[1..]) as f64 / (row.len() - 1) as f64);
        (self.0.iter().map(|row| solved(&row[..1])).sum(), ours.sum())
    }

    /// The median ratio of ours to theirs, over the released tasks that were solved.
    fn ratio(&self) -> Option<f64> {
        median_ratio(&self.0)
    }

    /// The middle 95% of [`Self::ratio`] when in each row a random one of our tasks stands in for
    /// the released one. It leans above 1, as a task that was solved tends to be an easy draw.
    fn noise(&self) -> Option<[f64; 2]> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut ours: Vec<_> = self.0.iter().map(|row| row[1..].to_vec()).collect();
        let ratios = sorted((0..RESAMPLINGS).filter_map(|_| {
            for row in &mut ours {
                let stand_in = random.random_range(0..row.len());
                row.swap(0, stand_in);
            }
            median_ratio(&ours)
        }));
        let (last, tail) = (ratios.len().checked_sub(1)?, ratios.len() / 40);
        Some([ratios[tail], ratios[last - tail]])
    }
}

impl fmt::Display for Expansions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tried, (theirs, ours), ratio) = (self.0.len(), self.solved(), show(self.ratio()));
        let [low, high] = [0, 1].map(|end| show(self.noise().map(|noise| noise[end])));
        write!(formatter, "{tried} | {ours:.1} : {theirs} | {ratio} | {low} to {high}")
    }
}

fn median_ratio(rows: &[Vec<f64>]) -> Option<f64> {
    let solved = rows.iter().filter(|row| row[0].is_finite());
    let ratios = sorted(solved.flat_map(|row| row[1..].iter().map(|other| other / row[0])));
    let last = ratios.len().checked_sub(1)?;
    Some((ratios[last / 2] * ratios[last.div_ceil(2)]).sqrt())
}
