//! Fitting simulated planners to real runs, by maximum likelihood.

use itertools::{Itertools, izip};
use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{
    figures::{TIME_LIMIT, mean},
    network::{BOUNDED_UNITS, Network, Times, dot, near_data, sigmoid},
    simulator::{SimulatedPlanner, memory_features, stuck_features},
};

const UNITS: usize = 2 * BOUNDED_UNITS;
const STEPS: usize = 2000;
const LEARNING_RATE: f64 = 0.03;

/// One planner on one task.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecordedRun {
    pub planner: usize,
    pub parameters: Vec<f64>,
    pub seed: u64,
    pub is_solved: bool,
    pub seconds: f64,
    pub memory: u64,
}

/// A planner that behaves like the `runs`, for builds with this time limit. `growing` says for each
/// parameter whether it grows along sequences.
pub fn planner(
    name: &str,
    runs: &[&RecordedRun],
    growing: &[bool],
    time_limit: f64,
) -> SimulatedPlanner {
    let unit = time_limit / TIME_LIMIT;
    let mut planner = first_guess(name, runs, unit);
    let size = weights(&mut planner).count();
    let (mut momenta, mut squares) = (vec![0.0; size], vec![0.0; size]);
    for step in 1..=STEPS {
        // Adam, with a learning rate that falls to nothing.
        let mut gradient = prior_gradient(&planner);
        runs.iter().for_each(|run| add_gradient(&planner, run, unit, &mut gradient));
        let rate = LEARNING_RATE * (1.0 - step as f64 / STEPS as f64);
        for (weight, slope, momentum, square) in
            izip!(weights(&mut planner), weights(&mut gradient), &mut momenta, &mut squares)
        {
            *momentum = 0.9 * *momentum + 0.1 * *slope;
            *square = 0.99 * *square + 0.01 * slope.powi(2);
            *weight -= rate * *momentum / (f64::sqrt(*square) + 1e-9);
        }
        keep_growing(&mut planner, growing);
    }
    fit_memory(&mut planner, runs);
    let Network { centre, spread, overhead, .. } = &mut planner.time;
    centre.iter_mut().chain(spread).chain([overhead]).chain(&mut planner.memory).for_each(round);
    weights(&mut planner).for_each(round);
    planner
}

/// The correlation of the planners' luck on the tasks that two of them solved.
pub fn shared_luck(planners: &[SimulatedPlanner], runs: &[RecordedRun], time_limit: f64) -> f64 {
    let luck = |run: &RecordedRun| {
        let times = planners[run.planner].time.times(&run.parameters);
        let seconds = run.seconds * TIME_LIMIT / time_limit;
        (run.is_solved && seconds > 2.0 * times.network.overhead)
            .then(|| chance_below(times, seconds) - 0.5)
    };
    let tasks = runs
        .chunk_by(|a, b| a.seed == b.seed)
        .map(|runs| runs.iter().filter_map(luck).collect_vec());
    let pairs = tasks
        .flat_map(|lucks| lucks.into_iter().array_combinations::<2>().collect_vec())
        .collect_vec();
    let moment = |one: usize, other: usize| mean(pairs.iter().map(|pair| pair[one] * pair[other]));
    let mut correlation = (moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()).max(0.0);
    round(&mut correlation);
    correlation
}

/// The median error of the time of the solved runs that start-up does not drown, in doublings.
pub fn median_error(
    planner: &SimulatedPlanner,
    runs: &[&RecordedRun],
    time_limit: f64,
) -> Option<f64> {
    let error = |run: &&RecordedRun| {
        let seconds = run.seconds * TIME_LIMIT / time_limit;
        let error = (seconds / planner.time.times(&run.parameters).quantile(0.5)).log2().abs();
        (run.is_solved && seconds > 2.0 * planner.time.overhead).then_some(error)
    };
    let errors = runs.iter().filter_map(error).sorted_by(f64::total_cmp).collect_vec();
    errors.get(errors.len() / 2).copied()
}

fn first_guess(name: &str, runs: &[&RecordedRun], unit: f64) -> SimulatedPlanner {
    let count = runs[0].parameters.len();
    let column = |at: usize| runs.iter().map(move |run| run.parameters[at].ln_1p());
    let centre = (0..count).map(|at| mean(column(at))).collect_vec();
    let spread = |at| mean(column(at).map(|it| (it - centre[at]).powi(2))).sqrt().max(0.1);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draws = |count| (0..count).map(|_| random.random_range(-0.5..0.5)).collect_vec();
    let time = Network {
        spread: (0..count).map(spread).collect(),
        w: (0..UNITS).map(|_| draws(count)).collect(),
        b: draws(UNITS),
        v: vec![0.1; UNITS],
        bias: 2.0,
        log_trend: vec![0.5; count],
        raw_trend: vec![0.0; count],
        overhead: runs.iter().map(|run| run.seconds / unit).fold(f64::INFINITY, f64::min),
        noise_bias: 0.0,
        noise_g: 0.0,
        noise_z: vec![0.0; count],
        skew: 0.0,
        tail: 0.2,
        centre,
    };
    let stuck = [vec![-3.0], vec![0.0; count + 1]].concat();
    let base_memory = runs.iter().map(|run| run.memory).min().unwrap_or(0) as f64;
    SimulatedPlanner { name: name.into(), time, stuck, base_memory, memory: Vec::new() }
}

/// All that the gradient steps change.
fn weights(planner: &mut SimulatedPlanner) -> impl Iterator<Item = &mut f64> {
    let Network { w, b, v, bias, log_trend, noise_bias, noise_g, noise_z, .. } = &mut planner.time;
    let lists = w.iter_mut().chain([b, v, log_trend, noise_z, &mut planner.stuck]);
    lists.flatten().chain([bias, noise_bias, noise_g])
}

