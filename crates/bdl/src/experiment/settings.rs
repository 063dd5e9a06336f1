//! What every command that runs planners has in common.

use std::{
    path::{self, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bdl_exec::{
    Context, Digest, Journal, Limits, MemoryKind, Notify, Place, Planner, Runner, Stop,
    default_jobs,
};
use bdl_planners::{Availability, Catalog, Config, Embedded, Encoding, Worker};
use bdl_search::NAMED_PLANNERS;
use bdl_slurm::{Cluster, Slurm};
use bdl_store::Store;
use serde::Serialize;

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
    /// Interrupts the work.
    pub stop: Stop,
    /// Receives messages for the user.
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
    pub fn planners(&self, names: &[impl AsRef<str>]) -> Result<Vec<Arc<Planner>>> {
        Ok(self
            .catalog(&self.read_config()?, Store::open_existing(&self.store)?)?
            .resolve(names)?)
    }

    /// The one planner that a name stands for.
    pub fn planner(&self, name: &str) -> Result<Arc<Planner>> {
        Ok(self
            .catalog(&self.read_config()?, Store::open_existing(&self.store)?)?
            .resolve_one(name)?)
    }

    /// All planners that have a name, and whether each can run here.
    pub fn available_planners(&self) -> Result<Vec<Availability>> {
        Ok(self.catalog(&self.read_config()?, Store::open_existing(&self.store)?)?.list())
    }

    /// The `--search` or `--alias` arguments of a planner that is a configuration of Fast Downward.
    pub fn downward_arguments(&self, name: &str) -> Result<Option<Vec<String>>> {
        Ok(bdl_planners::downward_arguments(name, &self.read_config()?)?)
    }

    /// Opens the journal of the command that `key` and these planners make up, and waits if another
    /// process has it. What an opaque planner did in a finished command is not trusted again, so
    /// such a journal comes back empty.
    pub fn journal(
        &self,
        key: &impl Serialize,
        title: &str,
        planners: &[Arc<Planner>],
    ) -> Result<Journal> {
        const TRY_AGAIN: Duration = Duration::from_millis(100);
        let key = journal_key(key, planners, &self.place()?);
        let store = Store::open(&self.store)?;
        let mut journal = store.try_journal(key, title)?;
        if journal.is_none() {
            (self.notify)("waiting for another bdl process, which is doing the same work");
        }
        let mut journal = loop {
            match journal {
                Some(journal) => break journal,
                None if self.stop.wait(TRY_AGAIN) => return Err(Error::Interrupted),
                None => journal = store.try_journal(key, title)?,
            }
        };
        if journal.is_finished() && planners.iter().any(|planner| planner.opaque) {
            journal.restart()?;
        }
        Ok(journal)
    }

    /// A runner for the command whose journal this is. The journal must outlive it.
    pub fn runner(&self, journal: &Journal) -> Result<Runner> {
        let context = Context {
            store: self.store.clone(),
            attempt: journal.attempt().to_owned(),
            worker: path::absolute(&self.worker)?,
            stop: self.stop.clone(),
            notify: Arc::clone(&self.notify),
        };
        Ok(Runner::open(self.place()?, context)?)
    }

    /// Where runs are made. For Slurm, this asks the cluster.
    pub fn place(&self) -> Result<Place> {
        Ok(if self.slurm {
            let cluster = Cluster::ask(self.read_config()?.slurm()?)?;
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
        Ok(Catalog::new(config, worker, store))
    }
}

pub(super) fn journal_key(
    key: &impl Serialize,
    planners: &[Arc<Planner>],
    place: &Place,
) -> Digest {
    let identities: Vec<Digest> = planners.iter().map(|planner| planner.identity).collect();
    Digest::of(&(key, identities, place.kind()))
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
