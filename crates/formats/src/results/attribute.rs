//! The attributes that we read, and the names and units under which files have them.

use std::str::FromStr;

use Attribute::*;
use itertools::Itertools;

/// Something that a file can say about a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`NAMES` and the manual's table say what each is")]
#[rustfmt::skip]
pub enum Attribute {
    // Words. `Planner` is without the repetition that Lab needs in `Algorithm`.
    Domain, Problem, Algorithm, Planner, Outcome, Error,
    SweepParameter, SweepValue, Fingerprint, Processor,
    // Yes or no.
    Solved, Valid, Invalid, OutOfTime, OutOfMemory, Unsolvable, Optimal, Solvable,
    // Numbers.
    Time, TimeLimit, MemoryLimit, Cost, UpperBound, Expansions, Size, Repetition,
    // Columns whose titles go on with a name, as in `factor:heuristic`.
    Factor, Parameter, Swept,
}

/// Each attribute's usual names, best first.
#[rustfmt::skip]
const NAMES: [(Attribute, &str); Factor as usize] = [
    (Domain, "domain"),
    (Problem, "problem task instance instance_id"),
    (Algorithm, "algorithm solver"),
    (Planner, "planner"),
    (Outcome, "outcome status runstatus"),
    (Error, "error exit_code exitcode return_code returncode"),
    (SweepParameter, "sweep_parameter"),
    (SweepValue, "sweep_value"),
    (Fingerprint, "task_fingerprint"),
    (Processor, "cpu_model"),
    (Solved, "coverage solved is_solved success plan_found"),
    (Valid, "valid is_valid plan_valid valid_plan"),
    (Invalid, "invalid invalid_plan plan_invalid validate_exit_code validate_returncode"),
    (OutOfTime, "out_of_time timed_out"),
    (OutOfMemory, "out_of_memory"),
    (Unsolvable, "unsolvable"),
    (Optimal, "optimal"),
    (Solvable, "task_solvable"),
    (Time, "planner_time runtime time cpu_time run_time seconds \
        total_time search_time planner_wall_clock_time"),
    (TimeLimit, "planner_time_limit time_limit"),
    (MemoryLimit, "planner_memory_limit memory_limit"),
    (Cost, "cost plan_cost"),
    (UpperBound, "task_upper_bound"),
    (Expansions, "expansions"),
    (Size, "size"),
    (Repetition, "repetition"),
];
/// The last names of a time measure something other than the whole run.
pub(super) const PARTIAL_TIMES: [&str; 3] =
    ["total_time", "search_time", "planner_wall_clock_time"];

const SECONDS: [(f64, &str); 6] = [
    (1e-9, "ns nanos nanoseconds"),
    (1e-6, "us µs μs usec micros microseconds"),
    (1e-3, "ms msec msecs millis milliseconds"),
    (1.0, "s sec secs seconds"),
    (60.0, "min mins minutes"),
    (3600.0, "h hrs hours"),
];
const MEBIBYTES: [(f64, &str); 3] =
    [(1.0 / 1024.0, "k kb kib"), (1.0, "m mb mib"), (1024.0, "g gb gib")];

/// How a column, or a key in Lab's files, is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Field {
    pub(super) attribute: Attribute,
    /// Of several fields for one attribute, the lowest counts.
    pub(super) rank: u16,
    /// The usual name by which it was found, unless the user named it.
    pub(super) name: Option<&'static str>,
    /// The seconds or MiB in the unit that its title names.
    pub(super) unit: Option<f64>,
}

impl Field {
    /// An attribute that a format has in a fixed place.
    pub(super) const fn of(attribute: Attribute) -> Self {
        Self { attribute, rank: 0, name: None, unit: None }
    }

    /// The field with a title, by the titles that the user has `given` or else by the usual names.
    pub(super) fn titled(title: &str, given: &[(Attribute, String)]) -> Option<Self> {
        let words = words(title);
        let (bare, last) = words.rsplit_once('_').unwrap_or(("", &words));
        if let Some(rank) = given.iter().position(|column| self::words(&column.1) == words) {
            let (attribute, rank) = (given[rank].0, rank as u16);
            return Some(Self { attribute, rank, name: None, unit: attribute.unit_in(&words) });
        }
        // A measure that the user has named is not mixed with the usual one.
        let is_open = |attribute| attribute < Outcome || given.iter().all(|it| it.0 != attribute);
        NAMES.iter().filter(|entry| is_open(entry.0)).find_map(|&(attribute, names)| {
            let unit = attribute.unit(last);
            let has_suffix = unit.is_some() || (attribute < Outcome && last == "name");
            let stem = if has_suffix { bare.trim_end_matches("_in") } else { &words };
            let (place, name) = names.split(' ').find_position(|&it| it == words || it == stem)?;
            let rank = (given.len() + 2 * place + usize::from(name != words)) as u16;
            Some(Self { attribute, rank, name: Some(name), unit })
        })
    }
}

impl Attribute {
    /// The seconds or MiB in a unit, if this attribute is measured in such units.
    pub fn unit(self, word: &str) -> Option<f64> {
        match self {
            _ if word.is_empty() => None,
            Time | TimeLimit => meaning(word, &SECONDS),
            MemoryLimit => meaning(word, &MEBIBYTES),
            _ => None,
        }
    }

    /// The unit that any of a title's [`words`] names.
    fn unit_in(self, words: &str) -> Option<f64> {
        // Before the end, `h` is a heuristic, `min` a minimum, and `ms_…_time` merge-and-shrink's.
        let is_shrinking = words.starts_with("ms_") && words.ends_with("_time");
        let is_clear = |word: &&str| word.len() > 1 && *word != "min" && !is_shrinking;
        let mut words = words.rsplit('_');
        words.next().into_iter().chain(words.filter(is_clear)).find_map(|word| self.unit(word))
    }
}

impl FromStr for Attribute {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || NAMES.iter().filter_map(|entry| entry.1.split(' ').next()).join(", ");
        let found = meaning(&words(name), &NAMES).ok_or_else(|| format!("expected {}", names()))?;
        Ok(if found == Planner { Algorithm } else { found })
    }
}

/// What a word stands for in a table of meanings, each with its words.
pub(super) fn meaning<T: Copy>(word: &str, table: &[(T, &str)]) -> Option<T> {
    let has_it = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    table.iter().find(|entry| has_it(entry.1)).map(|entry| entry.0)
}

/// A text's words, in lower case and joined by `_`: `CPU Time (s)` and `cpuTime_s` are `cpu_time_s`.
pub(super) fn words(text: &str) -> String {
    let (mut words, mut previous) = (String::with_capacity(text.len()), ' ');
    for letter in text.chars() {
        let is_hump = previous.is_lowercase() && letter.is_uppercase();
        if letter.is_alphanumeric() {
            let begins = !words.is_empty() && (is_hump || !previous.is_alphanumeric());
            words.extend(begins.then_some('_').into_iter().chain(letter.to_lowercase()));
        }
        previous = letter;
    }
    words
}
