//! Making one run, on this machine or on a node of a cluster.

use std::{ffi::OsString, path::Path, process, time::SystemTime};

use bdl_process::{Command, Ending, Stop, Supervisor};
use bdl_runs::Outcome;
use bdl_store::{Digest, Output, Record};

use crate::{
    Error, Job, Result, Run, Site,
    job::Order,
    judge::judge,
    machine,
    planner::{DOMAIN_FILE, PROBLEM_FILE, Slot},
};

/// Runs a job in an empty folder, on copies of its task's files, and validates what it wrote.
pub(crate) fn execute(
    order: &Order,
    attempt: &str,
    supervisor: &mut Supervisor,
    stop: &Stop,
) -> Result<Record<Run>> {
    let Job { planner, task, limits, .. } = &order.job;
    let texts = task.read()?;
    let folder = supervisor.fresh_folder()?;
    fs_err::write(folder.join(DOMAIN_FILE), &texts[0])?;
    fs_err::write(folder.join(PROBLEM_FILE), &texts[1])?;

    let report = supervisor.run(&command(&order.job, &folder), stop)?;
    if report.ending == Ending::Stopped || stop.is_requested() {
        return Err(Error::Interrupted);
    }
    planner.check_unchanged()?;
    let judgement = judge(&order.job, &texts, &folder, &report)?;

    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let node = machine::node();
    let id = Digest::of(&(order.id, &node, process::id(), now)).short().cast_signed();
    let run = Run {
        id,
        outcome: judgement.outcome,
        limits: *limits,
        limit_reached: judgement.limit_reached,
        cpu_seconds: report.cpu.as_secs_f64(),
        wall_seconds: report.wall.as_secs_f64(),
        peak_memory: report.peak_memory,
        exit_code: judgement.exit_code,
        plans: judgement.plans,
        cause: judgement.cause,
        figures: planner.reading.figures(&report.log),
        figures_version: planner.reading.version(),
        log_is_cut: report.log_is_cut,
        task: judgement.task,
        site: Some(Site {
            node,
            cpu_model: machine::cpu_model().to_owned(),
            accounting: report.accounting,
            ended: now.as_millis() as u64,
        }),
    };
    let attempt = (planner.opaque || may_be_the_machines_fault(&run, &report.ending))
        .then(|| attempt.to_owned());
    let output = Output { plan: judgement.plan_text, log: report.log };
    Ok(Record { key: order.key, id, attempt, run, output })
}

fn command(job: &Job, folder: &Path) -> Command {
    let Job { planner, limits, .. } = job;
    let value = |slot| -> OsString {
        match slot {
            Slot::Domain => folder.join(DOMAIN_FILE).into(),
            Slot::Problem => folder.join(PROBLEM_FILE).into(),
            Slot::Plan => folder.join(&planner.plan_file).into(),
            Slot::Folder => folder.into(),
            Slot::Seed => job.seed().to_string().into(),
            Slot::TimeLimit => limits.cpu.as_secs_f64().ceil().to_string().into(),
            Slot::MemoryLimit => (limits.memory >> 20).to_string().into(),
        }
    };
    let mut words = planner.command.iter().map(|word| word.fill(value));
    let program = words.next().unwrap_or_default();
    let watch = Some(planner.plan_file.clone());
    Command { arguments: words.collect(), watch, ..Command::new(program, folder, *limits) }
}

/// A crash at the start is often a missing module or licence, and a kill from outside is often a
/// machine short of memory. The planner's identity covers neither, so a new command tries again.
fn may_be_the_machines_fault(run: &Run, ending: &Ending) -> bool {
    const START_UP_SECONDS: f64 = 1.0;
    /// Hang-up, interrupt, kill and terminate.
    const FROM_OUTSIDE: [i32; 4] = [1, 2, 9, 15];
    // Shells pass a child's signal on as 128 plus its number, and Python as 256 minus it.
    let was_killed = FROM_OUTSIDE.into_iter().any(|signal| {
        [Ending::Signalled(signal), Ending::Exited(128 + signal), Ending::Exited(256 - signal)]
            .contains(ending)
    });
    run.outcome == Outcome::Crashed && (run.cpu_seconds < START_UP_SECONDS || was_killed)
}
