//! Autoscale's selection of its released set, replayed from its databases through our specs and our
//! selector.
//!
//! The method is that of Torralba, Seipp and Sievers (ICAPS 2021) as their program implements it.
//! Where that program does something that its authors hardly meant, [`accidents`] does the same.

mod accidents;
mod candidates;
mod evaluation;
mod objective;
mod records;

use anyhow::{Context as _, Result, anyhow};
use bdl::{
    report::{Cell, Item, Table},
    select::program::Problem,
};
use bdl_checkout::data;
use bdl_scaling::{PerRole, Role};
use bdl_spec::Track;
use cpu_time::ProcessTime;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::records::Records;
use super::{Check, Context, Findings, Part, Tolerance};

pub(super) const PART: Part = Part {
    name: "selection",
    about: "Autoscale's choice of sequences, replayed through our specs and selector",
    files: &["autoscale/data/smac/"],
    run,
};

const TRACKS: [(&str, Track); 2] = [("opt", Track::Optimal), ("sat", Track::Agile)];
/// The logs round penalties to two decimals.
const PENALTY_TOLERANCE: f64 = 0.005_000_001;
const OBJECTIVE_TOLERANCE: f64 = 1e-6;

/// What the authors' program printed for one domain and track.
#[derive(Deserialize, Serialize)]
struct Log {
    track: String,
    domain: String,
    sequences: usize,
    candidates: usize,
    objective: f64,
    /// `None` where the log is lost, and the figures are from running their program again.
    seconds: Option<f64>,
}

/// A subsequence that it selected.
#[derive(Deserialize, Serialize)]
struct Selected {
    track: String,
    domain: String,
    /// Counts the evaluated sequences from 1.
    id: usize,
    first: usize,
    last: usize,
    baseline_penalty: f64,
    state_of_the_art_penalty: f64,
}

/// What we get for the same.
#[derive(Deserialize, Serialize)]
struct Replay {
    log: Log,
    sequences: usize,
    candidates: usize,
    ranges: usize,
    /// Our penalties for each logged subsequence, if we have a sequence of its number.
    selected: Vec<(Option<PerRole<f64>>, Selected)>,
    /// Of the logged selection, if our problem allows it.
    objective: Option<f64>,
    optimum: f64,
    gap: f64,
    seconds: f64,
    solver_seconds: f64,
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    let (mut replays, mut seconds) = (Vec::new(), 0.0);
    for (name, track) in TRACKS {
        let (of_track, spent) = context.step(&format!("selection in the {track} track"), || {
            let start = ProcessTime::now();
            let records = records::read(&context.files(&format!("smac-{name}")))?;
            let logs = data::rows::<Log>("selection/cases.csv")?.into_iter();
            let replays = logs.filter(|log| log.track == name).map(|log| {
                let case = log.case();
                let records = records.get(&log.domain).with_context(|| format!("no {case}"))?;
                replay(log, records, track).context(case)
            });
            Ok((replays.collect::<Result<Vec<_>>>()?, start.elapsed().as_secs_f64()))
        })?;
        replays.extend(of_track);
        seconds += spent;
    }
    report(&replays, seconds, findings);
    Ok(())
}

fn replay(log: Log, records: &Records, track: Track) -> Result<Replay> {
    let start = ProcessTime::now();
    let sequences = evaluation::evaluate(records, track);
    let candidates = candidates::pick(&records.spec, &sequences);
    let offered = candidates::of_one_mode(&candidates, &sequences);
    let problem = objective::problem(&records.spec, &sequences, &offered);
    let solver_start = ProcessTime::now();
    let choice = problem.solve().map_err(|failure| anyhow!("no selection: {failure:?}"))?;
    let (seconds, solver_seconds) = (start.elapsed(), solver_start.elapsed());

    let mut selected = data::rows::<Selected>("selection/sequences.csv")?;
    selected.retain(|it| it.track == log.track && it.domain == log.domain);
    let penalties = |it: &Selected| sequences.get(it.id - 1).map(|ours| ours.penalties);
    Ok(Replay {
        log,
        sequences: sequences.len(),
        candidates: candidates.len(),
        ranges: problem.ranges.len(),
        objective: cost_of(&selected, &problem),
        selected: selected.into_iter().map(|it| (penalties(&it), it)).collect(),
        optimum: choice.cost,
        gap: choice.gap,
        seconds: seconds.as_secs_f64(),
        solver_seconds: solver_seconds.as_secs_f64(),
    })
}

