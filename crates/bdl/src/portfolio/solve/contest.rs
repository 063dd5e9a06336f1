//! The members of a portfolio at work: a thread for each core, and the best plan between them.

use std::{
    panic,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use bdl_exec::{End, Limits, Member, Planner, Spare, Stage, Standing};
use bdl_pddl::read_plan;
use bdl_portfolio::{Portfolio, Schedule, Target};
use bdl_runs::Outcome;

use super::{Found, MemberRun, Solution};
use crate::Result;

/// Without a plan, the portfolio's outcome is the first of these that a member had.
const MOST_TELLING: [Outcome; 7] = [
    Outcome::Unsolvable,
    Outcome::OutOfTime,
    Outcome::OutOfWallTime,
    Outcome::OutOfMemory,
    Outcome::GaveUp,
    Outcome::InvalidPlan,
    Outcome::Crashed,
];

pub(super) struct Contest<'a> {
    stage: &'a Stage<'a>,
    planners: &'a [Arc<Planner>],
    /// Whether it looks for better plans after the first.
    goes_on: bool,
    /// Whether its plan will be taken for optimal, so that no member's best so far may count.
    wants_the_best: bool,
    listener: &'a Listener<'a>,
    state: Mutex<State>,
}

type Listener<'a> = dyn Fn(Event<'_>) -> Result<()> + Sync + 'a;

/// Told one at a time.
pub(super) enum Event<'a> {
    Improved(&'a Found),
    /// With what the member printed.
    Ended(&'a MemberRun, &'a [u8]),
}

#[derive(Default)]
struct State {
    best: Option<Found>,
    members: Vec<MemberRun>,
}

/// A member that has been started.
struct Entrant<'a> {
    planner: &'a Planner,
    member: Member<'a>,
    standing: Standing,
}

impl<'a> Contest<'a> {
    pub(super) fn new(
        stage: &'a Stage<'a>,
        portfolio: &Portfolio,
        planners: &'a [Arc<Planner>],
        listener: &'a Listener<'a>,
    ) -> Self {
        let wants_the_best =
            portfolio.optimal || planners.iter().all(|it| it.optimal == Some(true));
        let goes_on = portfolio.target == Target::Quality && !wants_the_best;
        Self { stage, planners, goes_on, wants_the_best, listener, state: Mutex::default() }
    }

    /// The lanes have equal parts of the memory, and of the time that is not `spent` already.
    pub(super) fn run(self, lanes: &[Schedule], spent: Duration) -> Result<Solution> {
        let limits = self.stage.limits;
        let seconds = limits.cpu.saturating_sub(spent).as_secs_f64() / lanes.len() as f64;
        let memory = limits.memory / lanes.len() as u64;
        let run =
            |lane| self.run_lane(lane, seconds, memory).inspect_err(|_| self.stage.stop.request());
        thread::scope(|scope| {
            let others: Vec<_> =
                lanes[1..].iter().map(|lane| scope.spawn(move || run(lane))).collect();
            let first = run(&lanes[0]);
            let joined = others.into_iter().map(|other| other.join());
            joined
                .map(|it| it.unwrap_or_else(|panic| panic::resume_unwind(panic)))
                .fold(first, Result::and)
        })?;

        let State { best, members } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let outcomes: Vec<Outcome> = members.iter().filter_map(|run| run.outcome).collect();
        let outcome = match best {
            Some(_) => Some(Outcome::Solved),
            None => MOST_TELLING
                .into_iter()
                .find(|it| outcomes.contains(it))
                .or(outcomes.first().copied()),
        };
        Ok(Solution { outcome: outcome.unwrap_or(Outcome::OutOfTime), best, members })
    }