/// That of standard normal priors, with vague ones for the three constant terms.
fn prior_gradient(planner: &SimulatedPlanner) -> SimulatedPlanner {
    let mut gradient = planner.clone();
    (gradient.time.bias, gradient.time.noise_bias, gradient.stuck[0]) =
        (0.0, 0.0, 0.1 * (planner.stuck[0] + 5.0));
    gradient
}

/// Adds the gradient of a run's negated log-likelihood. The three outputs are differentiated
/// numerically, and the rest is backpropagation.
fn add_gradient(
    planner: &SimulatedPlanner,
    run: &RecordedRun,
    unit: f64,
    gradient: &mut SimulatedPlanner,
) {
    const DELTA: f64 = 1e-5;
    let network = &planner.time;
    let (times, inputs) = (network.times(&run.parameters), network.inputs(&run.parameters));
    let features = stuck_features(times.trend, &inputs);
    let stuck = dot(&planner.stuck, &features);
    let loss = |trend, noise, stuck| {
        let times = Times { trend: times.trend + trend, noise: times.noise + noise, ..times };
        -likelihood(times, sigmoid(stuck), run.is_solved, run.seconds / unit).max(1e-300).ln()
    };
    let slope = |moved: f64| (moved - loss(0.0, 0.0, stuck)) / DELTA;
    let (by_noise, by_stuck) =
        (slope(loss(0.0, DELTA, stuck)), slope(loss(0.0, 0.0, stuck + DELTA)));
    let by_trend = slope(loss(DELTA, 0.0, stuck))
        + by_stuck * planner.stuck[1]
        + by_noise * network.noise_g * f64::from((0.0..5.0).contains(&times.trend));

    let add = |sums: &mut [f64], factor: f64, values: &[f64]| {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
    };
    add(&mut gradient.stuck, by_stuck, &features);
    let (gradient, hidden) = (&mut gradient.time, network.hidden(&inputs));
    gradient.noise_bias += by_noise;
    gradient.noise_g += by_noise * times.trend.clamp(0.0, 5.0);
    add(&mut gradient.noise_z, by_noise, &near_data(&inputs));
    gradient.bias += by_trend;
    add(&mut gradient.log_trend, by_trend, &inputs);
    add(&mut gradient.v, by_trend, &hidden);
    for (k, value) in hidden.into_iter().enumerate() {
        let steepness = if k < BOUNDED_UNITS { 1.0 - value * value } else { -(-value).exp_m1() };
        gradient.b[k] += by_trend * network.v[k] * steepness;
        add(&mut gradient.w[k], by_trend * network.v[k] * steepness, &inputs);
    }
}

/// A time-out is a bound, and so is a time that start-up drowns. Others are exact to a percent.
fn likelihood(times: Times, chance_stuck: f64, is_solved: bool, seconds: f64) -> f64 {
    let drowned = 2.0 * times.network.overhead;
    let below = |seconds| (1.0 - chance_stuck) * chance_below(times, seconds);
    match is_solved {
        false => 1.0 - below(seconds),
        true if seconds < drowned => below(drowned),
        // The floor keeps one freak run from bending the fit.
        true => {
            below(1.01 * seconds) - below(seconds)
                + 1e-7 / (1.0 + (seconds.ln() - times.trend).powi(2))
        }
    }
}

/// The inverse of [`Times::quantile`] where there is no skew.
fn chance_below(times: Times, seconds: f64) -> f64 {
    let Network { overhead, tail, .. } = *times.network;
    let residual = ((seconds - overhead).max(1e-9).ln() - times.trend) / times.scale();
    sigmoid((tail * residual).asinh() / tail)
}

/// More of something may make a task easier, but only by a bounded factor.
fn keep_growing(planner: &mut SimulatedPlanner, growing: &[bool]) {
    let Network { w, v, log_trend, .. } = &mut planner.time;
    let rows = w[BOUNDED_UNITS..].iter_mut().chain([log_trend]);
    let of_sizes =
        rows.flat_map(|row| row.iter_mut().zip(growing).filter(|it| *it.1).map(|it| it.0));
    for weight in of_sizes.chain(&mut v[BOUNDED_UNITS..]).chain([&mut planner.stuck[1]]) {
        *weight = weight.max(0.0);
    }
}

/// Ridge regression on the runs that took clearly more than the base. It leans to linear growth.
fn fit_memory(planner: &mut SimulatedPlanner, runs: &[&RecordedRun]) {
    let base = planner.base_memory;
    let runs = runs.iter().filter(|run| run.memory as f64 > 1.2 * base).collect_vec();
    let features = |run: &&&RecordedRun| {
        DVector::from_vec(memory_features(run.seconds, &planner.time.inputs(&run.parameters)))
    };
    let features = DMatrix::from_columns(&runs.iter().map(features).collect_vec());
    let values = DVector::from_iterator(
        runs.len(),
        runs.iter().map(|run| (run.memory as f64 - base).ln() - run.seconds.ln()),
    );
    let ridge = DVector::from_fn(features.nrows(), |at, _| if at == 0 { 1e-6 } else { 1.0 });
    let gram = &features * features.transpose() + DMatrix::from_diagonal(&ridge);
    planner.memory =
        gram.cholesky().expect("it has a ridge").solve(&(features * values)).data.into();
    planner.memory[1] += 1.0;
}

fn round(value: &mut f64) {
    *value = (*value * 1e4).round() / 1e4;
}
