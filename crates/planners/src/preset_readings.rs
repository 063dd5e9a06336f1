//! What the exit codes and logs of well-known planners mean.

use crate::reading::{
    Claim, Reading,
    Sign::{ExitCode, Says},
};

/// An exhausted search proves that there is no plan only if it was complete, as our presets' are.
pub(crate) fn downward(is_complete: bool) -> Reading {
    let figures = [
        ("expansions", r"Expanded (\d+) state"),
        ("evaluations", r"Evaluations: (\d+)"),
        ("generated", r"Generated (\d+) state"),
        ("evaluated", r"Evaluated (\d+) state"),
        ("reopened", r"Reopened (\d+) state"),
        ("dead_ends", r"Dead ends: (\d+) state"),
        ("expansions_until_last_jump", r"Expanded until last jump: (\d+)"),
        ("evaluations_until_last_jump", r"Evaluated until last jump: (\d+)"),
        ("generated_until_last_jump", r"Generated until last jump: (\d+)"),
        ("reopened_until_last_jump", r"Reopened until last jump: (\d+)"),
        ("translator_variables", r"^Translator variables: (\d+)"),
        ("translator_facts", r"^Translator facts: (\d+)"),
        ("translator_operators", r"^Translator operators: (\d+)"),
        ("translator_task_size", r"^Translator task size: (\d+)"),
        ("translator_time_done", r"^Done! \[(\S+)s CPU"),
        ("initial_h_value", r"Initial heuristic value for .*: (\d+)"),
        ("search_time", r"Search time: (\S+)s"),
        ("total_time", r"Total time: (\S+)s"),
    ];
    let mut claims = vec![
        (ExitCode(10), Claim::Unsolvable),
        (ExitCode(11), Claim::Unsolvable),
        (ExitCode(12), Claim::GaveUp),
        (ExitCode(13), Claim::GaveUp),
        (ExitCode(20), Claim::OutOfMemory),
        (ExitCode(22), Claim::OutOfMemory),
        (ExitCode(34), Claim::Unsupported),
    ];
    if is_complete {
        claims.insert(
            0,
            (Says("Completely explored state space -- no solution!".into()), Claim::Unsolvable),
        );
    }
    let mut reading = Reading::built_in(&figures, claims);
    reading.refinements = vec![
        (ExitCode(21), Claim::OutOfTime),
        (ExitCode(23), Claim::OutOfTime),
        // Some parts of a portfolio ran out of memory, and the others used up the time.
        (ExitCode(24), Claim::OutOfTime),
        (ExitCode(37), Claim::Unsupported),
        // The driver's limit ended a part before that could catch `SIGXCPU`, or left it no time.
        (ExitCode(232), Claim::OutOfTime),
        (Says("Unhandled exit codes: {-24}".into()), Claim::OutOfTime),
        (Says("Unhandled exit codes: set()".into()), Claim::OutOfTime),
    ];
    reading
}

/// SymK has one exit code for every search that ends without a plan. Unless something cut it short,
/// a symbolic search has then seen all states.
pub(crate) fn symk(search: &str, is_complete: bool) -> Reading {
    let mut reading = downward(is_complete);
    if search.starts_with("sym_") && !search.contains("bound") && !search.contains("max_time") {
        reading.refinements.push((ExitCode(12), Claim::Unsolvable));
    }
    reading
}

pub(crate) fn lapkt() -> Reading {
    let figures = [
        ("expansions", r"Nodes expanded during search: (\d+)"),
        ("generated", r"Nodes generated during search: (\d+)"),
    ];
    let claims = vec![(Says("Plan found with cost: NOTFOUND".into()), Claim::GaveUp)];
    let mut reading = Reading::built_in(&figures, claims);
    // Its grounder raises this if the goal cannot be reached even without delete effects.
    reading.refinements = vec![(Says("errors.ReachabilityLPUnsolvable".into()), Claim::Unsolvable)];
    reading
}

/// It calls a task unsolvable also where its pruning has only cut off every plan.
pub(crate) fn enhsp() -> Reading {
    let figures =
        [("expansions", r"^Expanded Nodes:(\d+)"), ("evaluations", r"^States Evaluated:(\d+)")];
    let claims = [
        ("OutOfMemoryError", Claim::OutOfMemory),
        ("Problem unsolvable", Claim::GaveUp),
        ("Unsolvable Problem", Claim::GaveUp),
    ];
    Reading::built_in(&figures, claims.map(|(text, claim)| (Says(text.into()), claim)).into())
}

/// They are part of the identity, so new ones must go to the refinements.
#[test]
fn the_claims_are_those_under_which_runs_were_saved() {
    let counts = [downward(true), downward(false), symk("sym_bd()", true), lapkt()];
    assert_eq!(counts.map(|reading| reading.claims.len()), [8, 7, 8, 1]);
}
