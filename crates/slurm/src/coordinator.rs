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
use bdl_runs::Outcome;
use bdl_store::{Digest, Store};
use itertools::Itertools;

use crate::{
    bundles::{bundle_size, highest_limits, time_needed},
    cluster::{Cluster, Request},
    spool::{self, BundleId, Spool},
    squeue::{ArrayTask, live_tasks, remove_if_idle},
    tools::{Retry, pause_after},
    worker::WORK,
};

pub(crate) struct Coordinator {
    cluster: Cluster,
    detach: bool,
    context: Context,
    retry: Retry,
    store: Store,
    spool: Spool,
    spool_lock: fs_err::File,
    last_array: u64,
    /// The orders that the caller is waiting for, each with how often it was lost.
    wanted: HashMap<Digest, (Order, u32)>,
    unsubmitted: Vec<Digest>,
    /// The orders on Slurm that have no result yet, each with the latest bundle that has it. An
    /// earlier coordinator's may not be wanted yet.
    queued: HashMap<Digest, BundleId>,
    bundles: HashMap<BundleId, SubmittedBundle>,
    finished: VecDeque<(Digest, Run)>,
    last_submission: Instant,
    last_look: Instant,
    /// Whether `sbatch` went unanswered, so that an array may yet appear in the queue.
    is_in_doubt: bool,
    /// The reasons for waiting that the user has been told.
    reasons: HashSet<String>,
}

struct SubmittedBundle {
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
        let mut this = Self {
            cluster,
            detach,
            retry: Retry { stop: context.stop.clone(), notify: context.notify.clone() },
            context,
            store,
            spool_lock: spool.lock()?,
            spool,
            last_array: 0,
            wanted: HashMap::new(),
            unsubmitted: Vec::new(),
            queued: HashMap::new(),
            bundles: HashMap::new(),
            finished: VecDeque::new(),
            last_submission: Instant::now(),
            last_look: Instant::now(),
            is_in_doubt: false,
            reasons: HashSet::new(),
        };
        let live = this.retry.until_answered(|| live_tasks(&this.spool))?;
        for id in live.iter().map(|task| task.bundle).sorted() {
            let (ids, jobs): (Vec<_>, Vec<_>) =
                this.spool.read_bundle(id)?.into_iter().map(|it| (it.id, it.job)).unzip();
            // An earlier coordinator may have collected some of them.
            let open = ids.into_iter().zip(cache.recall(&jobs)?).filter(|(_, run)| run.is_none());
            this.expect(id, open.map(|(id, _)| id).collect());
        }
        this.tell_reasons(&live);
        this.collect()?;
        Ok(this)
    }

    fn expect(&mut self, id: BundleId, orders: Vec<Digest>) {
        self.queued.extend(orders.iter().map(|&order| (order, id)));
        self.bundles.insert(id, SubmittedBundle { orders, seen_ended: false });
    }

    /// Submits all that is waiting as one array.
    fn submit(&mut self) -> Result<()> {
        let mut ids = mem::take(&mut self.unsubmitted);
        ids.retain(|id| self.wanted.contains_key(id));
        // A shuffle, so that no planner or domain gets the slow nodes or the busy hours.
        ids.sort_by_cached_key(|id| id.and(self.cluster.settings.seed.to_le_bytes()));
        let orders = ids.iter().map(|id| &self.wanted[id].0).collect_vec();
        let Some(limits) = highest_limits(&orders) else { return Ok(()) };
        let size = bundle_size(&orders, &self.cluster);

        let array = self.spool.new_array(self.last_array + 1)?;
        for (index, orders) in orders.chunks(size).enumerate() {
            self.spool.write_bundle(BundleId { array, index }, orders)?;
        }
        fs_err::write(self.spool.script(array), self.script(array)?)?;
        let time = orders.chunks(size).map(time_needed).max().unwrap_or_default();
        let request = Request { array, tasks: ids.len().div_ceil(size), time, limits };
        let answer = self.cluster.submit(&request, &self.spool, &self.spool_lock, &self.retry);
        self.is_in_doubt = matches!(answer, Err(Error::Io(_) | Error::Interrupted));
        let (job, grant) = answer?;
        grant.time.map_or(Ok(()), |time| self.spool.write_job_time(array, time))?;
        if self.last_array == 0 {
            self.context.notify.tell(format_args!(
                "submitted Slurm job {} to {} (runs: {}, array tasks: {})",
                job.number,
                grant.partitions.unwrap_or(job.cluster),
                ids.len(),
                request.tasks
            ));
        }

        for (index, orders) in ids.chunks(size).enumerate() {
            self.expect(BundleId { array, index }, orders.to_vec());
        }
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
                let was_queued = self.queued.remove(&order).is_some();
                if record.run.outcome != Outcome::Missing {
                    self.finished.extend(self.wanted.remove(&order).map(|_| (order, record.run)));
                } else if was_queued {
                    // The node spoiled it, and the next may not.
                    self.lose(order, &record.run.cause.unwrap_or_default());
                }
            }
        }
        Ok(())
    }

    /// Finds the array tasks that have ended without all their results.
    fn look_at_queue(&mut self) -> Result<()> {
        // It has answered before, so whatever is wrong with it now may pass.
        let as_passing = |error: Error| io::Error::other(error.to_string()).into();
        let live = self.retry.until_answered(|| live_tasks(&self.spool).map_err(as_passing))?;
        self.last_look = Instant::now();
        self.tell_reasons(&live);
        // After the queue, so that a task which has ended has all its results here.
        self.collect()?;
        let live: HashSet<_> = live.iter().map(|task| task.bundle).collect();
        let gone = |id: &BundleId, bundle: &mut SubmittedBundle| {
            mem::replace(&mut bundle.seen_ended, !live.contains(id)) && bundle.seen_ended
        };
        for (id, bundle) in self.bundles.extract_if(gone).collect_vec() {
            self.requeue(id, &bundle.orders);
        }
        Ok(())
    }

    /// Says once why jobs wait, unless it is just for their turn. Some reasons never go away.
    fn tell_reasons(&mut self, live: &[ArrayTask]) {
        const USUAL: [&str; 3] = ["None", "Priority", "Resources"];
        for ArrayTask { reason, .. } in live.iter().filter(|task| task.state == "PENDING") {
            if !USUAL.contains(&reason.as_str()) && self.reasons.insert(reason.clone()) {
                self.context.notify.tell(format_args!("Slurm keeps jobs waiting: {reason}"));
            }
        }
    }

    fn requeue(&mut self, id: BundleId, orders: &[Digest]) {
        let mut open = orders.to_vec();
        open.retain(|order| self.queued.get(order) == Some(&id));
        let got_somewhere = open.len() < orders.len();
        open.retain(|order| self.queued.remove(order).is_some() && self.wanted.contains_key(order));
        if open.is_empty() || self.spool.has_left_early(id) {
            return self.unsubmitted.extend(open);
        }
        let cause = format!("Slurm ended its job early\n{}", log_tail(&self.spool.log(id)));
        let before = self.unsubmitted.len();
        // A task that got somewhere counts only against the run that it was making.
        let (blamed, others) = open.split_at(if got_somewhere { 1 } else { open.len() });
        blamed.iter().for_each(|&order| self.lose(order, &cause));
        self.unsubmitted.extend(others);
        self.context.notify.tell(format_args!(
            "an array task ended early (runs lost: {}, submitted again: {})",
            open.len(),
            self.unsubmitted.len() - before
        ));
    }

    /// Has a run submitted again, or gives it up as missing.
    fn lose(&mut self, id: Digest, cause: &str) {
        let Some((order, losses)) = self.wanted.get_mut(&id) else { return };
        *losses += 1;
        if *losses < self.cluster.settings.attempts.get() {
            return self.unsubmitted.push(id);
        }
        let cause = format!("lost on all {losses} attempts: {}", cause.trim_end());
        self.finished.push_back((id, Run::missing(order.job.limits, Some(cause))));
        self.wanted.remove(&id);
    }
}

