//! Which runs share an array task, and how much time that needs.

use std::time::Duration;

use bdl_exec::{Limits, backend::Order};

use crate::cluster::Cluster;

/// Enough runs that the array fits the cluster, and that a task is worth scheduling.
pub(crate) fn bundle_size(orders: &[&Order], cluster: &Cluster) -> usize {
    let total: f64 = orders.iter().map(|order| order.job.limits.cpu.as_secs_f64()).sum();
    let worth_it = f64::from(cluster.settings.bundle_seconds) * orders.len() as f64 / total;
    let size = (worth_it as usize).max(orders.len().div_ceil(cluster.array_size));
    // Even bundles, rather than full ones and a last small one.
    orders.len().div_ceil(orders.len().div_ceil(size))
}

/// A job has its core to itself, so this allows for only one of its runs to hang. If more do, the
/// rest are submitted again.
pub(crate) fn time_needed(orders: &[&Order]) -> Duration {
    const SPARE_PER_RUN: Duration = Duration::from_secs(10);
    const SPARE_PER_TASK: Duration = Duration::from_secs(60);
    let limits = || orders.iter().map(|order| order.job.limits);
    let all: Duration = limits().map(|limits| limits.cpu + limits.cpu / 10 + SPARE_PER_RUN).sum();
    let hang = limits().map(|limits| limits.wall.saturating_sub(limits.cpu)).max();
    all + hang.unwrap_or_default() + SPARE_PER_TASK
}

/// Limits whose time and memory are those of the most demanding orders.
pub(crate) fn highest_limits(orders: &[&Order]) -> Option<Limits> {
    let higher = |a: Limits, b: Limits| Limits {
        cpu: a.cpu.max(b.cpu),
        memory: a.memory.max(b.memory),
        ..a
    };
    orders.iter().map(|order| order.job.limits).reduce(higher)
}
