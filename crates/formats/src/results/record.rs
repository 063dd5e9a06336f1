//! What the attributes of one run mean together.

use std::collections::BTreeMap;

use bdl_runs::{Details, Outcome, Version};

use super::{
    attribute::{Attribute, Attribute::*, Field},
    options::Options,
    vocabulary::{failure, is_blank, is_no_error, outcome, truth, unknown},
};

const DISAGREEMENT: &str = "the run is marked as solved, but its outcome is a failure\n\
    help: leave one of the two unread with --ignore-column NAME";

/// What a file says about one run.
#[derive(Debug, Default)]
pub(super) struct Record {
    /// By attribute, each with the rank of its field.
    words: [Option<(u16, String)>; Solved as usize],
    numbers: [Option<(u16, f64)>; Factor as usize - Solved as usize],
    /// What the column of validity says, if that is a word other than yes or no.
    verdict: Option<String>,
    /// Whether the time was in another unit than seconds, and whether its limit named no unit.
    is_time_scaled: bool,
    is_limit_bare: bool,
    /// The usual name under which the time was found.
    pub(super) clock: Option<&'static str>,
    /// What the cell for the time says in place of one, or what the time implies under the limit.
    pub(super) implied: Option<Outcome>,
    pub(super) factors: BTreeMap<String, String>,
    pub(super) parameters: BTreeMap<String, String>,
    pub(super) details: Details,
    pub(super) version: Version,
}

/// The domain and problem in a task's full name: `domain:problem`, a path, or a bare problem.
pub fn split_task_name(name: &str) -> (&str, &str) {
    name.rsplit_once('/').or_else(|| name.split_once(':')).unwrap_or(("tasks", name))
}

impl Record {
    /// Sets any attribute from its text. The format has its own way to `parse` a number.
    pub(super) fn set_text(
        &mut self,
        mut field: Field,
        text: &str,
        options: &Options,
        parse: impl Fn(&str) -> Result<f64, String>,
    ) -> Result<(), String> {
        let attribute = field.attribute;
        match attribute {
            _ if attribute >= Outcome && attribute != Error && is_blank(text) => {}
            _ if attribute < Solved => self.set_word(field, text),
            _ if attribute < Time
                && let Some(yes) = truth(text) =>
            {
                self.set_number(field, yes.into(), options)
            }
            Valid | Invalid if text.starts_with(char::is_alphabetic) => {
                self.verdict = Some(text.to_owned());
            }
            Solved if text.starts_with(char::is_alphabetic) => {
                if let Some(stated) = outcome(text, &options.outcomes) {
                    self.set_number(field, (stated == Outcome::Solved).into(), options);
                }
                self.set_word(Field { rank: u16::MAX, ..Field::of(Outcome) }, text);
            }
            _ if let Some(failure) = failure(text, &options.outcomes) => {
                self.implied =
                    self.implied.or(matches!(attribute, Time | Solved).then_some(failure));
            }
            _ => {
                let digits = text.trim_end_matches(char::is_alphabetic);
                let unit = attribute.unit(&text[digits.len()..]);
                field.unit = unit.or(field.unit);
                self.set_number(field, parse(unit.map_or(text, |_| digits.trim_end()))?, options);
            }
        }
        Ok(())
    }

    pub(super) fn set_word(&mut self, field: Field, text: impl Into<String>) {
        let (slot, text) = (&mut self.words[field.attribute as usize], text.into());
        if !text.is_empty() && slot.as_ref().is_none_or(|best| field.rank <= best.0) {
            *slot = Some((field.rank, text));
        }
    }

    /// Sets a number, or 1 for yes. One that is not finite was not measured.
    pub(super) fn set_number(&mut self, field: Field, value: f64, options: &Options) {
        let is_time = field.attribute == Time;
        let unit = field.unit.or(options.time_unit.filter(|_| is_time)).unwrap_or(1.0);
        // Dividing by a thousand is exact where multiplying by a thousandth is not.
        let value = if unit < 1.0 { value / unit.recip().round() } else { value * unit };
        let slot = &mut self.numbers[field.attribute as usize - Solved as usize];
        if value.is_finite() && slot.is_none_or(|best| field.rank <= best.0) {
            *slot = Some((field.rank, value));
            match field.attribute {
                Time => (self.clock, self.is_time_scaled) = (field.name, unit != 1.0),
                TimeLimit => self.is_limit_bare = field.unit.is_none() && value > 0.0,
                _ => {}
            }
        }
    }

