//! `bdl dataset`

use std::{path::PathBuf, time::Duration};

use bdl::{
    dataset::{Dataset, Draws, Split},
    domain::Registry,
    observe::units,
    report::words::count,
};

use crate::{
    Answer, Result,
    experiment::{WorkerFlags, command_line, parse_limit},
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A built-in domain or a .bdl file.
    #[arg(value_hint = clap::ValueHint::FilePath)]
    domain: String,
    /// A part of the dataset, such as train:1000:n=3..7 or test:50:cars=5..9:locations=4,8. Repeat it for more.
    #[arg(long = "split", value_name = "NAME:COUNT:VALUES", required = true)]
    splits: Vec<Split>,
    /// Take each plan from this planner, in place of the generator's witness.
    #[arg(long, value_name = "PLANNER")]
    plans: Option<String>,
    /// CPU time for one run of that planner.
    #[arg(long, value_name = "TIME", value_parser = parse_limit, default_value = "1m")]
    time_limit: Duration,
    /// Replace every name by one without meaning.
    #[arg(long)]
    obfuscate: bool,
    /// Fixes the tasks.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The folder that gets NAME.jsonl and a folder of tasks for each split.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    workers: WorkerFlags,
}

impl Flags {
    pub(crate) fn run(self, registry: &Registry) -> Result<Answer> {
        let settings = self.workers.settings(self.time_limit)?;
        let domain = registry.find(&self.domain)?.supervised(&settings.worker, &settings.stop);
        let planner = self.plans.as_deref().map(|name| settings.planner(name)).transpose()?;
        let Self { splits, seed, obfuscate: obfuscates, out, .. } = self;
        if settings.dry_run {
            Draws::new(domain, &splits, seed)?;
            let tasks: usize = splits.iter().map(|split| split.tasks).sum();
            let seconds = planner.map_or(0.0, |_| tasks as f64 * self.time_limit.as_secs_f64());
            terminal::print(format_args!(
                "{}, for at most {} of planner time\n",
                count(tasks, "task"),
                units::seconds(seconds)
            ))?;
            return Ok(Answer::Done);
        }
        let dataset = Dataset { splits, seed, planner, obfuscates, out, title: command_line() };
        dataset.write(domain, &settings, &Terminal::with_bar("drawing"))?;
        for Split { name, tasks, .. } in &dataset.splits {
            let folder = dataset.out.join(name);
            terminal::print(format_args!(
                "{name}: {} in {1} and {1}.jsonl\n",
                count(*tasks, "task"),
                folder.display()
            ))?;
        }
        Ok(Answer::Done)
    }
}
