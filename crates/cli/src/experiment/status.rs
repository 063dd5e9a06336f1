//! `bdl status`.

use std::{path::PathBuf, time::Duration};

use bdl::{
    experiment::{self, Settings, Unfinished},
    report::words::count,
};

use super::{flags::plain_settings, units};
use crate::{Result, terminal};

#[derive(clap::Args)]
pub(crate) struct Status {
    /// The folder that keeps all runs.
    #[arg(long, value_name = "DIR", default_value = Settings::DEFAULT_STORE)]
    store: PathBuf,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

impl Status {
    pub(crate) fn run(self) -> Result<()> {
        let status =
            experiment::status(&Settings { store: self.store.clone(), ..plain_settings()? })?;
        if self.json {
            return terminal::print_json(&status);
        }
        let rest = if status.unfinished.is_empty() { ", and no unfinished work" } else { "" };
        let mut text =
            format!("{} in {}{rest}\n", count(status.runs as usize, "run"), self.store.display());
        text.extend(status.unfinished.iter().map(describe));
        terminal::print(text)
    }
}

fn describe(work: &Unfinished) -> String {
    let mut text = format!("\n{}\n  ", work.title);
    if work.total > 0 {
        text += &format!("{} of {} done; ", work.done, work.total);
    }
    text += &if work.running {
        "running\n".into()
    } else {
        let idle = units::duration(Duration::from_secs(work.idle_seconds));
        format!("left {idle} ago, and the same command resumes it\n")
    };
    if let Some(queue) = &work.slurm {
        text += &format!(
            "  on Slurm as {}: {} running, {} pending; {} to collect\n",
            queue.job_name,
            count(queue.running, "array task"),
            queue.pending,
            count(queue.uncollected, "finished run"),
        );
    }
    text.extend(work.slurm_error.iter().map(|error| format!("  on Slurm, but {error}\n")));
    text
}
