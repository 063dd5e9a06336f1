//! Tables in which one cell is both a run's time and its outcome.
//!
//! People write an unsolved run as a dash, a word, the time limit, some huge number, or nothing.
//! Taking one of those for a time would spoil every figure, so the whole table is looked at first.

use bdl_runs::{Outcome, Run};

use super::{
    ReadError, Reader,
    record::outcome_named,
    sheet::{Row, Sheet, is_any_of},
};

const UNSOLVED: [&str; 11] = ["-", "--", "---", "–", "—", "−", "x", "inf", "+inf", "infinity", "∞"];
/// Numbers that nobody measures: powers of ten, nines, and ten times the usual limits (PAR10).
const SENTINELS: [f64; 9] = [9999.0, 1e4, 18e3, 36e3, 99999.0, 1e5, 999999.0, 1e6, 1e9];

/// How one table writes unsolved runs.
pub(super) struct TimeCells {
    /// From here on, a number is no time.
    limit: f64,
    blank: Outcome,
}

impl TimeCells {
    pub(super) fn survey(
        sheet: &Sheet<'_>,
        columns: &[usize],
        reader: &Reader<'_>,
    ) -> Result<Self, ReadError> {
        let (mut times, mut any_blank, mut any_failure) = (Vec::new(), false, false);
        sheet.rows(|row| {
            for &column in columns {
                match cell(&row, column)? {
                    Some(Run { time: Some(seconds), .. }) => times.push(seconds),
                    Some(_) => any_failure = true,
                    None => any_blank = true,
                }
            }
            Ok(())
        })?;

        let (name, options) = (&sheet.source.name, reader.options);
        let largest = times.iter().copied().fold(0.0, f64::max);
        let stands_apart = times.iter().all(|&time| time == largest || time <= largest / 2.0);
        // A planner that is stopped at the limit overshoots it a little.
        let near =
            |unit: f64| Some(largest - largest % unit).filter(|round| largest <= 1.01 * round);
        let round = near(60.0).or(near(100.0)).unwrap_or(largest);
        let repeats = times.iter().filter(|&&time| time >= round).count();
        let limit = match options.time_limit {
            Some(limit) => limit,
            None if SENTINELS.contains(&largest) && stands_apart => {
                (reader.notify)(&format!("note: {largest} in {name} is taken to mean unsolved"));
                largest
            }
            None if repeats > 1 && round >= 10.0 && round % 10.0 == 0.0 && !any_failure => {
                return Err(ReadError::Content(format!(
                    "{repeats} runs in {name} ended at {round} s, which may mean unsolved\n\
                     help: state the limit, as in --time-limit {round}s; \
                     runs that reach it count as unsolved"
                )));
            }
            None => f64::INFINITY,
        };
        let blank = match options.blank {
            Some(meaning) => meaning,
            None if !any_blank || any_failure || largest >= limit => Outcome::Missing,
            None => {
                return Err(ReadError::Content(format!(
                    "{name} has cells without a time, which may be unsolved runs or missing ones\n\
                     help: say which with --blank unsolved or --blank missing"
                )));
            }
        };
        Ok(Self { limit, blank })
    }

    pub(super) fn run(&self, row: &Row<'_>, column: usize) -> Result<Run, ReadError> {
        Ok(match cell(row, column)? {
            Some(run) if run.time.is_some_and(|time| time >= self.limit) => {
                Run::new(Outcome::Unsolved)
            }
            Some(run) => run,
            None => Run::new(self.blank),
        })
    }
}

/// What a cell says on its own, unless it is blank. Any number is taken as it stands.
pub(super) fn cell(row: &Row<'_>, column: usize) -> Result<Option<Run>, ReadError> {
    let text = row.text(column);
    if row.is_blank(column) {
        return Ok(None);
    }
    let failure = match text.chars().next() {
        Some('>') => Some(Outcome::OutOfTime),
        Some('0'..='9' | '#') => None,
        _ if is_any_of(text, &UNSOLVED) => Some(Outcome::Unsolved),
        _ => outcome_named(text).filter(|&outcome| outcome != Outcome::Solved),
    };
    Ok(Some(match failure {
        Some(outcome) => Run::new(outcome),
        None => match row.number(column)? {
            -1.0 => Run::new(Outcome::Unsolved),
            seconds => Run::solved_in(seconds),
        },
    }))
}
