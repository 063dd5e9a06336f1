//! Planner strings: a search or a named planner, perhaps with options in parentheses.

use std::{fmt, str::FromStr};

/// A planner that has a name of its own.
#[derive(Clone, Copy, Debug)]
pub struct NamedPlanner {
    /// What users write.
    pub name: &'static str,
    /// The search and the options that the name stands for.
    pub definition: &'static str,
    /// One line for a list of planners.
    pub description: &'static str,
}

/// The planners to offer first. Any other combination is written as a search with options.
pub const NAMED_PLANNERS: &[NamedPlanner] = &[
    NamedPlanner {
        name: "blind",
        definition: "astar(heuristic=blind)",
        description: "A* without a heuristic",
    },
    NamedPlanner {
        name: "hmax",
        definition: "astar(heuristic=hmax)",
        description: "A* with the h-max heuristic",
    },
    NamedPlanner {
        name: "lmcut",
        definition: "astar(heuristic=lmcut)",
        description: "A* with the LM-cut heuristic",
    },
    NamedPlanner {
        name: "gbfs-ff",
        definition: "gbfs(heuristic=ff, helpful=false)",
        description: "Greedy best-first search with the FF heuristic",
    },
    NamedPlanner {
        name: "lazy-ff",
        definition: "lazy-gbfs(heuristic=ff, helpful=true)",
        description: "Lazy greedy search with the FF heuristic and helpful actions",
    },
    NamedPlanner {
        name: "bfws",
        definition: "width(greedy=true)",
        description: "Best-first width search, taking turns with lazy-ff",
    },
];

/// Each search, with the options that it takes and their defaults.
const SEARCHES: &[(&str, SearchKind, &str)] = &[
    ("astar", SearchKind::AStar, "heuristic=lmcut"),
    ("gbfs", SearchKind::EagerGreedy, "heuristic=ff, helpful=false, costs=unit"),
    ("lazy-gbfs", SearchKind::LazyGreedy, "heuristic=ff, helpful=true, costs=unit"),
    (
        "hc",
        SearchKind::HillClimbing,
        "heuristic=hadd, helpful=false, costs=unit, restarts=1000, seed=0",
    ),
    ("ehc", SearchKind::EnforcedHillClimbing, "heuristic=ff, helpful=true, costs=unit"),
    ("width", SearchKind::Width, "greedy=false, costs=unit"),
];

const HEURISTICS: &[(&str, HeuristicKind)] = &[
    ("blind", HeuristicKind::Blind),
    ("hmax", HeuristicKind::Max),
    ("lmcut", HeuristicKind::LandmarkCut),
    ("hadd", HeuristicKind::Add),
    ("ff", HeuristicKind::Ff),
];

const SWITCH: &[(&str, bool)] = &[("true", true), ("false", false), ("on", true), ("off", false)];

const COSTS: &[(&str, Costs)] = &[("unit", Costs::Unit), ("real", Costs::Real)];

/// An embedded planner. It displays as the string that it was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planner {
    text: String,
    pub(crate) search: SearchKind,
    pub(crate) options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchKind {
    AStar,
    EagerGreedy,
    LazyGreedy,
    HillClimbing,
    EnforcedHillClimbing,
    Width,
}

/// The options of all searches. One that a search does not take keeps its type's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) heuristic: HeuristicKind,
    pub(crate) helpful: bool,
    pub(crate) costs: Costs,
    pub(crate) restarts: u64,
    pub(crate) seed: u64,
    pub(crate) greedy: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum HeuristicKind {
    Blind,
    Max,
    LandmarkCut,
    Add,
    #[default]
    Ff,
}

/// What the heuristic takes an operator to cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Costs {
    #[default]
    Real,
    Unit,
}

/// What is wrong with a planner string, and what to write instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlannerError(String);

impl Planner {
    /// Whether a string begins with the name of an embedded planner or search, whatever follows.
    pub fn is_embedded(text: &str) -> bool {
        let name = text.split('(').next().unwrap_or_default().trim();
        names().any(|known| known == name)
    }

    /// Whether its plans are always cheapest ones.
    pub fn is_optimal(&self) -> bool {
        use HeuristicKind::{Blind, LandmarkCut, Max};
        self.search == SearchKind::AStar
            && matches!(self.options.heuristic, Blind | Max | LandmarkCut)
    }

    /// Each search with its options and their defaults, such as `astar(heuristic=lmcut)`.
    pub fn searches() -> impl Iterator<Item = String> {
        SEARCHES.iter().map(|(name, _, defaults)| format!("{name}({defaults})"))
    }
}

impl FromStr for Planner {
    type Err = PlannerError;

