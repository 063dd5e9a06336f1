//! Which runs to buy next: those that say most about the good sequences, per second.

use std::collections::{BTreeMap, BTreeSet};

use bdl_model::{Normal, dot};
use bdl_scaling::{Role, TIMES_JUDGED};
use bdl_spec::Parameters;

use super::worlds::Window;
use crate::{
    Ending, Forecaster,
    forecast::{Prediction, Runtime},
    information::Doubt,
};

/// A run's limit lies so many deviations above its expected time. More would buy little.
const HEADROOM: f64 = 1.0;

/// Generating a task and starting a run is not free, though it is not charged: so many floors.
const OVERHEAD: f64 = 0.1;

/// An error in a task's level matters less where seeds scatter more, but only beyond this variance.
const TOLERANCE: f64 = 0.25;

/// How much an error in the logarithm of the noise matters, beside one in the level.
const NOISE_WEIGHT: f64 = 0.3;

/// The weight of a task that comes after those whose times are judged.
const LATE_WEIGHT: f64 = 0.3;

/// Where seeds play no part, a run is repeated only if its limit was under this share of the new one.
const WORTH_REPEATING: f64 = 0.75;

/// Planning takes time in the square of the offers, and so many cover any sequence's window.
const MOST_PER_TARGET: usize = 30;

/// A run that is planned.
pub(crate) struct Order {
    pub role: Role,
    pub task: Parameters,
    pub limit: f64,
    /// The seconds that it is expected to take.
    pub cost: f64,
}

/// The runs of one role that are on offer, and what each would teach.
pub(crate) struct Market {
    role: Role,
    offers: Vec<Offer>,
    levels: Doubt,
    noises: Doubt,
    overhead: f64,
    is_deterministic: bool,
}

struct Offer {
    task: Parameters,
    limit: f64,
    cost: f64,
    /// The variance that a result has from its seed, raised by the risk that it is only a bound.
    blur: f64,
    /// The information on the noise's logarithm.
    noise_information: f64,
    /// The chance that the run is worth making and says anything.
    usable: f64,
}

impl Market {
    /// A market for the tasks of the `targets` in or near the window, and for the `pending` ones.
    pub(crate) fn new(
        forecaster: &Forecaster,
        role: Role,
        window: Window,
        (targets, pending): (&[Vec<Parameters>], &[&Parameters]),
        is_deterministic: bool,
    ) -> Self {
        let runtime = forecaster.runtime(role);
        let features = |task: &_| runtime.basis.features(&forecaster.axes().coordinates(task));
        let mut weights: BTreeMap<&Parameters, f64> = BTreeMap::new();
        for target in targets {
            let predictions = target.iter().map(|task| runtime.predict(&features(task)));
            for (at, weight) in relevance(predictions, window, runtime.resolution) {
                *weights.entry(&target[at]).or_default() += weight;
            }
        }
        let wanted: BTreeSet<&Parameters> = weights.keys().copied().collect();
        for task in pending {
            weights.entry(task).or_default();
        }

        let (mut offers, mut levels, mut noises) = (Vec::new(), Vec::new(), Vec::new());
        for (&task, &weight) in &weights {
            let features = features(task);
            let prediction = runtime.predict(&features);
            let mut offer = Offer::new(task, prediction, runtime, window);
            let settles = |ending: Ending| ending.settles(WORTH_REPEATING * offer.limit);
            let is_settled = is_deterministic && forecaster.endings(role, task).any(settles);
            // A region without data promises much, so the risk of failing there must weigh heavily.
            let chance_to_work = 1.0 - forecaster.chance_failed(role, task);
            offer.usable = f64::from(wanted.contains(task) && !is_settled) * chance_to_work.powi(6);
            offers.push(offer);

            let variance = prediction.run().deviation.powi(2);
            levels.push((
                weight / (variance + TOLERANCE),
                runtime.fit.trend.loadings(&features.trend),
            ));
            let noise = runtime.fit.prior.features(&features.noise, prediction.median.mean);
            let share = prediction.noise.powi(2) / (prediction.noise.powi(2) + TOLERANCE);
            noises.push((NOISE_WEIGHT * weight * share, runtime.fit.noise.loadings(&noise)));
        }
        let doubt = |terms: Vec<(f64, Vec<f64>)>| {
            Doubt::new(terms.iter().map(|term| term.0).collect(), |x, y| {
                dot(&terms[x].1, &terms[y].1)
            })
        };
        let overhead = OVERHEAD * runtime.clock.seconds(window.floor);
        let (levels, noises) = (doubt(levels), doubt(noises));
        let mut market = Self { role, offers, levels, noises, overhead, is_deterministic };
        for task in pending {
            let at = market.offers.iter().position(|offer| offer.task == **task);
            market.buy(at.expect("pending tasks are on offer"));
        }
        market
    }

