//! The expansions of Fast Downward's A* with LM-cut, on released tasks and on their counterparts.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use bdl::{
    exec::{Job, Journal, Limits, Next, Planner, Runner, TaskContent},
    experiment::Settings,
    runs::Outcome,
    stats::sorted,
};
use bdl_checkout::binary;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A domain and a problem.
pub(super) type Texts = [String; 2];

/// So that a busy machine slows the benchmark down, but does not change it.
const WALL_LIMIT: Duration = Duration::from_secs(600);
/// A domain's parameters are tried from the smallest on, up to so many, or so many time-outs.
const MOST_ROWS: usize = 10;
const MOST_TIME_OUTS: usize = 10;
const RESAMPLINGS: usize = 2000;

pub(super) struct Search {
    runner: Runner,
    planner: Arc<Planner>,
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
            planner: settings.planner("fd:lmcut")?,
            limits: settings.limits_at(Duration::from_secs(seconds)),
            _journal: journal,
        })
    }

    /// Each row is a released task, and then its counterparts.
    pub(super) fn measure(&mut self, rows: &[Vec<Texts>]) -> Result<Expansions> {
        let mut table: Vec<Vec<f64>> = Vec::new();
        for row in rows.iter().take(MOST_ROWS) {
            if table.iter().flatten().filter(|count| count.is_infinite()).count() < MOST_TIME_OUTS {
                table.push(row.iter().map(|task| self.expansions(task)).collect::<Result<_>>()?);
            }
        }
        Ok(Expansions(table))
    }

    fn expansions(&mut self, [domain, problem]: &Texts) -> Result<f64> {
        let (planner, task) = (Arc::clone(&self.planner), TaskContent::from_text(domain, problem));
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
    pub(super) fn rows(&self) -> usize {
        self.0.len()
    }

    /// How many released tasks were solved, and how many of ours for each seed.
    pub(super) fn solved(&self) -> (usize, f64) {
        let solved = |runs: &[f64]| runs.iter().filter(|count| count.is_finite()).count();
        let ours = self.0.iter().map(|row| solved(&row[1..]) as f64 / (row.len() - 1) as f64);
        (self.0.iter().map(|row| solved(&row[..1])).sum(), ours.sum())
    }

    /// The median ratio of ours to theirs, over the released tasks that were solved.
    pub(super) fn ratio(&self) -> Option<f64> {
        median_ratio(&self.0)
    }

    /// The middle 95% of [`Self::ratio`] when in each row a random one of our tasks stands in for
    /// the released one. It leans above 1, as a task that was solved tends to be an easy draw.
    pub(super) fn noise(&self) -> Option<[f64; 2]> {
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

fn median_ratio(rows: &[Vec<f64>]) -> Option<f64> {
    let solved = rows.iter().filter(|row| row[0].is_finite());
    let ratios = sorted(solved.flat_map(|row| row[1..].iter().map(|other| other / row[0])));
    let last = ratios.len().checked_sub(1)?;
    Some((ratios[last / 2] * ratios[last.div_ceil(2)]).sqrt())
}