    fn from_str(text: &str) -> Result<Self, PlannerError> {
        let (name, given) = split_call(text)?;
        let named = NAMED_PLANNERS.iter().find(|named| named.name == name);
        let (search, preset) =
            named.map_or(Ok((name, "")), |named| split_call(named.definition))?;
        let &(_, search, defaults) = (SEARCHES.iter().find(|each| each.0 == search))
            .ok_or_else(|| unknown("planner", name, names()))?;

        let (defaults, given) = (split_options(defaults)?, split_options(given)?);
        for (index, (key, _)) in given.iter().enumerate() {
            if !defaults.iter().any(|default| default.0 == *key) {
                let known = defaults.iter().map(|default| default.0);
                return Err(unknown(&format!("`{name}` option"), key, known));
            }
            if given[..index].iter().any(|earlier| earlier.0 == *key) {
                return Err(PlannerError(format!("`{text}` sets `{key}` twice")));
            }
        }
        let mut options = Options::default();
        for (key, value) in [defaults, split_options(preset)?, given].concat() {
            options.set(key, value)?;
        }
        Ok(Self { text: text.trim().into(), search, options })
    }
}

impl fmt::Display for Planner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Options {
    fn set(&mut self, key: &str, value: &str) -> Result<(), PlannerError> {
        let number = || {
            let error = |_| PlannerError(format!("`{key}` needs a whole number, not `{value}`"));
            value.parse().map_err(error)
        };
        match key {
            "heuristic" => self.heuristic = choose(key, value, HEURISTICS)?,
            "helpful" => self.helpful = choose(key, value, SWITCH)?,
            "greedy" => self.greedy = choose(key, value, SWITCH)?,
            "costs" => self.costs = choose(key, value, COSTS)?,
            "restarts" => self.restarts = number()?,
            "seed" => self.seed = number()?,
            _ => unreachable!("`{key}` is among a search's defaults"),
        }
        Ok(())
    }
}

fn names() -> impl Iterator<Item = &'static str> + Clone {
    NAMED_PLANNERS.iter().map(|named| named.name).chain(SEARCHES.iter().map(|search| search.0))
}

fn split_call(text: &str) -> Result<(&str, &str), PlannerError> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text.trim(), "")) };
    let options = rest.trim_end().strip_suffix(')');
    Ok((name.trim(), options.ok_or_else(|| PlannerError(format!("`{text}` should end with `)`")))?))
}

fn split_options(text: &str) -> Result<Vec<(&str, &str)>, PlannerError> {
    let options = text.split(',').map(str::trim).filter(|option| !option.is_empty());
    options
        .map(|option| match option.split_once('=') {
            Some((key, value)) => Ok((key.trim(), value.trim())),
            None => Err(PlannerError(format!(
                "the option `{option}` has no name\nhelp: write it like `astar(heuristic=hmax)`"
            ))),
        })
        .collect()
}

fn choose<T: Copy>(key: &str, value: &str, choices: &[(&str, T)]) -> Result<T, PlannerError> {
    let choice = choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1);
    choice.ok_or_else(|| unknown(&format!("`{key}` value"), value, choices.iter().map(|c| c.0)))
}

fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> PlannerError {
    let help = match bdl_source::closest(name, known.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("choose from {}", known.collect::<Vec<_>>().join(", ")),
    };
    PlannerError(format!("unknown {what} `{name}`\nhelp: {help}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_astar_with_an_admissible_heuristic_is_optimal() {
        let is_optimal = |text: &&str| text.parse::<Planner>().unwrap().is_optimal();
        let named: Vec<_> = names().filter(is_optimal).collect();
        assert_eq!(named, ["blind", "hmax", "lmcut", "astar"]);
        assert!(is_optimal(&" astar( heuristic = hmax ) "));
        assert!(!["lmcut(heuristic=ff)", "gbfs(heuristic=lmcut)"].iter().any(is_optimal));
    }

    #[test]
    fn options_override_a_named_planner() {
        let options = "gbfs-ff(helpful=on)".parse::<Planner>().unwrap().options;
        assert_eq!(options, Options { helpful: true, costs: Costs::Unit, ..Options::default() });
    }

    #[test]
    fn errors_say_what_to_write() {
        let mistakes = [
            "lmcat",
            "astar(lmcut)",
            "astar(costs=unit)",
            "ehc(helpful=maybe)",
            "ehc(helpful=on, helpful=off)",
            "hc(seed=-1)",
            "hc(seed=1",
        ];
        let errors = mistakes.map(|text| text.parse::<Planner>().unwrap_err().to_string());
        insta::assert_snapshot!(errors.join("\n"));
    }
}
