//! Fits to data whose truth is known.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::*;

const HEAVY_TAILS: Shape = Shape { outliers: 0.25, width: 5.0 };

/// Points on `1 + 2x` for `x` in -1..1, with the noise that `noise` makes of `x` and a standard
/// normal draw, and seen only within `window`.
fn line(window: RangeInclusive<f64>, noise: impl Fn(f64, f64) -> f64) -> Vec<Point> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let point = |_| {
        let x = random.random_range(-1.0..1.0);
        let measurement = match 1.0 + 2.0 * x + noise(x, random.sample(StandardNormal)) {
            y if y < *window.start() => Measurement::Below(*window.start()),
            y if y > *window.end() => Measurement::Above(*window.end()),
            y => Measurement::Exactly(y),
        };
        Point { trend: vec![1.0, x], noise: vec![1.0, x], measurements: vec![measurement] }
    };
    (0..2000).map(point).collect()
}

fn fit_line(points: &[Point], shape: Shape) -> Fit {
    let weights = vec![Normal::new(-1.0, 2.0), Normal::new(0.0, 1.0)];
    let noise = NoisePrior { weights, scale: 0.01..=10.0, shape };
    fit(points, &[Weight::new(0.0, 10.0); 2], &noise)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() < tolerance, "found {found}, expected {expected}");
}

#[test]
fn bounds_on_both_sides_leave_the_line_unbiased() {
    let fit = fit_line(&line(0.5..=1.5, |_, draw| 0.5 * draw), Shape::NORMAL);
    assert_near(fit.trend.mean()[0], 1.0, 0.05);
    assert_near(fit.trend.mean()[1], 2.0, 0.15);
    assert_near(fit.scale(&[1.0, 0.0]), 0.5, 0.05);
}

#[test]
fn noise_that_varies_is_followed() {
    let fit = fit_line(&line(-9.0..=3.0, |x, draw| (x - 1.5).exp() * draw), Shape::NORMAL);
    assert_near(fit.noise.mean()[0], -1.5, 0.1);
    assert_near(fit.noise.mean()[1], 1.0, 0.1);
}

#[test]
fn rare_disasters_change_the_shape_and_not_the_median() {
    let disasters = |_, draw: f64| if draw > 1.4 { 1.5 * draw } else { 0.2 * draw };
    let fit = fit_line(&line(-9.0..=9.0, disasters), HEAVY_TAILS);
    assert_near(fit.trend.mean()[0], 1.0, 0.05);
    assert!((0.08..0.2).contains(&fit.shape.outliers), "{:?}", fit.shape);
}

#[test]
fn known_noise_gives_the_textbook_posterior() {
    let measurements = vec![Measurement::Exactly(1.0), Measurement::Exactly(5.0)];
    let point = Point { trend: vec![1.0], noise: vec![0.0], measurements };
    let fit = fit(&[point], &[Weight::new(0.0, 1.0)], &NoisePrior::known(Shape::NORMAL));
    let belief = fit.trend.predict(&[1.0]);
    assert_near(belief.mean, 2.0, 1e-6);
    assert_near(belief.deviation.powi(2), 1.0 / 3.0, 1e-6);
}

#[test]
fn a_lone_bound_gives_the_moments_of_the_truncated_prior() {
    let measurements = vec![Measurement::Above(0.0)];
    let point = Point { trend: vec![1.0], noise: vec![-20.0], measurements };
    let fit = fit(&[point], &[Weight::new(0.0, 1.0)], &NoisePrior::known(Shape::NORMAL));
    let belief = fit.trend.predict(&[1.0]);
    assert_near(belief.mean, 0.7979, 1e-3);
    assert_near(belief.deviation, 0.6028, 1e-3);
}

#[test]
fn no_data_leave_the_prior() {
    assert_eq!(fit_line(&[], HEAVY_TAILS).trend.predict(&[1.0, 0.0]), Normal::new(0.0, 10.0));
}
