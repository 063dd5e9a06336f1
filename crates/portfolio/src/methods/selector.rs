//! What Ferber and Seipp's selectors share: a label for each planner, and a pick of the best.

use super::{Setting, Settings, settings::Values};
use crate::{
    Schedule,
    allot::{Allotment, STEPS, greedy, seconds, within_size},
    models::{Examples, Model},
    policy::{Label, Pick, Policy},
    training::{Example, Training, Weights},
};

pub(super) const LABEL: Setting = Setting {
    name: "label",
    default: "solved",
    help: "what is predicted; under the other targets, `solved` is their score",
    values: Values::Words(&["solved", "time", "log-time"]),
};

pub(super) const PRESOLVE: Setting = Setting {
    name: "presolve",
    default: "0",
    help: "the share of the limit for a greedy schedule that runs before the pick",
    values: Values::Real(0.0, 0.9),
};

pub(super) const BACKUPS: Setting = Setting {
    name: "backups",
    default: "0",
    help: "how many of the pick's best complements run after it, each as long as the pick",
    values: Values::Whole(0, 100),
};

/// The time label of an unsolved run, in limits: the published 10,000 seconds against 1800.
const PENALTY: f64 = 10_000.0 / 1800.0;
/// Shorter times are noise, which the logarithm would blow up.
const SHORTEST: f64 = 0.01;

pub(super) fn chosen_label(settings: &Settings) -> Label {
    match settings.word(&LABEL) {
        "time" => Label::Time,
        "log-time" => Label::LogTime,
        _ => Label::Solved,
    }
}

/// What a model should predict for each planner on a task.
pub(super) fn labels(label: Label, task: &Example<'_>, training: &Training<'_>) -> Vec<f64> {
    let times = task.runs.iter().map(|run| run.time.unwrap_or(PENALTY * training.limit));
    match label {
        Label::Solved | Label::Votes => task.scores.clone(),
        Label::Time => times.collect(),
        Label::LogTime => times.map(|time| time.max(SHORTEST).ln()).collect(),
    }
}

/// The training tasks, labelled for a model.
pub(super) fn examples<'a>(
    training: &'a Training<'_>,
    weights: Weights,
    label: impl Fn(&Example<'_>) -> Vec<f64>,
) -> Examples<'a> {
    Examples {
        inputs: training.tasks.iter().map(|task| &task.features[..]).collect(),
        labels: training.tasks.iter().map(label).collect(),
        weights: training.weights(weights),
    }
}

/// The selector that picks by what `fit` makes of the settings' labels.
pub(super) fn regress(
    training: &Training<'_>,
    settings: &Settings,
    fit: impl FnOnce(&Examples<'_>) -> Model,
) -> Policy {
    let label = chosen_label(settings);
    let model = fit(&examples(training, settings.weights(), |task| labels(label, task, training)));
    pick(training, settings, label, model)
}

/// Surrounds each possible pick with the settings' pre-solver and back-ups.
pub(super) fn pick(
    training: &Training<'_>,
    settings: &Settings,
    label: Label,
    model: Model,
) -> Policy {
    let demands = training.demands(Weights::Domains);
    let backups = settings.number::<usize>(&BACKUPS).min(training.size - 1);
    let room =
        if training.size < demands.planners() { training.size - 1 - backups } else { usize::MAX };
    let budget = (settings.number::<f64>(&PRESOLVE) * f64::from(STEPS)) as u32;
    let presolver = within_size(&demands, room, |demands| {
        greedy(demands, Allotment::none(demands.planners()), budget)
    });
    let share = (STEPS - presolver.total()) / (1 + backups as u32);

    let schedule = |pick: usize| {
        let (mut members, mut allotment) = (vec![pick], presolver.clone());
        while members.len() <= backups {
            allotment.0[members[members.len() - 1]] += share;
            let earned = demands.earnings(&allotment);
            let others = (0..demands.planners()).filter(|planner| !members.contains(planner));
            let gains = others
                .map(|other| (demands.gain(&earned, other, allotment.0[other] + share), other));
            let best = gains.max_by(|a, b| a.0.total_cmp(&b.0));
            members.push(best.expect("there are fewer back-ups than planners").1);
        }
        let before = presolver.0.iter().map(|&steps| seconds(steps, training.limit)).enumerate();
        let each = seconds(STEPS - presolver.total(), training.limit) / members.len() as f64;
        Schedule::new(before.chain(members.iter().map(|&member| (member, each))))
            .named(training.planners)
    };
    Policy::Pick(Pick { label, schedules: (0..demands.planners()).map(schedule).collect(), model })
}
