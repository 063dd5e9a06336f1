//! Which saved run answers a job.

use bdl_runs::Outcome;
use bdl_source::Source;
use bdl_store::{Digest, Saved, Store};

use crate::{Job, Result, Reuse, Run, job::Order};

/// The runs in a store, as one attempt on one kind of machine may use them.
#[derive(Debug)]
pub struct Cache {
    store: Store,
    machine: Digest,
    attempt: String,
    reuse: Reuse,
}

/// What the store has for a job.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and is usually a run")]
pub enum Lookup {
    /// The run that the job would give.
    Found(Run),
    /// A run from an earlier command, of a planner that may have changed unseen since then.
    Unconfirmed,
    /// A run from an earlier command, which the machine may have spoiled.
    Doubtful,
    /// Nothing, or only what the user wants made again.
    Nothing,
}

impl Cache {
    /// `machine` is a [`Place::kind`](crate::Place::kind), and `attempt` that of the command's
    /// [journal](crate::Journal::attempt).
    pub fn new(store: Store, machine: &str, attempt: &str, reuse: Reuse) -> Self {
        Self { store, machine: Digest::of(&machine), attempt: attempt.to_owned(), reuse }
    }

    /// The store, for the plans and logs of runs.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// For each job, the run that it would give, if a saved one shows that.
    pub fn recall(&self, jobs: &[Job]) -> Result<Vec<Option<Run>>> {
        let found = |lookup| if let Lookup::Found(run) = lookup { Some(run) } else { None };
        Ok(self.look_up(jobs)?.into_iter().map(found).collect())
    }

    /// What the store has for each job. The runs that the user wants made again are set aside.
    pub fn look_up(&self, jobs: &[Job]) -> Result<Vec<Lookup>> {
        let mut rejected = Vec::new();
        let lookups = self.choose_all(jobs, &mut rejected)?;
        self.store.set_aside(&rejected)?;
        Ok(lookups)
    }

    /// The same without changing the store.
    pub fn preview(&self, jobs: &[Job]) -> Result<Vec<Lookup>> {
        self.choose_all(jobs, &mut Vec::new())
    }

    fn choose_all(&self, jobs: &[Job], rejected: &mut Vec<(Digest, i64)>) -> Result<Vec<Lookup>> {
        let keys: Vec<Digest> = jobs.iter().map(|job| self.key(job)).collect();
        let saved = self.store.find(&keys)?;
        jobs.iter().zip(saved).map(|(job, runs)| self.choose(job, runs, rejected)).collect()
    }

    fn choose(
        &self,
        job: &Job,
        mut saved: Vec<Saved<Run>>,
        rejected: &mut Vec<(Digest, i64)>,
    ) -> Result<Lookup> {
        let planner = &job.planner;
        saved.sort_by_key(|saved| self.preference(job, saved));
        let mut lookup = Lookup::Nothing;
        for saved in saved {
            let is_renamed = saved.run.file_names.is_some_and(|it| Some(it) != planner.file_names);
            if is_renamed || self.has_another_judge(job, &saved)? {
                continue;
            }
            let (is_own, mut run) = (self.is_own(&saved), saved.run);
            if run.figures_version != planner.figures_version() {
                run.figures = planner.figures(&self.store.output(run.id)?.log);
            }
            let may_answer = run.limits == job.limits || !planner.knows_its_limits();
            let answer = may_answer.then(|| run.clone().under(job.limits)).flatten();
            if self.reuse.rejects(planner, &run, answer.as_ref().map(|it| it.outcome)) {
                // A run under higher limits is not the one that the user has seen. It goes only if
                // it may be from another version of the planner.
                let is_the_same = answer.is_some_and(|it| it.cpu_seconds == run.cpu_seconds);
                if is_the_same || planner.opaque && self.reuse.rejects(planner, &run, None) {
                    rejected.push((self.key(job), run.id));
                }
                continue;
            }
            let Some(answer) = answer.filter(|_| !matches!(lookup, Lookup::Found(_))) else {
                continue;
            };
            let is_doubtful = run.is_doubtful() || self.was_misread(job, &run)?;
            if !is_own && is_doubtful && !self.reuse.accepts(answer.outcome) {
                if let Lookup::Nothing = lookup {
                    lookup = Lookup::Doubtful;
                }
            } else if !is_own && planner.opaque && !self.reuse.vouches_for(planner) {
                lookup = Lookup::Unconfirmed;
            } else {
                lookup = Lookup::Found(answer);
            }
        }
        Ok(lookup)
    }

    /// A sound run under the very same limits, or else the oldest, so that an answer never changes.
    /// Of an opaque planner's, the newest is the one that the user can vouch for.
    fn preference(&self, job: &Job, saved: &Saved<Run>) -> impl Ord + use<> {
        let ended = saved.run.site.as_ref().map_or(0, |site| site.ended);
        let age = if job.planner.opaque && !self.is_own(saved) { u64::MAX - ended } else { 0 };
        (age, saved.run.is_doubtful(), saved.run.limits != job.limits, ended)
    }

    fn is_own(&self, saved: &Saved<Run>) -> bool {
        saved.attempt.as_ref() == Some(&self.attempt)
    }

    /// Whether its plans were for a task that could not be read, and would be judged otherwise now.
    fn has_another_judge(&self, job: &Job, saved @ Saved { run, .. }: &Saved<Run>) -> Result<bool> {
        let has_plan =
            matches!(run.outcome, Outcome::Solved | Outcome::InvalidPlan | Outcome::UncheckedPlan);
        if run.task.is_some() || !has_plan {
            return Ok(false);
        } else if let Some(validator) = &job.planner.validator {
            return Ok(run.validator != Some(validator.identity));
        } else if run.validator.is_some() || self.is_own(saved) {
            return Ok(false);
        }
        // The first release could not read numeric tasks.
        let [domain, problem] = job.task.read()?.map(|bytes| Source::decode("", &bytes));
        Ok(bdl_pddl::read_task(&domain, &problem).is_ok())
    }

    /// The first release knew fewer of the presets' exit codes, and saved a wrong outcome for those.
    fn was_misread(&self, job: &Job, run: &Run) -> Result<bool> {
        if run.doubtful.is_some() || !matches!(run.outcome, Outcome::Crashed | Outcome::GaveUp) {
            return Ok(false);
        }
        let log = self.store.output(run.id)?.log;
        let claim = job.planner.claim(run.exit_code, &String::from_utf8_lossy(&log));
        Ok(claim.is_some_and(|claim| claim != run.outcome))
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
