//! Growing a tree by the splits that most reduce the squared error of all planners' labels.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Node, Tree};
use crate::models::{Examples, weighted_mean};

/// A split that removes less than this share of a node's squared labels has found only rounding.
const LEAST_GAIN: f32 = 1e-5;

/// How a tree is grown.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub(crate) splits: Splits,
    /// The features that are tried at each node.
    pub(crate) tries: usize,
    pub(crate) least_tasks: usize,
    pub(crate) most_depth: usize,
    /// Whether the tree learns from tasks drawn with replacement, or from all.
    pub(crate) bootstrap: bool,
}

/// Which thresholds of a feature are tried.
#[derive(Clone, Copy)]
pub(crate) enum Splits {
    All,
    /// One between two random tasks, as in extremely randomised trees. It needs no sorting.
    Random,
}

/// The examples, laid out for growing many trees.
pub(in crate::models) struct Soil {
    /// By feature, then by task.
    columns: Vec<Vec<f64>>,
    /// For each task its weight, then its centred labels times that, so that rows simply add up.
    rows: Vec<f32>,
    width: usize,
}

#[derive(Clone, Copy)]
struct Split {
    threshold: f64,
    /// The larger, the less error is left.
    purity: f32,
}

struct Grower<'a> {
    soil: &'a Soil,
    growth: Growth,
    random: ChaCha8Rng,
    features: Vec<usize>,
    /// The sums of the rows in the node at hand, and of those on one side of a threshold.
    total: Vec<f32>,
    side: Vec<f32>,
    sorted: Vec<(f64, u32)>,
}

/// A tree whose leaves list their tasks, and the error that each feature removed.
pub(in crate::models) fn grow(
    soil: &Soil,
    growth: Growth,
    mut random: ChaCha8Rng,
) -> (Tree<Vec<u32>>, Vec<f32>) {
    let count = (soil.rows.len() / soil.width) as u32;
    let draw = |task| if growth.bootstrap { random.random_range(0..count) } else { task };
    let mut tasks: Vec<u32> = (0..count).map(draw).collect();
    let (features, zeros) = ((0..soil.columns.len()).collect(), vec![0.0; soil.width]);
    let mut grower = Grower {
        soil,
        growth,
        random,
        features,
        total: zeros.clone(),
        side: zeros,
        sorted: Vec::new(),
    };
    let (mut nodes, mut gains) = (Vec::new(), vec![0.0; soil.columns.len()]);
    // Each entry: its tasks, its depth, and the split above whose threshold they lie.
    let mut open = vec![(&mut tasks[..], 0, None)];
    while let Some((tasks, depth, parent)) = open.pop() {
        let at = nodes.len();
        if let Some(Node::Split(.., above)) = parent.map(|parent| &mut nodes[parent]) {
            *above = at;
        }
        let may_split = depth < growth.most_depth && tasks.len() >= 2 * growth.least_tasks;
        let Some((feature, threshold, gain)) = may_split.then(|| grower.split(tasks)).flatten()
        else {
            nodes.push(Node::Leaf(tasks.to_vec()));
            continue;
        };
        gains[feature] += gain;
        nodes.push(Node::Split(feature, threshold, 0));
        let (below, above) = part(tasks, &soil.columns[feature], threshold);
        open.extend([(above, depth + 1, Some(at)), (below, depth + 1, None)]);
    }
    (Tree(nodes), gains)
}

impl Soil {
    pub(in crate::models) fn new(examples: &Examples<'_>) -> Self {
        let column = |feature| examples.inputs.iter().map(|row| row[feature]).collect();
        let means = weighted_mean(examples.weights.iter().copied().enumerate(), &examples.labels);
        let mut rows = Vec::new();
        for (labels, &weight) in examples.labels.iter().zip(&examples.weights) {
            rows.push(weight as f32);
            rows.extend(
                labels.iter().zip(&means).map(|(label, mean)| ((label - mean) * weight) as f32),
            );
        }
        Self {
            columns: (0..examples.features()).map(column).collect(),
            rows,
            width: means.len() + 1,
        }
    }

    fn add(&self, sums: &mut [f32], task: u32) {
        let row = &self.rows[task as usize * self.width..][..self.width];
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }

