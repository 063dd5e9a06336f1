//! A portfolio's schedule for Fast Downward's own driver.

use bdl_portfolio::{Configuration, Portfolio, Scope, fast_downward};

use super::DescribedTask;
use crate::{Error, Result, experiment::Settings};

/// The portfolio file of a task's schedule, or of the general one.
///
/// `searches` are `PLANNER=SEARCH`. Other planners are looked up through `settings`.
pub fn export(
    portfolio: &Portfolio,
    described: Option<&DescribedTask>,
    searches: &[String],
    settings: &Settings,
) -> Result<String> {
    let schedule = match described {
        Some(described) => {
            let choice = portfolio.explain(described.task());
            choice.warnings.iter().for_each(|warning| settings.notify.warn(warning));
            choice.schedule
        }
        None if portfolio.scope() == Scope::All => portfolio.schedule.clone(),
        None => {
            settings.notify.note(
                "Fast Downward cannot choose, so this is the general schedule; name a task for its own",
            );
            portfolio.schedule.clone()
        }
    };
    fast_downward(&schedule, portfolio.target, |planner| {
        // Both a name and a search may hold `=`.
        let given =
            searches.iter().find_map(|given| given.strip_prefix(planner)?.strip_prefix('='));
        if let Some(search) = given {
            return Ok(Configuration::Arguments(vec!["--search".into(), search.into()]));
        }
        match settings.downward_arguments(planner)?.as_deref() {
            // The driver's other aliases may be portfolios themselves.
            Some([flag, alias]) if flag == "--alias" && alias.starts_with("lama") => {
                Ok(Configuration::Alias(alias.clone()))
            }
            Some(words) if words.iter().any(|word| word == "--search") => {
                Ok(Configuration::Arguments(words.to_vec()))
            }
            _ => Err(Error::input(format_args!(
                "`{planner}` is not known as a search of Fast Downward\n\
                 help: if it is one, give --search '{planner}=SEARCH'; else train without it, by --exclude"
            ))),
        }
    })
}
