//! Scores of single runs, each from 0 (unsolved) to 1.

use bdl_runs::Run;

/// The agile track's limit, in seconds.
const AGILE_LIMIT: f64 = 300.0;

/// A way to score a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    /// 1 if solved.
    Coverage,
    /// The IPC's satisficing score: the best cost that any planner found, over the run's own.
    Quality,
    /// The IPC's agile score, which falls with the logarithm of time from 1 s to 300 s.
    Agile,
    /// Röger and Helmert's, which falls likewise from 1 s to this limit.
    Speed(f64),
    /// Röger and Helmert's, which falls likewise from 100 expansions to a million.
    Guidance,
}

impl Score {
    /// The scores of all planners' runs on one task.
    pub fn of_row(self, row: &[Run]) -> impl Iterator<Item = Option<f64>> {
        let best_cost = row.iter().filter_map(|run| run.cost).fold(f64::INFINITY, f64::min);
        row.iter().map(move |run| self.of(run, best_cost))
    }

    /// A run's score. It has none if it was not made, or if it is solved but lacks the measure.
    pub fn of(self, run: &Run, best_cost: f64) -> Option<f64> {
        match self {
            _ if !run.is_solved() => run.outcome.was_run().then_some(0.0),
            Self::Coverage => Some(1.0),
            Self::Quality => run.cost.map(|cost| if cost == 0.0 { 1.0 } else { best_cost / cost }),
            Self::Agile => run.time.map(|time| log_score(time, 1.0, AGILE_LIMIT)),
            Self::Speed(limit) => run.time.map(|time| log_score(time, 1.0, limit)),
            Self::Guidance => run.expansions.map(|states| log_score(states, 100.0, 1e6)),
        }
    }
}

fn log_score(value: f64, best: f64, worst: f64) -> f64 {
    match value {
        _ if value <= best => 1.0,
        _ if value >= worst => 0.0,
        _ => (worst / value).ln() / (worst / best).ln(),
    }
}

#[cfg(test)]
mod tests {
    use bdl_runs::Outcome;

    use super::*;

    #[test]
    fn zero_is_best_and_missing_is_not_unsolved() {
        let run = |time, cost| Run { cost: Some(cost), ..Run::solved_in(time) };
        let row =
            [run(0.0, 0.0), run(10.0, 4.0), Run::new(Outcome::Crashed), Run::new(Outcome::Missing)];
        let scores = |score: Score| score.of_row(&row).collect::<Vec<_>>();
        assert_eq!(scores(Score::Quality), [Some(1.0), Some(0.0), Some(0.0), None]);
        assert_eq!(scores(Score::Speed(100.0)), [Some(1.0), Some(0.5), Some(0.0), None]);
        assert_eq!(scores(Score::Speed(1.0)), [Some(1.0), Some(0.0), Some(0.0), None]);
        assert_eq!(scores(Score::Guidance), [None, None, Some(0.0), None]);
    }
}
