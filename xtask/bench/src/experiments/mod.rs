//! What experiments cost beyond their planners, and what every command does.

mod commands;
mod desk;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use bdl_process::Report;
pub(super) use desk::Desk;
use itertools::Itertools;
use serde::de::IgnoredAny;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// The CPU time of every command, on a small input and on one of ten times the usual size.
    Commands,
    /// The CPU time of runs of a planner that does nothing, beside Lab (`pip install lab`).
    Overhead {
        /// Runs for each tool.
        #[arg(long, default_value_t = 1000)]
        runs: usize,
        /// Runs at a time.
        #[arg(long, default_value_t = 2)]
        jobs: usize,
        /// Measure only bdl.
        #[arg(long)]
        without_lab: bool,
    },
    /// The time and memory that it takes to find what is left of a large experiment.
    Resume {
        /// Tasks for each of 50 planners.
        #[arg(long, default_value_t = 2000)]
        tasks: usize,
    },
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Commands => commands::run(),
            Self::Overhead { runs, jobs, without_lab } => overhead(runs, jobs, without_lab),
            Self::Resume { tasks } => resume(tasks),
        }
    }
}

fn overhead(runs: usize, jobs: usize, without_lab: bool) -> Result<()> {
    let mut desk = desk_with_suite(runs)?;
    let per_run = |report: &Report| report.cpu.as_secs_f64() * 1000.0 / runs as f64;
    let jobs_flag = format!("--jobs={jobs}");
    let ours = run_suite(&mut desk, &["--planner=nothing=true {domain} {problem}", &jobs_flag])?;
    ensure!(results(&desk, "exp")? == runs, "bdl lost runs");
    println!(
        "bdl: {:.2} ms of CPU time a run, {:.1} s in all on the clock",
        per_run(&ours),
        ours.wall.as_secs_f64()
    );
    if !without_lab {
        fs_err::write(desk.folder.join("nothing.py"), include_str!("lab_experiment.py"))?;
        let [runs_variable, jobs_variable] = [format!("RUNS={runs}"), format!("JOBS={jobs}")];
        let lab = desk.measure(
            "env".as_ref(),
            &[&runs_variable, &jobs_variable, "python3", "nothing.py", "--all"],
        )?;
        ensure!(results(&desk, "lab-eval")? == runs, "Lab lost runs");
        println!(
            "Lab: {:.2} ms of CPU time a run, {:.1} s in all on the clock",
            per_run(&lab),
            lab.wall.as_secs_f64()
        );
        println!("Lab takes {:.0} times as much CPU time", per_run(&lab) / per_run(&ours));
    }
    Ok(())
}

/// The store is filled by real runs, each with a plan and as many figures as Fast Downward gives.
fn resume(tasks: usize) -> Result<()> {
    const PLANNERS: usize = 50;
    const FIGURES: usize = 7;
    let mut desk = desk_with_suite(tasks)?;
    let log = (0..FIGURES).map(|figure| format!("; figure {figure}: 123456\n")).join("");
    fs_err::write(desk.folder.join("answer.txt"), log + "(switch-on lamp)\n")?;
    let patterns = (0..FIGURES)
        .map(|figure| format!("patterns.some_figure_{figure} = '{figure}: (\\d+)'\n"))
        .join("");
    let settings = format!(
        "[planners.copy]\ncommand = 'sed -l {{variant}} -e \"w {{plan}}\" answer.txt'\noptions.variant = {:?}\n{patterns}",
        (1..=PLANNERS).collect_vec()
    );
    fs_err::write(desk.folder.join("bdl.toml"), settings)?;

    let mut step = |name: &str, flags: &[&str]| -> Result<()> {
        let report = run_suite(&mut desk, &[&["--planner=copy"], flags].concat())?;
        let (cpu, wall) = (report.cpu.as_secs_f64(), report.wall.as_secs_f64());
        println!(
            "{name}: {cpu:.2} s of CPU time, {wall:.2} s on the clock, {} MB",
            report.peak_memory / 1_000_000
        );
        Ok(())
    };
    step(&format!("making {} runs", tasks * PLANNERS), &[])?;
    step("finding that none is left (--dry-run)", &["--dry-run"])?;
    step("repeating the command, which also writes the results", &[])?;
    ensure!(results(&desk, "exp")? == tasks * PLANNERS, "bdl lost runs");
    Ok(())
}

/// A desk with a suite of tiny tasks.
fn desk_with_suite(tasks: usize) -> Result<Desk> {
    let desk = Desk::new()?;
    let suite = desk.folder.join("suite/lamps");
    fs_err::create_dir_all(&suite)?;
    let domain = "(define (domain lamps) (:predicates (on ?l))
        (:action switch-on :parameters (?l) :effect (on ?l)))";
    fs_err::write(suite.join("domain.pddl"), domain)?;
    for task in 0..tasks {
        let problem = format!(
            "(define (problem p{task}) (:domain lamps) (:objects lamp) (:init) (:goal (on lamp)))"
        );
        fs_err::write(suite.join(format!("p{task}.pddl")), problem)?;
    }
    Ok(desk)
}

fn run_suite(desk: &mut Desk, flags: &[&str]) -> Result<Report> {
    desk.measure(&desk.bdl.clone(), &[&["run", "suite", "--out=exp"], flags].concat())
}

/// The number of runs in a folder's `properties`.
fn results(desk: &Desk, folder: &str) -> Result<usize> {
    let text = fs_err::read(desk.folder.join(folder).join("properties"))?;
    Ok(serde_json::from_slice::<HashMap<String, IgnoredAny>>(&text)?.len())
}
