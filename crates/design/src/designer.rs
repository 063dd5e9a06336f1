//! How the budget of a generator's set is spent.
//!
//! Tuning comes first: short runs that find smooth sequences. Then, in rounds, the objective drafts
//! a set, and long runs test where the draft's sequences stop being solvable.

use bdl_optimize::{Goal, Method, NoSequence, Optimizer, Settings};
use bdl_scaling::{Role, TimeScale, USUAL_TASKS};
use bdl_spec::{Parameters, Spec};
use itertools::Itertools;

use crate::{
    brief::{Brief, Constants},
    calibration::Calibration,
    explanation::seconds,
    probe::{Observation, Probe, Prober},
    races::Races,
    records::{RecordedTask, Records},
    sequence::Sequence,
    shortlist::Shortlist,
};

/// Spends a budget on finding the sequences for a set, and on forecasting their tasks.
pub struct Designer<'a> {
    spec: &'a Spec,
    brief: &'a Brief,
    scale: TimeScale,
    optimizer: Optimizer,
    races: Races<SeededTask>,
    /// Whether the state of the art has several planners.
    has_several_strong_planners: bool,
    /// What the rounds at the frontier share.
    frontier_budget: f64,
    /// How many rounds have begun. It is 0 during tuning.
    rounds: usize,
    explanations: Vec<String>,
}

/// What a generator is to be called with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeededTask {
    /// Its parameters.
    pub parameters: Parameters,
    /// Its seed, which no task of the set will have.
    pub seed: u64,
}

impl<'a> Designer<'a> {
    /// A designer that has made no probe yet.
    pub fn new(
        spec: &'a Spec,
        brief: &'a Brief,
        calibration: &Calibration,
        records: Records,
    ) -> Result<Self, NoSequence> {
        let (&Calibration { scale, budget, .. }, Constants { policy, priors, tuning }) =
            (calibration, brief.constants);
        // A small budget does not cut tuning short, as a probe or two at the limit would not make up for that.
        let share = policy.tuning_share * budget.max(Brief::BUDGET_IN_LIMITS * scale.limit());
        let settings = Settings {
            track: brief.track,
            scale,
            memory_limit: brief.memory_limit,
            length: brief.tasks.max(USUAL_TASKS),
            seed: brief.seed,
            budget: if brief.method == Method::Model { budget.min(share) } else { budget },
            method: brief.method,
        };
        let mut optimizer =
            Optimizer::with(spec, settings, calibration.panel.clone(), priors, tuning)?;
        let explanation = format!(
            "Tuning looks for smooth sequences. It has {} recorded runs, and {} for new ones of up to {}.",
            records.tasks.iter().map(|task| task.endings.len()).sum::<usize>(),
            seconds(settings.budget),
            seconds(scale.cut_off()),
        );
        for RecordedTask { parameters, endings } in &records.tasks {
            optimizer.learn_task(parameters, endings);
        }
        records.sequences.into_iter().for_each(|sequence| optimizer.consider(sequence));
        Ok(Self {
            spec,
            brief,
            scale,
            optimizer,
            races: Races::new(calibration, None),
            has_several_strong_planners: calibration.panel.roles.state_of_the_art.len() > 1,
            frontier_budget: budget - settings.budget,
            rounds: 0,
            explanations: vec![explanation],
        })
    }

    /// The sequences to choose the set from.
    pub fn finish(mut self) -> Shortlist {
        self.shortlist()
    }

    fn shortlist(&mut self) -> Shortlist {
        Shortlist::new(self.optimizer.candidates(), self.spec, self.brief, self.scale)
    }

    /// Drafts a set, and aims the next probes at it. Returns whether a round was left.
    fn begin_round(&mut self) -> bool {
        // A round should afford two probes.
        let affordable = (self.frontier_budget / (2.0 * self.scale.limit())) as usize;
        let has_challenge = self.has_several_strong_planners && affordable > 1;
        let rounds =
            affordable.max(1).min(self.brief.constants.policy.rounds + usize::from(has_challenge));
        if self.rounds == rounds || self.frontier_budget <= 0.0 {
            return false;
        }
        let shortlist = self.shortlist();
        self.rounds += 1;
        // The challenge may still change the shortlist, so its sequences have no names until then.
        if self.rounds == 1 + usize::from(has_challenge) {
            self.explanations.push(shortlist.summary());
        }
        let (parts, purpose) = worth_probing(&shortlist);
        let tasks = |part: &Sequence| {
            part.steps.iter().map(|it| shortlist.parameters(it).clone()).collect()
        };
        let budget = self.frontier_budget / rounds as f64;
        let (goal, purpose) = match self.rounds {
            1 if has_challenge => (
                Goal::Panel,
                "They test whether a planner that has lost on small tasks wins on large ones."
                    .into(),
            ),
            _ => (Goal::Frontier, purpose),
        };
        self.optimizer.aim_at(&parts.iter().map(tasks).collect_vec(), goal, budget);
        let (round, budget) = (self.rounds, seconds(budget));
        self.explanations.push(format!(
            "Round {round} of {rounds} has {budget} for runs of up to the full limit. {purpose}"
        ));
        true
    }
}

/// The parts of the best draft, and what probing them is for. If no draft is hard for the state of
/// the art, the forecast may be wrong, and it is best tested where it is most extreme.
fn worth_probing(shortlist: &Shortlist) -> (Vec<Sequence>, String) {
    match shortlist.draft() {
        Ok(draft) if draft.scaled_to == Role::StateOfTheArt => {
            let sizes = draft
                .parts
                .iter()
                .map(|it| format!("{} tasks of {}", it.steps.len(), it.id))
                .join(" and ");
            let solved = draft.expected_coverage(draft.scaled_to);
            (
                draft.parts,
                format!(
                    "They test the best draft: {sizes}, with {solved:.0} forecast to be solved."
                ),
            )
        }
        draft => {
            let mut parts = draft.map(|draft| draft.parts).unwrap_or_default();
            parts.extend(shortlist.hardest().cloned());
            let ids = parts.iter().map(|part| part.id).unique().join(" and ");
            (
                parts,
                format!(
                    "No draft ends out of the reach of the state of the art, so they test {ids}."
                ),
            )
        }
    }
}

impl Prober for Designer<'_> {
    type Task = SeededTask;

    fn ask(&mut self, max: usize) -> Vec<Probe<SeededTask>> {
        loop {
            for probe in self.optimizer.ask(self.races.room(max)) {
                let task = SeededTask { parameters: probe.parameters, seed: probe.seed };
                self.races.start(probe.id, (probe.role, probe.planner), task, probe.limit);
            }
            if max == 0 || !self.races.is_idle() || !self.begin_round() {
                return self.races.hand_out(max);
            }
        }
    }

    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        let race =
            self.races.tell(id, observation, |lacking| self.optimizer.extend(id, lacking))?;
        let (planner, run) = race.decisive();
        let (charge, ending) = (race.charge(), run.ending());
        self.optimizer.tell(id, bdl_optimize::Observation { charge, ending });
        if self.rounds > 0 {
            let (name, task) =
                (&self.brief.planners[planner], self.spec.describe(&race.task.parameters));
            self.explanations.push(format!(
                "  `{name}` on {task}: {} after {}",
                run.outcome,
                seconds(run.seconds)
            ));
        }
        Some(planner)
    }

    fn explanations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.explanations)
    }
}
