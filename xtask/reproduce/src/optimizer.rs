//! Our optimiser against the published method, on the simulated planners of `bench optimizer`.

use anyhow::{Context as _, Result};
use bdl::{
    optimize::Method,
    report::{Axis, Cell, Figure, Item, Mark, Plot, Series, Table},
};
use bdl_checkout::data;
use bdl_simulate::{
    smooth::SmoothSimulator,
    yardstick::{Means, Trial},
};
use itertools::Itertools;
use serde::Deserialize;

use super::{
    Check, Context, Findings, Part,
    Tolerance::{AtLeast, AtMost},
};

pub(super) const PART: Part = Part {
    name: "optimizer",
    about: "Smoothness for planner time, against the published method (simulation)",
    files: &[],
    run,
};

const SEEDS: u64 = 5;

/// Each method with its hours of planner time. The last has twenty times as much as the first.
const TRIALS: [(Method, f64); 5] = [
    (Method::Model, 0.5),
    (Method::Model, 2.0),
    (Method::Published, 0.5),
    (Method::Published, 2.0),
    (Method::Published, 10.0),
];

/// The mean penalty that another optimiser reached on the same simulators.
#[derive(Deserialize)]
struct Peer {
    optimiser: String,
    hours: f64,
    penalty: f64,
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    let simulators = SmoothSimulator::read_all(&data::path(SmoothSimulator::FOLDER))?;
    let mut table = Table::new(["Simulated".to_owned()].into_iter().chain(TRIALS.map(name)));
    let mut pairs = Vec::new();
    for simulator in &simulators {
        let trials = TRIALS.map(|(method, hours)| Trial { method, hours, in_flight: 1 });
        let tune = |trial: Trial| Ok(Means::of(&trial.repeat(simulator, 0..SEEDS)?));
        let tune_all = || trials.into_iter().map(tune).collect::<Result<Vec<_>>>();
        let means = context.step(&format!("tuning on {simulator}"), tune_all)?;
        let penalties =
            means.iter().map(|it| Cell::shown_as(it.penalty, format!("{:.2}", it.penalty)));
        table.push([Cell::label(simulator.to_string())].into_iter().chain(penalties));
        pairs.push(means);
    }
    let mean = |trial: usize, figure: fn(&Means) -> f64| {
        pairs.iter().map(|pair| figure(&pair[trial])).sum::<f64>() / pairs.len() as f64
    };
    let penalties = std::array::from_fn(|trial| mean(trial, |it| it.penalty));
    let gates = mean(0, |it| it.gates).min(mean(1, |it| it.gates));
    let peers: Vec<Peer> = data::rows("peers.csv")?;

    findings.check(
        "optimizer-gain",
        "The optimiser's gain (simulation)",
        &format!(
            "The penalty says how unevenly a sequence's times grow on fresh seeds; lower is better. \
             Means over {} pairs of simulated planners and {SEEDS} seeds. Our constants were chosen \
             on these pairs. SMAC, which Autoscale uses, and a forest that imitates it were recorded \
             on them; `published` is bdl's own version of that method, and runs here.",
            pairs.len()
        ),
        checks(penalties, gates, &peers)?.map(|check| check.decimals(2)),
    );
    findings.show("optimizer-plot", plot(penalties, &peers));
    let note = "The same penalties for each pair of simulated planners. Where more time changes \
                nothing for `published`, it has stopped early or found nothing that looks better.";
    findings.show("optimizer-pairs", Item::new("The optimiser, by domain", note, table));
    Ok(())
}

fn checks(penalties: [f64; 5], gates: f64, peers: &[Peer]) -> Result<[Check; 7]> {
    let [short, long, _, published, published_long] = penalties;
    let peer = |name: &str, hours: f64| {
        let found = peers.iter().find(|peer| peer.optimiser == name && peer.hours == hours);
        found.map(|peer| peer.penalty).with_context(|| format!("no record of {name} at {hours} h"))
    };
    let no_worse = AtMost(0.0);
    Ok([
        Check::target("bdl at 0.5 h, against SMAC at 50 h", short, peer("SMAC", 50.0)?, no_worse),
        Check::target(
            "bdl at 0.5 h, against the forest at 50 h",
            short,
            peer("forest", 50.0)?,
            no_worse,
        ),
        Check::target("bdl at 0.5 h, against `published` at 10 h", short, published_long, no_worse),
        Check::target(
            "`published` at 2 h, against SMAC at 2 h",
            published,
            peer("SMAC", 2.0)?,
            no_worse,
        )
        // With three seeds for each task, as SMAC has, the Parzen estimator is the weaker search.
        .known_to_miss(true),
        Check::target("bdl at 0.5 h", short, 9.45, no_worse),
        Check::target("bdl at 2 h", long, 8.9, no_worse),
        Check::target("Share of bdl's sequences that pass the gates", gates, 0.9, AtLeast(0.0)),
    ])
}

fn plot(penalties: [f64; 5], peers: &[Peer]) -> Item {
    let ours = TRIALS.into_iter().zip(penalties);
    let ours = ours.map(|((method, hours), penalty)| (label(method).to_owned(), (hours, penalty)));
    let recorded = |it: &Peer| (format!("{} (recorded)", it.optimiser), (it.hours, it.penalty));
    let points = ours.chain(peers.iter().map(recorded)).collect_vec();
    let x = Axis::logarithmic("Planner time (h)", points.iter().map(|(_, point)| point.0));
    let y = Axis::linear("Penalty on fresh seeds", points.iter().map(|(_, point)| point.1));
    let series = points.chunk_by(|a, b| a.0 == b.0).enumerate().map(|(style, line)| {
        Series::new(&line[0].0, style, Mark::DottedLine, line.iter().map(|(_, point)| *point))
    });
    let figure = Figure { plots: vec![Plot::new("", x, y, series.collect())] };
    Item::new("Penalty by planner time", "Lower and further left is better.", figure)
}

fn name((method, hours): (Method, f64)) -> String {
    format!("{}, {hours} h", label(method))
}

fn label(method: Method) -> &'static str {
    match method {
        Method::Model => "bdl",
        Method::Published => "published",
    }
}
