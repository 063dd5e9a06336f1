//! Submits orders as arrays, collects their results, and submits again what Slurm has lost.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    io, mem,
    time::{Duration, Instant},
};

use bdl_exec::{
    Cache, Context, Error, Result, Run,
    backend::{Backend, Order},
};
use bdl_process::log_tail;
use bdl_store::{Digest, Store};
use itertools::Itertools;

use crate::{
    Cluster, WORK,
    cluster::{self, Request},
    spool::{self, BundleId, Spool},
};

pub(crate) struct Coordinator {
    cluster: Cluster,
    detach: bool,
    context: Context,
    store: Store,
    spool: Spool,
    spool_lock: fs_err::File,
    job_name: String,
    last_array: u64,
    /// The orders that the caller is waiting for, each with how often it was lost.
    wanted: HashMap<Digest, (Order, u32)>,
    unsubmitted: Vec<Digest>,
    /// The orders on Slurm that have no result yet. An earlier coordinator's may not be wanted yet.
    queued: HashSet<Digest>,
    bundles: HashMap<BundleId, Bundle>,
    finished: VecDeque<(Digest, Run)>,
    last_submission: Instant,
    last_look: Instant,
    /// Since when `squeue` has been failing.
    unreachable_since: Option<Instant>,
    /// Whether all that is in the spool is known to `queued` or in the store.
    is_up_to_date: bool,
}

struct Bundle {
    orders: Vec<Digest>,
    /// A network file system may show a last result late, so a task is lost only at a second look.
    seen_ended: bool,
}

impl Coordinator {
    pub(crate) fn attach(
        cluster: Cluster,
        detach: bool,
        context: Context,
        cache: &Cache,
    ) -> Result<Self> {
        let store = context.open_store()?;
        let spool = Spool::of(store.folder(), &context.attempt);
        let is_new = !spool.exists();
        let spool_lock = spool.lock()?;
        let job_name = cluster::job_name(&context.attempt);
        let live = if is_new { HashMap::new() } else { cluster::live_tasks(&job_name)? };
        let mut bundles = HashMap::new();
        for id in live.into_keys() {
            let (ids, jobs): (Vec<_>, Vec<_>) =
                spool.read_bundle(id)?.into_iter().map(|it| (it.id, it.job)).unzip();
            // An earlier coordinator may have collected some of them.
            let open = ids.into_iter().zip(cache.recall(&jobs)?).filter(|(_, run)| run.is_none());
            bundles
                .insert(id, Bundle { orders: open.map(|(id, _)| id).collect(), seen_ended: false });
        }
        let mut this = Self {
            cluster,
            detach,
            context,
            store,
            spool,
            spool_lock,
            job_name,
            last_array: 0,
            wanted: HashMap::new(),
            unsubmitted: Vec::new(),
            queued: bundles.values().flat_map(|bundle| bundle.orders.iter().copied()).collect(),
            bundles,
            finished: VecDeque::new(),
            last_submission: Instant::now(),
            last_look: Instant::now(),
            unreachable_since: None,
            is_up_to_date: false,
        };
        this.collect()?;
        this.is_up_to_date = true;
        Ok(this)
    }

