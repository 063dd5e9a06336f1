//! Schedules as portfolio files of Fast Downward, which are Python.

use itertools::Itertools;

use crate::{Error, Schedule, Slice, Target};

/// The argument of a search through which the driver passes the best cost so far.
const BOUND: &str = "bound=BOUND";

/// How Fast Downward runs one planner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Configuration {
    /// The arguments of its search component, such as `--search` and `astar(lmcut())`.
    Arguments(Vec<String>),
    /// A name that its driver knows, such as `lama-first`.
    Alias(String),
}

/// The text of a file for `fast-downward.py --portfolio`.
///
/// The driver cannot resume a search, so each planner gets its time in one slice. It also gives up
/// on the whole portfolio at the first slice that comes to less than a second, so the longest lead.
pub fn fast_downward<E: From<Error>>(
    schedule: &Schedule,
    target: Target,
    configuration: impl Fn(&str) -> Result<Configuration, E>,
) -> Result<String, E> {
    let goes_on = target == Target::Quality;
    let (mut configs, mut import) = (String::new(), "");
    let slices =
        schedule.merged().slices.into_iter().sorted_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for Slice { planner, seconds } in slices {
        let no_bound = || {
            Error::Input(format!(
                "cannot pass the best cost so far to `{planner}`\n\
                 help: give its search with --search, and `bound=BOUND` in it"
            ))
        };
        let arguments = match configuration(&planner)? {
            Configuration::Alias(_) if goes_on => return Err(no_bound().into()),
            Configuration::Alias(alias) => {
                import = "from driver.aliases import ALIASES\n\n";
                format!("ALIASES[{}]", quoted(&alias))
            }
            Configuration::Arguments(mut words) => {
                if goes_on {
                    let search = words.iter_mut().skip_while(|word| *word != "--search").nth(1);
                    let search = search.ok_or_else(no_bound)?;
                    *search = with_bound(search).ok_or_else(no_bound)?;
                } else {
                    // The driver fills it in only where it goes on after a plan.
                    words.iter_mut().for_each(|word| *word = word.replace(BOUND, "bound=infinity"));
                }
                format!("[{}]", words.iter().map(|word| quoted(word)).join(", "))
            }
        };
        configs += &format!("    # {}\n    ({}, {arguments}),\n", quoted(&planner), seconds as f32);
    }
    Ok(format!(
        "# A portfolio for {target}, learned by bdl. Run it with:\n\
         #   fast-downward.py --portfolio THIS.py --overall-time-limit {:.0} DOMAIN PROBLEM\n\n\
         {import}\
         # To the driver, this says whether to stop at the first plan.\n\
         OPTIMAL = {}\n\n\
         CONFIGS = [\n{configs}]\n",
        schedule.seconds().max(1.0),
        if goes_on { "False" } else { "True" },
    ))
}

/// The search with [`BOUND`] as its last argument.
fn with_bound(search: &str) -> Option<String> {
    if search.contains("bound=") {
        return search.contains(BOUND).then(|| search.to_owned());
    }
    // In `let(name, value, search)`, the search is the last argument.
    let (mut inner, mut closing) = (search.trim(), String::new());
    while let Some(arguments) = inner.strip_prefix("let(") {
        let mut depth = 0;
        let (_, last) = arguments.strip_suffix(')')?.rsplit_once(|letter| {
            depth +=
                i32::from(matches!(letter, ')' | ']')) - i32::from(matches!(letter, '(' | '['));
            letter == ',' && depth == 0
        })?;
        inner = last.trim();
        closing.push(')');
    }
    let start = search[..search.rfind(inner)? + inner.len()].strip_suffix(')')?.trim_end();
    let comma = if start.ends_with(['(', ',']) { "" } else { "," };
    Some(format!("{start}{comma}{BOUND}){closing}"))
}

/// A JSON string is also a Python string, and stays on one line.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[test]
fn the_bound_goes_to_the_search_and_not_to_its_variables() {
    let bounded = |search| with_bound(search).unwrap();
    assert_eq!(bounded("astar(blind())"), "astar(blind(),bound=BOUND)");
    assert_eq!(
        bounded("let(a,ff(),let(b,cg(), lazy_greedy([a,b],preferred=[a]) ))"),
        "let(a,ff(),let(b,cg(), lazy_greedy([a,b],preferred=[a],bound=BOUND)))"
    );
    assert_eq!(bounded("ehc(ff(),bound=BOUND)"), "ehc(ff(),bound=BOUND)");
    assert_eq!(with_bound("ehc(ff(),bound=9)"), None);
}
