//! From what a planner left behind to an outcome.

use std::{io::Read, path::Path, time::Duration};

use bdl_pddl::{Domain, Problem, Verdict};
use bdl_process::{Command, Ending, Limit, MemoryKind, Report};
use bdl_runs::Outcome;
use bdl_source::Source;

use crate::{Error, Plan, Planner, Result};

/// What programs print when an allocation fails: C++, Python, Rust, C and Java.
const FAILED_ALLOCATION: [&str; 5] = [
    "bad_alloc",
    "MemoryError",
    "memory allocation of",
    "annot allocate memory",
    "OutOfMemoryError",
];

pub(crate) struct Judgement {
    pub(crate) outcome: Outcome,
    pub(crate) limit_reached: Option<Limit>,
    pub(crate) exit_code: Option<i32>,
    pub(crate) plans: Vec<Plan>,
    /// Whether the planner came to an end that makes its last plan its answer.
    pub(crate) is_final: bool,
    /// The best plan, or else the one that was rejected.
    pub(crate) plan_text: Option<String>,
    pub(crate) cause: Option<String>,
}

/// A valid plan decides; then a wrong one; then a limit; then the planner's word; then its exit code.
pub(crate) fn judge(
    planner: &Planner,
    command: &Command,
    task: Result<(&Domain, &Problem), &Error>,
    report: &Report,
) -> Result<Judgement> {
    let exit_code = if let Ending::Exited(code) = report.ending { Some(code) } else { None };
    let limit_reached = if let Ending::Limit(limit) = report.ending { Some(limit) } else { None };
    let log = String::from_utf8_lossy(&report.log);
    let claim = planner.claim(exit_code, &log);
    let finished_writing = exit_code == Some(0) && claim.is_none();
    let Plans { valid, best_text, rejected, is_one_shot } =
        check_plans(planner, task, &command.folder, report, finished_writing)?;

    let allocation_failed = command.limits.memory_kind == MemoryKind::AddressSpace
        && FAILED_ALLOCATION.iter().any(|message| log.contains(message));
    let (outcome, cause) = match (&rejected, limit_reached, claim) {
        _ if !valid.is_empty() => (Outcome::Solved, rejected.as_ref().map(|it| it.cause.clone())),
        (Some(rejected), ..) => (rejected.outcome, Some(rejected.cause.clone())),
        (_, Some(Limit::Cpu), _) => (Outcome::OutOfTime, None),
        (_, Some(Limit::Wall), _) => (Outcome::OutOfWallTime, None),
        (_, Some(Limit::Memory), _) => (Outcome::OutOfMemory, None),
        (.., Some(Outcome::Unsupported)) => {
            (Outcome::Unsupported, Some(with_log("does not support the task", report)))
        }
        (.., Some(claim)) => (claim, None),
        _ if exit_code == Some(0) => {
            (Outcome::GaveUp, Some(with_log("exited without writing a plan", report)))
        }
        _ if allocation_failed => (Outcome::OutOfMemory, None),
        _ => (Outcome::Crashed, Some(with_log(&report.ending.to_string(), report))),
    };
    let limit_reached = limit_reached.or(match outcome {
        Outcome::OutOfMemory => Some(Limit::Memory),
        Outcome::OutOfTime => Some(Limit::Cpu),
        _ => None,
    });
    let plan_text = best_text.or(rejected.map(|rejected| rejected.text));
    let is_final = finished_writing || is_one_shot;
    Ok(Judgement { outcome, limit_reached, exit_code, plans: valid, is_final, plan_text, cause })
}

fn with_log(headline: &str, report: &Report) -> String {
    format!("{headline}\n{}", report.log_tail()).trim_end().to_owned()
}

#[derive(Default)]
struct Plans {
    valid: Vec<Plan>,
    best_text: Option<String>,
    rejected: Option<Rejected>,
    /// Whether the planner wrote one plan and exited.
    is_one_shot: bool,
}

struct Rejected {
    outcome: Outcome,
    cause: String,
    text: String,
}

fn check_plans(
    planner: &Planner,
    task: Result<(&Domain, &Problem), &Error>,
    folder: &Path,
    report: &Report,
    finished_writing: bool,
) -> Result<Plans> {
    let files = plan_files(planner.plan_file(), report);
    // A planner that writes one plan and exits is timed to its end, as everyone else times it.
    let is_one_shot = matches!(files[..], [(name, _)] if name == planner.plan_file())
        && matches!(report.ending, Ending::Exited(_));
    let mut plans = Plans { is_one_shot, ..Plans::default() };
    for (index, &(name, written)) in files.iter().enumerate() {
        let plan = read_plan(folder, name)?;
        let (outcome, cause) = match task
            .map(|(domain, problem)| bdl_pddl::validate(domain, problem, &plan))
        {
            Ok(Verdict::Valid { cost, length }) => {
                if plans.valid.iter().all(|earlier| cost < earlier.cost) {
                    plans.best_text = Some(plan.text);
                }
                let seconds = if is_one_shot { report.cpu } else { written }.as_secs_f64();
                plans.valid.push(Plan { seconds, cost, length });
                continue;
            }
            Ok(Verdict::Invalid(flaw)) => {
                (Outcome::InvalidPlan, format!("wrote a wrong plan\n{name}: {flaw}"))
            }
            Ok(Verdict::Unchecked(error)) => {
                (Outcome::UncheckedPlan, format!("wrote a plan that cannot be checked\n{error}"))
            }
            Err(error) => (
                Outcome::UncheckedPlan,
                format!("wrote a plan for a task that cannot be read\n{error}"),
            ),
        };
        let may_be_cut_off = index + 1 == files.len() && !finished_writing;
        if !may_be_cut_off {
            plans.rejected.get_or_insert(Rejected { outcome, cause, text: plan.text });
        }
    }
    Ok(plans)
}

/// `plan`, `plan.1`, `plan.2` and so on, in the order in which they were written.
fn plan_files<'a>(base: &str, report: &'a Report) -> Vec<(&'a str, Duration)> {
    let number = |name: &str| match name.strip_prefix(base)? {
        "" => Some(u64::MAX),
        rest => rest.strip_prefix('.')?.parse().ok(),
    };
    let mut files: Vec<_> =
        report.written.iter().map(|(name, cpu)| (name.as_str(), *cpu)).collect();
    files.retain(|(name, _)| number(name).is_some());
    files.sort_by_key(|&(name, cpu)| (cpu, number(name)));
    files
}

/// A file beyond the reader's limit is read just far enough for the reader to refuse it.
fn read_plan(folder: &Path, name: &str) -> Result<Source> {
    let mut bytes = Vec::new();
    fs_err::File::open(folder.join(name))?
        .take(bdl_pddl::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(Source::decode(name, &bytes))
}
