//! From what a planner left behind to an outcome.

use std::{io::Read, time::Duration};

use bdl_pddl::Verdict;
use bdl_process::{Command, Ending, Limit, MemoryKind, Report, Written};
use bdl_runs::Outcome;
use bdl_source::Source;

use crate::{
    Plan, Planner, Result, Run,
    blame::{Blame, blame},
    run::WRONG_PLAN,
    signs,
};

pub(crate) struct Judgement {
    /// Without its id, its task and its site.
    pub(crate) run: Run,
    pub(crate) blame: Blame,
    /// Whether the planner came to an end that makes its last plan its answer.
    pub(crate) is_final: bool,
    /// The best plan, or else the one that was rejected.
    pub(crate) plan_text: Option<String>,
}

/// Gives the verdict on a plan, or says why nothing can.
pub(crate) type Check<'a> = &'a mut dyn FnMut(&Source) -> Result<Result<Verdict, String>>;

/// A valid plan decides; then a wrong one; then a limit; then the planner's word; then its exit code.
pub(crate) fn judge(
    planner: &Planner,
    command: &Command,
    check: Check<'_>,
    report: &Report,
) -> Result<Judgement> {
    let exit_code = if let Ending::Exited(code) = report.ending { Some(code) } else { None };
    let limit_reached = if let Ending::Limit(limit) = report.ending { Some(limit) } else { None };
    let log = String::from_utf8_lossy(&report.log);
    let claim = planner.claim(exit_code, &log);
    let finished_writing = exit_code == Some(0) && claim.is_none();
    let Plans { valid, best_text, rejected, is_one_shot } =
        check_plans(planner, check, report, finished_writing)?;

    let allocation_failed = command.limits.memory_kind == MemoryKind::AddressSpace
        && signs::FAILED_ALLOCATION.are_in(&log);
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
    let mut run = Run {
        outcome,
        limit_reached,
        cpu_seconds: report.cpu.as_secs_f64(),
        wall_seconds: report.wall.as_secs_f64(),
        peak_memory: report.peak_memory,
        exit_code,
        plans: valid,
        figures: planner.figures(&report.log),
        figures_version: planner.figures_version(),
        log_is_cut: report.log_is_cut,
        ..Run::missing(command.limits, cause)
    };
    let blame = blame(planner, &run, report);
    run.doubtful = Some(blame != Blame::Planner);
    Ok(Judgement { run, blame, is_final, plan_text })
}

fn with_log(headline: &str, report: &Report) -> String {
    format!("{headline}\n{}", report.log_tail()).trim_end().to_owned()
}

#[derive(Default)]
struct Plans {
    valid: Vec<Plan>,
    best_text: Option<String>,
    rejected: Option<Rejected>,
    /// Whether the planner wrote only the plan file without a number, and exited.
    is_one_shot: bool,
}

struct Rejected {
    outcome: Outcome,
    cause: String,
    text: String,
}

fn check_plans(
    planner: &Planner,
    check: Check<'_>,
    report: &Report,
    finished_writing: bool,
) -> Result<Plans> {
    /// Enough for a driver to clean up and exit.
    const PROMPT_EXIT: Duration = Duration::from_millis(100);
    let files = &report.written;
    let is_one_shot = matches!(report.ending, Ending::Exited(_))
        && !files.is_empty()
        && files.iter().all(|file| file.name == planner.plan_file());
    let mut plans = Plans { is_one_shot, ..Plans::default() };
    let mut previous = None;
    for (index, file @ Written { name, cpu, .. }) in files.iter().enumerate() {
        let plan = read_plan(file)?;
        let (outcome, cause) = match check(&plan)? {
            Ok(Verdict::Valid { cost, length }) => {
                // Writing a plan again, perhaps with a comment, does not find another.
                let is_new = previous.replace((name, cost, length)) != Some((name, cost, length));
                if is_new && plans.valid.iter().all(|earlier| cost < earlier.cost) {
                    plans.best_text = Some(plan.text);
                }
                plans.valid.extend(is_new.then_some(Plan {
                    seconds: cpu.as_secs_f64(),
                    cost,
                    length,
                }));
                continue;
            }
            Ok(Verdict::Invalid(flaw)) => {
                (Outcome::InvalidPlan, format!("{WRONG_PLAN}\n{name}: {flaw}"))
            }
            Ok(Verdict::Unchecked(error)) => {
                (Outcome::UncheckedPlan, format!("wrote a plan that cannot be checked\n{error}"))
            }
            Err(why) => (
                Outcome::UncheckedPlan,
                format!("wrote a plan for a task that cannot be read\n{why}"),
            ),
        };
        let may_be_cut_off = !file.is_current || index + 1 == files.len() && !finished_writing;
        if !may_be_cut_off {
            plans.rejected.get_or_insert(Rejected { outcome, cause, text: plan.text });
        }
    }
    // A planner that writes one plan and exits at once is timed to its end, as everyone else times it.
    if let [plan] = &mut plans.valid[..]
        && is_one_shot
        && report.cpu.saturating_sub(PROMPT_EXIT).as_secs_f64() <= plan.seconds
    {
        plan.seconds = report.cpu.as_secs_f64();
    }
    Ok(plans)
}

/// A file beyond the reader's limit is read just far enough for the reader to refuse it.
fn read_plan(file: &Written) -> Result<Source> {
    let mut bytes = Vec::new();
    fs_err::File::open(&file.path)?.take(bdl_pddl::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Source::decode(&file.name, &bytes))
}
