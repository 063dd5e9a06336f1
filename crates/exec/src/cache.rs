//! Which saved run answers a job.

use bdl_store::{Digest, Store};

use crate::{Job, Place, Result, Run, job::Order};

/// The runs in a store, as one attempt on one kind of machine may use them.
#[derive(Debug)]
pub struct Cache {
    store: Store,
    machine: Digest,
    attempt: String,
}

impl Cache {
    /// `attempt` is that of the command's [journal](crate::Journal::attempt).
    pub fn new(store: Store, place: &Place, attempt: &str) -> Self {
        Self { store, machine: Digest::of(&place.kind()), attempt: attempt.to_owned() }
    }

    /// The store, for the plans and logs of runs.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// For each job, the run that it would give, if a saved one shows that.
    pub fn recall(&self, jobs: &[Job]) -> Result<Vec<Option<Run>>> {
        let keys: Vec<Digest> = jobs.iter().map(|job| self.key(job)).collect();
        let saved = self.store.find(&keys, &self.attempt)?;
        jobs.iter().zip(saved).map(|(job, runs)| self.choose(job, runs)).collect()
    }

    /// A run under the very same limits, or else the oldest, so that an answer never changes.
    fn choose(&self, job: &Job, mut runs: Vec<Run>) -> Result<Option<Run>> {
        if job.planner.knows_its_limits() {
            runs.retain(|run| run.limits == job.limits);
        }
        runs.sort_by_key(|run| {
            (run.limits != job.limits, run.site.as_ref().map(|site| site.ended))
        });
        for mut run in runs {
            if run.figures_version != job.planner.figures_version() {
                run.figures = job.planner.figures(&self.store.output(run.id)?.log);
            }
            if let Some(run) = run.under(job.limits) {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// All that decides a run, except for its limits.
    fn key(&self, job: &Job) -> Digest {
        let domain = job.task.domain().filter(|_| job.planner.goes_by_domain());
        let parts = [
            job.planner.identity.as_ref(),
            job.task.digest().as_ref(),
            &job.repetition.to_le_bytes(),
            domain.unwrap_or_default().as_bytes(),
        ]
        .concat();
        self.machine.and(parts)
    }

    pub(crate) fn order(&self, job: Job) -> Order {
        let key = self.key(&job);
        Order { id: key.and(Digest::of(&job.limits)), key, job }
    }
}
