//! `bdl clean`.

use std::{path::PathBuf, time::Duration};

use bdl::{
    experiment::{Cleaning, Settings},
    report::words::count,
};

use super::{flags::plain_settings, units};
use crate::{Result, terminal};

#[derive(clap::Args)]
pub(crate) struct Clean {
    /// Also remove the runs that ended, and the commands and builds that were left, longer ago, such as 30d.
    #[arg(long, value_name = "DAYS", value_parser = parse_age)]
    older_than: Option<Duration>,
    /// The folder that keeps all runs.
    #[arg(long, value_name = "DIR", default_value = Settings::DEFAULT_STORE)]
    store: PathBuf,
    /// Say what would be removed, and stop there.
    #[arg(long)]
    dry_run: bool,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

impl Clean {
    pub(crate) fn run(self) -> Result<()> {
        let Self { older_than, store, dry_run, json } = self;
        let cleaned = Cleaning { older_than, dry_run }
            .apply(&Settings { store: store.clone(), ..plain_settings()? })?;
        if json {
            return terminal::print_json(&cleaned);
        }
        let builds = match cleaned.removed_builds {
            0 => String::new(),
            builds => format!(", {}", count(builds, "build")),
        };
        terminal::print(format_args!(
            "{} {}{builds} and {}, which leaves {}\n{} takes {}\n",
            if dry_run { "would remove" } else { "removed" },
            count(cleaned.removed_runs as usize, "run"),
            count(cleaned.removed_commands, "unfinished command"),
            count(cleaned.runs as usize, "run"),
            store.display(),
            units::memory(cleaned.bytes),
        ))
    }
}

/// Someone who writes `30` or `6m` here means days or months, and would lose all but the last runs.
fn parse_age(text: &str) -> Result<Duration, String> {
    match text.trim().strip_suffix('d').map(str::parse::<u32>) {
        Some(Ok(days)) => Ok(Duration::from_hours(24 * u64::from(days))),
        _ => Err("expected a number of days, such as 30d".into()),
    }
}