fn cost_of(selection: &[Selected], problem: &Problem) -> Option<f64> {
    let position = |Selected { id, first, last, .. }: &Selected| {
        problem
            .ranges
            .iter()
            .position(|it| it.sequence + 1 == *id && it.steps == (*first..last + 1))
    };
    problem.cost(&selection.iter().map(position).collect::<Option<Vec<_>>>()?)
}

fn report(replays: &[Replay], seconds: f64, findings: &mut Findings) {
    findings.check(
        "selection-objectives",
        "The objective of the selection",
        "What our problem charges for the logged selection, and for our own. Their solver stopped \
         within 0.01% of the optimum. The log of opt depots is lost, so its values are from \
         running their program again. Opt termes is left out: it took tasks from a competition.",
        replays.iter().flat_map(Replay::objective_checks),
    );
    let logged_seconds: f64 = replays.iter().filter_map(|it| it.log.seconds).sum();
    let note = format!(
        "A gap of 0 proves our optimum. The replay took {seconds:.1} s of CPU time with loading. \
         The logs add up to {logged_seconds:.0} s by the clock, on the authors' machine with CPLEX."
    );
    findings.show("selection-solver", Item::new("Gaps and times", note, solver_table(replays)));
    findings.check(
        "selection-penalties",
        "The penalties of the selected sequences",
        "Sequences have the numbers that they have in the logs.",
        replays.iter().flat_map(Replay::penalty_checks),
    );
    findings.check(
        "selection-counts",
        "Distinct sequences, and candidates among them",
        "",
        replays.iter().flat_map(Replay::count_checks),
    );
}

fn solver_table(replays: &[Replay]) -> Table {
    let titles = ["Case", "Ranges", "Gap", "Seconds", "Of them, solving", "Logged seconds"];
    let mut table = Table::new(titles);
    for Replay { log, ranges, gap, seconds, solver_seconds, .. } in replays {
        let numbers = [Some(*gap), Some(*seconds), Some(*solver_seconds), log.seconds];
        let case = [Cell::label(log.case()), Cell::count(*ranges)];
        table.push(case.into_iter().chain(numbers.map(Cell::number)));
    }
    table
}

impl Replay {
    fn objective_checks(&self) -> [Check; 2] {
        [
            ("logged selection", self.objective, Tolerance::Within(OBJECTIVE_TOLERANCE)),
            ("our optimum", Some(self.optimum), Tolerance::AtMost(OBJECTIVE_TOLERANCE)),
        ]
        .map(|(name, ours, by)| self.log.check(name, ours, self.log.objective, by).decimals(6))
    }

    fn penalty_checks(&self) -> impl Iterator<Item = Check> {
        self.selected.iter().cartesian_product(Role::ALL).map(|((penalties, selected), role)| {
            let logged = match role {
                Role::Baseline => selected.baseline_penalty,
                Role::StateOfTheArt => selected.state_of_the_art_penalty,
            };
            let (name, ours) =
                (format!("sequence {}, {role}", selected.id), penalties.map(|it| it[role]));
            self.log.check(&name, ours, logged, Tolerance::Within(PENALTY_TOLERANCE)).decimals(2)
        })
    }

    fn count_checks(&self) -> [Check; 2] {
        [
            ("sequences", self.sequences, self.log.sequences),
            ("candidates", self.candidates, self.log.candidates),
        ]
        .map(|(name, ours, logged)| {
            self.log.check(name, Some(ours as f64), logged as f64, Tolerance::Exact)
        })
    }
}

impl Log {
    fn case(&self) -> String {
        format!("{} {}", self.track, self.domain)
    }

    /// A figure that we lack fails.
    fn check(&self, name: &str, ours: Option<f64>, logged: f64, by: Tolerance) -> Check {
        let check = if self.seconds.is_some() { Check::published } else { Check::baseline };
        check(format!("{}, {name}", self.case()), ours.unwrap_or(f64::NAN), logged, by)
    }
}
