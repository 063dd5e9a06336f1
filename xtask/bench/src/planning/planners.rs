//! The embedded planners and the grounder beside Fast Downward.

use std::{ffi::OsStr, time::Duration};

use anyhow::{Result, ensure};
use bdl::{exec::Run, formats::suite::SuiteTask, runs::Outcome};
use itertools::izip;

use super::{
    corpus,
    laboratory::{Laboratory, Place, SLOW_SECONDS, describe, is_faulty, name, summary},
};

/// Each planner with its peer, and whether the two are optimal.
const PAIRS: [(&str, &str, bool); 4] = [
    ("blind", "fd:blind", true),
    ("lmcut", "fd:lmcut", true),
    ("gbfs-ff", "fd:gbfs-ff", false),
    ("bfws", "fd:lama-first", false),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    place: Place,
    /// The size of the sample.
    #[arg(long, default_value_t = 100)]
    tasks: usize,
    /// The sample's seed. The default is for reporting: tune on another.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// CPU time for each run.
    #[arg(long, default_value_t = 5)]
    seconds: u64,
    /// Only make Fast Downward's runs, which outlast changes to bdl.
    #[arg(long)]
    peers_only: bool,
    /// Also list every task.
    #[arg(long)]
    details: bool,
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let tasks = corpus::strips_sample(&self.place.corpus, self.tasks, self.seed)?;
        let mut laboratory = Laboratory::open(&self.place, "planner benchmark")?;
        let limit = Duration::from_secs(self.seconds);
        let mut faults = 0;
        for (planner, peer, is_optimal) in PAIRS {
            let theirs = laboratory.run(peer, &tasks, limit)?;
            if self.peers_only {
                continue;
            }
            let ours = laboratory.run(planner, &tasks, limit)?;
            println!("{planner} against {peer}");
            compare(&ours, &theirs, self.seconds as f64);
            for (task, ours, theirs) in izip!(&tasks, &ours, &theirs) {
                let is_faulty = is_faulty(ours, theirs, is_optimal);
                faults += usize::from(is_faulty);
                if is_faulty || self.details {
                    println!("  {}: {} against {}", name(task), describe(ours), describe(theirs));
                }
            }
        }
        if !self.peers_only {
            let runs = laboratory.run(PAIRS[0].1, &tasks, limit)?;
            compare_grounding(&mut laboratory, &tasks, &runs, self.details)?;
        }
        ensure!(faults == 0, "{faults} runs failed, or disagree with Fast Downward");
        Ok(())
    }
}

/// The translator's time is the one in its log, without the start of Python. Ours is that of a
/// whole process, which also builds the causal graph.
fn compare_grounding(
    laboratory: &mut Laboratory,
    tasks: &[SuiteTask],
    runs: &[Run],
    details: bool,
) -> Result<()> {
    let mut ratios = Vec::new();
    for (task, run) in tasks.iter().zip(runs) {
        let log = laboratory.output(run)?.1;
        let seconds = log.split_once("Done! [").and_then(|(_, rest)| rest.split_once("s CPU"));
        let Some(theirs) = seconds.and_then(|(number, _)| number.parse::<f64>().ok()) else {
            continue;
        };
        let [command, flag] = ["features", "--groups=grounded"].map(OsStr::new);
        let arguments = [command, flag, task.domain_file.as_ref(), task.problem_file.as_ref()];
        let report = laboratory.tool(&laboratory.bdl(), &arguments)?;
        ensure!(report.ending == bdl_process::Ending::Exited(0), "{}", report.log_tail());
        if details {
            println!("  {}: {:.3} s against {theirs} s", name(task), report.cpu.as_secs_f64());
        }
        // The log counts in hundredths of a second.
        ratios.extend((theirs >= 0.1).then(|| report.cpu.as_secs_f64() / theirs));
    }
    println!("reading and grounding against the translator, where that takes 0.1 s or more");
    println!("  CPU time ratio: {}", summary(&ratios));
    Ok(())
}

fn compare(ours: &[Run], theirs: &[Run], limit: f64) {
    let is_solved = |run: &&Run| run.outcome == Outcome::Solved;
    let [solved, solved_by_peer] = [ours, theirs].map(|runs| runs.iter().filter(is_solved).count());
    println!("  solved: {solved} against {solved_by_peer} of {}", ours.len());
    let pairs = || ours.iter().zip(theirs);
    let ratios = |select: &dyn Fn(&Run, &Run) -> bool, measure: &dyn Fn(&Run) -> f64| {
        let selected = pairs().filter(|(ours, theirs)| select(ours, theirs));
        summary(&selected.map(|(ours, theirs)| measure(ours) / measure(theirs)).collect::<Vec<_>>())
    };
    let seconds = |run: &Run| if is_solved(&run) { run.cpu_seconds } else { limit };
    let is_slow = |_: &Run, theirs: &Run| is_solved(&theirs) && theirs.cpu_seconds >= SLOW_SECONDS;
    let both_solve = |ours: &Run, theirs: &Run| is_solved(&ours) && is_solved(&theirs);
    println!(
        "  where the peer solves in {SLOW_SECONDS} s or more (our failures count as the limit):"
    );
    println!("    CPU time ratio: {}", ratios(&is_slow, &seconds));
    println!("    peak memory ratio: {}", ratios(&is_slow, &|run| run.peak_memory as f64));
    println!("  where both solve:");
    println!("    CPU time ratio: {}", ratios(&both_solve, &seconds));
    println!(
        "    plan cost ratio: {}",
        ratios(&both_solve, &|run| run.cost().unwrap_or(0.0).max(1.0))
    );
}
