//! A planner's options, and the combinations of their values.

use itertools::Itertools;
use serde_json::Value;

use crate::{
    config::Vary,
    words::{self, SLOTS, Word},
};

/// Options with one value each, in the order in which they were declared.
pub type Factors = serde_json::Map<String, Value>;

/// Far more than can be run, and few enough to refuse a slip at once.
const MOST_COMBINATIONS: usize = 10_000;

/// All the configurations of one planner. A value may hold placeholders for later options, which
/// are then part only of the combinations with that value.
#[derive(Clone, Debug)]
pub struct Space {
    planner: String,
    definition: String,
    options: Vec<(String, Vec<Value>)>,
}

/// A point in a [`Space`].
#[derive(Clone, Debug)]
pub struct Combination {
    /// What `--planner` takes, such as `mine:heuristic=ff,weight=2`.
    pub name: String,
    /// For each option, whether it has a say.
    pub in_use: Vec<bool>,
    pub(crate) factors: Factors,
}

impl Space {
    /// That of a planner without options, which is its own one combination.
    pub(crate) fn single(planner: &str) -> Self {
        Self { planner: planner.to_owned(), definition: String::new(), options: Vec::new() }
    }

    pub(crate) fn new(
        planner: &str,
        definition: &str,
        options: &toml::Table,
    ) -> Result<Self, String> {
        let options =
            options.iter().map(|(name, values)| Ok((name.clone(), levels(name, values)?)));
        let options = options.collect::<Result<_, String>>()?;
        Ok(Self { planner: planner.to_owned(), definition: definition.to_owned(), options })
    }

    /// An option that is part of no combination.
    pub(crate) fn unused_option(&self) -> Option<&str> {
        let mut texts = vec![self.definition.clone()];
        for (name, values) in &self.options {
            if !texts.iter().any(|text| words::mentions(text, name)) {
                return Some(name);
            }
            texts.extend(values.iter().map(text));
        }
        None
    }

    /// The number of values of each option.
    pub fn sizes(&self) -> Vec<usize> {
        self.options.iter().map(|(_, values)| values.len()).collect()
    }

    /// The combination in which each option has the value with this index.
    pub fn combination(&self, choices: &[usize]) -> Combination {
        let (mut factors, mut in_use) = (Factors::new(), Vec::new());
        for ((name, values), &choice) in self.options.iter().zip(choices) {
            let is_used = words::mentions(&fill(&self.definition, &factors), name);
            factors.extend(is_used.then(|| (name.clone(), values[choice].clone())));
            in_use.push(is_used);
        }
        let values =
            factors.iter().map(|(name, value)| format!("{name}={}", text(value))).join(",");
        let colon = if factors.is_empty() { "" } else { ":" };
        Combination { name: format!("{}{colon}{values}", self.planner), in_use, factors }
    }

    /// Those that an experiment runs.
    pub(crate) fn combinations(&self, vary: Vary) -> Result<Vec<Combination>, String> {
        let combinations = match vary {
            Vary::All => self.walk(&|_| true).take(MOST_COMBINATIONS + 1).collect_vec(),
            Vary::OneAtATime => {
                let changes = self.sizes().into_iter().enumerate();
                let changes =
                    changes.flat_map(|(option, size)| (1..size).map(move |to| (option, to)));
                let changed = |change| {
                    let choice = |option| match change {
                        Some((changed, to)) if changed == option => to,
                        _ => 0,
                    };
                    self.combination(&(0..self.options.len()).map(choice).collect_vec())
                };
                let all = [None].into_iter().chain(changes.map(Some)).map(changed);
                all.unique_by(|combination| combination.name.clone()).collect()
            }
        };
        if combinations.len() > MOST_COMBINATIONS {
            return Err(format!(
                "the options have more than {MOST_COMBINATIONS} combinations\nhelp: set `vary = \
                 \"one-at-a-time\"`"
            ));
        }
        Ok(combinations)
    }