    fn run_lane(&self, schedule: &Schedule, seconds: f64, memory: u64) -> Result<()> {
        let mut turns = schedule.turns(seconds);
        let (mut suspended, mut spare): (Vec<Entrant<'_>>, _) = (Vec::new(), None);
        while let Some((name, seconds)) = turns.take().filter(|_| !self.stage.stop.is_requested()) {
            let later = turns.share(name).map(|share| share * (turns.left() - seconds));
            let earlier = suspended.iter().position(|entrant| entrant.planner.name == *name);
            let resumed = earlier.map(|index| suspended.remove(index));
            let room = memory.saturating_sub(suspended.iter().map(|it| it.standing.memory).sum());
            let mut entrant = match resumed {
                Some(entrant) => entrant,
                None => self.enter(name, seconds + later.unwrap_or(0.0), room, spare.take())?,
            };
            let before = entrant.standing.used;
            self.give_turn(&mut entrant, before + duration(seconds), room)?;
            if later.is_none() {
                self.dismiss(&mut entrant)?;
            }
            turns.spend(entrant.standing.used.saturating_sub(before).as_secs_f64());
            if entrant.standing.end.is_some() {
                turns.retire(name);
                spare = Some(entrant.member.into_spare());
            } else {
                suspended.push(entrant);
            }
        }
        // The latest goes first: it may have the plan, whether or not it had time to exit.
        suspended.iter_mut().rev().try_for_each(|entrant| self.dismiss(entrant))
    }

    fn enter(
        &self,
        name: &str,
        seconds: f64,
        memory: u64,
        spare: Option<Spare>,
    ) -> Result<Entrant<'a>> {
        let planner = self.planners.iter().find(|planner| planner.name == name);
        let planner = planner.expect("the members of all schedules were found");
        let share = Limits::new(duration(seconds), memory);
        let bound = self.state().best.as_ref().map(|best| best.plan.cost);
        let member = Member::new(self.stage, Arc::clone(planner), share, bound, spare)?;
        Ok(Entrant { planner, member, standing: Standing::default() })
    }

    /// A member is also suspended for each plan that it writes, and then goes on with its turn.
    fn give_turn(&self, entrant: &mut Entrant<'_>, until: Duration, memory: u64) -> Result<()> {
        loop {
            entrant.standing = entrant.member.take_turn(until, memory)?;
            self.consider(entrant)?;
            let Standing { used, end, .. } = &entrant.standing;
            if end.is_some() || *used >= until || self.stage.stop.is_requested() {
                return Ok(());
            }
        }
    }

    fn dismiss(&self, entrant: &mut Entrant<'_>) -> Result<()> {
        if entrant.standing.end.is_none() {
            entrant.standing = entrant.member.end()?;
            self.consider(entrant)?;
        }
        Ok(())
    }

    /// Takes note of a member's plan and of its end, and stops all if that settles the matter.
    fn consider(&self, Entrant { planner, standing, .. }: &Entrant<'_>) -> Result<()> {
        let mut state = self.state();
        let was_stopped = self.stage.stop.is_requested();
        let vouches = planner.optimal == Some(true) || self.wants_the_best;
        let is_optimal = vouches && standing.end.as_ref().is_some_and(|end| end.is_final);
        let plan = standing.plan.as_ref().filter(|_| is_optimal || !self.wants_the_best);
        if let Some((plan, text)) = plan {
            match &mut state.best {
                Some(best) if best.plan.cost <= plan.cost => best.is_optimal |= is_optimal,
                best => {
                    let (planner, text) = (planner.name.clone(), text.clone());
                    let steps = read_plan(&text, |name| self.stage.task.0.has_action(name));
                    let steps = steps.expect("the validator has read it");
                    let found =
                        best.insert(Found { planner, plan: *plan, steps, text, is_optimal });
                    (self.listener)(Event::Improved(found))?;
                }
            }
            if is_optimal || !self.goes_on {
                self.stage.stop.request();
            }
        }
        let Some(end @ End { outcome, is_false_start, log, .. }) = &standing.end else {
            return Ok(());
        };
        // Only an optimal planner is sure to be complete. Under a bound, it proves the best plan best.
        if *outcome == Outcome::Unsolvable && vouches {
            self.stage.stop.request();
        }
        let (outcome, cause) = match outcome {
            _ if was_stopped && plan.is_none() => (None, None),
            Outcome::Solved if plan.is_none() => (
                Some(Outcome::GaveUp),
                Some("did not finish, so its plan may not be the best".into()),
            ),
            _ => (Some(*outcome), end.cause.clone()),
        };
        let run = MemberRun {
            planner: planner.name.clone(),
            is_false_start: *is_false_start && outcome.is_some(),
            outcome,
            seconds: standing.cpu.as_secs_f64(),
            cost: plan.map(|(plan, _)| plan.cost),
            cause,
        };
        (self.listener)(Event::Ended(&run, log))?;
        state.members.push(run);
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Rounding can leave a share a hair below zero.
fn duration(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.max(0.0))
}