    fn sum(&self, sums: &mut [f32], tasks: &[u32]) {
        sums.fill(0.0);
        tasks.iter().for_each(|&task| self.add(sums, task));
    }
}

impl Grower<'_> {
    /// The best feature and threshold among those tried, and the error that they remove.
    fn split(&mut self, tasks: &mut [u32]) -> Option<(usize, f64, f32)> {
        self.soil.sum(&mut self.total, tasks);
        let unsplit = self.total[1..].iter().map(|sum| sum * sum).sum::<f32>() / self.total[0];
        let (mut best, mut purity, mut tried) = (None, unsplit * (1.0 + LEAST_GAIN), 0);
        for next in 0..self.features.len() {
            let drawn = self.random.random_range(next..self.features.len());
            self.features.swap(next, drawn);
            let column = &self.soil.columns[self.features[next]];
            let first = column[tasks[0] as usize];
            if tasks.iter().all(|&task| column[task as usize] == first) {
                continue;
            }
            let split = match self.growth.splits {
                Splits::All => self.best_threshold(tasks, column),
                Splits::Random => self.random_threshold(tasks, column),
            };
            let Some(split) = split else { continue };
            if split.purity > purity {
                purity = split.purity;
                best = Some((self.features[next], split.threshold, purity - unsplit));
            }
            tried += 1;
            if tried == self.growth.tries {
                break;
            }
        }
        best
    }

    fn best_threshold(&mut self, tasks: &[u32], column: &[f64]) -> Option<Split> {
        self.sorted.clear();
        self.sorted.extend(tasks.iter().map(|&task| (column[task as usize], task)));
        self.sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.side.fill(0.0);
        let mut best: Option<Split> = None;
        for below in 1..=tasks.len() - self.growth.least_tasks {
            let ((value, task), (next, _)) = (self.sorted[below - 1], self.sorted[below]);
            self.soil.add(&mut self.side, task);
            if value < next && below >= self.growth.least_tasks {
                let purity = self.purity();
                if best.is_none_or(|best| purity > best.purity) {
                    best = Some(Split { threshold: between(value, next), purity });
                }
            }
        }
        best
    }

    fn random_threshold(&mut self, tasks: &mut [u32], column: &[f64]) -> Option<Split> {
        let value = |task: &u32| column[*task as usize];
        let one = value(&tasks[self.random.random_range(0..tasks.len())]);
        let (before, after) = tasks.split_at(self.random.random_range(0..tasks.len()));
        let other = after.iter().chain(before).map(value).find(|&other| other != one)?;
        let threshold = between(one.min(other), one.max(other));
        let (below, above) = part(tasks, column, threshold);
        let fewer = if below.len() < above.len() { below } else { above };
        (fewer.len() >= self.growth.least_tasks).then(|| {
            self.soil.sum(&mut self.side, fewer);
            Split { threshold, purity: self.purity() }
        })
    }

    /// What parting `side` from the rest explains of the squared labels.
    fn purity(&self) -> f32 {
        let (mut one, mut other) = (0.0, 0.0);
        for (side, total) in self.side.iter().zip(&self.total).skip(1) {
            one += side * side;
            other += (total - side) * (total - side);
        }
        // The other side has weight, even if rounding has eaten it.
        one / self.side[0] + other / (self.total[0] - self.side[0]).max(self.total[0] * LEAST_GAIN)
    }
}

/// Moves the tasks that are not above the threshold to the front, and gives both parts.
fn part<'a>(
    tasks: &'a mut [u32],
    column: &[f64],
    threshold: f64,
) -> (&'a mut [u32], &'a mut [u32]) {
    let mut below = 0;
    for at in 0..tasks.len() {
        let is_below = column[tasks[at] as usize] <= threshold;
        // Swapping always is quicker than a branch that cannot be predicted.
        tasks.swap(at, below);
        below += usize::from(is_below);
    }
    tasks.split_at_mut(below)
}

/// A threshold that `low` does not exceed and `high` does.
fn between(low: f64, high: f64) -> f64 {
    Some(low.midpoint(high)).filter(|&middle| middle < high).unwrap_or(low)
}
