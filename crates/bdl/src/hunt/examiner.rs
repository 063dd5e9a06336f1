//! Running the planner on one task, and looking for proof that it is wrong there.

use std::sync::Arc;

use bdl_exec::{Planner, Run};
use bdl_observe::units::seconds;
use bdl_pddl::{Verdict, validate};
use bdl_runs::{Outcome, is_cheaper};
use bdl_source::Source;

use super::{
    allowance::Allowance,
    fault::{Evidence, Fault},
};
use crate::{Result, domain::TaskText, experiment::Settings};

/// Our own planners get at most so many seconds. A task that takes them longer is no small one.
const REFERENCE_LIMIT: f64 = 1.0;
/// Shorter times are mostly noise, so a rival's counts as at least this, beyond its start-up.
pub(super) const NOISE: f64 = 0.02;
/// A slow run counts only if so many more are slow too.
const CONFIRMATIONS: u32 = 2;

pub(super) struct Examiner<'a> {
    pub(super) allowance: Allowance<'a>,
    pub(super) planner: Arc<Planner>,
    /// With how many times as long the planner must take.
    rival: Option<(Arc<Planner>, f64)>,
    /// For classical tasks and for numeric ones: an optimal planner, and a quick one.
    references: [[Arc<Planner>; 2]; 2],
    /// The seconds that the planner and its rival take to start.
    pub(super) start_up: [f64; 2],
    /// Of the planner under test.
    pub(super) runs: usize,
}

pub(super) struct Examination {
    pub(super) outcome: Outcome,
    /// Whether any planner has reached its limit.
    pub(super) is_too_hard: bool,
    pub(super) evidence: Option<Evidence>,
    /// The seconds of the planner and its rival, beyond their start-up, if each solved it or ran out of time.
    pub(super) race: Option<[f64; 2]>,
}

/// A fault, one sentence on how it shows, and the plan that proves it, if that takes one.
type Accusation = (Fault, String, Option<String>);

impl<'a> Examiner<'a> {
    pub(super) fn new(
        settings: &Settings,
        mut allowance: Allowance<'a>,
        planner: Arc<Planner>,
        rival: Option<(Arc<Planner>, f64)>,
    ) -> Result<Self> {
        let pair = |[optimal, quick]: [&str; 2]| {
            Result::<_>::Ok([settings.planner(optimal)?, settings.planner(quick)?])
        };
        let references = [pair(["scp", "lama"])?, pair(["hmax", "numeric"])?];
        let mut start_up = [0.0; 2];
        let contestants = [&planner].into_iter().chain(rival.as_ref().map(|it| &it.0));
        for (planner, seconds) in contestants.zip(&mut start_up) {
            let run = allowance.run(planner, &TaskText::tiny(), allowance.longest(), 0)?;
            *seconds = run.map_or(0.0, |run| run.cpu_seconds);
        }
        Ok(Self { allowance, planner, rival, references, start_up, runs: 0 })
    }

    /// `None` if the budget is spent.
    pub(super) fn examine(&mut self, task: &TaskText, limit: f64) -> Result<Option<Examination>> {
        let Some(run) = self.allowance.run(&self.planner, task, limit, 0)? else { return Ok(None) };
        self.runs += 1;
        let output = self.allowance.output(&run)?;
        let log = String::from_utf8_lossy(&output.log).into_owned();
        let (outcome, is_too_hard) = (run.outcome, run.limit_reached.is_some());
        let mut examination = Examination { outcome, is_too_hard, evidence: None, race: None };
        let cause = run.cause.as_deref().unwrap_or_default();
        let mut accusation = if outcome == Outcome::Crashed {
            let account = format!("It {}.", cause.lines().next().unwrap_or_default());
            Fault::of_crash(&run, &log).map(|fault| (fault, account, None))
        } else if run.has_wrong_plan() {
            let verdict = output.plan.as_deref().and_then(|plan| check(task, plan));
            Some((Fault::of_plan(verdict), format!("It {}.", cause.replace('\n', ": ")), None))
        } else {
            self.refute_claim(task, &run, &mut examination.is_too_hard)?
        };
        if accusation.is_none() {
            accusation = self.race_rival(task, limit, &run, &mut examination)?;
        }
        examination.evidence = accusation.map(|(fault, account, witness)| {
            let task = TaskText { witness, ..task.clone() };
            Evidence { fault, task, account, log, plan: output.plan }
        });
        Ok(Some(examination))
    }

