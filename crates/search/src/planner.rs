//! Planner strings: a search or a named planner, perhaps with options in parentheses.

use std::{
    collections::{BTreeSet, VecDeque},
    fmt,
    str::FromStr,
};

use bdl_ground::{NumericTask, Task};

use crate::{
    heuristics::{self, HEURISTIC, HEURISTICS},
    options::{Defaults, Options, Parameter, Value, Values},
    pruning::PRUNING,
    search::{Ending, Monitor, SearchComponent, Statistics},
    searches::{SEARCHES, numeric},
    space::SYMMETRIES,
    transformations::{TRANSFORMATIONS, Transformation},
};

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
        name: "scp",
        definition: "astar(heuristic=scp, h2=true, symmetries=true, stubborn=true, partial=8000000)",
        description: "A* with saturated cost partitioning over abstractions, and all pruning",
    },
    NamedPlanner {
        name: "symbolic",
        definition: "bdd(h2=true)",
        description: "Bidirectional search on binary decision diagrams, with h² mutexes",
    },
    NamedPlanner {
        name: "decoupled",
        definition: "fork(h2=true)",
        description: "A* with LM-cut that keeps independent parts of the task, such as packages, apart",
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
    NamedPlanner {
        name: "bfws-pruned",
        definition: "width(greedy=true, h2=true)",
        description: "bfws with h² mutexes, for tasks with many dead ends",
    },
    NamedPlanner {
        name: "lama",
        definition: "lama",
        description: "Greedy search with FF, landmarks and novelty, and a lookahead",
    },
    NamedPlanner {
        name: "lama-pruned",
        definition: "lama(novelty=false, reasonable=false, h2=true, symmetries=true)",
        description: "A plainer lama with h² mutexes and symmetry pruning, for tasks with alike objects",
    },
    NamedPlanner {
        name: "numeric",
        definition: "subgoaling",
        description: "Greedy search for numeric tasks, with subgoaling heuristics, helpful actions and novelty",
    },
];

const SWITCH: [(&str, bool); 4] = [("true", true), ("false", false), ("on", true), ("off", false)];

/// An embedded planner. It displays as the string that it was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planner {
    text: String,
    /// A position in `SEARCHES`.
    search: usize,
    options: Options,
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
        (SEARCHES[self.search].is_optimal)(&self.options)
    }

    /// Searches for a plan. `go_on` is asked before each step.
    pub fn solve(
        &self,
        task: &Task,
        mut go_on: impl FnMut(&Statistics) -> bool,
    ) -> (Ending, Statistics) {
        let mut monitor = Monitor { go_on: &mut go_on, statistics: Statistics::default() };
        (self.transform(task, TRANSFORMATIONS, &mut monitor), monitor.statistics)
    }

    /// The same for a numeric task, on which no option prunes. The search computes in floating
    /// point, so only a validator can confirm its plan.
    pub fn solve_numeric(
        &self,
        task: &NumericTask,
        mut go_on: impl FnMut(&Statistics) -> bool,
    ) -> (Ending, Statistics) {
        let mut monitor = Monitor { go_on: &mut go_on, statistics: Statistics::default() };
        (numeric::run(SEARCHES[self.search], task, &self.options, &mut monitor), monitor.statistics)
    }

    /// Applies those of the transformations that are on, and then searches.
    fn transform(
        &self,
        task: &Task,
        left: &[&Transformation],
        monitor: &mut Monitor<'_>,
    ) -> Ending {
        match left {
            [] => (SEARCHES[self.search].run)(task, &self.options, monitor),
            [next, left @ ..] if self.options.is_on(&next.switch) => {
                (next.solve)(task, &mut |task| self.transform(task, left, monitor))
            }
            [_, left @ ..] => self.transform(task, left, monitor),
        }
    }

    /// Each search with its own options and their defaults, such as `astar(heuristic=lmcut)`, and
    /// its description.
    pub fn searches() -> impl Iterator<Item = (String, &'static str)> {
        SEARCHES.iter().map(|search| (call(search.name, search.options), search.description))
    }

    /// Likewise for the values of the option `heuristic`.
    pub fn heuristics() -> impl Iterator<Item = (String, &'static str)> {
        HEURISTICS.iter().map(|it| (call(it.name, it.options), it.description))
    }

    /// The name and the description of every option.
    pub fn options() -> impl Iterator<Item = (String, &'static str)> {
        let of_searches = SEARCHES.iter().flat_map(|search| defaults(search));
        let of_heuristics = HEURISTICS.iter().flat_map(|it| it.options.iter().copied());
        let all = of_searches.chain(of_heuristics).map(|(it, _)| (it.name.into(), it.description));
        all.collect::<BTreeSet<_>>().into_iter()
    }
}

