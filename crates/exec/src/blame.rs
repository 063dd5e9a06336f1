//! Whether a run ended as it did because of the planner, or because of the machine.

use bdl_planners::{Assignment, Planner};
use bdl_process::{Ending, Limit, MemoryKind, Report, hard_memory_limit, has_unusual_hard_limit};
use bdl_runs::Outcome;

use crate::{Run, signs};

/// Whose doing a run's outcome is.
#[derive(PartialEq)]
pub(crate) enum Blame {
    Planner,
    /// The run stands for the command that made it, and a later one tries again.
    Unclear,
    /// The run says nothing about the planner, for this reason.
    Machine(&'static str),
}

/// For a run that has just ended.
pub(crate) fn blame(planner: &Planner, run: &Run, report: &Report) -> Blame {
    let (log, is_solved) = (String::from_utf8_lossy(&report.log), run.outcome == Outcome::Solved);
    let lacked_space = signs::NO_SPACE.are_in(&log);
    // Address space is larger than resident memory, so even a limit above ours can come first.
    let has_memory_cap =
        run.limits.memory_kind == MemoryKind::Resident && hard_memory_limit().is_some();
    let lacked_address_space = has_memory_cap
        && report.ending != Ending::Limit(Limit::Memory)
        && (run.outcome == Outcome::OutOfMemory || signs::FAILED_ALLOCATION.are_in(&log));
    // A portfolio stops its own members.
    let was_suspended = report.was_held_up && !planner.is_portfolio();
    let spoiled_by = if report.disk_was_full || lacked_space && has_failed(run) {
        Some("there was no space left for the run's files, which are under $TMPDIR")
    } else if lacked_address_space {
        Some("the run reached a hard `ulimit` on memory before its own limit")
    } else {
        was_suspended.then_some("the run was suspended until its wall limit")
    };
    // An anytime planner that was cut short has its plan, and might have found a better one.
    let is_complete = is_solved && run.exit_code == Some(0) && run.cause.is_none();
    let had_trouble = lacked_space && !is_complete
        || has_failed(run)
            && (signs::TROUBLE.are_in(&log) || has_memory_cap || has_unusual_hard_limit());
    let signal = if let Ending::Signalled(signal) = report.ending { Some(signal) } else { None };
    match spoiled_by {
        _ if is_complete && !lacked_space => Blame::Planner,
        Some(cause) if !is_solved => Blame::Machine(cause),
        None if !had_trouble && !looks_spoiled(run, signal) => Blame::Planner,
        _ => Blame::Unclear,
    }
}

impl Run {
    /// Whether the machine may be at fault for how it ended. Such a run is no evidence that its task is
    /// hard, and answers no later command.
    pub fn is_doubtful(&self) -> bool {
        self.doubtful.unwrap_or_else(|| {
            // The first release let a shell's `ulimit` reach planners, and did not ask who was at fault.
            let signal = self.cause.as_ref().and_then(|cause| {
                cause.lines().next()?.strip_prefix("died of signal ")?.parse().ok()
            });
            let ran_out_early = self.outcome == Outcome::OutOfMemory
                && self.limits.memory_kind == MemoryKind::Resident
                && self.peak_memory <= self.limits.memory;
            ran_out_early || looks_spoiled(self, signal)
        })
    }
}

/// Whether the planner ended in a way that it has no word for.
fn has_failed(run: &Run) -> bool {
    run.cause.is_some() && !matches!(run.outcome, Outcome::Solved | Outcome::Unsupported)
}

/// A hang looks just like a stalled file server. A crash at the start is often a missing module or
/// licence, and a kill from outside is often a machine short of memory.
fn looks_spoiled(run: &Run, signal: Option<i32>) -> bool {
    const START_UP_SECONDS: f64 = 1.0;
    /// Hang-up, interrupt, bus error, kill, terminate, and those of limits on CPU time and files.
    const FROM_OUTSIDE: [i32; 7] = [1, 2, 7, 9, 15, 24, 25];
    // Shells pass a child's signal on as 128 plus its number, and Python as 256 minus it.
    let is_sent = |number: i32| {
        signal == Some(number) || [Some(128 + number), Some(256 - number)].contains(&run.exit_code)
    };
    let was_killed = matches!(run.outcome, Outcome::Crashed | Outcome::Solved)
        && FROM_OUTSIDE.into_iter().any(is_sent);
    let cause = run.cause.as_deref().filter(|_| has_failed(run)).unwrap_or_default();
    run.limit_reached == Some(Limit::Wall)
        || was_killed
        || run.outcome == Outcome::Crashed && run.cpu_seconds < START_UP_SECONDS
        || [signs::NO_SPACE, signs::TROUBLE, signs::FAILED_ALLOCATION]
            .iter()
            .any(|it| it.are_in(cause))
        || run.outcome != Outcome::Solved && Assignment::had_false_start(&run.figures)
}