    /// Submits all that is waiting as one array.
    fn submit(&mut self) -> Result<()> {
        /// Memory for the worker, its validator, and a planner that overshoots between two samples.
        const SPARE_MEMORY: u64 = 256 << 20;
        let mut ids = mem::take(&mut self.unsubmitted);
        ids.retain(|id| self.wanted.contains_key(id));
        if ids.is_empty() {
            return Ok(());
        }
        // A shuffle, so that no planner or domain gets the slow nodes or the busy hours.
        ids.sort_by_cached_key(|id| id.and(self.cluster.settings.seed.to_le_bytes()));
        let orders = ids.iter().map(|id| &self.wanted[id].0).collect_vec();
        let bundles = orders.chunks(bundle_size(&orders, &self.cluster)).collect_vec();

        let array = self.spool.new_array(self.last_array + 1)?;
        for (index, orders) in bundles.iter().enumerate() {
            self.spool.write_bundle(BundleId { array, index }, orders)?;
        }
        let folder = self.spool.array_folder(array);
        let script = folder.join("script.sh");
        fs_err::write(&script, self.script(array)?)?;
        let request = Request {
            job_name: &self.job_name,
            folder: &folder,
            script: &script,
            tasks: bundles.len(),
            time: bundles.iter().map(|orders| time_needed(orders)).max().unwrap_or_default(),
            memory: orders
                .iter()
                .map(|it| it.job.limits.memory)
                .max()
                .unwrap_or(0)
                .saturating_add(SPARE_MEMORY),
        };
        // An `sbatch` that times out may have submitted all the same.
        self.is_up_to_date = false;
        let job = self.cluster.submit(&request, self.spool_lock.file().try_clone()?.into());
        let job = job.map_err(|refusal| Error::Setup(refusal.to_string()))?;
        self.is_up_to_date = true;
        if self.last_array == 0 {
            let (runs, tasks) = (orders.len(), bundles.len());
            (self.context.notify)(&format!(
                "submitted Slurm job {job} (runs: {runs}, array tasks: {tasks})"
            ));
        }

        for (index, orders) in bundles.iter().enumerate() {
            let orders = orders.iter().map(|order| order.id).collect();
            self.bundles.insert(BundleId { array, index }, Bundle { orders, seen_ended: false });
        }
        self.queued.extend(ids);
        (self.last_array, self.last_submission) = (array, Instant::now());
        Ok(())
    }

    /// Planners and tasks are in the bundles, so the only text of the user's here is two paths.
    fn script(&self, array: u64) -> Result<String> {
        let (worker, store) =
            (self.context.worker.to_string_lossy(), self.store.folder().to_string_lossy());
        let command =
            shlex::try_join([&worker, WORK, &store, &self.context.attempt, &array.to_string()]);
        Ok(format!(
            "#!/bin/bash\nexec >\"$SLURM_ARRAY_TASK_ID.log\" 2>&1\n{}\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n",
            self.cluster.settings.setup,
            command.map_err(io::Error::other)?,
        ))
    }

    /// Moves results into the store. A crash in between leaves some in both, which does no harm.
    fn collect(&mut self) -> Result<()> {
        /// Bounds the logs that are in memory at a time.
        const AT_ONCE: usize = 64;
        for files in self.spool.results()?.chunks(AT_ONCE) {
            let (orders, records): (Vec<_>, Vec<_>) =
                files.iter().map(|file| spool::read_result(file)).collect::<io::Result<_>>()?;
            self.store.save(&records)?;
            files.iter().try_for_each(fs_err::remove_file)?;
            for (order, record) in orders.into_iter().zip(records) {
                self.queued.remove(&order);
                if self.wanted.remove(&order).is_some() {
                    self.finished.push_back((order, record.run));
                }
            }
        }
        Ok(())
    }

