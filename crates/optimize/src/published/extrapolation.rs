//! Autoscale's forecast: the measured times, continued as a geometric series.

use bdl_model::TINY;
use bdl_scaling::{Estimate, Forecast, TimeScale};

/// The growth is taken from the times of at least so many published seconds.
const GROWTH_FROM: f64 = 10.0;

/// The growth where fewer than two times were measured.
const USUAL_GROWTH: f64 = 2.0;

/// The method gives no intervals. This spread is about what seeds alone cause, and it widens by as
/// much again for each factor of e that a time lies beyond the last one measured.
const SPREAD: f64 = 0.5;

/// Estimates for `length` tasks, of which the first were solved in the `measured` times.
/// `timed_out` says whether the next one is known to take longer than the cut-off.
pub(crate) fn extrapolate(
    mut measured: Vec<f64>,
    timed_out: bool,
    length: usize,
    scale: TimeScale,
) -> Vec<Estimate> {
    measured.iter_mut().for_each(|seconds| *seconds = seconds.max(TINY * scale.limit()));
    measured.sort_by(f64::total_cmp);
    let first = measured.partition_point(|&seconds| seconds < scale.scaled(GROWTH_FROM));
    let from = first.min(measured.len().saturating_sub(2)).saturating_sub(1);
    let ratios: Vec<f64> = measured[from..].windows(2).map(|pair| pair[1] / pair[0]).collect();
    let mean_ratio = ratios.iter().sum::<f64>() / ratios.len() as f64;
    let mut growth = if ratios.is_empty() { USUAL_GROWTH } else { mean_ratio };
    let last = measured.last().copied().unwrap_or(scale.cut_off());
    if timed_out {
        growth = growth.max(scale.cut_off() / last);
    }

    let later = (1..).map(|step| (last * growth.powi(step)).min(scale.limit() / TINY));
    let estimate = |median: f64| {
        let seconds = Forecast { median, spread: SPREAD * (1.0 + (median / last).ln().max(0.0)) };
        let chance_solved = seconds.chance_below(scale.limit());
        Estimate { seconds, memory: None, effort: median, chance_solved }
    };
    measured.into_iter().chain(later).take(length).map(estimate).collect()
}

#[cfg(test)]
mod tests {
    use bdl_scaling::PerRole;

    use super::*;

    fn efforts(measured: &[f64], timed_out: bool) -> Vec<f64> {
        let scale = TimeScale::new(1800.0, PerRole::default());
        extrapolate(measured.to_vec(), timed_out, 6, scale).iter().map(|it| it.effort).collect()
    }

    #[test]
    fn short_times_do_not_set_the_growth() {
        assert_eq!(efforts(&[0.1, 8.0, 64.0, 16.0], true), [0.1, 8.0, 16.0, 64.0, 192.0, 576.0]);
    }

    #[test]
    fn a_time_out_is_estimated_at_the_cut_off_or_more() {
        assert_eq!(efforts(&[1.0, 2.0, 4.0, 18.0], true)[4..], [180.0, 1800.0]);
        assert_eq!(efforts(&[], true)[..2], [360.0, 720.0]);
    }
}
