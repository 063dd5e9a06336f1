//! The ways in which a planner can be wrong, and what shows each.

use std::{fmt, sync::LazyLock};

use bdl_exec::Run;
use bdl_pddl::{Flaw, Verdict};
use regex::Regex;
use serde::Serialize;

use crate::domain::TaskText;

/// Findings with equal faults are taken to have one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "cause")]
pub enum Fault {
    /// How the planner ended, and its last words without those that differ from task to task.
    Crash(String),
    /// What is wrong with the plan.
    InvalidPlan(&'static str),
    /// It calls a task unsolvable, and we hold a plan.
    Unsolvable,
    /// It is declared optimal, and we hold a cheaper plan.
    Suboptimal,
    /// It takes many times as long as its rival.
    Slower,
}

/// A task on which the planner is wrong.
#[derive(Clone)]
pub(super) struct Evidence {
    pub(super) fault: Fault,
    /// Its witness is the plan that proves the point, if that takes one.
    pub(super) task: TaskText,
    /// One sentence.
    pub(super) account: String,
    pub(super) log: String,
    pub(super) plan: Option<String>,
}

impl Fault {
    /// `None` if the planner says that it lacks a feature, though not in a way that it has declared.
    pub(super) fn of_crash(run: &Run, log: &str) -> Option<Self> {
        static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\bunsupported\b|\bnot (yet )?support").expect("it is well formed")
        });
        static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"'[^']*'|"[^"]*"|`[^`]*`|\(.*\)|\[.*\]|\S*[\d/]\S*"#)
                .expect("it is well formed")
        });
        let ending = run.cause.as_deref()?.lines().next()?;
        // A planner that is killed has no last words, only the last of its progress.
        let last =
            log.lines().rfind(|line| !line.trim().is_empty()).filter(|_| run.exit_code.is_some());
        let words = last.map_or_else(String::new, |line| {
            format!(": {}", PARTICULARS.replace_all(line.trim(), "_"))
        });
        (!REFUSAL.is_match(run.cause.as_deref()?)).then(|| Self::Crash(format!("{ending}{words}")))
    }

    pub(super) fn of_plan(verdict: Option<Verdict>) -> Self {
        Self::InvalidPlan(match verdict {
            Some(Verdict::Invalid(Flaw { step: None, .. })) => "it misses the goal",
            Some(Verdict::Invalid(Flaw { condition: Some(_), .. })) => {
                "a precondition does not hold"
            }
            Some(Verdict::Invalid(_)) => "a step does not fit the task",
            _ => "one of its plans is wrong",
        })
    }

    /// What its folder is called.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Crash(_) => "crash",
            Self::InvalidPlan(_) => "invalid-plan",
            Self::Unsolvable => "unsolvable",
            Self::Suboptimal => "suboptimal",
            Self::Slower => "slower",
        }
    }
}

/// It completes a sentence about the planner.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crash(how) => write!(formatter, "crashes ({how})"),
            Self::InvalidPlan(why) => write!(formatter, "writes an invalid plan ({why})"),
            Self::Unsolvable => formatter.write_str("calls a solvable task unsolvable"),
            Self::Suboptimal => formatter.write_str("misses the cheapest plan"),
            Self::Slower => formatter.write_str("is much slower than its rival"),
        }
    }
}
