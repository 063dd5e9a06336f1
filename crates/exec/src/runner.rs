//! Jobs in, runs out, the same on local workers and on Slurm.

use std::{
    collections::{HashMap, VecDeque},
    slice,
};

use bdl_process::Stop;
use bdl_store::Digest;

use crate::{
    Cache, Context, Error, Job, Lookup, Notify, Place, Result, Run, backend::Backend,
    local::Workers,
};

/// Makes runs. Each is validated and saved when it ends, whether or not anyone is waiting for it.
/// Dropping the runner ends local runs in flight, and leaves those on Slurm for the next runner.
pub struct Runner {
    cache: Cache,
    backend: Box<dyn Backend>,
    stop: Stop,
    /// Until it has been told that runs of an opaque planner are made again.
    notify: Option<Notify>,
    /// Equal jobs share one run.
    waiting: HashMap<Digest, Vec<Ticket>>,
    finished: VecDeque<Finished>,
    submitted: u64,
    returned: u64,
}

/// Stands for a submitted job. Tickets count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// What waiting has brought.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and is nearly always a run")]
pub enum Next {
    /// A job has its run.
    Finished(Finished),
    /// No job is in flight.
    Idle,
    /// The remaining jobs are queued on Slurm, and the caller asked not to wait for them.
    Detached,
}

/// A job's run.
#[derive(Clone, Debug)]
pub struct Finished {
    /// What [`Runner::submit`] returned.
    pub ticket: Ticket,
    /// Its outcome is `Missing` if the machine spoiled it, or Slurm lost it too often.
    pub run: Run,
    /// Whether the run had been made before, or for an equal job.
    pub cached: bool,
}

impl Runner {
    /// On Slurm, this attaches to whatever the same attempt has submitted before.
    pub fn open(place: Place, context: Context) -> Result<Self> {
        let cache = Cache::new(
            context.open_store()?,
            place.kind(),
            &context.attempt,
            context.reuse.clone(),
        );
        let (stop, notify) = (context.stop.clone(), Some(context.notify.clone()));
        let backend: Box<dyn Backend> = match place {
            Place::Local { jobs } => Box::new(Workers::new(jobs, context)?),
            Place::Remote(remote) => remote.attach(context, &cache)?,
        };
        let (waiting, finished) = (HashMap::new(), VecDeque::new());
        Ok(Self { cache, backend, stop, notify, waiting, finished, submitted: 0, returned: 0 })
    }

    /// Queues a job, without blocking.
    pub fn submit(&mut self, job: Job) -> Result<Ticket> {
        let ticket = Ticket(self.submitted);
        match self.cache.look_up(slice::from_ref(&job))?.pop() {
            Some(Lookup::Found(run)) => {
                self.finished.push_back(Finished { ticket, run, cached: true });
                self.submitted += 1;
            }
            lookup => {
                let is_redone = matches!(lookup, Some(Lookup::Unconfirmed));
                if let Some(notify) = self.notify.take_if(|_| is_redone) {
                    notify.note(format_args!(
                        "earlier runs of `{}` are made again, as we cannot see what it calls\n\
                         help: --reuse keeps them, and so does listing its `files` from now on",
                        job.planner.family()
                    ));
                }
                self.submit_uncached(job);
            }
        }
        Ok(ticket)
    }

    /// Queues a job that [`Cache::recall`] has no run for, which is faster for many. It gets the
    /// next ticket.
    pub fn submit_uncached(&mut self, job: Job) {
        let order = self.cache.order(job);
        let tickets = self.waiting.entry(order.id).or_default();
        tickets.push(Ticket(self.submitted));
        self.submitted += 1;
        if tickets.len() == 1 {
            self.backend.start(order);
        }
    }

    /// Blocks until a job has its run. Cached ones come first, in order of submission.
    pub fn wait(&mut self) -> Result<Next> {
        if self.stop.is_requested() {
            return Err(Error::Interrupted);
        }
        if self.finished.is_empty() && !self.waiting.is_empty() {
            let Some((order, run)) = self.backend.wait()? else { return Ok(Next::Detached) };
            for (index, ticket) in self.waiting.remove(&order).into_iter().flatten().enumerate() {
                self.finished.push_back(Finished { ticket, run: run.clone(), cached: index > 0 });
            }
        }
        let Some(finished) = self.finished.pop_front() else { return Ok(Next::Idle) };
        self.returned += 1;
        Ok(Next::Finished(finished))
    }

    /// How many jobs are worth keeping in flight. More may be submitted; they wait their turn.
    pub fn capacity(&self) -> usize {
        self.backend.capacity()
    }

    /// The jobs that were submitted and that [`Runner::wait`] has not yet returned.
    pub fn in_flight(&self) -> usize {
        (self.submitted - self.returned) as usize
    }

    /// The saved runs.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }
}
