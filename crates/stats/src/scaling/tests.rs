//! Single simulated domains. The rates of error over thousands are a benchmark.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;

/// Two tasks of each size up to 30, under a limit of 1800 s. `seconds` gets the planner, the size
/// and a factor of difficulty and noise.
fn domain(seconds: impl Fn(usize, f64, f64) -> f64) -> Vec<Observation> {
    domain_of(2, seconds)
}

fn domain_of(per_size: i32, seconds: impl Fn(usize, f64, f64) -> f64) -> Vec<Observation> {
    let mut random = Random::seed_from_u64(1);
    let mut normal = move || random.sample::<f64, _>(StandardNormal);
    let task = |index: i32| {
        let (size, difficulty) = (f64::from(index / per_size + 1), normal());
        let times = [0, 1].map(|p| match seconds(p, size, (difficulty + 0.5 * normal()).exp2()) {
            time if time < 1800.0 => Time::Exactly(time),
            _ => Time::MoreThan(1800.0),
        });
        Observation { size, times }
    };
    (0..30 * per_size).map(task).collect()
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.low..estimate.high).contains(&truth)
}

#[test]
fn start_up_and_time_outs_fool_bee_but_not_the_model() {
    let tasks =
        domain(|p, n, luck| [0.01, 1.0][p] + ([-7.0, -3.0][p] + [0.5, 0.6][p] * n).exp2() * luck);
    let fit = Fit::new(&tasks, 0).unwrap();
    assert_eq!((fit.verdict(), fit.growth), (Verdict::A, Growth::Exponential));
    assert!(covers(fit.curves[0].k, 0.5) && covers(fit.curves[1].k, 0.6), "{fit:?}");
    assert!(Bee::fit(&tasks).unwrap().k[1].high < 0.6);
}

#[test]
fn a_constant_factor_is_no_difference_in_scaling() {
    let exponential = domain(|p, n, luck| [0.01, 2.0][p] * (0.5 * n).exp2() * luck);
    assert_eq!(Fit::new(&exponential, 0).unwrap().verdict(), Verdict::CannotTell);

    let polynomial = Fit::new(&domain(|p, n, luck| [0.001, 0.1][p] * n.powi(4) * luck), 0).unwrap();
    assert_eq!(
        (polynomial.verdict(), polynomial.growth),
        (Verdict::CannotTell, Growth::Polynomial)
    );
    assert!(covers(polynomial.curves[0].k, 4.0), "{polynomial:?}");
}

#[test]
fn times_without_noise_are_judged_too() {
    let fit =
        |k: [f64; 2]| Fit::new(&domain(|p, n, _| [0.1, 3.0][p] * (k[p] * n).exp2()), 0).unwrap();
    assert_eq!(fit([0.5, 0.5]).verdict(), Verdict::CannotTell);
    assert_eq!(fit([0.5, 0.45]).verdict(), Verdict::B);
}

#[test]
fn a_planner_whose_time_never_doubles_scales_better() {
    let tasks =
        domain(|p, n, luck| if p == 0 { 1.0 + n / 40.0 } else { (0.5 * n).exp2() * luck / 100.0 });
    assert_eq!(Fit::new(&tasks, 0).unwrap().verdict(), Verdict::A);
}

#[test]
fn the_sampler_converges_on_many_tasks_of_which_most_time_out() {
    let tasks = domain_of(40, |_, n, luck| 0.5 + (0.9 * n - 4.0).exp2() * luck);
    let fit = Fit::new(&tasks, 0).unwrap();
    assert!(fit.curves.iter().all(|curve| (curve.k.value - 0.9).abs() < 0.04), "{:?}", fit.curves);
}

#[test]
fn there_is_no_fit_without_enough_runs_or_draws() {
    let flat = domain(|p, n, luck| if p == 0 { 1.0 } else { n * luck });
    assert_eq!(Fit::new(&flat, 0), Err(Obstacle::TooFewRuns));
    let tasks = domain(|_, n, luck| (0.5 * n).exp2() * luck);
    assert_eq!(Fit::within(&tasks, 0, 20), Err(Obstacle::NotConverged));
}

/// In the first example of Hill, Wissow and Ruml, "C scales worst".
#[test]
fn bee_finds_the_published_order() {
    let tasks = [(1.0, 0.1, 0.01), (2.0, 0.2, 0.05), (3.0, 0.3, 0.3)]
        .map(|(size, a, c)| Observation { size, times: [a, c].map(Time::Exactly) });
    let bee = Bee::fit(&tasks).unwrap();
    assert!((bee.k[1].value - 30f64.log2() / 2.0).abs() < 1e-12);
    assert!(bee.probability_a_scales_better > 0.99);
}

#[test]
fn bee_is_what_its_resampling_tends_to() {
    let tasks = domain(|p, n, luck| ([0.2, 0.22][p] * n).exp2() * luck);
    let mut random = Random::seed_from_u64(2);
    let [of_a, of_b] = [0, 1].map(|p| {
        let runs = tasks.iter().filter_map(|it| Some((it.size, it.times[p].measured()?.log2())));
        let line = Line::fit(runs.clone());
        let squares: f64 = runs.clone().map(|(size, y)| (y - line.at(size)).powi(2)).sum();
        let deviation = (squares / (runs.clone().count() - 2) as f64).sqrt();
        let mut redraw = |(size, _): (f64, f64)| {
            (size, line.at(size) + deviation * random.sample::<f64, _>(StandardNormal))
        };
        (0..10_000).map(|_| Line::fit(runs.clone().map(&mut redraw)).slope).collect_vec()
    });
    let bee = Bee::fit(&tasks).unwrap();
    let share = mean(of_a.iter().zip(&of_b).map(|(a, b)| f64::from(a < b))).unwrap();
    assert!(
        (0.1..0.99).contains(&share) && (bee.probability_a_scales_better - share).abs() < 0.015
    );
    assert!((bee.k[0].high - Estimate::of_draws(of_a).high).abs() < 0.002);
}
