//! Where the classical tests fail, and how often our verdict on scaling is right.

use anyhow::{Context as _, Result};
use bdl::{
    report::{Cell, Item, Table},
    runs::{Builder, Run},
    stats::{Comparison, Finding, SIGNIFICANCE},
};
use bdl_bench::analysis::calibration;
use bdl_checkout::data;
use itertools::Itertools;
use serde::Deserialize;

use super::{
    Check, Context, Findings, Part,
    Tolerance::{AtLeast, AtMost, Exact, Within},
};

pub(super) const PART: Part = Part {
    name: "statistics",
    about: "Where the classical tests fail, BEE, and the calibration of our verdict",
    files: &[],
    run,
};

/// Simulated domains for each setting, here and in the recorded run.
const REPETITIONS: u64 = 400;
const RECORDED_REPETITIONS: u64 = 2000;
/// The recorded run had seed 0.
const SEED: u64 = 1;
/// By chance alone, one figure in 370 strays so many standard errors.
const STANDARD_ERRORS: f64 = 3.0;

const STEADY: [f64; 3] = [1.0, 2.0, 3.0];

/// The times of A and B on three tasks of growing size, from the slides of Hill, Wissow and Ruml.
const EXAMPLES: [(&str, [f64; 3], [f64; 3]); 6] = [
    ("B is 1% slower", STEADY, [1.01, 2.01, 3.01]),
    ("B is 1000 times slower", STEADY, [1000.0, 2000.0, 3000.0]),
    ("A explodes", [0.9, 1.9, 3000.0], [1.1, 2.1, 3.1]),
    ("B is 0.1 s slower", STEADY, [1.1, 2.1, 3.1]),
    ("B explodes", STEADY, [1.1, 2.9, 3000.0]),
    ("B is faster but scales worse", [0.1, 0.2, 0.3], [0.01, 0.05, 0.3]),
];

/// The percentages of verdicts in a long run of `bench calibration`.
#[derive(Deserialize)]
struct Recorded {
    setting: String,
    model: f64,
    bee: f64,
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    examples(findings)?;
    calibrate(context, findings)
}

fn examples(findings: &mut Findings) -> Result<()> {
    let found: Vec<_> = EXAMPLES.iter().map(|(_, a, b)| compare(a, b)).try_collect()?;
    let columns = ["Sign", "Rank-sum", "Paired t", "McNemar", "B over A", "A scales better"];
    let mut table = Table::new(["Example", "A", "B"].into_iter().chain(columns));
    for ((name, a, b), finding) in EXAMPLES.iter().zip(&found) {
        let [sign, rank_sum, _, t, _, mcnemar] = finding.tests.all().map(|test| test.p_value);
        let words = [(*name).to_owned(), a.iter().join(", "), b.iter().join(", ")];
        let numbers = [sign, rank_sum, t, mcnemar, ratio(finding), bee(finding)];
        table.push(words.map(Cell::label).into_iter().chain(numbers.map(Cell::number)));
    }
    let note = "The examples of Hill, Wissow and Ruml, through `bdl compare`. The four tests give \
                two-sided p-values. The sign test cannot tell 1% from a factor of 1000, nor the \
                rank-sum test 0.1 s from an explosion, and McNemar's sees nothing without failures. \
                Our ratio of times sees magnitudes, and BEE's probability sees scaling.";
    findings.show("statistics-examples", Item::new("Where the classical tests fail", note, table));

    let a_wins = |it: &Finding| it.tests.sign.details.map(|sign| sign.a_less as f64);
    let ranks_a = |it: &Finding| it.tests.rank_sum.details.map(|test| test.rank_sum_a);
    let ranks_b = |it: &Finding| it.tests.rank_sum.details.map(|test| test.rank_sum_b);
    let mcnemar = |it: &Finding| it.tests.mcnemar.significance.p_value;
    let check = |example: usize, what: &str, figure: fn(&Finding) -> Option<f64>, published, by| {
        let ours = figure(&found[example]).unwrap_or(f64::NAN);
        Check::published(format!("{}: {what}", EXAMPLES[example].0), ours, published, by)
            .decimals(2)
    };
    let scales_better = "BEE's probability that A scales better";
    let our_ratio = format!("{}: our ratio of times", EXAMPLES[1].0);
    let checks = [
        check(0, "tasks that A wins in the sign test", a_wins, 3.0, Exact),
        check(1, "tasks that A wins in the sign test", a_wins, 3.0, Exact),
        check(2, "tasks that A wins in the sign test", a_wins, 2.0, Exact),
        check(3, "A's rank sum", ranks_a, 9.0, Exact),
        check(3, "B's rank sum", ranks_b, 12.0, Exact),
        check(4, "A's rank sum", ranks_a, 9.0, Exact),
        check(4, "B's rank sum", ranks_b, 12.0, Exact),
        check(1, "McNemar's p-value", mcnemar, 1.0, Exact),
        check(2, scales_better, bee, 0.5, AtMost(0.0)),
        check(4, scales_better, bee, 0.5, AtLeast(0.0)),
        check(5, scales_better, bee, 0.5, AtLeast(0.0)),
        Check::target(our_ratio, ratio(&found[1]).unwrap_or(f64::NAN), 1000.0, Within(1e-6)),
    ];
    let note = "The slides say which planner scales better but give no probability, so BEE is held \
                only to the right side of a half.";
    findings.check("statistics-figures", "The examples' figures", note, checks);
    Ok(())
}

