//! Collects records into the table, and checks that they fit together.

use std::{collections::BTreeSet, mem::take, path::Path};

use bdl_observe::Observer;
use bdl_runs::{Builder, MeasureNames, Outcome, Results, Run, TaskRow};
use itertools::Itertools;

use super::{
    attribute::{Attribute, Attribute::*, PARTIAL_TIMES},
    file::ReadError,
    options::Options,
    record::{Record, split_task_name},
    vocabulary::{outcome, unknown},
};

const NO_LIMIT: &str = "the table has times, but does not say which runs are solved\n\
    help: give the limit, as in --time-limit 30m, and runs that reach it count as unsolved\n\
    help: or name the column that says it, with --column solved=NAME";
const NO_COST: &str = "the run has a time but no cost, so it may have found no plan\n\
    help: if so, give --blank unsolved; if not, --ignore-column with the column of costs";
const NO_OUTCOMES: &str = "has no run with a coverage, an outcome or a cost\n\
    help: name the attribute that says which runs are solved, with --column solved=NAME";
const BLANKS: &str = "has empty cells, which may be unsolved runs or missing ones\n\
    help: say which with --blank unsolved or --blank missing";

pub(super) struct Reader<'a> {
    pub(super) options: &'a Options,
    pub(super) observer: &'a dyn Observer,
    /// That of the file in hand.
    pub(super) label: Option<&'a str>,
    pub(super) found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) costs_used: bool,
    /// Those of all columns and Lab attributes.
    pub(super) titles: BTreeSet<String>,
    table: Builder,
    /// The attributes that the user has named and some run has.
    named: BTreeSet<Attribute>,
    /// What the times have measured, where `None` is the whole run.
    clocks: BTreeSet<Option<&'static str>>,
    processors: BTreeSet<String>,
    /// Solved runs without a time.
    untimed: usize,
    /// In the file in hand, what runs say of how they ended, and whether they are rows of a table.
    outcomes: BTreeSet<(Option<Outcome>, bool)>,
    /// Its times that count as solved although they are all but at the limit.
    last_moment: Vec<f64>,
}

