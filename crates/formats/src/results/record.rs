//! What the attributes of one run mean together.

use std::collections::BTreeMap;

use bdl_runs::{Outcome, Run, TaskRow};

use super::{
    Reader,
    attribute::{Attribute, Number, TIMES, WHOLE_RUN, Word},
    split_task_name,
};

/// What a file says about one run.
#[derive(Debug, Default)]
pub(super) struct Record {
    words: [Option<String>; Word::Processor as usize + 1],
    numbers: [Option<f64>; Number::TimeLimit as usize + 1],
    /// The most preferred time so far, with its place in that order.
    time: Option<(usize, f64)>,
    pub(super) factors: BTreeMap<String, String>,
    pub(super) parameters: BTreeMap<String, String>,
}

impl Record {
    pub(super) fn set_word(&mut self, word: Word, text: impl Into<String>) {
        self.words[word as usize] = Some(text.into()).filter(|text| !text.is_empty());
    }

    /// Sets a number or a time. One that is not finite was not measured.
    pub(super) fn set_number(&mut self, attribute: Attribute, value: f64) {
        match attribute {
            _ if !value.is_finite() => {}
            Attribute::Word(word) => self.set_word(word, value.to_string()),
            Attribute::Number(number) => self.numbers[number as usize] = Some(value),
            Attribute::Time(rank) if self.time.is_none_or(|(best, _)| rank < best) => {
                self.time = Some((rank, value));
            }
            Attribute::Time(_) => {}
        }
    }

    /// Sets what a table that has only times says about the run.
    pub(super) fn set_run(&mut self, time: Attribute, run: Run) {
        self.set_word(Word::Outcome, run.outcome.to_string());
        if let Some(seconds) = run.time {
            self.set_number(time, seconds);
        }
    }

    pub(super) fn has(&self, attribute: Attribute) -> bool {
        match attribute {
            Attribute::Word(word) => self.word(word).is_some(),
            Attribute::Number(number) => self.number(number).is_some(),
            Attribute::Time(_) => self.time.is_some(),
        }
    }

    pub(super) fn word(&self, word: Word) -> Option<&str> {
        self.words[word as usize].as_deref()
    }

    fn number(&self, number: Number) -> Option<f64> {
        self.numbers[number as usize]
    }

    pub(super) fn outcome(&self) -> Result<Outcome, String> {
        let is_set = |flag| self.number(flag).is_some_and(|value| value != 0.0);
        let stated = self.word(Word::Outcome).or(self.word(Word::Error));
        let cause = match stated.and_then(outcome_named) {
            Some(outcome) => Some(outcome),
            None if is_set(Number::OutOfTime) => Some(Outcome::OutOfTime),
            None if is_set(Number::OutOfMemory) => Some(Outcome::OutOfMemory),
            // Where a parser sets this flag but no such `error`, it has matched stray log text.
            None if is_set(Number::Unsolvable) && stated.is_none() => Some(Outcome::Unsolvable),
            None => None,
        };
        Ok(match (self.number(Number::Coverage), cause) {
            (_, Some(rejected @ (Outcome::InvalidPlan | Outcome::UncheckedPlan))) => rejected,
            // An anytime planner has a plan although it ran into the limit.
            (Some(1.0), _) => Outcome::Solved,
            (Some(0.0), None | Some(Outcome::Solved)) => Outcome::Unsolved,
            (Some(0.0) | None, Some(cause)) => cause,
            (Some(other), _) => return Err(format!("coverage must be 0 or 1, not {other}")),
            (None, None) => match self.word(Word::Outcome) {
                Some(unknown) => return Err(format!("cannot tell whether `{unknown}` is solved")),
                None if self.number(Number::Cost).is_some() => Outcome::Solved,
                None => Outcome::Missing,
            },
        })
    }

    /// What shows that this run was on another task than the earlier ones of that name.
    fn differs_from(&self, task: &TaskRow) -> Option<String> {
        if let Some((here, earlier)) = self.word(Word::Fingerprint).zip(task.fingerprint.as_deref())
        {
            return (here != earlier).then(|| "has other content here than".to_owned());
        }
        let (here, earlier) = self.number(Number::Size).zip(task.size)?;
        (here != earlier).then(|| format!("has size {here} here and {earlier}"))
    }
}

