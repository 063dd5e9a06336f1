//! Each model on labels whose law is known.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Two features that vary, a copy of the first, and a constant.
fn inputs(seed: u64, count: usize) -> Vec<[f64; 4]> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut draw = |_| {
        let (a, b) = (random.random_range(0.0..10.0), random.random_range(0.0..10.0));
        [a, b, a, 0.1]
    };
    (0..count).map(&mut draw).collect()
}

fn examples(inputs: &[[f64; 4]], law: fn(&[f64]) -> Vec<f64>) -> Examples<'_> {
    Examples {
        inputs: inputs.iter().map(|row| &row[..]).collect(),
        labels: inputs.iter().map(|row| law(row)).collect(),
        weights: (0..inputs.len()).map(|task| 1.0 + (task % 3) as f64).collect(),
    }
}

fn planes(x: &[f64]) -> Vec<f64> {
    vec![3.0 * x[0] - x[1] + 5.0, 0.01 * x[1]]
}

/// Which no linear model can learn.
fn chequers(x: &[f64]) -> Vec<f64> {
    let is_first = (x[0] > 4.0) == (x[1] > 3.0);
    vec![is_first.into(), (!is_first).into()]
}

#[test]
fn least_squares_finds_the_plane_despite_copies_and_constants() {
    let predicted =
        Linear::fit(&examples(&inputs(0, 50), planes), 0.0, false).predict(&[20.0, 1.0, 20.0, 7.0]);
    assert!(
        (predicted[0] - 64.0).abs() < 1e-5 && (predicted[1] - 0.01).abs() < 1e-5,
        "{predicted:?}"
    );
}

#[test]
fn the_lasso_meets_its_conditions_of_optimality() {
    let (inputs, alpha) = (inputs(0, 50), 0.5);
    let examples = examples(&inputs, planes);
    let lasso = Linear::fit(&examples, alpha, false);
    assert_eq!(lasso.weights[1], [0.0; 4]);
    for (planner, feature) in (0..2).cartesian_product(0..4) {
        let pull =
            |x: &[f64; 4]| vec![x[feature] * (planes(x)[planner] - lasso.predict(x)[planner])];
        let weights = examples.weights.iter().copied().enumerate();
        let pull = weighted_mean(weights, &inputs.iter().map(pull).collect_vec())[0];
        let weight = lasso.weights[planner][feature];
        assert!(
            pull.abs() < alpha + 1e-2
                && (weight == 0.0 || (pull - alpha.copysign(weight)).abs() < 1e-2)
        );
    }
}

#[test]
fn trees_and_networks_learn_what_no_line_can() {
    let training = inputs(0, 400);
    let examples = examples(&training, chequers);
    let exact =
        Growth { splits: Splits::All, tries: 4, least_tasks: 1, most_depth: 4, bootstrap: false };
    let random =
        Growth { splits: Splits::Random, most_depth: usize::MAX, bootstrap: true, ..exact };
    let models = [
        Model::tree(&examples, exact, 0),
        Model::forest(&examples, random, 20, 0),
        Model::Network(Network::fit(&examples, 2, 500, 0)),
    ];
    for model in models {
        let is_right = |x: &&[f64; 4]| (model.predict(*x)[0] > 0.5) == (chequers(*x)[0] > 0.5);
        let right = inputs(1, 200).iter().filter(is_right).count();
        assert!(right >= 188 && model.fits(4, 2) && !model.fits(4, 3), "{right}");
        let importance = model.importance(4);
        assert!(importance[1] > 0.0 && importance[3] == 0.0, "{importance:?}");
    }
}