    /// Finds the array tasks that have ended without all their results.
    fn look_at_queue(&mut self) -> Result<()> {
        /// Longer than the restart of a controller takes.
        const PATIENCE: Duration = Duration::from_secs(1800);
        self.last_look = Instant::now();
        let live = match cluster::live_tasks(&self.job_name) {
            Ok(live) => live,
            Err(error) if self.unreachable_since.is_none() => {
                (self.context.notify)(&format!("warning: {error}\nstill waiting for the runs"));
                self.unreachable_since = Some(Instant::now());
                return Ok(());
            }
            Err(_) if self.unreachable_since.is_some_and(|since| since.elapsed() < PATIENCE) => {
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        self.unreachable_since = None;
        // After the queue, so that a task which has ended has all its results here.
        self.collect()?;
        let gone = |id: &BundleId, bundle: &mut Bundle| {
            mem::replace(&mut bundle.seen_ended, !live.contains_key(id)) && bundle.seen_ended
        };
        for (id, bundle) in self.bundles.extract_if(gone).collect_vec() {
            self.requeue(id, &bundle.orders);
        }
        Ok(())
    }

    fn requeue(&mut self, id: BundleId, orders: &[Digest]) {
        let unfinished =
            |order: &&Digest| self.queued.remove(*order) && self.wanted.contains_key(*order);
        let lost = orders.iter().filter(unfinished).copied().collect_vec();
        if lost.is_empty() {
            return;
        }
        let log = log_tail(&self.spool.log(id));
        let mut again = 0;
        for (position, order) in lost.iter().enumerate() {
            let Some((Order { job, .. }, losses)) = self.wanted.get_mut(order) else { continue };
            // A task that got somewhere counts only against the run that it was making.
            *losses += u32::from(position == 0 || lost.len() == orders.len());
            if *losses < self.cluster.settings.attempts.get() {
                self.unsubmitted.push(*order);
                again += 1;
            } else {
                let cause = format!("Slurm ended its job early, on all {losses} attempts\n{log}");
                self.finished
                    .push_back((*order, Run::missing(job.limits, Some(cause.trim_end().into()))));
                self.wanted.remove(order);
            }
        }
        let lost = lost.len();
        (self.context.notify)(&format!(
            "an array task ended early (runs lost: {lost}, submitted again: {again})"
        ));
    }
}

impl Backend for Coordinator {
    fn capacity(&self) -> usize {
        self.cluster.settings.in_flight.get()
    }

    fn start(&mut self, order: Order) {
        if !self.queued.contains(&order.id) {
            self.unsubmitted.push(order.id);
        }
        self.wanted.insert(order.id, (order, 0));
    }

    /// Submits only when it would block, so that what the caller adds meanwhile shares an array.
    fn wait(&mut self) -> Result<Option<(Digest, Run)>> {
        while self.finished.is_empty() {
            self.submit()?;
            if self.detach {
                return Ok(None);
            }
            // The longer jobs take, the less often the controller and the file server are asked.
            let pause = (self.last_submission.elapsed() / 10)
                .clamp(Duration::from_secs(2), Duration::from_secs(60));
            if self.context.stop.wait(pause / 8) {
                return Err(Error::Interrupted);
            }
            if self.last_look.elapsed() < pause { self.collect() } else { self.look_at_queue() }?;
        }
        Ok(self.finished.pop_front())
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let runs = self.wanted.keys().filter(|order| self.queued.contains(order)).count();
        if runs > 0 {
            (self.context.notify)(&format!(
                "runs still queued or running on Slurm: {runs}\n  \
                 to watch them:   bdl status\n  \
                 to collect them: repeat the command\n  \
                 to cancel them:  scancel --name {}",
                self.job_name
            ));
        } else if self.queued.is_empty() && self.is_up_to_date {
            // What is left takes only space.
            let _ = self.spool.remove();
        }
    }
}

/// Enough runs that the array fits the cluster, and that a task is worth scheduling.
fn bundle_size(orders: &[&Order], cluster: &Cluster) -> usize {
    let total: f64 = orders.iter().map(|order| order.job.limits.cpu.as_secs_f64()).sum();
    let worth_it = f64::from(cluster.settings.bundle_seconds) * orders.len() as f64 / total;
    let size = (worth_it as usize).max(orders.len().div_ceil(cluster.array_size));
    // Even bundles, rather than full ones and a last small one.
    orders.len().div_ceil(orders.len().div_ceil(size))
}

/// A job has its core to itself, so this allows for only one of its runs to hang. If more do, the
/// rest are submitted again.
fn time_needed(orders: &[&Order]) -> Duration {
    const SPARE_PER_RUN: Duration = Duration::from_secs(10);
    const SPARE_PER_TASK: Duration = Duration::from_secs(60);
    let limits = || orders.iter().map(|order| order.job.limits);
    let all: Duration = limits().map(|limits| limits.cpu + limits.cpu / 10 + SPARE_PER_RUN).sum();
    let hang = limits().map(|limits| limits.wall.saturating_sub(limits.cpu)).max();
    all + hang.unwrap_or_default() + SPARE_PER_TASK
}
