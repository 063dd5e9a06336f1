//! Tables in which one cell is both a run's time and its outcome.
//!
//! People write an unsolved run as a dash, a word, the time limit, some huge number, or nothing.
//! Taking one of those for a time would spoil every figure, so the whole table is looked at first.

use std::collections::BTreeSet;

use bdl_runs::{Outcome, Run};

use super::{
    ReadError, Reader,
    attribute::{Attribute, Number},
    record::outcome_named,
    sheet::{Row, Sheet, is_any_of},
};

const UNSOLVED: [&str; 11] = ["-", "--", "---", "–", "—", "−", "x", "inf", "+inf", "infinity", "∞"];
/// Numbers that nobody measures: powers of ten, nines, and ten times the usual limits (PAR10).
const SENTINELS: [f64; 9] = [9999.0, 1e4, 18e3, 36e3, 99999.0, 1e5, 999999.0, 1e6, 1e9];
/// The competitions' limits. Even a single run that ends at one of them is suspect.
const USUAL_LIMITS: [f64; 3] = [300.0, 1800.0, 3600.0];

/// How one table writes unsolved runs.
pub(super) struct TimeCells {
    /// From here on, a number is no time.
    limit: f64,
    /// The column in which each row states a limit of its own.
    limit_column: Option<usize>,
    blank: Outcome,
}

impl TimeCells {
    pub(super) fn survey(
        sheet: &Sheet<'_>,
        columns: &[usize],
        reader: &Reader<'_>,
    ) -> Result<Self, ReadError> {
        let (name, options) = (&sheet.source.name, reader.options);
        let limit_column = sheet.column(Attribute::Number(Number::TimeLimit));
        let limit = options.time_limit.unwrap_or(f64::INFINITY);
        let mut cells = Self { limit, limit_column, blank: Outcome::Missing };
        let (mut times, mut outcomes) = (Vec::new(), BTreeSet::new());
        sheet.rows(|row| {
            let is_open = cells.stated_limit(&row)?.or(options.time_limit).is_none();
            for &column in columns {
                let run = cells.judge(&row, column)?;
                times.extend(run.and_then(|run| run.time).filter(|_| is_open));
                outcomes.insert(run.map(|run| run.outcome));
            }
            Ok(())
        })?;

        let mut any_failure = outcomes.iter().flatten().any(|&it| it != Outcome::Solved);
        times.sort_unstable_by(f64::total_cmp);
        while let Some(sentinel) = sentinel(&times) {
            reader.observer.note(format_args!("{sentinel} in {name} is taken to mean unsolved"));
            times.retain(|&time| time < sentinel);
            (cells.limit, any_failure) = (sentinel, true);
        }
        // A table that has a word for time-outs has no need to write them as numbers.
        if !outcomes.contains(&Some(Outcome::OutOfTime))
            && let Some((runs, round)) = pile_up(&times, any_failure)
        {
            let runs = if runs == 1 { "a run".to_owned() } else { format!("{runs} runs") };
            return Err(ReadError::Content(format!(
                "{runs} in {name} ended at {round} s, which may mean unsolved\n\
                 help: state the limit, as in --time-limit {round}s; \
                 runs that reach it count as unsolved"
            )));
        }
        match options.blank {
            Some(blank) => Ok(Self { blank, ..cells }),
            None if outcomes.contains(&None) && !any_failure => {
                Err(unclear_blanks(sheet, "a time"))
            }
            None => Ok(cells),
        }
    }

    pub(super) fn run(&self, row: &Row<'_>, column: usize) -> Result<Run, ReadError> {
        Ok(self.judge(row, column)?.unwrap_or(Run::new(self.blank)))
    }

    /// What a cell says under the limit, unless it is blank.
    fn judge(&self, row: &Row<'_>, column: usize) -> Result<Option<Run>, ReadError> {
        let limit = self.stated_limit(row)?.unwrap_or(self.limit);
        Ok(cell(row, column)?.map(|run| match run.time {
            Some(seconds) if seconds >= limit => Run::new(Outcome::Unsolved),
            _ => run,
        }))
    }

    fn stated_limit(&self, row: &Row<'_>) -> Result<Option<f64>, ReadError> {
        let stated = self.limit_column.map(|column| cell(row, column)).transpose()?;
        Ok(stated.flatten().and_then(|cell| cell.time).filter(|&limit| limit > 0.0))
    }
}

/// The largest of some sorted times, if it is a mark and not a measurement.
fn sentinel(times: &[f64]) -> Option<f64> {
    let largest = *times.last().filter(|largest| SENTINELS.contains(largest))?;
    times.iter().all(|&time| time == largest || time <= largest / 2.0).then_some(largest)
}

/// How many of some sorted times end at a round maximum, and that maximum, if it looks like a limit.
fn pile_up(times: &[f64], any_failure: bool) -> Option<(usize, f64)> {
    let largest = *times.last()?;
    // A planner that is stopped at the limit overshoots it a little.
    let near = |unit: f64| Some(largest - largest % unit).filter(|round| largest <= 1.01 * round);
    let round = near(60.0).or(near(100.0)).unwrap_or(largest);
    let from = |seconds: f64| times.len() - times.partition_point(|&time| time < seconds);
    let (runs, just_below) = (from(round), from(0.9 * round) - from(round));
    // Other marks of failure may be for crashes alone, or else a few plans came at the last moment.
    let stands_out = !any_failure || runs > just_below;
    let is_suspect = runs > 1 || USUAL_LIMITS.contains(&round);
    (round >= 10.0 && round % 10.0 == 0.0 && is_suspect && stands_out).then_some((runs, round))
}

/// The error for a table in which nothing shows what a cell without `content` means.
pub(super) fn unclear_blanks(sheet: &Sheet<'_>, content: &str) -> ReadError {
    ReadError::Content(format!(
        "{} has cells without {content}, which may be unsolved runs or missing ones\n\
         help: say which with --blank unsolved or --blank missing",
        sheet.source.name
    ))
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
