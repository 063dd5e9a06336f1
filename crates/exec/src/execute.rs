//! Making one run, on this machine or on a node of a cluster.

use std::{
    process,
    time::{Duration, SystemTime},
};

use bdl_planners::{Assignment, Call, DOMAIN_FILE, PROBLEM_FILE};
use bdl_process::{Ending, Report, Stop, Supervisor};
use bdl_runs::Outcome;
use bdl_source::Source;
use bdl_store::{Digest, Output, Record};

use crate::{Error, Job, Result, Run, Site, TaskFacts, job::Order, judge::judge, machine};

/// Runs a job in an empty folder, on copies of its task's files, and validates what it wrote.
pub fn execute(
    order: &Order,
    attempt: &str,
    supervisor: &mut Supervisor,
    stop: &Stop,
) -> Result<Record<Run>> {
    let Job { ref planner, ref task, limits, repetition } = order.job;
    let [domain, problem] = task.read()?;
    // Other planners may not take the byte-order marks and encodings that we do.
    let texts = &[Source::decode(DOMAIN_FILE, &domain), Source::decode(PROBLEM_FILE, &problem)];
    let domain = task.domain();
    let call = Call { planner, texts, domain, limits, repetition, bound: None };
    let command = call.prepare(&supervisor.fresh_folder()?)?;
    let report = supervisor.run(&command, stop)?;
    if report.ending == Ending::Stopped || stop.is_requested() {
        return Err(Error::Interrupted);
    }
    planner.check_unchanged()?;
    let task = bdl_pddl::read_task(&texts[0], &texts[1]).map_err(Error::from);
    let task = task.as_ref().map(|(domain, problem)| (domain, problem));
    let judgement = judge(planner, &command, task, &report)?;

    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let node = machine::node();
    let id = Digest::of(&(order.id, &node, process::id(), now)).short().cast_signed();
    let run = Run {
        id,
        outcome: judgement.outcome,
        limits,
        limit_reached: judgement.limit_reached,
        cpu_seconds: report.cpu.as_secs_f64(),
        wall_seconds: report.wall.as_secs_f64(),
        peak_memory: report.peak_memory,
        exit_code: judgement.exit_code,
        plans: judgement.plans,
        cause: judgement.cause,
        figures: planner.figures(&report.log),
        figures_version: planner.figures_version(),
        log_is_cut: report.log_is_cut,
        task: task.ok().map(|(domain, problem)| TaskFacts {
            objects: problem.objects.len(),
            fingerprint: problem.fingerprint(domain).into(),
        }),
        site: Some(Site {
            node,
            cpu_model: machine::cpu_model().to_owned(),
            accounting: report.accounting,
            ended: now.as_millis() as u64,
        }),
    };
    let is_doubtful = planner.opaque
        || may_be_the_machines_fault(run.outcome, &report)
        || planner.is_portfolio()
            && run.outcome != Outcome::Solved
            && Assignment::had_false_start(&run.figures);
    let attempt = is_doubtful.then(|| attempt.to_owned());
    let output = Output { plan: judgement.plan_text, log: report.log };
    Ok(Record { key: order.key, id, attempt, run, output })
}

/// A crash at the start is often a missing module or licence, and a kill from outside is often a
/// machine short of memory. The planner's identity covers neither, so a new command tries again.
pub(crate) fn may_be_the_machines_fault(outcome: Outcome, report: &Report) -> bool {
    const START_UP: Duration = Duration::from_secs(1);
    /// Hang-up, interrupt, kill and terminate.
    const FROM_OUTSIDE: [i32; 4] = [1, 2, 9, 15];
    // Shells pass a child's signal on as 128 plus its number, and Python as 256 minus it.
    let was_killed = FROM_OUTSIDE.into_iter().any(|signal| {
        [Ending::Signalled(signal), Ending::Exited(128 + signal), Ending::Exited(256 - signal)]
            .contains(&report.ending)
    });
    outcome == Outcome::Crashed && (report.cpu < START_UP || was_killed)
}
