//! What all simulations share: the limits of Autoscale's runs, and plain measures.

use bdl_scaling::{PerRole, TimeScale};

pub(crate) const TIME_LIMIT: f64 = 1800.0;
pub(crate) const MEMORY_LIMIT: u64 = 3584 << 20;

pub(crate) fn published_scale(start_up: PerRole<f64>) -> TimeScale {
    TimeScale::new(TIME_LIMIT, start_up)
}

/// Not a number if there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    bdl_stats::mean(values).unwrap_or(f64::NAN)
}

/// Of this process, over all threads.
pub(crate) fn cpu_seconds() -> f64 {
    cpu_time::ProcessTime::now().as_duration().as_secs_f64()
}
