//! A planner's options, and the combinations of their values that an experiment runs.

use itertools::Itertools;
use serde_json::Value;

use super::words::SLOTS;
use crate::config::Vary;

/// Options with one value each, in the order in which they were declared.
pub type Factors = serde_json::Map<String, Value>;

/// Far more than can be run, and few enough to refuse a slip at once.
const MOST_COMBINATIONS: usize = 10_000;

/// Without options there is one combination, which is empty.
pub(super) fn combinations(options: &toml::Table, vary: Vary) -> Result<Vec<Factors>, String> {
    let options: Vec<Vec<(String, Value)>> =
        options.iter().map(|(name, values)| levels(name, values)).try_collect()?;
    let combinations: Vec<Factors> = match vary {
        Vary::All => {
            let all = options.into_iter().multi_cartesian_product();
            all.take(MOST_COMBINATIONS + 1).map(Factors::from_iter).collect()
        }
        Vary::OneAtATime => {
            let base: Factors = options.iter().map(|levels| levels[0].clone()).collect();
            let changes = options.iter().flat_map(|levels| &levels[1..]);
            let changed =
                changes.map(|change| base.clone().into_iter().chain([change.clone()]).collect());
            [base.clone()].into_iter().chain(changed).collect()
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

fn levels(name: &str, values: &toml::Value) -> Result<Vec<(String, Value)>, String> {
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
    Ok(values.into_iter().unique_by(text).map(|value| (name.to_owned(), value)).collect())
}

/// A value as it stands in a command.
pub(super) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The name of one combination: `mine:heuristic=ff,weight=2`.
pub(super) fn name(planner: &str, factors: &Factors) -> String {
    let values = factors.iter().map(|(name, value)| format!("{name}={}", text(value))).join(",");
    if factors.is_empty() { planner.to_owned() } else { format!("{planner}:{values}") }
}
