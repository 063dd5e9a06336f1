//! Making one run, on this machine or on a node of a cluster.

use std::{process, time::SystemTime};

use bdl_planners::{Call, DOMAIN_FILE, PROBLEM_FILE};
use bdl_process::{Ending, Stop, Supervisor, check_hard_limits};
use bdl_source::Source;
use bdl_store::{Digest, Output, Record, SET_ASIDE};

use crate::{
    Error, Job, Result, Run, Site, TaskFacts, blame::Blame, job::Order, judge::judge, machine,
    referee,
};

/// Runs a job in an empty folder, on copies of its task's files, and validates what it wrote. A run
/// that the machine has spoiled comes back as missing, in a record that no command will find.
pub fn execute(
    order: &Order,
    attempt: &str,
    supervisor: &mut Supervisor,
    stop: &Stop,
) -> Result<Record<Run>> {
    let Job { ref planner, ref task, limits, repetition } = order.job;
    check_hard_limits(&limits).map_err(Error::Setup)?;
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
    let task = bdl_pddl::read_task(&texts[0], &texts[1]);
    let check = &mut |plan: &Source| match (&task, &planner.validator) {
        (Ok((domain, problem)), _) => Ok(Ok(bdl_pddl::validate(domain, problem, plan))),
        (Err(_), Some(validator)) => {
            referee::ask(validator, [&texts[0], &texts[1], plan], limits, supervisor, stop)
        }
        (Err(error), None) => {
            Ok(Err(format!("{error}\nhelp: a `validator` in bdl.toml can check such plans")))
        }
    };
    let judgement = judge(planner, &command, check, &report)?;

    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let node = machine::node();
    let id = Digest::of(&(order.id, &node, process::id(), now)).short().cast_signed();
    let run = Run {
        id,
        file_names: planner.file_names,
        validator: planner.validator.as_ref().filter(|_| task.is_err()).map(|it| it.identity),
        task: task.as_ref().ok().map(|(domain, problem)| TaskFacts {
            objects: problem.objects.len(),
            fingerprint: problem.fingerprint(domain).into(),
        }),
        site: Some(Site {
            node,
            cpu_model: machine::cpu_model().to_owned(),
            accounting: report.accounting,
            ended: now.as_millis() as u64,
        }),
        ..judgement.run
    };
    let (run, attempt) = match judgement.blame {
        Blame::Machine(cause) => {
            let cause = format!("{cause}\n{}", report.log_tail()).trim_end().to_owned();
            (Run { id, ..Run::missing(limits, Some(cause)) }, Some(SET_ASIDE))
        }
        blame => (run, (planner.opaque || blame == Blame::Unclear).then_some(attempt)),
    };
    let output = Output { plan: judgement.plan_text, log: report.log };
    Ok(Record { key: order.key, id, attempt: attempt.map(str::to_owned), run, output })
}
