//! `bdl reformulation learn`.

use std::{path::PathBuf, time::Duration};

use bdl::{
    reformulation::{DomainFindings, Finding, Kind, Training},
    spec::Track,
};
use itertools::Itertools;

use crate::{
    Result,
    experiment::{RunFlags, command_line, units},
    suites::SuiteFlags,
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    suites: SuiteFlags,
    /// The folder for macros.json, entanglements.json and both.json.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The planner whose plans are learned from.
    #[arg(long, default_value = "bfws")]
    planner: String,
    /// `agile` (also called `satisficing`), or `optimal`, for which only macros are learned.
    #[arg(long, default_value_t = Track::Agile)]
    track: Track,
    /// The most macros for one domain.
    #[arg(long, value_name = "N", default_value_t = Training::DEFAULT_MACROS)]
    macros: usize,
    /// Try the entanglements that the plans break in at most this share of their action's uses.
    #[arg(long, value_name = "SHARE", default_value_t = Training::DEFAULT_FLAWS)]
    flaws: f64,
    /// Print what was learned as JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: RunFlags,
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let settings = self.running.settings()?;
        let training = Training {
            title: command_line(),
            planner: settings.planner(&self.planner)?,
            tasks: self.suites.tasks()?,
            track: self.track,
            macros: self.macros,
            flaws: self.flaws,
            out: self.out,
        };
        if settings.dry_run && self.json {
            let seconds = settings.time_limit.as_secs_f64() * training.tasks.len() as f64;
            return terminal::print_json(&serde_json::json!({ "most_seconds_per_round": seconds }));
        } else if settings.dry_run {
            return terminal::print(cost(&training, settings.time_limit) + "\n");
        }
        terminal::message(cost(&training, settings.time_limit));
        let by_domain = training.run(&settings, &Terminal::with_bar("learning"))?;
        if self.json {
            terminal::print_json(&by_domain)
        } else {
            terminal::print(by_domain.iter().map(describe).join("\n"))
        }
    }
}

fn cost(training: &Training, time_limit: Duration) -> String {
    let tasks = training.tasks.len();
    let most = units::duration(time_limit.saturating_mul(tasks as u32));
    let trials = match training.kinds().contains(&Kind::Entanglements) {
        true => ", and a shorter round for each entanglement that is tried",
        false => "",
    };
    format!("training tasks: {tasks}; at most {most} of CPU time{trials}")
}

fn describe(learned: &DomainFindings) -> String {
    /// Compiled domains have thousands of actions, and a suite may have as many tasks.
    const MOST_LISTED: usize = 5;
    let DomainFindings { domain, plans, unsolved, unfit_for_macros, findings, .. } = learned;
    let mut lines = vec![format!("{domain}: {plans} of {} tasks solved", plans + unsolved.len())];
    for (heading, items) in [("not solved", unsolved), ("in no macro", unfit_for_macros)] {
        lines.extend(items.iter().take(MOST_LISTED).map(|item| format!("  {heading}: {item}")));
        if items.len() > MOST_LISTED {
            lines.push(format!("  {heading}: {} more", items.len() - MOST_LISTED));
        }
    }
    for (&kind, findings) in findings {
        let (content, findings) = match (kind, learned.accepts_any(kind)) {
            (Kind::Both, _) if !learned.accepts_any(Kind::Entanglements) => {
                (": the macros alone", &[][..])
            }
            (Kind::Both, true) => (": the entanglements, and", &findings[..]),
            (Kind::Both, false) => (": the entanglements alone", &findings[..]),
            (_, true) => ("", &findings[..]),
            (_, false) => (": no change", &findings[..]),
        };
        lines.push(format!("  {}{content}", kind.file_name()));
        for Finding { change, support, steps, rejection } in findings {
            lines.push(match rejection {
                None => format!("    + {change}: {support} of {steps} steps"),
                Some(why) => format!("    - {change}: {why}"),
            });
        }
    }
    lines.join("\n") + "\n"
}
