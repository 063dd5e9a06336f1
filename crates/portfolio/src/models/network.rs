//! A multi-layer perceptron: rectified units, squared error, and Adam.

use bdl_stats::mean;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Examples, Scaling};

/// The units of a hidden layer, as Ferber and Seipp have them.
const WIDTH: usize = 30;
const BATCH: usize = 64;
const LEARNING_RATE: f32 = 0.003;
/// How slowly Adam forgets past gradients, and their squares.
const DECAY: (f32, f32) = (0.9, 0.999);

/// One network with an output for each planner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Network {
    scaling: Scaling,
    /// By layer, then by unit: a weight for each input, and last the bias.
    layers: Vec<Vec<Vec<f32>>>,
}

/// A layer in training. Its matrices have a row per unit.
struct Layer {
    weights: DMatrix<f32>,
    momentum: DMatrix<f32>,
    energy: DMatrix<f32>,
}

impl Network {
    /// Trains `hidden` layers on so many batches.
    pub(crate) fn fit(examples: &Examples<'_>, hidden: usize, batches: usize, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (scaling, inputs) = Scaling::fit(&examples.inputs);
        let all_labels = || examples.labels.iter().flatten().copied();
        let centre = mean(all_labels()).unwrap_or_default();
        let variance = mean(all_labels().map(|label| (label - centre).powi(2)));
        let unit = variance.filter(|&variance| variance > 0.0).map_or(1.0, f64::sqrt);
        let mean_weight = mean(examples.weights.iter().copied()).unwrap_or(1.0);

        let widths =
            [vec![examples.features()], vec![WIDTH; hidden], vec![examples.planners()]].concat();
        let mut layers: Vec<Layer> =
            widths.array_windows().map(|&[from, to]| Layer::new(from, to, &mut random)).collect();
        let mut waiting: Vec<usize> = Vec::new();
        for step in 1..=batches {
            if waiting.len() < BATCH {
                waiting = (0..inputs.len()).collect();
                waiting.shuffle(&mut random);
            }
            let batch = waiting.split_off(waiting.len().saturating_sub(BATCH));
            let input = |feature: usize, task: usize| inputs[batch[task]][feature] as f32;
            let mut signals =
                vec![DMatrix::from_fn(widths[0], batch.len(), input).insert_row(widths[0], 1.0)];
            for layer in &layers[..hidden] {
                let sums = &layer.weights * &signals[signals.len() - 1];
                signals.push(sums.map(|sum| sum.max(0.0)).insert_row(WIDTH, 1.0));
            }
            let outputs = &layers[hidden].weights * &signals[hidden];
            let mut errors = outputs.map_with_location(|planner, task, output| {
                let label = (examples.labels[batch[task]][planner] - centre) / unit;
                (output - label as f32) * (examples.weights[batch[task]] / mean_weight) as f32
            });
            for (layer, signal) in layers.iter_mut().zip(&signals).rev() {
                let gradient = &errors * signal.transpose();
                errors = (layer.weights.transpose() * errors)
                    .zip_map(signal, |error, signal| if signal > 0.0 { error } else { 0.0 })
                    .remove_row(signal.nrows() - 1);
                layer.descend(&gradient, step as i32);
            }
        }

        // The last layer learned labels of a standard size, and is to give the real ones.
        layers[hidden].weights *= unit as f32;
        layers[hidden].weights.column_mut(WIDTH).add_scalar_mut(centre as f32);
        let units = |layer: &Layer| {
            layer.weights.row_iter().map(|row| row.iter().copied().collect()).collect()
        };
        Self { scaling, layers: layers.iter().map(units).collect() }
    }

    pub(super) fn predict(&self, features: &[f64]) -> Vec<f64> {
        let mut signal = self.scaling.apply(features);
        for (depth, layer) in self.layers.iter().enumerate() {
            let floor = if depth + 1 < self.layers.len() { 0.0 } else { f64::NEG_INFINITY };
            signal.push(1.0);
            let sum = |unit: &Vec<f32>| {
                unit.iter().zip(&signal).map(|(&a, b)| f64::from(a) * b).sum::<f64>()
            };
            signal = layer.iter().map(|unit| sum(unit).max(floor)).collect();
        }
        signal
    }

    /// How far the planners' predictions move apart when a feature of a typical task changes.
    pub(super) fn importance(&self, features: usize) -> Vec<f64> {
        let effect = |feature| {
            let [low, high] =
                [-1.0, 1.0].map(|shift| self.predict(&self.scaling.typical(feature, shift)));
            let changes = high.iter().zip(&low).map(|(high, low)| high - low);
            let common = mean(changes.clone()).unwrap_or_default();
            changes.map(|change| (change - common).abs()).sum()
        };
        (0..features).map(effect).collect()
    }

    pub(super) fn fits(&self, features: usize, planners: usize) -> bool {
        let outputs = self.layers.iter().try_fold(features, |inputs, layer| {
            layer.iter().all(|unit| unit.len() == inputs + 1).then_some(layer.len())
        });
        self.scaling.fits(features) && outputs == Some(planners)
    }
}

impl Layer {
    /// Glorot's start, which keeps signals about as strong from layer to layer.
    fn new(inputs: usize, units: usize, random: &mut ChaCha8Rng) -> Self {
        let reach = (6.0 / (inputs + units) as f32).sqrt();
        let weights =
            DMatrix::from_fn(units, inputs + 1, |_, _| random.random_range(-reach..reach));
        let zeros = DMatrix::zeros(units, inputs + 1);
        Self { weights, momentum: zeros.clone(), energy: zeros }
    }

    fn descend(&mut self, gradient: &DMatrix<f32>, step: i32) {
        /// Keeps the memory of a dead unit from decaying into slow subnormal numbers.
        const TINY: f32 = 1e-15;
        let rate = LEARNING_RATE * (1.0 - DECAY.1.powi(step)).sqrt() / (1.0 - DECAY.0.powi(step));
        let memory = self.momentum.as_mut_slice().iter_mut().zip(self.energy.as_mut_slice());
        let weights = self.weights.as_mut_slice().iter_mut().zip(gradient.as_slice());
        for ((weight, gradient), (momentum, energy)) in weights.zip(memory) {
            *momentum += (1.0 - DECAY.0) * (gradient - *momentum + TINY);
            *energy += (1.0 - DECAY.1) * (gradient * gradient - *energy + TINY);
            *weight -= rate * *momentum / energy.sqrt();
        }
    }
}