/// The outcome that a word of ours, Lab's, ASlib's or a person's stands for.
pub(super) fn outcome_named(word: &str) -> Option<Outcome> {
    let word = word.to_ascii_lowercase().replace(['_', ' '], "-");
    let has = |part| word.contains(part);
    Some(match &*word {
        "none" => return None,
        "ok" | "success" | "solved" => Outcome::Solved,
        "timeout" | "time-out" | "timed-out" | "to" | "t/o" | "oot" => Outcome::OutOfTime,
        "memout" | "mem-out" | "mo" | "m/o" | "oom" => Outcome::OutOfMemory,
        "fail" | "failed" | "not-solved" | "other" | "sigkill" => Outcome::Unsolved,
        "not-applicable" => Outcome::Unsupported,
        "invalid" => Outcome::InvalidPlan,
        "search-unsolved-incomplete" | "search-unsolvable-within-bound" => Outcome::GaveUp,
        _ if has("plan-found") => Outcome::Solved,
        _ if has("out-of-memory") => Outcome::OutOfMemory,
        _ if has("out-of-time") => Outcome::OutOfTime,
        _ if has("unsolvable") => Outcome::Unsolvable,
        _ if has("unsupported") => Outcome::Unsupported,
        _ if ["error", "crash", "segfault", "exitcode"].into_iter().any(has) => Outcome::Crashed,
        ours => return ours.parse().ok(),
    })
}

impl Reader<'_> {
    /// Adds a run to the table. The caller knows where an error is.
    pub(super) fn add(&mut self, mut record: Record) -> Result<(), String> {
        let run = self.run_of(&record)?;
        let (factors, parameters) =
            (std::mem::take(&mut record.factors), std::mem::take(&mut record.parameters));

        let repetition = record.number(Number::Repetition);
        // Others' files have a `planner` too, which may be the same for several algorithms.
        let names = [record.word(Word::Planner), record.word(Word::Algorithm)];
        let name = if repetition.is_some() { names[0].or(names[1]) } else { names[1].or(names[0]) };
        let name = name.ok_or("the run has no `algorithm`")?;
        let (column, planner) = match self.label {
            Some(label) => self.table.planner(&format!("{label}/{name}")),
            None => self.table.planner(name),
        };
        planner.factors.extend(factors);

        let problem = record.word(Word::Problem).ok_or("the run has no `problem`")?;
        let (domain, problem) =
            record.word(Word::Domain).map_or_else(|| split_task_name(problem), |d| (d, problem));
        let (row, task) = self.table.task(domain, problem);
        if !self.options.pair_by_name
            && let Some(difference) = record.differs_from(task)
        {
            return Err(format!(
                "`{domain}:{problem}` {difference} in another run\n\
                 help: if these are versions of one task, give --pair-by-name"
            ));
        }
        task.size = task.size.or(record.number(Number::Size));
        task.parameters.extend(parameters);
        if let (Some(name), Some(value)) =
            (record.word(Word::SweepParameter), record.word(Word::SweepValue))
        {
            task.parameters.insert(name.to_owned(), value.to_owned());
            task.swept = Some(name.to_owned());
        }
        if task.fingerprint.is_none() {
            task.fingerprint = record.word(Word::Fingerprint).map(str::to_owned);
        }

        self.table.add(row, column, repetition.unwrap_or(0.0) as u32, run);
        self.processors.extend(record.words[Word::Processor as usize].take());
        Ok(())
    }

    fn run_of(&mut self, record: &Record) -> Result<Run, String> {
        let stated_limit = record.number(Number::TimeLimit).filter(|&limit| limit > 0.0);
        let time_limit = stated_limit.or(self.options.time_limit);
        let mut run = Run { time_limit, ..Run::new(record.outcome()?) };
        if !run.is_solved() {
            // Other tables put a penalty where the time would be, which is at least the limit.
            let spent = record.time.map(|(_, seconds)| seconds);
            let early = spent
                .filter(|&spent| time_limit.is_some_and(|limit| (0.0..limit).contains(&spent)));
            let timed_out = matches!(run.outcome, Outcome::OutOfTime | Outcome::OutOfWallTime);
            run.failed_after = early.filter(|_| !timed_out);
            return Ok(run);
        }
        match record.time {
            // Timers that subtract two readings can end up just below zero.
            Some((_, seconds)) if seconds < -0.1 => {
                return Err(format!("a solved run cannot take {seconds} seconds"));
            }
            Some((rank, seconds)) => {
                run.time = Some(seconds.max(0.0));
                let chosen = !self.options.time_attributes.is_empty();
                self.clocks.insert(if chosen { WHOLE_RUN } else { TIMES[rank].1 });
            }
            None => self.untimed += 1,
        }
        run.cost = record.number(Number::Cost).filter(|&cost| cost >= 0.0);
        run.expansions = record.number(Number::Expansions).filter(|&states| states >= 0.0);
        Ok(run)
    }
}