    /// The evidence if the task shows the same fault. A task for which we have no plan cannot show
    /// some, and then the planner is not run.
    pub(super) fn reproduce(
        &mut self,
        fault: &Fault,
        mut task: TaskText,
        limit: f64,
    ) -> Result<Option<Evidence>> {
        if matches!(fault, Fault::Unsolvable | Fault::Suboptimal | Fault::Slower) {
            let Some((plan, _)) = self.cheaper_plan(&task, f64::INFINITY, &mut false)? else {
                return Ok(None);
            };
            task.witness = Some(plan);
        }
        let evidence = self.examine(&task, limit)?.and_then(|it| it.evidence);
        Ok(evidence.filter(|evidence| evidence.fault == *fault))
    }

    /// Tests a run's claim that there is no plan, or no cheaper one.
    fn refute_claim(
        &mut self,
        task: &TaskText,
        run: &Run,
        is_too_hard: &mut bool,
    ) -> Result<Option<Accusation>> {
        Ok(if run.outcome == Outcome::Unsolvable {
            self.cheaper_plan(task, f64::INFINITY, is_too_hard)?.map(|(plan, cost)| {
                let account = format!("It says that there is no plan, but ours costs {cost}.");
                (Fault::Unsolvable, account, Some(plan))
            })
        } else if let Some(theirs) = run.optimal_cost(&self.planner) {
            self.cheaper_plan(task, theirs, is_too_hard)?.map(|(plan, ours)| {
                (
                    Fault::Suboptimal,
                    format!("Its plan costs {theirs}, and ours {ours}."),
                    Some(plan),
                )
            })
        } else {
            None
        })
    }

    /// Runs the rival, if there is one, and repeats a race that the planner loses by far.
    fn race_rival(
        &mut self,
        task: &TaskText,
        limit: f64,
        own: &Run,
        examination: &mut Examination,
    ) -> Result<Option<Accusation>> {
        let Some((rival, factor)) = self.rival.clone() else { return Ok(None) };
        let Some(other) = self.allowance.run(&rival, task, limit, 0)? else { return Ok(None) };
        examination.is_too_hard |= other.outcome.hit_a_limit();
        examination.race = self.race([own, &other]);
        let is_slower = |[own, other]: [f64; 2]| own >= factor * other.max(NOISE);
        if !examination.race.is_some_and(is_slower) {
            return Ok(None);
        }
        for repetition in 1..=CONFIRMATIONS {
            let [own, other] =
                [&self.planner, &rival].map(|it| self.allowance.run(it, task, limit, repetition));
            let race = own?.zip(other?).and_then(|(own, other)| self.race([&own, &other]));
            if !race.is_some_and(is_slower) {
                return Ok(None);
            }
        }
        let bound = if own.outcome == Outcome::Solved { "" } else { "more than " };
        let [ours, theirs] = [own, &other].map(|it| seconds(it.seconds()));
        let account = format!("It takes {bound}{ours}, and {} takes {theirs}.", rival.name);
        Ok(Some((Fault::Slower, account, self.allowance.output(&other)?.plan)))
    }

    /// A valid plan that costs less than `bound`, with its cost: the witness, or else one of our planners'.
    fn cheaper_plan(
        &mut self,
        task: &TaskText,
        bound: f64,
        is_too_hard: &mut bool,
    ) -> Result<Option<(String, f64)>> {
        let Some((domain, problem)) = task.read() else { return Ok(None) };
        if let Some(plan) = &task.witness
            && let Verdict::Valid { cost, .. } =
                validate(&domain, &problem, &Source::new("the plan", plan))
            && is_cheaper(cost, bound)
        {
            return Ok(Some((plan.clone(), cost)));
        }
        for reference in &self.references[usize::from(problem.is_numeric)] {
            let Some(run) = self.allowance.run(reference, task, REFERENCE_LIMIT, 0)? else { break };
            if matches!(run.outcome, Outcome::Solved | Outcome::Unsolvable) {
                let cost = run.cost().filter(|&cost| is_cheaper(cost, bound));
                return Ok(self.allowance.output(&run)?.plan.zip(cost));
            }
            *is_too_hard |= run.outcome.hit_a_limit();
        }
        Ok(None)
    }

    fn race(&self, runs: [&Run; 2]) -> Option<[f64; 2]> {
        let is_timed =
            runs.iter().all(|run| matches!(run.outcome, Outcome::Solved | Outcome::OutOfTime));
        let has_winner = runs.iter().any(|run| run.outcome == Outcome::Solved);
        (is_timed && has_winner)
            .then(|| [0, 1].map(|at| (runs[at].seconds() - self.start_up[at]).max(0.0)))
    }
}

fn check(task: &TaskText, plan: &str) -> Option<Verdict> {
    task.read().map(|(domain, problem)| validate(&domain, &problem, &Source::new("the plan", plan)))
}
