//! What every command that runs planners has in common.

use std::{
    path::{self, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bdl_exec::{Limits, MemoryKind, Notify, Place, Planner, Stop, default_jobs};
use bdl_planners::{Availability, Building, Catalog, Config, Embedded, Encoding, Worker};
use bdl_search::NAMED_PLANNERS;
use bdl_slurm::{Cluster, Retry, Slurm};
use bdl_store::{Client, Store};

use crate::{Error, Result, files::Writer};

/// Under which limits planners run, where, and where their runs are kept.
#[derive(Clone)]
pub struct Settings {
    /// CPU time for one run.
    pub time_limit: Duration,
    /// Time on the clock for one run. By default it is several times the CPU time.
    pub wall_limit: Option<Duration>,
    /// Bytes for one run.
    pub memory_limit: u64,
    /// What counts as memory.
    pub memory_kind: MemoryKind,
    /// Local runs at a time. By default there is one per core, as far as memory allows.
    pub jobs: Option<usize>,
    /// The folder of the store.
    pub store: PathBuf,
    /// The saved runs to make again: outcomes, names of planners, or `all`.
    pub rerun: Vec<String>,
    /// The saved runs to keep despite doubt: planners that have not changed, `all` of those, or the
    /// outcomes of runs that the machine may have spoiled.
    pub reuse: Vec<String>,
    /// Whether runs are made on Slurm.
    pub slurm: bool,
    /// Whether to leave once runs are queued on Slurm.
    pub detach: bool,
    /// Whether to say what would be run, and neither run nor write anything.
    pub dry_run: bool,
    /// Whether to write over files and sets that would be refused.
    pub force: bool,
    /// The `bdl` program, which supervises runs and holds the embedded planners.
    pub worker: PathBuf,
    /// The file to read in place of `./bdl.toml`.
    pub config: Option<PathBuf>,
    /// Interrupts the work, and ends the planners that are running.
    pub stop: Stop,
    /// Hears the messages for the user. Progress goes to the observer that a workflow is called with.
    pub notify: Notify,
}

impl Settings {
    /// The time limit of the competitions.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
    /// Lab's memory limit for Fast Downward.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 3584 << 20;
    /// In the working folder.
    pub const DEFAULT_STORE: &str = ".bdl";

    /// The command's defaults, without messages. A bare name is looked for on the `PATH`.
    pub fn new(worker: impl Into<PathBuf>) -> Self {
        let worker = worker.into();
        Self {
            time_limit: Self::DEFAULT_TIME_LIMIT,
            wall_limit: None,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            memory_kind: MemoryKind::Resident,
            jobs: None,
            store: Self::DEFAULT_STORE.into(),
            rerun: Vec::new(),
            reuse: Vec::new(),
            slurm: false,
            detach: false,
            dry_run: false,
            force: false,
            worker: which::which(&worker).unwrap_or(worker),
            config: None,
            stop: Stop::default(),
            notify: Arc::new(|_| {}),
        }
    }

    /// The limits of a full run.
    pub fn limits(&self) -> Limits {
        self.limits_at(self.time_limit)
    }

    /// The limits of a run that is cut off at another CPU time.
    pub fn limits_at(&self, cpu: Duration) -> Limits {
        let limits = Limits::new(cpu, self.memory_limit);
        Limits {
            wall: self.wall_limit.unwrap_or(limits.wall),
            memory_kind: self.memory_kind,
            ..limits
        }
    }

    /// What writes the command's files.
    pub fn writer(&self) -> Writer {
        Writer { force: self.force, inputs: Vec::new(), notify: Arc::clone(&self.notify) }
    }

    /// The planners that the names stand for. One with options stands for all its combinations.
    /// Those from git are built if need be, unless this is a dry run.
    pub fn planners(&self, names: &[impl AsRef<str>]) -> Result<Vec<Arc<Planner>>> {
        Ok(self.catalog(&self.read_config()?, self.existing_store()?)?.resolve(names)?)
    }

    /// The one planner that a name stands for.
    pub fn planner(&self, name: &str) -> Result<Arc<Planner>> {
        Ok(self.catalog(&self.read_config()?, self.existing_store()?)?.resolve_one(name)?)
    }

    /// All planners that have a name, and whether each can run here.
    pub fn available_planners(&self) -> Result<Vec<Availability>> {
        Ok(self.catalog(&self.read_config()?, self.existing_store()?)?.list())
    }

    /// The `--search` or `--alias` arguments of a planner that is a configuration of Fast Downward.
    pub fn downward_arguments(&self, name: &str) -> Result<Option<Vec<String>>> {
        Ok(bdl_planners::downward_arguments(name, &self.read_config()?)?)
    }

    /// The store, if there is one. Waiting for its lock is announced, and ends at a stop.
    pub(crate) fn existing_store(&self) -> Result<Option<Store>> {
        Ok(self.store_client().open_existing(&self.store)?)
    }

    pub(crate) fn store_client(&self) -> Client {
        let stop = self.stop.clone();
        Client {
            notify: Arc::clone(&self.notify),
            is_stopped: Arc::new(move || stop.is_requested()),
        }
    }

    /// Where runs are made. For Slurm, this asks the cluster.
    pub fn place(&self) -> Result<Place> {
        Ok(if self.slurm {
            let retry = Retry { stop: self.stop.clone(), notify: Arc::clone(&self.notify) };
            let cluster = Cluster::ask(self.read_config()?.slurm()?, &self.limits(), &retry)?;
            Place::Remote(Arc::new(Slurm { cluster, detach: self.detach }))
        } else {
            Place::Local { jobs: self.jobs.unwrap_or_else(|| default_jobs(self.memory_limit)) }
        })
    }

    pub(crate) fn read_config(&self) -> Result<Config> {
        let config = Config::read(self.config.as_deref())?;
        // A slip in this table shows at once, and not only on the cluster.
        config.slurm::<bdl_slurm::Settings>()?;
        Ok(config)
    }

    pub(crate) fn catalog<'a>(
        &self,
        config: &'a Config,
        store: Option<Store>,
    ) -> Result<Catalog<'a>> {
        let worker = Worker {
            path: path::absolute(&self.worker)?,
            names: NAMED_PLANNERS
                .iter()
                .map(|planner| (planner.name, planner.description))
                .collect(),
            embedded: embedded_planner,
            portfolio: |path, settings| {
                crate::portfolio::portfolio_file(path, settings).map_err(in_setup)
            },
            encoding,
        };
        let building = Building {
            store: self.store.clone(),
            dry_run: self.dry_run,
            stop: self.stop.clone(),
            notify: Arc::clone(&self.notify),
        };
        Ok(Catalog::new(config, worker, store, building))
    }
}

fn embedded_planner(text: &str) -> bdl_planners::Result<Option<Embedded>> {
    if !bdl_search::Planner::is_embedded(text) {
        return Ok(None);
    }
    match text.parse::<bdl_search::Planner>() {
        Ok(planner) => {
            Ok(Some(Embedded { text: planner.to_string(), optimal: planner.is_optimal() }))
        }
        Err(error) => Err(bdl_planners::Error::Setup(error.to_string())),
    }
}

fn encoding(path: &Path) -> bdl_planners::Result<Encoding> {
    crate::reformulation::inspect(path).map_err(in_setup)
}

fn in_setup(error: Error) -> bdl_planners::Error {
    bdl_planners::Error::Setup(error.to_string())
}