impl Reader<'_> {
    /// For tables without a column of outcomes. They write time-outs as numbers too, so only the
    /// limit can tell those from plans. If the table has `costs`, a plan needs one.
    pub(super) fn judge_by_time(&mut self, record: &mut Record, costs: bool) -> Result<(), String> {
        let is_open = matches!(record.outcome(self.options)?, None | Some(Outcome::Solved));
        let Some(time) = record.number(Time).filter(|_| is_open) else { return Ok(()) };
        let limit = self.time_limit(record).ok_or(NO_LIMIT)?;
        self.found.last_moment.extend((0.99 * limit..limit).contains(&time).then_some(time));
        let error = record.error().filter(|it| outcome(it, &self.options.outcomes).is_none());
        record.implied = Some(match error {
            _ if time >= limit => Outcome::Unsolved,
            Some(error) => return Err(unknown(error)),
            None if costs && !record.has(Cost) => self.options.blank.ok_or(NO_COST)?,
            None => Outcome::Solved,
        });
        Ok(())
    }

    /// Adds a run, which may be a row of a table. The caller knows where an error is.
    pub(super) fn add(&mut self, mut record: Record, is_row: bool) -> Result<(), String> {
        let run = self.run_of(&record, is_row)?;
        let Found { table, named, processors, .. } = &mut self.found;
        named.extend(self.options.columns.iter().map(|it| it.0).filter(|&it| record.has(it)));
        processors.extend(record.word(Processor).map(str::to_owned));

        // Others' files have a `planner` too, which may be the same for several algorithms.
        let repetition = record.number(Repetition);
        let by_planner = repetition.is_some() && self.options.titles(Algorithm).next().is_none();
        let name = record.word(Planner).filter(|_| by_planner).or(record.word(Algorithm));
        let name = name.or(record.word(Planner)).ok_or("the run has no `algorithm`")?;
        let (column, planner) = match self.label {
            Some(label) => table.planner(&format!("{label}/{name}")),
            None => table.planner(name),
        };
        planner.factors.extend(take(&mut record.factors));
        planner.add_version(take(&mut record.version));
        planner.memory_limits.extend(record.number(MemoryLimit).map(|limit| limit.round() as u64));

        let name = record.word(Problem).ok_or("the run has no `problem`")?;
        let (domain, problem) =
            record.word(Domain).map_or_else(|| split_task_name(name), |it| (it, name));
        let (row, task) = table.task(domain, problem);
        if let Some(difference) = difference(&record, task).filter(|_| !self.options.pair_by_name) {
            return Err(format!(
                "`{domain}:{problem}` {difference} in another run\n\
                 help: if these are versions of one task, give --pair-by-name"
            ));
        }
        task.size = task.size.or(record.number(Size));
        task.upper_bound = task.upper_bound.or(record.number(UpperBound));
        task.solvable |= task.upper_bound.is_some() || record.flag(Solvable) == Some(true);
        task.parameters.extend(take(&mut record.parameters));
        if let Some((name, value)) = record.word(SweepParameter).zip(record.word(SweepValue)) {
            task.parameters.insert(name.to_owned(), value.to_owned());
            task.swept = Some(name.to_owned());
        }
        if task.fingerprint.is_none() {
            task.fingerprint = record.word(Fingerprint).map(str::to_owned);
        }

        table.add(row, column, repetition.unwrap_or(0.0) as u32, run);
        // The log at the place of a run that is not yet made may be an earlier run's.
        record.details.log.take_if(|_| !run.outcome.was_run());
        if self.options.wants_details && run.outcome == Outcome::Crashed {
            let cause = record.error().filter(|&error| error != "crashed").map(str::to_owned);
            record.details.error = record.details.error.or(cause);
        }
        table.describe(record.details);
        Ok(())
    }

    fn time_limit(&self, record: &Record) -> Option<f64> {
        record.number(TimeLimit).filter(|&limit| limit > 0.0).or(self.options.time_limit)
    }

    fn run_of(&mut self, record: &Record, is_row: bool) -> Result<Run, String> {
        let stated = record.outcome(self.options)?.or(self.options.blank.filter(|_| is_row));
        let (outcome, time_limit) = (stated.unwrap_or(Outcome::Missing), self.time_limit(record));
        let (mut run, time) = (Run { time_limit, ..Run::new(outcome) }, record.number(Time));
        self.found.outcomes.insert((stated, is_row));
        if !run.is_solved() {
            // Tables may put a penalty where the time would be, which is at least the limit.
            let early = time.filter(|time| (0.0..time_limit.unwrap_or(f64::MAX)).contains(time));
            let timed_out = matches!(outcome, Outcome::OutOfTime | Outcome::OutOfWallTime);
            return Ok(Run { failed_after: early.filter(|_| !timed_out), ..run });
        }
        run.time = time.map(|seconds| seconds.max(0.0));
        let clock = record.clock.filter(|name| PARTIAL_TIMES.contains(name));
        match (time, record.number(TimeLimit)) {
            // Timers that subtract two readings can end up just below zero.
            (Some(time @ ..-0.1), _) => return Err(format!("a run cannot take {time} seconds")),
            (Some(time), Some(limit)) if limit > 0.0 && run.is_far_beyond_its_limit() => {
                return Err(format!(
                    "a solved run cannot take {time} s under its limit of {limit} s\n\
                     help: give the unit, as in --time-unit ms, or another --column time=NAME"
                ));
            }
            (Some(_), _) => self.found.clocks.extend([clock]),
            (None, _) => self.found.untimed += 1,
        }
        run.cost = record.number(Cost).filter(|&cost| cost >= 0.0);
        run.expansions = record.number(Expansions).filter(|&states| states >= 0.0);
        let word = record.word(Outcome).unwrap_or_default().rsplit('.').next();
        let by_word = word.is_some_and(|it| it.eq_ignore_ascii_case("solved_optimally"));
        run.optimal = record.flag(Optimal).unwrap_or(by_word);
        Ok(run)
    }

    /// Refuses a file that leaves open how its runs ended.
    pub(super) fn end_file(&mut self, path: &Path) -> Result<(), ReadError> {
        let (outcomes, late) = (take(&mut self.found.outcomes), take(&mut self.found.last_moment));
        let is_failure = |it: Outcome| it.was_run() && it != Outcome::Solved;
        let flaw = match late.iter().copied().reduce(f64::min) {
            _ if outcomes.is_empty() => "holds no runs",
            _ if outcomes.iter().eq([&(None, false)]) => NO_OUTCOMES,
            _ if outcomes.iter().filter_map(|it| it.0).any(is_failure) => return Ok(()),
            _ if outcomes.contains(&(None, true)) => BLANKS,
            Some(time) if late.len() > 1 => &format!(
                "has no unsolved run, but several that end just before the limit\n\
                 help: if they are time-outs, give --time-limit {time}s, and else a longer limit"
            ),
            _ => return Ok(()),
        };
        Err(ReadError::Content(format!("{} {flaw}", path.display())))
    }

    pub(super) fn finish(self) -> Result<Results, ReadError> {
        let Self {
            options, observer, found: Found { mut table, named, clocks, titles, .. }, ..
        } = self;
        let refuse = |message: String| Err(ReadError::Content(message));
        if let Some((_, title)) = options.columns.iter().find(|it| !named.contains(&it.0)) {
            return refuse(format!("no run has `{title}`"));
        }
        if clocks.len() > 1 {
            return refuse(format!(
                "the runs' times measure different things: {}\n\
                 help: choose with --time-attribute NAME, or NAME,NAME to mix them",
                clocks.iter().map(|clock| clock.unwrap_or("the whole run")).join(", ")
            ));
        }
        if options.costs.is_some() && !self.found.costs_used {
            return refuse("--costs needs a table with a column per planner".into());
        }
        if let untimed @ 1.. = self.found.untimed {
            let help = "if it has an unusual name, give that with --column time=NAME";
            observer.warn(format_args!("solved runs without a time: {untimed}; {help}"));
        }
        if self.found.processors.len() > 1 {
            let processors = self.found.processors.iter().join("; ");
            observer.warn(format_args!("the runs used different processors: {processors}"));
        }
        let title = |it| named.contains(&it).then(|| options.titles(it).join(" or "));
        let [time, cost, expansions, size] = [Time, Cost, Expansions, Size].map(title);
        let time = time.or(clocks.first().copied().flatten().map(str::to_owned));
        table.measure_names = MeasureNames { time, cost, expansions, size, titles };
        Ok(table.finish()?)
    }
}

/// What shows that a run was on another task than the earlier ones of that name.
fn difference(record: &Record, task: &TaskRow) -> Option<String> {
    if let Some((here, earlier)) = record.word(Fingerprint).zip(task.fingerprint.as_deref()) {
        return (here != earlier).then(|| "has other content here than".to_owned());
    }
    let (here, earlier) = record.number(Size).zip(task.size)?;
    (here != earlier).then(|| format!("has size {here} here and {earlier}"))
}
