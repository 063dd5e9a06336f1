//! The validator beside VAL, and optimal costs beside Fast Downward's, on every folder of the corpus.

use std::{ffi::OsStr, path::Path, slice, time::Duration};

use anyhow::{Result, ensure};
use bdl::{formats::suite::SuiteTask, runs::Outcome};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    corpus,
    laboratory::{Laboratory, Place, name, summary},
};

const LIMIT: Duration = Duration::from_secs(10);

/// Fast Downward is asked for an optimal cost only where ours comes this quickly.
const QUICK: Duration = Duration::from_millis(500);

/// VAL calls a much longer plan a "bad plan description", whatever its steps.
const MOST_STEPS_FOR_VAL: usize = 9000;

const VAL_CANNOT_READ: [&str; 2] = ["Problem in domain definition", "Parser failed to read file"];

/// VAL gives even strict comparisons a slack, so that it takes 0 > 0 for true.
const STRICT_COMPARISONS: [&str; 2] = ["needs (> ", "needs (< "];

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    place: Place,
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let laboratory = Laboratory::open(&self.place, "validator benchmark")?;
        let mut trial = Trial::new(laboratory);
        let folders = corpus::folders(&self.place.corpus)?;
        let mut solved = 0;
        for tasks in &folders {
            let size = |file: &Path| file.metadata().map_or(0, |file| file.len());
            let smallest =
                tasks.iter().min_by_key(|it| size(&it.domain_file) + size(&it.problem_file));
            let task = smallest.expect("no folder is empty");
            solved += usize::from(trial.check_plans(task)?);
            trial.check_optimal_cost(task)?;
        }
        println!("Fast Downward solved the smallest task of {solved} of {} folders", folders.len());
        println!("{} plans compared with VAL, {} of them valid", trial.plans, trial.valid);
        println!("{} optimal costs compared with Fast Downward", trial.costs);
        println!("CPU time ratio to VAL: {}", summary(&trial.ratios));
        trial.check_long_plan(MOST_STEPS_FOR_VAL)?;
        trial.check_long_plan(100_000)?;
        ensure!(trial.faults == 0, "{} disagreements", trial.faults);
        Ok(())
    }
}

pub(super) struct Trial {
    pub(super) laboratory: Laboratory,
    pub(super) plans: usize,
    pub(super) valid: usize,
    pub(super) costs: usize,
    pub(super) faults: usize,
    /// Our time over VAL's, on Fast Downward's plans.
    ratios: Vec<f64>,
}

impl Trial {
    pub(super) fn new(laboratory: Laboratory) -> Self {
        Self { laboratory, plans: 0, valid: 0, costs: 0, faults: 0, ratios: Vec::new() }
    }

    /// Gives both validators a plan, and damaged copies of it.
    pub(super) fn check_with_damage(&mut self, task: &SuiteTask, plan: &str) -> Result<()> {
        let [ours, theirs] = self.compare(task, "the plan", plan)?;
        self.ratios.push(ours / theirs);
        damaged(plan)
            .into_iter()
            .try_for_each(|(damage, plan)| self.compare(task, damage, &plan).map(drop))
    }

    /// Checks our own plan, Fast Downward's, and damaged copies of that. False if it has none.
    fn check_plans(&mut self, task: &SuiteTask) -> Result<bool> {
        if let Some(plan) = self.plan("bfws", task, QUICK)? {
            self.compare(task, "our plan", &plan)?;
        }
        let Some(plan) = self.plan("fd:lama-first", task, LIMIT)? else {
            println!("{}: Fast Downward has no plan", name(task));
            return Ok(false);
        };
        self.check_with_damage(task, &plan)?;
        Ok(true)
    }

    fn plan(&mut self, planner: &str, task: &SuiteTask, limit: Duration) -> Result<Option<String>> {
        let runs = self.laboratory.run(planner, slice::from_ref(task), limit)?;
        if let Outcome::InvalidPlan | Outcome::UncheckedPlan | Outcome::Crashed = runs[0].outcome {
            self.fault(task, format!("{planner} ends as {}", runs[0].outcome));
        }
        Ok(self.laboratory.output(&runs[0])?.0)
    }

    fn check_optimal_cost(&mut self, task: &SuiteTask) -> Result<()> {
        let mut cost = |planner, limit| -> Result<_> {
            Ok(self.laboratory.run(planner, slice::from_ref(task), limit)?[0].cost())
        };
        let Some(blind) = cost("blind", QUICK)? else { return Ok(()) };
        let Some(theirs) = cost("fd:blind", LIMIT)? else { return Ok(()) };
        let ours = [Some(blind), cost("hmax", QUICK)?, cost("lmcut", QUICK)?];
        self.costs += ours.iter().flatten().count();
        if ours.iter().flatten().any(|&cost| cost != theirs) {
            self.fault(task, format!("optimal costs {ours:?}, but Fast Downward has {theirs}"));
        }
        Ok(())
    }