impl Backend for Coordinator {
    fn capacity(&self) -> usize {
        self.cluster.settings.in_flight.get()
    }

    fn start(&mut self, order: Order) {
        if !self.queued.contains_key(&order.id) {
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
            let pause = pause_after(self.last_submission.elapsed());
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
        /// An array task ends just after its last result, and Slurm takes a moment to notice.
        const LOOKS: usize = 10;
        const PAUSE: Duration = Duration::from_millis(500);
        let runs = self.wanted.keys().filter(|order| self.queued.contains_key(order)).count();
        if runs > 0 {
            let clusters = self.spool.clusters().unwrap_or_default();
            let elsewhere = clusters.iter().filter(|it| !it.is_empty()).join(",");
            let flag = if elsewhere.is_empty() { "" } else { " --clusters " };
            self.context.notify.tell(format_args!(
                "runs still queued or running on Slurm: {runs}\n  \
                 to watch them:   bdl status\n  \
                 to collect them: repeat the command\n  \
                 to cancel them:  scancel --name {}{flag}{elsewhere}",
                self.spool.job_name()
            ));
        } else if self.queued.is_empty() && !self.is_in_doubt {
            // A spool that stays takes only space, which `bdl clean` gives back.
            for _ in 0..LOOKS {
                if remove_if_idle(&self.spool).unwrap_or(true) || self.context.stop.wait(PAUSE) {
                    break;
                }
            }
        }
    }
}
