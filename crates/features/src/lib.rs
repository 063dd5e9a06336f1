//! Numbers that describe a planning task, for choosing a planner or studying a benchmark set.
//!
//! Features come in groups of rising cost. A feature that is undefined for a task, or whose group
//! did not finish, is missing. It is never made up as zero.

mod counts;
mod grounded;
mod probing;
mod sheet;
mod syntactic;

use std::{
    cell::OnceCell,
    fmt,
    str::FromStr,
    time::{Duration, Instant},
};

use bdl_ground::{Limits, Task};
use bdl_pddl::{Domain, Problem};
use sheet::Sheet;

/// Keeps a grounding to about a gigabyte, as several run at once in one process.
const MAX_GROUND_SIZE: usize = 50_000_000;

/// Features that are computed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// The 49 features of Fawcett et al.
    Syntactic,
    /// Further counts and ratios from the PDDL.
    Counts,
    /// Sizes of the ground task, and its causal graph.
    Grounded,
    /// Heuristic values and a short search.
    Probing,
}

/// The values of the groups' features, in the order of their names. `None` is a missing value, and a
/// numeric task has no other.
///
/// Each group that needs the ground task has `time_limit` on the clock. The first of them also
/// grounds the task within that time.
pub fn extract(
    domain: &Domain,
    problem: &Problem,
    groups: &[Group],
    time_limit: Duration,
) -> Vec<Option<f64>> {
    let ground = OnceCell::new();
    let values = |group: &Group| match group.compute(domain, problem, &ground, time_limit) {
        Some(sheet) if !problem.is_numeric => sheet.0.into_iter().map(|(_, value)| value).collect(),
        _ => vec![None; group.names().len()],
    };
    groups.iter().flat_map(values).collect()
}

impl Group {
    /// All groups, cheapest first.
    pub const ALL: [Self; 4] = [Self::Syntactic, Self::Counts, Self::Grounded, Self::Probing];

    /// The names of the group's features. No two features of any groups have the same name.
    pub fn names(self) -> Vec<String> {
        // Features are named where they are computed, so the empty task lists them.
        let domain = Domain::parse("(define (domain empty))").expect("it is well formed");
        let problem = Problem::parse(&domain, "(define (problem empty) (:goal (and)))");
        let problem = problem.expect("it is well formed");
        let sheet = self.compute(&domain, &problem, &OnceCell::new(), Duration::MAX);
        sheet.expect("the empty task grounds").0.into_iter().map(|(name, _)| name).collect()
    }

    fn compute(
        self,
        domain: &Domain,
        problem: &Problem,
        ground: &OnceCell<Option<Task>>,
        time_limit: Duration,
    ) -> Option<Sheet> {
        const YEAR: Duration = Duration::from_hours(365 * 24);
        let deadline = Instant::now() + time_limit.min(YEAR);
        let limits = Limits { deadline: Some(deadline), size: Some(MAX_GROUND_SIZE) };
        let task = || ground.get_or_init(|| bdl_ground::ground(domain, problem, limits).ok());
        match self {
            Self::Syntactic => Some(syntactic::compute(domain, problem)),
            Self::Counts => Some(counts::compute(domain, problem)),
            Self::Grounded => grounded::compute(task().as_ref()?, deadline),
            Self::Probing => probing::compute(task().as_ref()?, deadline),
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Syntactic => "syntactic",
            Self::Counts => "counts",
            Self::Grounded => "grounded",
            Self::Probing => "probing",
        })
    }
}

impl FromStr for Group {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|group| group.to_string() == name).ok_or_else(|| {
            let known = Self::ALL.map(|group| group.to_string()).join(", ");
            format!("unknown feature group `{name}`; choose from {known}")
        })
    }
}
