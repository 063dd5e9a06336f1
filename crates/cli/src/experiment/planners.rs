//! `bdl planners`.

use std::path::PathBuf;

use bdl::{experiment::Settings, planners::Availability};
use itertools::Itertools;

use super::flags::plain_settings;
use crate::{Result, terminal};

#[derive(clap::Args)]
pub(crate) struct Planners {
    /// Read this file in place of ./bdl.toml.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

impl Planners {
    pub(crate) fn run(self) -> Result<()> {
        let planners =
            Settings { config: self.config, ..plain_settings()? }.available_planners()?;
        if self.json {
            return terminal::print_json(&planners);
        }
        let width =
            planners.iter().map(|planner| planner.name.chars().count()).max().unwrap_or_default();
        let groups = planners
            .chunk_by(|a, b| (a.source, &a.path, &a.problem) == (b.source, &b.path, &b.problem));
        terminal::print(groups.map(|group| describe(group, width)).join("\n"))
    }
}

/// Planners that come from the same place.
fn describe(group: &[Availability], width: usize) -> String {
    let mut text = match &group[0] {
        Availability { source, problem: Some(problem), .. } => {
            format!("{source}, not available: {problem}\n")
        }
        Availability { source, path: Some(path), .. } => {
            format!("{source}, from {}\n", path.display())
        }
        Availability { source, .. } => format!("{source}\n"),
    };
    for Availability { name, optimal, description, .. } in group {
        let kind = optimal.map_or("", |optimal| if optimal { "optimal" } else { "satisficing" });
        text += &format!("  {name:width$}  {kind:11}  {description}\n");
    }
    text
}
