//! The folder through which a coordinator and its array tasks talk. Each file has one writer.
//!
//! ```text
//! STORE/slurm/ATTEMPT/clusters                              by the coordinator
//! STORE/slurm/ATTEMPT/ARRAY/script.sh, seconds, INDEX.json  by the coordinator
//! STORE/slurm/ATTEMPT/ARRAY/INDEX.log, INDEX.left           by that array task
//! STORE/slurm/ATTEMPT/results/RUN                           by the task that made the run
//! ```

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bdl_exec::{Job, Planner, Run, TaskContent, backend::Order};
use bdl_process::Limits;
use bdl_store::{Digest, Record, write_atomically};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The version of bundles. An array can still be queued when `bdl` is updated.
const FORMAT: u32 = 1;
const SPOOLS: &str = "slurm";
const CLUSTERS: &str = "clusters";
const JOB_TIME: &str = "seconds";

pub(crate) struct Spool(PathBuf);

/// An array task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BundleId {
    /// Counts the arrays of one attempt.
    pub(crate) array: u64,
    pub(crate) index: usize,
}

#[derive(Serialize, Deserialize)]
struct Bundle {
    format: u32,
    planners: Vec<Arc<Planner>>,
    orders: Vec<BundledOrder>,
}

#[derive(Serialize, Deserialize)]
struct BundledOrder {
    id: Digest,
    key: Digest,
    planner: usize,
    task: TaskContent,
    limits: Limits,
    repetition: u32,
}

impl Spool {
    pub(crate) fn of(store: &Path, attempt: &str) -> Self {
        Self(store.join(SPOOLS).join(attempt))
    }

    pub(crate) fn all(store: &Path) -> impl Iterator<Item = Self> {
        store.join(SPOOLS).read_dir().into_iter().flatten().flatten().map(|it| Self(it.path()))
    }

    /// The name of all its arrays.
    pub(crate) fn job_name(&self) -> String {
        format!("bdl-{}", self.0.file_name().unwrap_or_default().display())
    }

    /// Where its arrays went, each as `--clusters` takes it, or empty for the local cluster.
    pub(crate) fn clusters(&self) -> io::Result<Vec<String>> {
        let listed = self.listed_clusters()?;
        // Release 0.1 kept no list.
        let is_unlisted = listed.is_empty() && self.array_folder(1).exists();
        Ok(if is_unlisted { vec![String::new()] } else { listed })
    }

    fn listed_clusters(&self) -> io::Result<Vec<String>> {
        match fs_err::read_to_string(self.0.join(CLUSTERS)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            list => Ok(list?.lines().map(str::to_owned).collect()),
        }
    }

