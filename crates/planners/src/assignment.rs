//! What passes between a run of a portfolio and the worker that carries it out.

use std::{io, path::Path, sync::Arc, time::Duration};

use bdl_process::Limits;
use bdl_runs::Outcome;
use serde::{Deserialize, Serialize};

use crate::{
    Planner,
    planner::Lineup,
    reading::{Claim, Reading, Sign},
};

/// All that the worker needs besides the task. So it reads neither the portfolio's file nor
/// `bdl.toml`, which may have changed, and looks for no planner.
#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    lineup: Arc<Lineup>,
    /// Those of the run.
    pub limits: Limits,
    /// Counts from 0.
    pub repetition: u32,
    /// The name of the task's folder, if it has one.
    pub domain: Option<String>,
}

/// The members' logs are in the portfolio's, so its claims are exit codes: Fast Downward's.
const CLAIMS: [(u8, Claim); 5] = [
    (11, Claim::Unsolvable),
    (12, Claim::GaveUp),
    (22, Claim::OutOfMemory),
    (23, Claim::OutOfTime),
    (34, Claim::Unsupported),
];
const FALSE_STARTS: &str = "false_starts";

impl Assignment {
    /// The worker is called as `portfolio COMMAND ASSIGNMENT DOMAIN PROBLEM PLAN`.
    pub const COMMAND: &str = "work";

    pub(crate) fn new(
        lineup: Arc<Lineup>,
        limits: Limits,
        repetition: u32,
        domain: Option<&str>,
    ) -> Self {
        Self { lineup, limits, repetition, domain: domain.map(str::to_owned) }
    }

    /// Reads the file that a run has written.
    pub fn read(path: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs_err::read(path)?)?)
    }

    /// The [`PortfolioFile::text`](crate::PortfolioFile::text).
    pub fn text(&self) -> &str {
        &self.lineup.text
    }

    /// The planners that the portfolio may run.
    pub fn members(&self) -> &[Arc<Planner>] {
        &self.lineup.members
    }

    /// The exit code by which the worker reports an outcome.
    pub fn exit_code(outcome: Outcome) -> u8 {
        let claimed = CLAIMS.iter().find(|(_, claim)| claim.outcome() == outcome);
        claimed.map_or(u8::from(outcome != Outcome::Solved), |&(code, _)| code)
    }

    /// The last lines that the worker prints: the CPU time of all members, and how many of them
    /// crashed in a way that may be the machine's fault.
    pub fn figures(members_time: Duration, false_starts: usize) -> String {
        format!("members_time: {}\n{FALSE_STARTS}: {false_starts}", members_time.as_secs_f64())
    }

    pub(crate) fn reading() -> Reading {
        let figures =
            [("members_time", r"^members_time: (\S+)"), (FALSE_STARTS, r"^false_starts: (\d+)")];
        let claims = CLAIMS.map(|(code, claim)| (Sign::ExitCode(code.into()), claim));
        Reading::built_in(&figures, claims.into())
    }

    /// Whether the figures of a portfolio's run tell of a crash that may be the machine's fault.
    pub fn had_false_start(figures: &[(String, f64)]) -> bool {
        figures.iter().any(|(name, count)| name == FALSE_STARTS && *count > 0.0)
    }
}
