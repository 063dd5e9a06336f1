//! The attributes that we read, and the names under which files have them.

use std::collections::HashMap;

use super::Options;

pub(super) const WHOLE_RUN: &str = "the whole run";

/// The usual names of a run's time, best first, each with what it measures.
pub(super) const TIMES: [(&str, &str); 9] = [
    ("planner_time", WHOLE_RUN),
    ("runtime", WHOLE_RUN),
    ("time", WHOLE_RUN),
    ("cpu_time", WHOLE_RUN),
    ("run_time", WHOLE_RUN),
    ("seconds", WHOLE_RUN),
    ("total_time", "`total_time` (without translation)"),
    ("search_time", "`search_time`"),
    ("planner_wall_clock_time", "`planner_wall_clock_time`"),
];

/// An attribute that we read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Attribute {
    Word(Word),
    Number(Number),
    /// With its place in the order of preference.
    Time(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Domain,
    Problem,
    Algorithm,
    /// Without the repetition that Lab needs in `algorithm`.
    Planner,
    Outcome,
    Error,
    SweepParameter,
    SweepValue,
    Fingerprint,
    Processor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Coverage,
    OutOfTime,
    OutOfMemory,
    Unsolvable,
    Cost,
    Expansions,
    Size,
    Repetition,
    TimeLimit,
}

impl Attribute {
    pub(super) fn named(name: &str, options: &Options) -> Option<Self> {
        let time = match &options.time_attributes[..] {
            [] => TIMES.iter().position(|&(usual, _)| usual == name),
            given => given.iter().position(|given| given.eq_ignore_ascii_case(name)),
        };
        if let Some(rank) = time {
            return Some(Self::Time(rank));
        }
        if options.size_attribute.as_deref().unwrap_or("size").eq_ignore_ascii_case(name) {
            return Some(Self::Number(Number::Size));
        }
        Some(match stands_for(name).unwrap_or(name) {
            "domain" => Self::Word(Word::Domain),
            "problem" => Self::Word(Word::Problem),
            "algorithm" => Self::Word(Word::Algorithm),
            "planner" => Self::Word(Word::Planner),
            "outcome" => Self::Word(Word::Outcome),
            "error" => Self::Word(Word::Error),
            "sweep_parameter" => Self::Word(Word::SweepParameter),
            "sweep_value" => Self::Word(Word::SweepValue),
            "task_fingerprint" => Self::Word(Word::Fingerprint),
            "cpu_model" => Self::Word(Word::Processor),
            "coverage" => Self::Number(Number::Coverage),
            "out_of_time" => Self::Number(Number::OutOfTime),
            "out_of_memory" => Self::Number(Number::OutOfMemory),
            "unsolvable" => Self::Number(Number::Unsolvable),
            "cost" => Self::Number(Number::Cost),
            "expansions" => Self::Number(Number::Expansions),
            "repetition" => Self::Number(Number::Repetition),
            "planner_time_limit" => Self::Number(Number::TimeLimit),
            _ => return None,
        })
    }
}

/// The usual name for which this is another. Where a file has both, the other name means something
/// else, as `solver` does beside `algorithm`.
pub(super) fn stands_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "task" | "instance" | "instance_id" => "problem",
        "solver" => "algorithm",
        "status" | "runstatus" => "outcome",
        "solved" => "coverage",
        "plan_cost" => "cost",
        "time_limit" => "planner_time_limit",
        _ => return None,
    })
}

/// The first spelling of each name, so that a stray capital makes no new planner or domain.
#[derive(Default)]
pub(super) struct Spellings(HashMap<(u8, String), String>);

impl Spellings {
    pub(super) fn of(&mut self, word: Word, name: &str) -> &str {
        self.0.entry((word as u8, name.to_lowercase())).or_insert_with(|| name.to_owned())
    }
}
