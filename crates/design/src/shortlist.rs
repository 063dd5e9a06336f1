//! The sequences that a generator's set is chosen from.

use std::{collections::BTreeMap, sync::Arc};

use bdl_optimize::Candidate;
use bdl_scaling::{TimeScale, USUAL_TASKS};
use bdl_spec::{Parameters, Spec};
use itertools::Itertools;

use crate::{
    brief::Brief,
    choice::Choice,
    objective::{Objective, Unmet, Wishes},
    sequence::{Sequence, SequenceId, Step},
};

/// A sequence ends before the first task that is more likely than this to be of no use. Other seeds
/// are tried, so a generator that fails on every second one must stay well below it.
const LIKELY_FAILURE: f64 = 0.7;

/// The optimiser's candidates with their latest forecasts.
pub struct Shortlist {
    sequences: Vec<Sequence>,
    /// The parameters of each task that a step names.
    tasks: Vec<Parameters>,
    objective: Arc<dyn Objective>,
    wishes: Wishes,
}

/// Why a generator gives no task for some parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It fails, or its task is too large. Larger parameters will do no better.
    Failed,
    /// It works, but no seed gives a task that is new, needs a plan and may have one.
    Exhausted,
}

impl Shortlist {
    pub(crate) fn new(
        candidates: Vec<Candidate>,
        spec: &Spec,
        brief: &Brief,
        scale: TimeScale,
    ) -> Self {
        // The penalty is made for sequences of the usual length. Smaller sets take every so many steps.
        let stride = ((USUAL_TASKS - 1) as f64 / (brief.tasks - 1) as f64).max(1.0);
        let (mut numbers, mut all) = (BTreeMap::new(), Vec::new());
        let sequence = |(rank, Candidate { configuration, penalty, corner_cost, tasks })| {
            let usable =
                tasks.iter().take_while(|task| task.chance_failed <= LIKELY_FAILURE).count();
            let positions = (0..).map(|index| (f64::from(index) * stride).round() as usize);
            let steps = positions.map_while(|at| tasks[..usable].get(at)).map(|task| Step {
                task: *numbers.entry(task.parameters.clone()).or_insert_with(|| {
                    all.push(task.parameters.clone());
                    all.len() - 1
                }),
                estimates: task.estimates,
                fastest: task.fastest,
                quotas: (0..spec.quotas().len())
                    .map(|quota| spec.satisfies(quota, &configuration, &task.parameters))
                    .collect(),
            });
            let (steps, description) =
                (steps.collect(), spec.describe_configuration(&configuration));
            Sequence { id: SequenceId(rank), description, penalty, corner_cost, steps }
        };
        let sequences = candidates.into_iter().enumerate().map(sequence).collect();
        Self {
            sequences,
            tasks: all,
            objective: brief.objective.clone(),
            wishes: brief.wishes(spec, scale),
        }
    }

    /// The best set.
    pub fn choose(&self) -> Result<Choice, Unmet> {
        Choice::among(&self.sequences, &*self.objective, &self.wishes)
    }

    /// A good set, found more quickly.
    pub(crate) fn draft(&self) -> Result<Choice, Unmet> {
        Choice::among(
            &self.sequences,
            &*self.objective,
            &Wishes { is_draft: true, ..self.wishes.clone() },
        )
    }

    /// The sequence whose last task is hardest for the state of the art.
    pub(crate) fn hardest(&self) -> Option<&Sequence> {
        let end =
            |it: &Sequence| it.steps.last().map_or(0.0, |it| it.estimates.state_of_the_art.effort);
        self.sequences.iter().max_by(|a, b| end(a).total_cmp(&end(b)))
    }

    /// What tuning has found, for the user.
    pub(crate) fn summary(&self) -> String {
        let penalties = self.sequences.iter().map(|sequence| sequence.penalty);
        let (least, most) = penalties.minmax().into_option().unwrap_or_default();
        let count = self.sequences.len();
        format!(
            "It shortlists {count} sequences, S1 to S{count}, with expected penalties from {least:.1} to {most:.1}."
        )
    }

    /// What the generator receives for a step.
    pub fn parameters(&self, step: &Step) -> &Parameters {
        &self.tasks[step.task]
    }

    /// Takes in that the generator gives no task for a step of `choice`, so that the next choice
    /// avoids it.
    pub fn refuse(&mut self, choice: &Choice, step: &Step, refusal: Refusal) {
        let uses = choice.steps().iter().filter(|(_, other)| other.task == step.task).count();
        for Sequence { steps, .. } in &mut self.sequences {
            match refusal {
                // The generator has little randomness, or ignores its seed.
                Refusal::Exhausted if uses > 1 => self.wishes.may_repeat = false,
                Refusal::Exhausted => steps.retain(|other| other.task != step.task),
                Refusal::Failed => {
                    let is_lost =
                        |other: &Step| is_at_least(&self.tasks[other.task], &self.tasks[step.task]);
                    steps.truncate(steps.iter().position(is_lost).unwrap_or(steps.len()));
                }
            }
        }
    }
}

/// Whether no parameter is smaller than in `floor`, and those without an order are the same.
fn is_at_least(parameters: &Parameters, floor: &Parameters) -> bool {
    parameters.iter().zip(floor.iter()).all(|(value, floor)| {
        value.to_f64().zip(floor.to_f64()).map_or(value == floor, |(value, floor)| value >= floor)
    })
}