impl FromStr for Planner {
    type Err = PlannerError;

    fn from_str(text: &str) -> Result<Self, PlannerError> {
        let (name, given) = split_call(text)?;
        let named = NAMED_PLANNERS.iter().find(|named| named.name == name);
        let (search, preset) =
            named.map_or(Ok((name, "")), |named| split_call(named.definition))?;
        let search = (SEARCHES.iter().position(|each| each.name == search))
            .ok_or_else(|| unknown("planner", name, names()))?;
        let (preset, given) = (split_options(preset)?, split_options(given)?);

        let mut options = Options::default();
        let mut known = Vec::new();
        let mut pending: VecDeque<_> = defaults(SEARCHES[search]).collect();
        while let Some((parameter, default)) = pending.pop_front() {
            let written = given.iter().chain(&preset).find(|(key, _)| *key == parameter.name);
            options.set(parameter, read(parameter, written.map_or(default, |it| it.1))?);
            known.push(parameter.name);
            if parameter.name == HEURISTIC.name {
                pending.extend(heuristics::chosen(&options).into_iter().flat_map(|it| it.options));
            }
        }
        for (index, (key, _)) in given.iter().enumerate() {
            if !known.contains(key) {
                return Err(unknown(&format!("`{name}` option"), key, known.iter().copied()));
            }
            if given[..index].iter().any(|earlier| earlier.0 == *key) {
                return Err(PlannerError(format!("`{text}` sets `{key}` twice")));
            }
        }
        Ok(Self { text: text.trim().into(), search, options })
    }
}

impl fmt::Display for Planner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A search's own options, and those that it shares with others.
fn defaults(search: &SearchComponent) -> impl Iterator<Item = (&'static Parameter, &'static str)> {
    let pruning = PRUNING.iter().map(|method| &method.switch).chain([&SYMMETRIES]);
    let pruning = pruning.filter(|_| search.prunes);
    let switches = TRANSFORMATIONS.iter().map(|it| &it.switch).chain(pruning);
    search.options.iter().copied().chain(switches.map(|switch| (switch, "false")))
}

fn call(name: &str, options: Defaults) -> String {
    let options: Vec<_> =
        options.iter().map(|(it, value)| format!("{}={value}", it.name)).collect();
    if options.is_empty() { name.into() } else { format!("{name}({})", options.join(", ")) }
}

fn read(parameter: &Parameter, text: &str) -> Result<Value, PlannerError> {
    let key = parameter.name;
    let choices: Vec<_> = match parameter.values {
        Values::Number => {
            let error = |_| PlannerError(format!("`{key}` needs a whole number, not `{text}`"));
            return text.parse().map(Value::Number).map_err(error);
        }
        Values::Switch => SWITCH.map(|(name, is_on)| (name, Value::Switch(is_on))).into(),
        Values::Choice(names) => names().into_iter().map(|it| (it, Value::Choice(it))).collect(),
    };
    let choice = choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1);
    choice.ok_or_else(|| unknown(&format!("`{key}` value"), text, choices.iter().map(|it| it.0)))
}

fn names() -> impl Iterator<Item = &'static str> + Clone {
    let named = NAMED_PLANNERS.iter().map(|named| named.name);
    let is_unnamed = |name: &&str| NAMED_PLANNERS.iter().all(|named| named.name != *name);
    named.chain(SEARCHES.iter().map(|search| search.name).filter(is_unnamed))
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
        assert_eq!(
            named,
            ["blind", "hmax", "lmcut", "scp", "symbolic", "decoupled", "astar", "bdd", "fork"]
        );
        assert!(is_optimal(&" astar( heuristic = hmax ) "));
        assert!(!["lmcut(heuristic=ff)", "gbfs(heuristic=lmcut)"].iter().any(is_optimal));
    }

    #[test]
    fn options_override_a_named_planner() {
        let options = |text: &str| text.parse::<Planner>().unwrap().options;
        assert_eq!(options("gbfs-ff(helpful=on)"), options("gbfs(helpful=true, costs=unit)"));
        assert_ne!(options("gbfs-ff(helpful=on)"), options("gbfs-ff"));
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
