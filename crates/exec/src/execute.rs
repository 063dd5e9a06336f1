//! Making one run, on this machine or on a node of a cluster.

use std::{
    ffi::OsString,
    io,
    path::Path,
    process,
    time::{Duration, SystemTime},
};

use bdl_process::{Command, Ending, Limits, Report, Stop, Supervisor};
use bdl_runs::Outcome;
use bdl_source::Source;
use bdl_store::{Digest, Output, Record};

use crate::{
    Assignment, Error, Job, Planner, Result, Run, Site, TaskFacts,
    job::Order,
    judge::judge,
    machine,
    planner::{DOMAIN_FILE, PROBLEM_FILE, Slot},
};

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
        figures: planner.reading.figures(&report.log),
        figures_version: planner.reading.version(),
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
        || planner.lineup.is_some() && Assignment::had_false_start(&run);
    let attempt = is_doubtful.then(|| attempt.to_owned());
    let output = Output { plan: judgement.plan_text, log: report.log };
    Ok(Record { key: order.key, id, attempt, run, output })
}

/// All that a planner is told.
pub(crate) struct Call<'a> {
    pub(crate) planner: &'a Planner,
    pub(crate) texts: &'a [Source; 2],
    pub(crate) domain: Option<&'a str>,
    pub(crate) limits: Limits,
    pub(crate) repetition: u32,
    /// The cost of the best plan so far.
    pub(crate) bound: Option<f64>,
}

impl Call<'_> {
    /// Writes the files that the planner reads, and fills in its command.
    pub(crate) fn prepare(&self, folder: &Path) -> io::Result<Command> {
        const ASSIGNMENT_FILE: &str = "assignment.json";
        let Self { planner, texts, domain, limits, repetition, bound } = *self;
        fs_err::write(folder.join(DOMAIN_FILE), &texts[0].text)?;
        fs_err::write(folder.join(PROBLEM_FILE), &texts[1].text)?;
        if let Some(lineup) = planner.lineup.clone() {
            let assignment = Assignment::new(lineup, limits, repetition, domain);
            fs_err::write(folder.join(ASSIGNMENT_FILE), serde_json::to_vec(&assignment)?)?;
        }
        let value = |slot| -> OsString {
            match slot {
                Slot::Domain => folder.join(DOMAIN_FILE).into(),
                Slot::Problem => folder.join(PROBLEM_FILE).into(),
                Slot::Plan => folder.join(&planner.plan_file).into(),
                Slot::Assignment => folder.join(ASSIGNMENT_FILE).into(),
                Slot::Folder => folder.into(),
                // Some programs take 0 to mean "use the clock".
                Slot::Seed => (u64::from(repetition) + 1).to_string().into(),
                Slot::TimeLimit => limits.cpu.as_secs_f64().ceil().to_string().into(),
                Slot::MemoryLimit => (limits.memory >> 20).to_string().into(),
                // Fast Downward, C, Python and Rust all read this word.
                Slot::Bound => bound.map_or("infinity".into(), |cost| cost.to_string().into()),
            }
        };
        let mut words = planner.command.iter().map(|word| word.fill(value));
        let program = words.next().unwrap_or_default();
        let watch = Some(planner.plan_file.clone());
        Ok(Command { arguments: words.collect(), watch, ..Command::new(program, folder, limits) })
    }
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
