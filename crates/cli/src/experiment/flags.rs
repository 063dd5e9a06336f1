//! The flags of every command that runs planners.

use std::{env, num::NonZeroU16, path::PathBuf, sync::Arc, time::Duration};

use bdl::{
    Result,
    exec::{MemoryKind, Stop, raise_inherited_limits},
    experiment::Settings,
};

use super::units::{self, parse_duration, parse_memory};
use crate::{force::ForceFlag, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Running planners")]
pub(crate) struct RunFlags {
    /// CPU time for one run, summed over its processes.
    #[arg(long, value_name = "TIME", value_parser = parse_limit, default_value = "30m")]
    time_limit: Duration,
    #[command(flatten)]
    workers: WorkerFlags,
}

/// All but the time limit, for a command whose `--time-limit` means more.
#[derive(clap::Args)]
#[command(next_help_heading = "Running planners")]
pub(crate) struct WorkerFlags {
    /// Time on the clock for one run [default: 6 times the time limit, plus 5s].
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    wall_limit: Option<Duration>,
    /// Resident memory for one run, summed over its processes.
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, default_value = units::DEFAULT_MEMORY)]
    memory_limit: u64,
    /// Limit each process's address space instead, as Lab does.
    #[arg(long)]
    address_space: bool,
    /// Runs at a time [default: the cores, as far as memory allows].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// The folder that keeps all runs, so that none is made twice.
    #[arg(long, value_name = "DIR", default_value = Settings::DEFAULT_STORE)]
    store: PathBuf,
    /// Make saved runs again: those with an outcome such as `crashed`, those of a planner, or `all`. Repeat it for more.
    #[arg(long, value_name = "WHAT")]
    rerun: Vec<String>,
    /// Keep saved runs despite doubt: those of a script that has not changed, of `all` scripts, or with an outcome such as `out-of-wall-time`.
    #[arg(long, value_name = "WHAT")]
    reuse: Vec<String>,
    /// Read this file in place of ./bdl.toml.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Make the runs on Slurm.
    #[arg(long)]
    pub(crate) slurm: bool,
    /// Leave once the runs are queued. The same command collects them later.
    #[arg(long, requires = "slurm")]
    detach: bool,
    /// Say what would be run and the most that it can cost, and stop there.
    #[arg(long)]
    pub(crate) dry_run: bool,
    #[command(flatten)]
    pub(crate) force: ForceFlag,
}

impl RunFlags {
    /// From here on, Ctrl-C sets the settings' stop flag.
    pub(crate) fn settings(&self) -> Result<Settings> {
        self.workers.settings(self.time_limit)
    }
}

impl WorkerFlags {
    pub(crate) fn settings(&self, time_limit: Duration) -> Result<Settings> {
        // This process has to last as long as all its runs.
        raise_inherited_limits()?;
        Ok(Settings {
            time_limit,
            wall_limit: self.wall_limit,
            memory_limit: self.memory_limit,
            memory_kind: if self.address_space {
                MemoryKind::AddressSpace
            } else {
                MemoryKind::Resident
            },
            jobs: self.jobs.map(|jobs| jobs.get().into()),
            store: self.store.clone(),
            rerun: self.rerun.clone(),
            reuse: self.reuse.clone(),
            slurm: self.slurm,
            detach: self.detach,
            dry_run: self.dry_run,
            force: self.force.force,
            worker: worker()?,
            config: self.config.clone(),
            stop: Stop::on_signals()?,
            notify: Arc::new(terminal::Terminal::default()),
        })
    }
}

/// For a command that runs no planner, and so leaves Ctrl-C to end it.
pub(super) fn plain_settings() -> Result<Settings> {
    Ok(Settings { notify: Arc::new(terminal::Terminal::default()), ..Settings::new(worker()?) })
}

/// This program, which is the worker of the library calls that it makes.
pub(crate) fn worker() -> Result<PathBuf> {
    Ok(env::current_exe()?)
}

/// The command that started this process, as the user would type it again.
pub(crate) fn command_line() -> String {
    let words = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let quote = |word: String| shlex::try_quote(&word).map(String::from).unwrap_or(word);
    words.map(quote).fold("bdl".to_owned(), |line, word| line + " " + &word)
}

pub(crate) fn parse_limit(text: &str) -> Result<Duration, String> {
    const SHORTEST: Duration = Duration::from_millis(1);
    let limit = parse_duration(text)?;
    if limit < SHORTEST {
        return Err(format!("a limit must be at least {}", units::duration(SHORTEST)));
    }
    Ok(limit)
}
