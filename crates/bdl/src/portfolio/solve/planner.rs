//! A portfolio file as a `--planner`: what the catalog needs to know, and the worker's side of a run.

use std::{
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use bdl_exec::{Limits, Stage, Stop};
use bdl_planners::{Assignment, PortfolioFile};
use bdl_portfolio::{Portfolio, Scope, Target};
use bdl_process::own_cpu_time;
use bdl_runs::Outcome;

use super::{
    Sharing,
    contest::{Contest, Event},
};
use crate::{
    Error, Result,
    planning::{Task, TaskError},
    portfolio::described::choose,
};

/// Reads a portfolio, with settings such as `mode=parallel,cores=2`.
pub(crate) fn portfolio_file(path: &Path, settings: &str) -> Result<PortfolioFile> {
    let mut sharing = Sharing::default();
    for setting in settings.split_terminator(',') {
        let wrong =
            |error: &dyn std::fmt::Display| Error::input(format_args!("in `{setting}`: {error}"));
        match setting.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some(("mode", mode)) => sharing.mode = Some(mode.parse().map_err(|it| wrong(&it))?),
            Some(("cores", cores)) => sharing.cores = Some(cores.parse().map_err(|it| wrong(&it))?),
            _ => return Err(wrong(&"expected `mode=MODE` or `cores=N`")),
        }
    }
    let mut portfolio = crate::portfolio::read(path)?;
    let file = describe(&portfolio, portfolio.members());
    // Where the members are has no say in a run.
    portfolio.definitions.clear();
    let text = serde_json::to_string(&(portfolio, sharing.settled()?)).map_err(Error::internal)?;
    Ok(PortfolioFile { text, ..file })
}

/// Without a text, and with only these members.
pub(super) fn describe<'a>(
    portfolio: &Portfolio,
    members: impl IntoIterator<Item = &'a String>,
) -> PortfolioFile {
    let member = |name: &String| (name.clone(), portfolio.definitions.get(name).cloned());
    PortfolioFile {
        text: String::new(),
        members: members.into_iter().map(member).collect(),
        optimal: portfolio.optimal,
        goes_by_domain: portfolio.scope() == Scope::Domain,
    }
}

/// Carries out an [`Assignment`], with the members' logs on standard error. For quality it writes
/// `PLAN.1`, `PLAN.2` and so on, as anytime planners do. Returns the code to exit with.
pub fn work(
    assignment: &Path,
    task: [&Path; 2],
    plan: &Path,
    worker: &Path,
    stop: &Stop,
) -> Result<u8> {
    let say = |line: &str| drop(writeln!(io::stderr(), "{line}"));
    let (scratch, assignment) = (assignment.with_file_name(""), Assignment::read(assignment)?);
    let (portfolio, sharing): (Portfolio, Sharing) =
        serde_json::from_str(assignment.text()).map_err(Error::internal)?;
    let (task, texts) = match Task::read_with_sources(task[0], task[1]) {
        Err(TaskError::Unsupported(error)) => {
            say(&error.to_string());
            return Ok(Assignment::exit_code(Outcome::Unsupported));
        }
        task => task?,
    };
    let domain = assignment.domain.as_deref();
    let lanes =
        sharing.lanes(&choose(&portfolio, &task, domain, &|event| say(&format!("{event}")))?);
    let stage = Stage {
        worker,
        scratch: &scratch,
        texts: &texts,
        task: (&task.domain, &task.problem),
        domain,
        limits: for_members(assignment.limits),
        repetition: assignment.repetition,
        stop: stop.branch(),
    };
    let plans = AtomicUsize::new(1);
    let listener = |event: Event<'_>| {
        match event {
            Event::Improved(found) if portfolio.target == Target::Quality => {
                let number = plans.fetch_add(1, Ordering::Relaxed);
                fs_err::write(plan.with_added_extension(number.to_string()), &found.text)?;
            }
            Event::Improved(found) => fs_err::write(plan, &found.text)?,
            Event::Ended(run, log) => say(&format!("{}== {run}", String::from_utf8_lossy(log))),
        }
        Ok(())
    };
    let contest = Contest::new(&stage, &portfolio, assignment.members(), &listener);
    let solution = contest.run(&lanes, own_cpu_time())?;
    let seconds = solution.members.iter().map(|run| run.seconds).sum();
    let false_starts = solution.members.iter().filter(|run| run.is_false_start).count();
    say(&Assignment::figures(Duration::from_secs_f64(seconds), false_starts));
    if stop.is_requested() {
        return Err(Error::Interrupted);
    }
    Ok(Assignment::exit_code(solution.outcome))
}

/// The run's memory limit would end all members at once, so each must meet its own one first.
fn for_members(limits: Limits) -> Limits {
    /// For us, our supervisors, and what a member can take between two samples.
    const RESERVE: u64 = 48 << 20;
    let reserve = (RESERVE + limits.memory / 64).min(limits.memory / 4);
    let is_shared = limits.memory_kind == bdl_exec::MemoryKind::Resident;
    Limits { memory: limits.memory - if is_shared { reserve } else { 0 }, ..limits }
}