    /// The one with this name, however many there are.
    pub(crate) fn find(&self, name: &str) -> Option<Combination> {
        self.walk(&|start| name.starts_with(&start.name)).find(|found| found.name == name)
    }

    /// The combinations in order, as far as the values of their first options `may_lead_on`.
    fn walk(
        &self,
        may_lead_on: &dyn Fn(&Combination) -> bool,
    ) -> impl Iterator<Item = Combination> {
        let mut open = vec![Vec::new()];
        std::iter::from_fn(move || {
            while let Some(choices) = open.pop() {
                let start = self.combination(&choices);
                let Some((name, values)) = self.options.get(choices.len()) else {
                    return Some(start);
                };
                let is_used = words::mentions(&fill(&self.definition, &start.factors), name);
                let branches = if is_used { values.len() } else { 1 };
                let longer = (0..branches).rev().map(|choice| [&choices[..], &[choice]].concat());
                open.extend(longer.filter(|choices| may_lead_on(&self.combination(choices))));
            }
            None
        })
    }
}

/// Puts the values in the place of their options.
pub(crate) fn fill(definition: &str, factors: &Factors) -> String {
    let put =
        |filled: String, (name, value): (&String, _)| words::replace(&filled, name, &text(value));
    factors.iter().fold(definition.to_owned(), put)
}

/// The words of a command, with the values in the place of their options. A word that is only an
/// option with an empty value is left out, so options can switch flags.
pub(crate) fn fill_words(text: &str, factors: &Factors) -> crate::Result<Vec<Word>> {
    let words = words::split(text)?;
    let filled = words.iter().filter_map(|word| {
        Some(fill(word, factors)).filter(|filled| !filled.is_empty() || word.is_empty())
    });
    filled.map(|word| Word::parse(&word)).collect()
}

fn levels(name: &str, values: &toml::Value) -> Result<Vec<Value>, String> {
    if SLOTS.iter().any(|&(slot, _)| slot == name) {
        return Err(format!("an option cannot be named `{name}`, since each run fills that in"));
    }
    let level = |value: &toml::Value| match value {
        toml::Value::String(text) => Ok(Value::from(text.as_str())),
        toml::Value::Integer(number) => Ok(Value::from(*number)),
        toml::Value::Float(number) if number.is_finite() => Ok(Value::from(*number)),
        toml::Value::Boolean(truth) => Ok(Value::from(*truth)),
        _ => Err(format!("the values of `{name}` must be texts, numbers, `true` or `false`")),
    };
    let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
    let values: Vec<Value> = values.iter().map(level).try_collect()?;
    if values.is_empty() {
        return Err(format!("the option `{name}` has no values"));
    }
    Ok(values.into_iter().unique_by(text).collect())
}

/// A value as it stands in a command.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn space(definition: &str, options: &str) -> Space {
        Space::new("p", definition, &options.parse().unwrap()).unwrap()
    }

    #[test]
    fn an_option_counts_only_where_a_value_asks_for_it() {
        let space = space("{s}", "s = ['a({h})', 'b']\nh = [1, 12]");
        let all = space.combinations(Vary::All).unwrap();
        let filled = all.iter().map(|it| format!("{} {}", it.name, fill("{s}", &it.factors)));
        assert_eq!(
            filled.collect_vec(),
            ["p:s=a({h}),h=1 a(1)", "p:s=a({h}),h=12 a(12)", "p:s=b b"]
        );
        assert_eq!(space.combination(&[1, 1]).in_use, [true, false]);
        assert!(all.iter().all(|it| space.find(&it.name).unwrap().factors == it.factors));
        assert!(space.find("p:s=b,h=1").is_none());
    }

    #[test]
    fn a_name_is_found_in_a_space_that_is_too_large_to_list() {
        let options = (0..30).map(|option| format!("o{option} = [1, 2, 3]")).join("\n");
        let space = space(&(0..30).map(|option| format!("{{o{option}}}")).join(" "), &options);
        assert!(space.find(&space.combination(&[2; 30]).name).is_some());
    }
}