    /// The best offer, with its gain per second.
    pub(crate) fn best(&self) -> Option<(usize, f64)> {
        let value = |(at, offer): (usize, &Offer)| {
            let (on_level, on_noise) = self.precisions(at);
            let gain = self.levels.gain(at, on_level) + self.noises.gain(at, on_noise);
            (at, offer.usable * gain / (offer.cost + self.overhead))
        };
        let values = self.offers.iter().enumerate().map(value).filter(|&(_, value)| value > 0.0);
        values.max_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    pub(crate) fn buy(&mut self, at: usize) -> Order {
        let (on_level, on_noise) = self.precisions(at);
        self.levels.expect(at, on_level);
        self.noises.expect(at, on_noise);
        let offer = &mut self.offers[at];
        if self.is_deterministic {
            offer.usable = 0.0;
        }
        Order { role: self.role, task: offer.task.clone(), limit: offer.limit, cost: offer.cost }
    }

    fn precisions(&self, at: usize) -> (f64, f64) {
        let offer = &self.offers[at];
        let on_noise = 1.0 / (self.noises.variance(at) + 1.0 / offer.noise_information);
        (1.0 / (self.levels.variance(at) + offer.blur), on_noise)
    }
}

impl Offer {
    fn new(task: &Parameters, prediction: Prediction, runtime: &Runtime, window: Window) -> Self {
        let (run, clock) = (prediction.run(), runtime.clock);
        let limit = (run.mean + HEADROOM * run.deviation + 0.2).clamp(window.floor, window.cut_off);
        // The mean of a log-normal time that is cut off at the limit.
        let tilted = Normal::new(run.mean + run.deviation.powi(2), run.deviation);
        let if_solved = (run.mean + 0.5 * run.deviation.powi(2)).min(300.0).exp();
        let mean =
            if_solved * tilted.chance_below(limit) + limit.exp() * (1.0 - run.chance_below(limit));

        let exact = (run.chance_below(limit) - run.chance_below(runtime.resolution)).max(1e-9);
        let information = run.information_between(runtime.resolution, limit).max(1e-9);
        let seeds_share = (prediction.noise / run.deviation).powi(2);
        Self {
            task: task.clone(),
            limit: clock.seconds(limit),
            cost: clock.seconds(mean.ln()),
            blur: run.deviation.powi(2) / information - prediction.median.deviation.powi(2),
            noise_information: (1.2 * exact * seeds_share.powi(2)).max(1e-9),
            usable: 1.0,
        }
    }
}

/// How much each position of a sequence bears on its penalty, for those worth a thought.
fn relevance(
    predictions: impl ExactSizeIterator<Item = Prediction>,
    window: Window,
    resolution: f64,
) -> Vec<(usize, f64)> {
    let last = predictions.len() - 1;
    let (mut weights, mut judged_before) = (Vec::new(), 0.0);
    for (at, prediction) in predictions.enumerate() {
        let run = Normal::new(prediction.median.mean, prediction.run().deviation.hypot(0.3));
        let in_window =
            run.chance_below(window.cut_off + 0.3) - run.chance_below(window.floor - 0.3);
        let weight = if judged_before > TIMES_JUDGED as f64 { LATE_WEIGHT } else { 1.0 };
        // If all tasks seem too easy, the last one is still the best to look at.
        if run.chance_below(resolution) < 0.9 || at == last {
            weights.push((at, weight * in_window.max(1e-3)));
        }
        judged_before += 1.0 - run.chance_below(window.floor);
        if run.chance_below(window.cut_off) < 0.2 || weights.len() == MOST_PER_TARGET {
            break;
        }
    }
    weights
}