    pub(crate) fn add_cluster(&self, name: &str) -> io::Result<()> {
        let listed = self.listed_clusters()?;
        if listed.iter().any(|it| it == name) {
            return Ok(());
        }
        let mut names = listed.iter().map(String::as_str).chain([name]);
        write_atomically(&self.0.join(CLUSTERS), |file| {
            names.try_for_each(|it| writeln!(file, "{it}"))
        })
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Makes the folder, and waits until no `sbatch` of an earlier coordinator is left.
    pub(crate) fn lock(&self) -> io::Result<fs_err::File> {
        fs_err::create_dir_all(self.results_folder())?;
        let lock = fs_err::File::create(self.0.join("lock"))?;
        lock.file().lock()?;
        Ok(lock)
    }

    pub(crate) fn remove(&self) -> io::Result<()> {
        fs_err::remove_dir_all(&self.0)
    }

    /// Makes the folder of an array with a number from `first` up that is not taken.
    pub(crate) fn new_array(&self, first: u64) -> io::Result<u64> {
        let array = (first..).find(|&array| !self.array_folder(array).exists()).unwrap_or(first);
        fs_err::create_dir(self.array_folder(array))?;
        Ok(array)
    }

    pub(crate) fn array_folder(&self, array: u64) -> PathBuf {
        self.0.join(array.to_string())
    }

    pub(crate) fn script(&self, array: u64) -> PathBuf {
        self.array_folder(array).join("script.sh")
    }

    /// Notes the time that Slurm has granted each task of an array.
    pub(crate) fn write_job_time(&self, array: u64, time: Duration) -> io::Result<()> {
        let path = self.array_folder(array).join(JOB_TIME);
        write_atomically(&path, |file| write!(file, "{}", time.as_secs()))
    }

    /// A task that starts at once may not find it yet.
    pub(crate) fn job_time(&self, array: u64) -> Option<Duration> {
        let seconds = fs_err::read_to_string(self.array_folder(array).join(JOB_TIME)).ok()?;
        seconds.parse().ok().map(Duration::from_secs)
    }

    /// Notes that a task has ended by choice, with runs that it had no time for.
    pub(crate) fn leave_early(&self, id: BundleId) -> io::Result<()> {
        fs_err::write(self.bundle_file(id).with_extension("left"), "")
    }

    pub(crate) fn has_left_early(&self, id: BundleId) -> bool {
        self.bundle_file(id).with_extension("left").exists()
    }

    fn bundle_file(&self, id: BundleId) -> PathBuf {
        self.array_folder(id.array).join(format!("{}.json", id.index))
    }

    /// What an array task has printed, if anything.
    pub(crate) fn log(&self, id: BundleId) -> Vec<u8> {
        fs_err::read(self.bundle_file(id).with_extension("log")).unwrap_or_default()
    }

    pub(crate) fn write_bundle(&self, id: BundleId, orders: &[&Order]) -> io::Result<()> {
        let planners =
            orders.iter().map(|order| &order.job.planner).unique_by(|it| Arc::as_ptr(it));
        let planners = planners.cloned().collect_vec();
        let bundled = |&&Order { id, key, ref job }: &&Order| BundledOrder {
            id,
            key,
            planner: planners.iter().take_while(|it| !Arc::ptr_eq(it, &job.planner)).count(),
            task: job.task.clone(),
            limits: job.limits,
            repetition: job.repetition,
        };
        let orders = orders.iter().map(bundled).collect();
        fs_err::write(
            self.bundle_file(id),
            serde_json::to_vec(&Bundle { format: FORMAT, planners, orders })?,
        )
    }

    pub(crate) fn read_bundle(&self, id: BundleId) -> io::Result<Vec<Order>> {
        let path = self.bundle_file(id);
        let bundle = serde_json::from_slice::<Bundle>(&fs_err::read(&path)?).ok();
        let Some(Bundle { format: FORMAT, planners, orders }) = bundle else {
            return Err(io::Error::other(format!(
                "`{}` is from another version of bdl",
                path.display()
            )));
        };
        let order = |BundledOrder { id, key, planner, task, limits, repetition }| {
            let planner = Arc::clone(&planners[planner]);
            Order { id, key, job: Job { planner, task, limits, repetition } }
        };
        Ok(orders.into_iter().map(order).collect())
    }

    fn results_folder(&self) -> PathBuf {
        self.0.join("results")
    }

    /// A result is a line of JSON, and then the log as it is.
    pub(crate) fn publish(&self, order: Digest, record: &Record<Run>) -> io::Result<()> {
        write_atomically(&self.results_folder().join(format!("{:016x}", record.id)), |file| {
            serde_json::to_writer(&mut *file, &(order, record))?;
            file.write_all(b"\n")?;
            file.write_all(&record.output.log)
        })
    }

    /// The files of the results that are complete.
    pub(crate) fn results(&self) -> io::Result<Vec<PathBuf>> {
        fs_err::read_dir(self.results_folder())?
            .filter_ok(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map_ok(|entry| entry.path())
            .collect()
    }
}

/// The order that a result answers, and its record.
pub(crate) fn read_result(path: &Path) -> io::Result<(Digest, Record<Run>)> {
    let mut file = BufReader::new(fs_err::File::open(path)?);
    let mut line = String::new();
    file.read_line(&mut line)?;
    let (order, mut record): (Digest, Record<Run>) = serde_json::from_str(&line)
        .map_err(|error| io::Error::other(format!("`{}` is damaged: {error}", path.display())))?;
    file.read_to_end(&mut record.output.log)?;
    Ok((order, record))
}
