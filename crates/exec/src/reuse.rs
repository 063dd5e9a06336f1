//! What the user has said about saved runs: which to make again, and which to keep despite doubt.

use std::time::{Duration, SystemTime};

use bdl_planners::Planner;
use bdl_runs::Outcome;
use bdl_store::Rerun;

use crate::Run;

/// Both lists hold outcomes, names of planners, and [`Reuse::ALL`].
#[derive(Clone, Debug, Default)]
pub struct Reuse {
    /// The runs to make again.
    pub rerun: Option<Rerun>,
    /// The [opaque](Planner::opaque) planners that have not changed, and the outcomes of
    /// [doubtful](Run::is_doubtful) runs that are to stand.
    pub keep: Vec<String>,
}

impl Reuse {
    /// Stands for every planner.
    pub const ALL: &str = "all";

    /// Whether one of the words stands for a planner.
    pub fn names(words: &[String], planner: &Planner) -> bool {
        words.iter().any(|word| word == Self::ALL || planner.goes_by(word))
    }

    pub(crate) fn vouches_for(&self, planner: &Planner) -> bool {
        Self::names(&self.keep, planner)
    }

    pub(crate) fn accepts(&self, outcome: Outcome) -> bool {
        names_outcome(&self.keep, outcome)
    }

    /// Whether a saved run is to be made again, given the outcome that it answers with, if any.
    pub(crate) fn rejects(&self, planner: &Planner, run: &Run, outcome: Option<Outcome>) -> bool {
        let ended = Duration::from_millis(run.site.as_ref().map_or(0, |site| site.ended));
        self.rerun.as_ref().is_some_and(|Rerun { what, since }| {
            SystemTime::UNIX_EPOCH + ended < *since
                && (Self::names(what, planner) || outcome.is_some_and(|it| names_outcome(what, it)))
        })
    }
}

fn names_outcome(words: &[String], outcome: Outcome) -> bool {
    words.iter().any(|word| word.parse() == Ok(outcome))
}
