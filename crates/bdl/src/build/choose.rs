//! From sequences with forecasts to the stretches that form the set, or to why there are none.

use std::collections::BTreeMap;

use bdl_scaling::{Estimate, PerRole, Role, TimeScale};
use bdl_select::{Miss, Sequence, Task, Unmet, Wish, Wishes, select};
use bdl_spec::{Origin, Range, Spec};
use itertools::Itertools;

use crate::Error;

/// Forecasts of how many tasks are solved are no more exact than this.
const CLOSE_ENOUGH: usize = 3;

/// Tasks in order, of which the set may take a stretch. A `K` names a task.
#[derive(Clone)]
pub(super) struct Offer<K> {
    pub(super) description: String,
    pub(super) penalty: f64,
    /// Added to the penalty, for this choice only.
    pub(super) handicap: f64,
    pub(super) steps: Vec<Step<K>>,
}

impl<K: Clone> Offer<K> {
    pub(super) fn tasks(&self) -> Vec<K> {
        self.steps.iter().map(|step| step.task.clone()).collect()
    }
}

#[derive(Clone)]
pub(super) struct Step<K> {
    pub(super) task: K,
    pub(super) estimates: PerRole<Estimate>,
    pub(super) quotas: Vec<bool>,
}

pub(super) struct Choice<K> {
    pub(super) scaled_to: Role,
    /// The chosen offers, cut down to their chosen steps.
    pub(super) parts: Vec<Offer<K>>,
    misses: Vec<Miss>,
}

/// The best set for the state of the art or, if no task is hard for that, for the baseline.
pub(super) fn choose<K: Clone + Ord>(
    offers: &[Offer<K>],
    wishes: &Wishes,
) -> Result<Choice<K>, Unmet> {
    match choose_for(Role::StateOfTheArt, offers, wishes) {
        Err(Unmet::HardEnd { .. }) => choose_for(Role::Baseline, offers, wishes),
        result => result,
    }
}

fn choose_for<K: Clone + Ord>(
    role: Role,
    offers: &[Offer<K>],
    wishes: &Wishes,
) -> Result<Choice<K>, Unmet> {
    let mut identities = BTreeMap::new();
    let mut task = |step: &Step<K>| {
        let unused = identities.len();
        Task {
            identity: *identities.entry(step.task.clone()).or_insert(unused),
            baseline_effort: step.estimates.baseline.effort,
            effort: step.estimates[role].effort,
            chance_solved: step.estimates[role].chance_solved,
            quotas: step.quotas.clone(),
        }
    };
    let sequences = offers.iter().map(|offer| Sequence {
        penalty: offer.penalty + offer.handicap,
        tasks: offer.steps.iter().map(&mut task).collect(),
    });
    let selection = select(&sequences.collect_vec(), wishes)?;
    let parts = selection.parts.into_iter().map(|part| {
        let offer = &offers[part.sequence];
        Offer {
            steps: offer.steps[part.steps].to_vec(),
            description: offer.description.clone(),
            ..*offer
        }
    });
    Ok(Choice { scaled_to: role, parts: parts.collect(), misses: selection.misses })
}

impl<K> Choice<K> {
    /// The steps with the position of their part, easiest first.
    pub(super) fn steps(&self) -> Vec<(usize, &Step<K>)> {
        let parts = self.parts.iter().enumerate();
        let steps =
            parts.flat_map(|(index, part)| part.steps.iter().map(move |step| (index, step)));
        let effort = |step: &Step<K>| step.estimates[self.scaled_to].effort;
        steps.sorted_by(|(_, a), (_, b)| effort(a).total_cmp(&effort(b))).collect()
    }

    /// Where the set falls short of what a user may expect of it.
    pub(super) fn notes(&self, spec: &Spec, scale: TimeScale) -> Vec<String> {
        let mut notes = Vec::new();
        if self.scaled_to == Role::Baseline {
            notes.push(format!(
                "No sequence was found that the state of the art is expected to find \
                 hard, so the set is scaled to the baseline. For harder tasks, {}.",
                widen(spec, Toward::Harder)
            ));
        }
        let baseline = self.steps().into_iter().map(|(_, step)| step.estimates.baseline.effort);
        let easiest = baseline.fold(f64::INFINITY, f64::min);
        if easiest > scale.trivial() {
            notes.push(format!(
                "Even the smallest tasks are not trivial for the baseline. They would be at a time \
                 limit of {:.0}s.",
                scale.limit_making_trivial(easiest).ceil()
            ));
        }
        for Miss { wish, count, wanted } in &self.misses {
            let (least, most) = (wanted.start(), wanted.end());
            match wish {
                Wish::Quota(quota) => {
                    let quota = &spec.quotas()[*quota].text;
                    notes.push(format!("`{quota}` is not met: the set has {count}."));
                }
                Wish::Solved if count.abs_diff(*count.clamp(least, most)) > CLOSE_ENOUGH => notes.push(format!(
                    "The {} is expected to solve {count} tasks, where {least} to {most} would be \
                     ideal. No sequence that was found allows that.",
                    self.scaled_to
                )),
                Wish::Trivial | Wish::Easy | Wish::Solved => {}
            }
        }
        notes
    }
}

/// Names the hard constraint that no set meets, and the range in the spec that stands in its way.
pub(super) fn explain(unmet: Unmet, spec: &Spec, wishes: &Wishes) -> Error {
    let (tasks, limit) = (wishes.tasks, wishes.scale.limit());
    let (constraint, help) = match unmet {
        Unmet::EasyStart { easiest } => (
            format!(
                "starts with an easy task: the easiest is forecast at {easiest:.2}s of {limit}s"
            ),
            format!("{}, or raise --time-limit", widen(spec, Toward::Easier)),
        ),
        Unmet::HardEnd { hardest } => (
            format!(
                "ends with a task that is out of reach: the hardest is forecast at {hardest:.2}s \
                 of {limit}s, even for the baseline"
            ),
            format!("{}, or lower --time-limit", widen(spec, Toward::Harder)),
        ),
        Unmet::TooFewTasks => (
            format!("has {tasks} different tasks in sequences that run from easy to hard"),
            format!("{}, or lower --tasks", widen(spec, Toward::Either)),
        ),
        Unmet::TooManySteps => (
            format!("gets from a trivial task to one out of reach within {tasks} tasks"),
            format!("{}, or raise --tasks", widen(spec, Toward::Harder)),
        ),
        Unmet::Stopped => return Error::internal("the solver stopped before it had found a set"),
    };
    Error::input(format_args!("no set for {} {constraint}\nhelp: {help}", spec.name()))
}

#[derive(Clone, Copy)]
enum Toward {
    Easier,
    Harder,
    Either,
}

fn widen(spec: &Spec, toward: Toward) -> String {
    let growing = spec.attributes().iter().filter(|it| !matches!(it.range, Range::Choice(_)));
    let ranges = growing.map(|attribute| format!("`{attribute}`")).join(" or ");
    match (spec.origin(), toward) {
        (Origin::Pool(_), _) => "add such tasks to the pool".to_owned(),
        (_, Toward::Easier) => format!("allow a lower base in {ranges}"),
        (_, Toward::Harder) => format!("allow a steeper slope in {ranges}"),
        (_, Toward::Either) => format!("allow more bases and slopes in {ranges}"),
    }
}
