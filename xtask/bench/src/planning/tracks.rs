//! The strongest embedded planners of a track beside their peers, on Autoscale's released tasks.
//!
//! Running every planner on every task would take two days, nearly all of it on failures. So:
//!
//! - A domain's tasks are ordered by the recorded runs of other planners, the easiest first, and a
//!   planner leaves the domain after some failures in a row. The tasks that it leaves count as failed.
//! - A peer that only adds to the peers' union runs on the tasks that no peer has solved yet.
//! - One of ours that only adds to our union runs on the tasks that the peers alone have solved.
//!
//! All counts are thus lower bounds.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bdl::{
    exec::Run,
    formats::{results, suite::SuiteTask},
    runs::Outcome,
    search::{NAMED_PLANNERS, Planner},
};
use itertools::Itertools;

use super::{
    corpus,
    laboratory::{Laboratory, Place, SLOW_SECONDS, describe, is_faulty, name, summary},
};

#[derive(clap::Args)]
#[command(mut_arg("corpus", |it| it.help("The track's released tasks, in a folder for each domain")))]
pub(crate) struct Flags {
    track: Track,
    #[command(flatten)]
    place: Place,
    /// The command for Scorpion in the optimal track, or for NOLAN in the agile track, with the
    /// placeholders {domain}, {problem} and {plan}.
    #[arg(long, value_name = "COMMAND")]
    peer: String,
    /// The reference data, whose recorded runs say which tasks are easy.
    #[arg(long, env = "BDL_DATA")]
    data: PathBuf,
    /// CPU time for each run.
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// A planner leaves a domain after this many failures in a row.
    #[arg(long, default_value_t = 2)]
    failures: usize,
    /// Take only every Nth task of each domain, in order of difficulty.
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Measure only these domains.
    #[arg(long, value_delimiter = ',')]
    domains: Vec<String>,
    /// Only make the peers' runs, which outlast changes to bdl.
    #[arg(long)]
    peers_only: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Track {
    Optimal,
    Agile,
}

struct Lineup {
    /// Each of our planners that has a peer, and that peer.
    pairs: [(&'static str, &'static str); 2],
    /// The peer that is given as a command.
    commanded: &'static str,
    other_peers: &'static [&'static str],
    recorded_runs: &'static str,
}

const OPTIMAL: Lineup = Lineup {
    pairs: [("symbolic", "symk"), ("scp", "scorpion")],
    commanded: "scorpion",
    other_peers: &["fd:lmcut", "fd:ipdb", "fd:merge-and-shrink", "fd:blind"],
    recorded_runs: "autoscale/data/runs/2022-03-03-A-evaluation-opt-21-11-properties.json.xz",
};

const AGILE: Lineup = Lineup {
    pairs: [("lama", "fd:lama-first"), ("lama", "nolan")],
    commanded: "nolan",
    other_peers: &["lapkt:bfws"],
    recorded_runs: "autoscale/data/runs/2022-03-03-B-evaluation-sat-21-11-properties.json.xz",
};

/// A task, and the runs that were made on it.
struct Row {
    task: SuiteTask,
    runs: Vec<(&'static str, Run)>,
}

impl Row {
    fn run(&self, planner: &str) -> Option<&Run> {
        self.runs.iter().find(|(name, _)| *name == planner).map(|(_, run)| run)
    }

    /// The planner's time, if it has solved the task.
    fn seconds(&self, planner: &str) -> Option<f64> {
        self.run(planner).filter(|run| run.outcome == Outcome::Solved).map(|run| run.cpu_seconds)
    }

    fn is_solved_by(&self, planners: &[&str]) -> bool {
        planners.iter().any(|planner| self.seconds(planner).is_some())
    }
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let is_optimal = self.track == Track::Optimal;
        let lineup = if is_optimal { OPTIMAL } else { AGILE };
        let (mut paired, paired_peers): (Vec<_>, Vec<_>) = lineup.pairs.into_iter().unzip();
        paired.dedup();
        let peers = [&paired_peers, lineup.other_peers].concat();
        let is_in_track =
            |name: &&str| name.parse().is_ok_and(|it: Planner| it.is_optimal() == is_optimal);
        // The strongest are listed last.
        let ours: Vec<_> = NAMED_PLANNERS
            .iter()
            .rev()
            .map(|it| it.name)
            .filter(|&it| it != "numeric")
            .filter(is_in_track)
            .collect();

        let mut domains = self.domains(&self.data.join(lineup.recorded_runs))?;
        // Commands with the same title wait for each other, and those on other domains need not.
        let part = self.domains.iter().map(|domain| format!(", {domain}")).join("");
        let title = format!("benchmark beside {}{part}", lineup.commanded);
        let mut laboratory = Laboratory::open(&self.place, &title)?;
        let mut attempt = |planner: &'static str,
                           rows: &mut [Row],
                           is_wanted: &dyn Fn(&Row) -> bool| {
            let text = match planner == lineup.commanded {
                true => format!("{planner}={}", self.peer),
                false => planner.into(),
            };
            let mut failures = 0;
            for row in rows.iter_mut().filter(|row| is_wanted(row)) {
                let limit = Duration::from_secs(self.seconds);
                let run = laboratory.run(&text, std::slice::from_ref(&row.task), limit)?.remove(0);
                failures = if run.outcome == Outcome::Solved { 0 } else { failures + 1 };
                row.runs.push((planner, run));
                if failures >= self.failures {
                    break;
                }
            }
            anyhow::Ok(())
        };
        for rows in &mut domains {
            for peer in &peers {
                attempt(peer, rows, &|row| {
                    paired_peers.contains(peer) || !row.is_solved_by(&peers)
                })?;
            }
            if self.peers_only {
                continue;
            }
            for planner in &paired {
                attempt(planner, rows, &|_| true)?;
            }
            for planner in paired.iter().chain(&ours).unique() {
                let is_lacking = |row: &Row| row.is_solved_by(&peers) && !row.is_solved_by(&ours);
                attempt(planner, rows, &|row| row.run(planner).is_none() && is_lacking(row))?;
            }
        }
        if self.peers_only {
            return Ok(());
        }

