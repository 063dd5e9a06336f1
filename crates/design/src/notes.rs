//! Where a set falls short, or why there is none, in the terms of its spec.

use bdl_scaling::{OUT_OF_REACH, Role, TimeScale};
use bdl_spec::{Attribute, Origin, Range, Spec};
use itertools::Itertools;

use crate::{
    brief::Brief,
    choice::Choice,
    explanation::seconds,
    objective::{Miss, Unmet, Wish},
};

/// Forecasts of how many tasks are solved are no more exact than this.
pub(crate) const CLOSE_ENOUGH: usize = 3;

impl Choice {
    /// Where the set falls short of what a user may expect of it.
    pub fn notes(&self, spec: &Spec, scale: TimeScale) -> Vec<String> {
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
        notes.extend(self.gap(spec, scale).into_iter().chain(self.ceiling(spec, scale)));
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

    /// The widest jump by more than a factor of ten that begins within the time limit.
    fn gap(&self, spec: &Spec, scale: TimeScale) -> Option<String> {
        let efforts = self.efforts();
        let jump = |&at: &usize| efforts[at] / efforts[at - 1].max(scale.floor(self.scaled_to));
        let within_limit = (1..efforts.len()).filter(|&at| efforts[at - 1] < scale.limit());
        let at = within_limit
            .max_by(|a, b| jump(a).total_cmp(&jump(b)))
            .filter(|it| jump(it) > OUT_OF_REACH)?;
        Some(format!(
            "The set has a gap: the forecast jumps from {} to {} between tasks {at} and {}, so it \
             cannot tell planners apart that differ by less. For finer steps, {}.",
            seconds(efforts[at - 1]),
            seconds(efforts[at]),
            at + 1,
            widen(spec, Toward::Finer)
        ))
    }

    /// A last task that is not even half as hard as it should be. A pool's designer says that itself.
    fn ceiling(&self, spec: &Spec, scale: TimeScale) -> Option<String> {
        let limits = self.efforts().last()? / scale.limit();
        (limits < 0.5 * OUT_OF_REACH && !matches!(spec.origin(), Origin::Pool(_))).then(|| {
            format!(
                "The set has a ceiling: its hardest task is forecast at only {limits:.1} time limits, \
                 so a somewhat better planner will solve all of it. For harder tasks, {}.",
                widen(spec, Toward::Harder)
            )
        })
    }

    fn efforts(&self) -> Vec<f64> {
        self.steps().iter().map(|(_, step)| step.estimates[self.scaled_to].effort).collect()
    }
}

impl Unmet {
    /// Names the hard constraint that no set meets, and the range in the spec that stands in its way.
    pub fn explain(self, spec: &Spec, brief: &Brief) -> String {
        let (tasks, limit) = (brief.tasks, brief.time_limit);
        let (constraint, help) = match self {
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
            Unmet::Stopped => return "the solver stopped before it had found a set".into(),
        };
        format!("no set for {} {constraint}\nhelp: {help}", spec.name())
    }
}

#[derive(Clone, Copy)]
enum Toward {
    Easier,
    Harder,
    Finer,
    Either,
}

fn widen(spec: &Spec, toward: Toward) -> String {
    let growing = spec.attributes().iter().filter(|it| !matches!(it.range, Range::Choice(_)));
    let ranges = growing.map(|attribute| format!("`{attribute}`")).join(" or ");
    match (spec.origin(), toward) {
        (Origin::Pool(_), _) => "add such tasks to the pool".to_owned(),
        (_, Toward::Easier) => format!("allow a lower base in {ranges}"),
        (_, Toward::Harder)
            if spec.attributes().iter().any(|it| it.name == Attribute::ACCELERATION) =>
        {
            format!("allow more acceleration, or a steeper slope in {ranges}")
        }
        (_, Toward::Harder) => {
            format!(
                "allow a steeper slope in {ranges}, or add `accelerate choice(0, 0.1, 0.2, 0.3)`"
            )
        }
        (_, Toward::Finer) => "give the spec a parameter that adds less at a time".to_owned(),
        (_, Toward::Either) => format!("allow more bases and slopes in {ranges}"),
    }
}