fn compare(a: &[f64], b: &[f64]) -> Result<Finding> {
    let mut table = Builder::default();
    for (planner, times) in [("A", a), ("B", b)] {
        let column = table.planner(planner).0;
        for (size, &seconds) in (1..).zip(times) {
            let (row, task) = table.task("example", &size.to_string());
            task.size = Some(f64::from(size));
            table.add(row, column, 0, Run::solved_in(seconds));
        }
    }
    Ok(Comparison::new(&table.finish()?, [0, 1]).overall)
}

fn ratio(finding: &Finding) -> Option<f64> {
    finding.duel.speed.ratio.map(|ratio| ratio.b_over_a.value)
}

fn bee(finding: &Finding) -> Option<f64> {
    finding.scaling.bee.map(|bee| bee.probability_a_scales_better)
}

fn calibrate(context: &Context, findings: &mut Findings) -> Result<()> {
    let recorded: Vec<Recorded> = data::rows("calibration.csv")?;
    let (mut ours, mut by_bee) = (Vec::new(), Vec::new());
    for (name, setting) in calibration::settings() {
        let simulate = || setting.rates(REPETITIONS, SEED);
        let rates = context.step(&format!("simulating `{name}`"), simulate)?;
        let recorded = recorded.iter().find(|row| row.setting == name);
        let recorded = recorded.with_context(|| format!("no record of `{name}`"))?;
        let label =
            if setting.differs() { name.to_owned() } else { format!("false alarms, {name}") };
        ours.push(if setting.differs() {
            let by = AtLeast(chance_gap(rates.verdict, recorded.model));
            Check::baseline(&label, rates.verdict, recorded.model, by)
        } else {
            let nominal = 100.0 * SIGNIFICANCE;
            let by = AtMost(chance_error(nominal, 1.0 / REPETITIONS as f64));
            Check::target(&label, rates.verdict, nominal, by)
        });
        let by = Within(chance_gap(rates.bee, recorded.bee));
        by_bee.push(Check::baseline(label, rates.bee, recorded.bee, by));
    }
    let note = format!(
        "Percent of {REPETITIONS} simulated domains that get a verdict on scaling: a false alarm \
         where the planners scale alike, and otherwise the right one. Tolerances are \
         {STANDARD_ERRORS} standard errors."
    );
    let rounded = |checks: Vec<Check>| checks.into_iter().map(|check| check.decimals(1));
    findings.check("statistics-calibration", "Calibration of our verdict", &note, rounded(ours));
    let note = "The same domains. Time-outs and start-up time raise BEE's false alarms far above \
                5%, and difficulty that the planners share takes its power.";
    findings.check("statistics-bee", "Calibration of BEE", note, rounded(by_bee));
    Ok(())
}

/// How far our percentage and a recorded one may differ by chance, as in the test of two
/// proportions, which pools them.
fn chance_gap(ours: f64, recorded: f64) -> f64 {
    let [few, many] = [REPETITIONS, RECORDED_REPETITIONS].map(|size| size as f64);
    chance_error((ours * few + recorded * many) / (few + many), 1.0 / few + 1.0 / many)
}

/// How far a percentage may stray by chance, where `per_sample` is one over the sample's size.
fn chance_error(percent: f64, per_sample: f64) -> f64 {
    // A measured 0 or 100 is not certain.
    let percent = percent.clamp(0.5, 99.5);
    STANDARD_ERRORS * (percent * (100.0 - percent) * per_sample).sqrt()
}