        print_table(&domains, [&paired, &paired_peers], [&ours, &peers]);
        let rows: Vec<_> = domains.iter().flatten().collect();
        for (planner, peer) in lineup.pairs {
            compare(&rows, planner, peer, self.seconds as f64);
        }
        let faults = rows.iter().map(|row| report_faults(row, &ours, is_optimal)).sum::<usize>();
        ensure!(faults == 0, "{faults} runs failed, or disagree with a peer");
        Ok(())
    }

    /// Each domain's tasks, the easiest first.
    fn domains(&self, recorded_runs: &Path) -> Result<Vec<Vec<Row>>> {
        let recorded = results::read(&[recorded_runs], &results::Options::default(), &|_| {})?;
        let failure =
            2.0 * recorded.time_limit().context("the recorded runs have no time limit")?;
        let mut difficulties = HashMap::new();
        for (index, task) in recorded.tasks().iter().enumerate() {
            let times = recorded.row(index).iter().map(|run| run.time.unwrap_or(failure).max(1.0));
            let domain = &*recorded.domains()[task.domain].name;
            difficulties.insert((domain, &*task.name), times.map(f64::ln).sum::<f64>());
        }

        let mut domains = Vec::new();
        for tasks in corpus::folders(&self.place.corpus)? {
            if self.domains.is_empty() || self.domains.contains(&tasks[0].domain) {
                let mut rated = Vec::new();
                for task in tasks {
                    let difficulty = difficulties.get(&(&*task.domain, &*task.problem));
                    let difficulty =
                        *difficulty.with_context(|| format!("{} was not recorded", name(&task)))?;
                    rated.push((difficulty, task));
                }
                rated.sort_by(|a, b| a.0.total_cmp(&b.0));
                let rows = rated.into_iter().map(|(_, task)| Row { task, runs: Vec::new() });
                domains.push(rows.step_by(self.every.get()).collect());
            }
        }
        ensure!(domains.len() >= self.domains.len(), "some of the domains have no folder");
        Ok(domains)
    }
}

/// Both arguments are ours and then the peers'.
fn print_table(domains: &[Vec<Row>], single: [&[&str]; 2], together: [&[&str]; 2]) {
    let single = single.concat();
    let columns: Vec<_> = single.iter().map(std::slice::from_ref).chain(together).collect();
    let solved =
        |rows: &[Row], planners| rows.iter().filter(|row| row.is_solved_by(planners)).count();
    println!("| Domain | {} | Ours together | Peers together |", single.join(" | "));
    println!("|---|{}", "---|".repeat(columns.len()));
    for rows in domains {
        let counts = columns.iter().map(|planners| solved(rows, planners));
        println!("| {} | {} |", rows[0].task.domain, counts.format(" | "));
    }
    let total = |planners| domains.iter().map(|rows| solved(rows, planners)).sum::<usize>();
    println!("| All | {} |", columns.iter().map(|planners| total(planners)).format(" | "));
    let behind =
        domains.iter().filter(|rows| solved(rows, together[0]) + 1 < solved(rows, together[1]));
    let behind: Vec<_> = behind.map(|rows| &rows[0].task.domain).collect();
    println!("\nDomains in which ours together are more than one task behind: {behind:?}");
}

fn compare(rows: &[&Row], planner: &str, peer: &str, limit: f64) {
    let solved = |name| rows.iter().filter(|row| row.is_solved_by(&[name])).count();
    println!("\n{planner} solves {}, and {peer} {}", solved(planner), solved(peer));
    let ratios = |select: &dyn Fn(&Row) -> bool| {
        let rows = rows.iter().filter(|row| select(row));
        let times =
            rows.map(|row| [planner, peer].map(|it| row.seconds(it).unwrap_or(2.0 * limit)));
        let slow = times.filter(|[ours, theirs]| ours.max(*theirs) >= SLOW_SECONDS);
        summary(&slow.map(|[ours, theirs]| ours / theirs).collect_vec())
    };
    let is_solved = |row: &Row| row.is_solved_by(&[planner, peer]);
    let both_ran = |row: &Row| row.run(planner).and(row.run(peer)).is_some();
    println!(
        "  CPU time ratio, where one needs {SLOW_SECONDS} s (failures count as twice the limit):"
    );
    println!("    on the tasks that one solves: {}", ratios(&is_solved));
    println!("    on the tasks that both ran, solved or not: {}", ratios(&both_ran));
    let cost = |row: &Row, name| Some(row.run(name)?.cost()?.max(1.0));
    let costs = rows.iter().filter_map(|row| Some(cost(row, planner)? / cost(row, peer)?));
    println!("  plan cost ratio: {}", summary(&costs.collect_vec()));
}

/// Prints our runs on a task that failed for no good reason or contradict another, and counts them.
fn report_faults(row: &Row, ours: &[&str], is_optimal: bool) -> usize {
    let mut faults = 0;
    for (planner, run) in row.runs.iter().filter(|(planner, _)| ours.contains(planner)) {
        if let Some((other, theirs)) = row.runs.iter().find(|it| is_faulty(run, &it.1, is_optimal))
        {
            let [ours, theirs] = [run, theirs].map(describe);
            println!("{}: {planner} {ours}, but {other} {theirs}", name(&row.task));
            faults += 1;
        }
    }
    faults
}