    /// Sets one of [`Options::attributes`] from its text, where a word for a failure is no value.
    pub(super) fn set_value_text(
        &mut self,
        index: usize,
        text: &str,
        options: &Options,
        parse: impl Fn(&str) -> Result<f64, String>,
    ) -> Result<(), String> {
        if !is_blank(text) {
            match parse(text).or_else(|error| truth(text).map(f64::from).ok_or(error)) {
                Ok(value) => self.set_value(index, value),
                Err(_) if failure(text, &options.outcomes).is_some() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Lab writes an infinite heuristic value as the largest integer.
    pub(super) fn set_value(&mut self, index: usize, value: f64) {
        let values = &mut self.details.values;
        values.resize(values.len().max(index + 1), None);
        values[index] = Some(value).filter(|value| value.is_finite() && *value != i64::MAX as f64);
    }

    /// Whether the limit may be in seconds or in the unit of the time.
    pub(super) fn is_limit_ambiguous(&self) -> bool {
        self.is_time_scaled && self.is_limit_bare
    }

    pub(super) fn word(&self, attribute: Attribute) -> Option<&str> {
        self.words[attribute as usize].as_ref().map(|word| &*word.1)
    }

    pub(super) fn number(&self, attribute: Attribute) -> Option<f64> {
        self.numbers[attribute as usize - Solved as usize].map(|number| number.1)
    }

    pub(super) fn flag(&self, attribute: Attribute) -> Option<bool> {
        self.number(attribute).map(|value| value != 0.0)
    }

    pub(super) fn has(&self, it: Attribute) -> bool {
        if it < Solved { self.word(it).is_some() } else { self.number(it).is_some() }
    }

    /// Those of domain, problem and planner, each with its attribute's number.
    pub(super) fn names_mut(&mut self) -> impl Iterator<Item = (usize, &mut String)> {
        let names = self.words[..Outcome as usize].iter_mut().enumerate();
        names.filter_map(|(kind, name)| Some((kind, &mut name.as_mut()?.1)))
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.word(Error).filter(|error| !is_no_error(error))
    }

    /// How the run ended, if the file says so.
    pub(super) fn outcome(&self, options: &Options) -> Result<Option<Outcome>, String> {
        for (flag, name) in [(Solved, "coverage"), (Valid, "valid"), (Optimal, "optimal")] {
            if let Some(other) = self.number(flag).filter(|it| ![0.0, 1.0].contains(it)) {
                return Err(format!("{name} must be 0 or 1, not {other}"));
            }
        }
        let (word, coverage) = (self.word(Outcome), self.flag(Solved));
        let [stated, verdict, error] = [word, self.verdict.as_deref(), self.error()]
            .map(|word| outcome(word?, &options.outcomes));
        let valid = verdict.map(|it| it == Outcome::Solved).or(self.flag(Valid));
        if let Some(word) = word.filter(|_| stated.is_none() && coverage != Some(false)) {
            return Err(unknown(word));
        }
        let has_cost = self.number(Cost).is_some_and(|cost| cost >= 0.0);
        let denies =
            stated.is_some_and(|it| ![Outcome::Solved, Outcome::InvalidPlan].contains(&it));
        if coverage == Some(true) && denies && !has_cost {
            return Err(DISAGREEMENT.into());
        }
        let flagged = |flag, outcome| (self.flag(flag) == Some(true)).then_some(outcome);
        let limit =
            flagged(OutOfTime, Outcome::OutOfTime).or(flagged(OutOfMemory, Outcome::OutOfMemory));
        // Where Lab's parser sets this flag but no such `error`, it has matched stray log text.
        let is_stray = self.has(Error) && (coverage.is_some() || has_cost);
        let unsolvable = flagged(Unsolvable, Outcome::Unsolvable).filter(|_| !is_stray);
        let signs =
            || [stated, verdict, error, limit, unsolvable, self.implied].into_iter().flatten();
        let cause = signs().find(|sign| ![Outcome::Solved, Outcome::Unsolved].contains(sign));

        // An anytime planner has a plan although it ran into a limit, so `coverage` comes first.
        // A planner that proves that there is no plan may well end with `ok`.
        let has_plan = coverage.or((unsolvable.is_some() && !has_cost).then_some(false));
        let has_plan = has_plan.or(signs().next().map(|sign| sign == Outcome::Solved)).or(valid);
        if let (Some(word), None, None | Some(true)) = (&self.verdict, verdict, has_plan) {
            return Err(unknown(word));
        }
        Ok(Some(match (has_plan, cause) {
            (_, Some(doubted @ (Outcome::InvalidPlan | Outcome::UncheckedPlan))) => doubted,
            (Some(false), _) => cause.unwrap_or(Outcome::Unsolved),
            (None, _) if !has_cost => return Ok(None),
            _ if valid == Some(false) || self.flag(Invalid) == Some(true) => Outcome::InvalidPlan,
            _ => Outcome::Solved,
        }))
    }
}
