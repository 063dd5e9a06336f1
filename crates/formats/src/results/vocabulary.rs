//! The words for how a run ended: ours, Lab's, ASlib's and unified-planning's. They match whole.

use std::{iter::repeat, sync::LazyLock};

use bdl_runs::Outcome::{self, *};
use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::attribute::{meaning, words};

#[rustfmt::skip]
const OUTCOMES: [(Outcome, &str); 13] = [
    (Solved, "solved ok success plan_found solved_satisficing solved_optimally intermediate \
        plan_found_and_out_of_memory plan_found_and_out_of_time plan_found_and_out_of_memory_and_time"),
    (OutOfTime, "out_of_time timeout time_out timed_out to t_o oot"),
    (OutOfWallTime, "out_of_wall_time"),
    (OutOfMemory, "out_of_memory memout mem_out mo m_o oom out_of_memory_and_time \
        timeout_and_out_of_memory"),
    (Unsolvable, "unsolvable unsolvable_proven"),
    (GaveUp, "gave_up unsolved_incomplete unsolvable_within_bound incomplete_search_found_no_plan \
        unsolvable_incompletely no_plan no_plan_found"),
    (Unsupported, "unsupported not_applicable unsupported_feature_requested unsupported_problem"),
    (InvalidPlan, "invalid_plan invalid"),
    (UncheckedPlan, "unchecked_plan"),
    (Crashed, "crashed crash error segfault critical_error critital_error input_error \
        internal_error unexpected_error some_error_occured"),
    (GeneratorFailed, "generator_failed"),
    (Unsolved, "unsolved fail failed failure not_solved other sigkill"),
    (Missing, "missing"),
];
/// Lab names the part of Fast Downward that ended, and Python the class of a status.
const PREFIXES: [&str; 5] =
    ["", "search_", "translate_", "driver_", "plan_generation_result_status_"];
const TRUTHS: [(bool, &str); 2] =
    [(true, "true t yes y wahr valid ✓ ✔"), (false, "false f no n falsch ✗ ✘")];
/// What people put in the place of an unsolved run's time or cost.
const MARKS: [&str; 13] =
    ["-1", "-1.0", "-", "--", "---", "–", "—", "−", "x", "inf", "+inf", "infinity", "∞"];

/// The outcome that a word stands for. The user's `own` words come first.
pub(super) fn outcome(text: &str, own: &[(String, Outcome)]) -> Option<Outcome> {
    // With the spellings that programs use, so that most words are found as they are.
    static BY_WORD: LazyLock<FxHashMap<String, Outcome>> = LazyLock::new(|| {
        let all = OUTCOMES.iter().flat_map(|entry| entry.1.split(' ').zip(repeat(entry.0)));
        let spelt = iproduct!(all, PREFIXES, ["_", "-"]);
        spelt
            .map(|((word, it), prefix, gap)| ([prefix, word].concat().replace('_', gap), it))
            .collect()
    });
    let given = own.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|it| &it.1);
    let known = given.or_else(|| BY_WORD.get(text)).or_else(|| BY_WORD.get(&words(text)));
    known.copied().or(text.strip_prefix("exitcode-").filter(|&it| it != "0").map(|_| Crashed))
}

/// The failure that stands in a cell in place of a number.
pub(super) fn failure(text: &str, own: &[(String, Outcome)]) -> Option<Outcome> {
    match text.as_bytes().first()? {
        b'0'..=b'9' => None,
        b'>' => Some(OutOfTime),
        _ if is_any_of(text, &MARKS) => Some(Unsolved),
        _ => outcome(text, own).filter(|&outcome| outcome != Solved),
    }
}

/// Yes or no, in words.
pub(super) fn truth(text: &str) -> Option<bool> {
    (!text.starts_with(char::is_numeric)).then(|| meaning(text, &TRUTHS))?
}

/// Whether what a file gives as a run's error says that there was none.
pub(super) fn is_no_error(text: &str) -> bool {
    is_blank(text) || is_any_of(text, &["no error", "0", "0.0", "false", "no", "-"])
}

/// Whether a cell says nothing.
pub(super) fn is_blank(text: &str) -> bool {
    is_any_of(text, &["", "na", "n/a", "#n/a", "nan", "null", "none", "?"])
}

pub(super) fn is_any_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn unknown(word: &str) -> String {
    format!(
        "cannot tell whether `{word}` means solved\n\
         help: say so with --outcome '{word}=solved', or give another outcome, such as crashed"
    )
}