    fn check_long_plan(&mut self, steps: usize) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let [domain_file, problem_file] =
            ["domain", "problem"].map(|name| folder.path().join(name));
        let places = 1000;
        let next = |place| format!("p{} p{}", place % places, (place + 1) % places);
        let objects: String = (0..places).map(|place| format!(" p{place}")).collect();
        let roads: String = (0..places).map(|place| format!(" (road {})", next(place))).collect();
        let domain =
            "(define (domain ring) (:requirements :strips) (:predicates (at ?p) (road ?p ?q))
            (:action move :parameters (?p ?q) :precondition (and (at ?p) (road ?p ?q))
                :effect (and (at ?q) (not (at ?p)))))";
        let sections = format!("(:objects{objects}) (:init (at p0){roads}) (:goal (at p0))");
        fs_err::write(&domain_file, domain)?;
        fs_err::write(&problem_file, format!("(define (problem laps) (:domain ring) {sections})"))?;
        let plan: String = (0..steps).map(|step| format!("(move {})\n", next(step))).collect();
        let task =
            SuiteTask { domain: "ring".into(), problem: "laps".into(), domain_file, problem_file };
        let [ours, theirs] = self.compare(&task, "the long plan", &plan)?;
        println!("a plan of {steps} steps: {ours:.3} s against VAL's {theirs:.3} s");
        Ok(())
    }

    /// Gives a plan to both validators, and returns their CPU times.
    pub(super) fn compare(
        &mut self,
        task: &SuiteTask,
        label: &str,
        plan: &str,
    ) -> Result<[f64; 2]> {
        let file = tempfile::NamedTempFile::new()?;
        fs_err::write(&file, plan)?;
        let (domain, problem) = (task.domain_file.as_os_str(), task.problem_file.as_os_str());
        let arguments = [OsStr::new("validate"), domain, problem, file.path().as_os_str()];
        let ours = self.laboratory.tool(&self.laboratory.bdl(), &arguments)?;
        let theirs = self.laboratory.tool(Path::new("Validate"), &arguments[1..])?;
        // VAL's exit code does not give its verdict, but it prints a value only for a valid plan.
        let (our_cost, their_cost) =
            (after(&ours.log, "valid: cost "), after(&theirs.log, "Final value: "));
        let seconds = [&ours, &theirs].map(|report| report.cpu.as_secs_f64());
        let said = String::from_utf8_lossy(&theirs.log);
        let is_too_long = plan.lines().count() > MOST_STEPS_FOR_VAL && said.contains("Bad plan");
        if is_too_long || VAL_CANNOT_READ.iter().any(|words| said.contains(words)) {
            println!("{}: VAL gives up reading; on {label} we say {}", name(task), ours.log_tail());
            return Ok(seconds);
        }
        self.plans += 1;
        self.valid += usize::from(our_cost.is_some());
        // VAL prints six digits.
        let rounded = |cost: Option<f64>| cost.map(|cost| format!("{cost:.5e}"));
        let has_verdict = matches!(ours.ending, bdl_process::Ending::Exited(0 | 1));
        let (we, it) = (ours.log_tail(), theirs.log_tail());
        if their_cost.is_some() && STRICT_COMPARISONS.iter().any(|words| we.contains(words)) {
            println!("{}: VAL's slack may excuse {label}; we say {we}", name(task));
        } else if rounded(our_cost) != rounded(their_cost) || !has_verdict {
            self.fault(task, format!("on {label}, we say\n{we}\nand VAL {}:\n{it}", theirs.ending));
        }
        Ok(seconds)
    }

    pub(super) fn fault(&mut self, task: &SuiteTask, what: String) {
        self.faults += 1;
        println!("{}: {what}", name(task));
    }
}

/// The number that follows a phrase.
fn after(log: &[u8], phrase: &str) -> Option<f64> {
    String::from_utf8_lossy(log).split_once(phrase)?.1.split([',', ' ', '\n']).next()?.parse().ok()
}

/// Copies of a plan with one change each. Some are still valid.
fn damaged(plan: &str) -> Vec<(&'static str, String)> {
    let steps: Vec<_> =
        plan.lines().filter(|line| line.starts_with('(')).map(str::to_owned).collect();
    if steps.is_empty() {
        return Vec::new();
    }
    let mut random = ChaCha8Rng::seed_from_u64(steps.len() as u64);
    type Damage = fn(&mut Vec<String>, usize);
    let damages: [(_, Damage); _] = [
        ("the plan without its end", |steps, _| drop(steps.pop())),
        ("the plan without a step", |steps, at| drop(steps.remove(at))),
        ("the plan with a step twice", |steps, at| steps.insert(at, steps[at].clone())),
        ("the plan with two steps swapped", |steps, at| steps.swap(at, at.saturating_sub(1))),
        ("the plan with an unknown action", |steps, at| steps[at].insert_str(1, "no-")),
        ("the plan with arguments reversed", |steps, at| {
            let mut words: Vec<_> = steps[at].trim_matches(['(', ')']).split_whitespace().collect();
            words[1..].reverse();
            steps[at] = format!("({})", words.join(" "));
        }),
    ];
    let apply = |(label, damage): (_, Damage)| {
        let mut copy = steps.clone();
        damage(&mut copy, random.random_range(0..steps.len()));
        (label, copy.join("\n") + "\n")
    };
    damages.into_iter().map(apply).collect()
}
