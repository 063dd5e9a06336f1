//! The CPU time of the whole `bdl generate` process, witness included.

use anyhow::{Context, Result};
use bdl::{
    domain::Domain,
    spec::Parameters,
    stats::{mean, quantile, sorted},
};
use bdl_process::Report;
use itertools::Itertools;

use super::{
    growth::Growth,
    released::{Reference, Released, Rows},
};
use crate::experiments::Desk;

/// Each gets its own seed, and the median counts.
const REPETITIONS: u64 = 9;

/// A row of `upstream-times.csv`.
#[derive(serde::Deserialize)]
struct Upstream {
    cpu_ms: f64,
    case: String,
}

pub(super) fn run(reference: &Reference) -> Result<()> {
    let desk = &mut Desk::new()?;
    let idle = (0..REPETITIONS).map(|_| bdl(desk, "--version")).collect::<Result<Vec<_>>>()?;
    let start_up = quantile(&sorted(idle.iter().map(milliseconds)), 0.5);

    println!("| domain | ms | upstream ms | output × | time × | output MB | memory MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut log_speed_ups = Vec::new();
    let mut losses = Vec::new();
    for Rows { domain, rows } in reference.table::<Upstream>("upstream-times.csv")? {
        for (parameters, upstream) in rows {
            let runs = (0..REPETITIONS).map(|seed| generate(desk, &domain, &parameters, seed));
            let ms =
                quantile(&sorted(runs.collect::<Result<Vec<_>>>()?.iter().map(milliseconds)), 0.5);
            losses.push((ms - upstream.cpu_ms, format!("{} {}", upstream.case, domain.name())));
            if upstream.case == "largest" {
                log_speed_ups.push((upstream.cpu_ms / ms).ln());
                let growth = Growth::measure(&domain, &parameters)?;
                let peak = generate(desk, &domain, &growth.parameters, 0)?.peak_memory;
                println!(
                    "| {} | {ms:.1} | {:.1} | {:.1} | {:.1} | {:.1} | {:.1} |",
                    domain.name(),
                    upstream.cpu_ms,
                    growth.output,
                    growth.time,
                    growth.bytes / 1e6,
                    peak.saturating_sub(idle[0].peak_memory) as f64 / 1e6,
                );
            }
        }
    }
    let speed_up = mean(log_speed_ups).context("no such domain")?.exp();
    println!("\nSpeed-up on the largest tasks, geometric mean: {speed_up:.1}");
    println!("Start-up: {start_up:.1} ms");
    let (loss, case) = greatest(losses)?;
    println!("Worst difference from upstream: {loss:+.1} ms ({case})");

    let mut times = Vec::new();
    for Rows { domain, rows } in reference.table::<Released>(Released::TABLE)? {
        for (seed, (parameters, Released { track, problem, .. })) in (0..).zip(rows) {
            let ms = milliseconds(&generate(desk, &domain, &parameters, seed)?);
            times.push((ms, format!("{track} {} {problem}", domain.name())));
        }
    }
    let total: f64 = times.iter().map(|(ms, _)| ms / 1e3).sum();
    println!("All {} released tasks: {total:.1} s", times.len());
    let (ms, case) = greatest(times)?;
    println!("The slowest: {ms:.0} ms ({case})");
    Ok(())
}

fn greatest(cases: Vec<(f64, String)>) -> Result<(f64, String)> {
    cases.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("no such domain")
}

fn milliseconds(report: &Report) -> f64 {
    report.cpu.as_secs_f64() * 1e3
}

fn generate(
    desk: &mut Desk,
    domain: &Domain,
    parameters: &Parameters,
    seed: u64,
) -> Result<Report> {
    let pairs = domain.spec().params().iter().zip(parameters.iter());
    let pairs = pairs.map(|(param, value)| format!("{}={value}", param.name)).join(" ");
    bdl(desk, &format!("generate {} {pairs} --seed {seed} --plan plan", domain.name()))
}

fn bdl(desk: &mut Desk, arguments: &str) -> Result<Report> {
    desk.measure(&desk.bdl.clone(), &arguments.split(' ').collect_vec())
}
