//! A planner's run as a part of a portfolio's: in turns, between which it is suspended.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bdl_pddl::{Domain, Problem};
use bdl_planners::Call;
use bdl_process::{Command, Ending, Limit, Limits, Report, Stop, Supervisor, Turn};
use bdl_runs::Outcome;
use bdl_source::Source;

use crate::{Plan, Planner, Result, judge::judge};

/// What the members of a portfolio have in common.
pub struct Stage<'a> {
    /// The `bdl` program, as an absolute path.
    pub worker: &'a Path,
    /// Their folders are made below this one.
    pub scratch: &'a Path,
    /// The domain and the problem.
    pub texts: &'a [Source; 2],
    /// The same, as they were read.
    pub task: (&'a Domain, &'a Problem),
    /// The name of the task's folder, if it has one.
    pub domain: Option<&'a str>,
    /// Those of the portfolio, which no member can pass either.
    pub limits: Limits,
    /// Counts from 0.
    pub repetition: u32,
    /// Ends the turns that are being taken.
    pub stop: Stop,
}

/// One planner on the task. Dropping it ends all its processes.
pub struct Member<'a> {
    stage: &'a Stage<'a>,
    planner: Arc<Planner>,
    supervisor: Supervisor,
    command: Command,
    /// The latest one, if it is suspended.
    report: Option<Report>,
    /// The plan files that were checked between turns.
    checked: HashSet<(PathBuf, Duration)>,
}

/// The supervisor of a member that has ended, which the next one can use.
pub struct Spare(Supervisor);

/// What a member has done so far.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// CPU time.
    pub cpu: Duration,
    /// That, and the time in which it did nothing though it could have.
    pub used: Duration,
    /// The bytes that it holds while it is suspended.
    pub memory: u64,
    /// The best valid plan of the latest turn, or of all turns once it has ended; and its text.
    pub plan: Option<(Plan, String)>,
    /// Whether it has ended, and how.
    pub end: Option<End>,
}

/// How a member ended.
#[derive(Clone, Debug)]
pub struct End {
    /// As for a run of its own.
    pub outcome: Outcome,
    /// What went wrong, if anything.
    pub cause: Option<String>,
    /// Whether its last plan is its answer, and not just the best so far.
    pub is_final: bool,
    /// Whether it ended in a way that may be the machine's fault.
    pub is_false_start: bool,
    /// What it printed.
    pub log: Vec<u8>,
}

impl<'a> Member<'a> {
    /// Prepares its folder. It is told that it has the limits `share`, and to undercut `bound`.
    pub fn new(
        stage: &'a Stage<'a>,
        planner: Arc<Planner>,
        share: Limits,
        bound: Option<f64>,
        spare: Option<Spare>,
    ) -> Result<Self> {
        let mut supervisor = match spare {
            Some(Spare(supervisor)) => supervisor,
            None => Supervisor::start_inner(stage.worker, stage.scratch)?,
        };
        let Stage { texts, domain, repetition, limits, .. } = *stage;
        let call = Call { planner: &planner, texts, domain, limits: share, repetition, bound };
        let command = Command { limits, ..call.prepare(&supervisor.fresh_folder()?)? };
        Ok(Self { stage, planner, supervisor, command, report: None, checked: HashSet::new() })
    }

    /// Lets it run until it has used so much time in all, writes a plan or ends.
    pub fn take_turn(&mut self, until: Duration, memory: u64) -> Result<Standing> {
        let (turn, stop) = (Turn { until, memory }, &self.stage.stop);
        let mut report = match self.report.take() {
            None => self.supervisor.begin(&self.command, turn, stop)?,
            Some(_) => self.supervisor.resume(turn, stop)?,
        };
        if report.ending == Ending::Suspended {
            self.report = Some(report.clone());
            report.written.retain(|file| self.checked.insert((file.path.clone(), file.cpu)));
        }
        self.standing(report)
    }

    /// Ends it while it is suspended, since its time is up.
    pub fn end(&mut self) -> Result<Standing> {
        let report = match self.report.take() {
            Some(report) if self.supervisor.is_dismissed() => Report { written: vec![], ..report },
            _ => self.supervisor.end()?,
        };
        self.standing(Report { ending: Ending::Limit(Limit::Cpu), ..report })
    }

    /// What is left of it once it has ended.
    pub fn into_spare(self) -> Spare {
        Spare(self.supervisor)
    }

    fn standing(&self, mut report: Report) -> Result<Standing> {
        // A supervisor that was dismissed is clearing its folder.
        report.written.retain(|_| !self.supervisor.is_dismissed());
        let (domain, problem) = self.stage.task;
        let check = &mut |plan: &_| Ok(Ok(bdl_pddl::validate(domain, problem, plan)));
        let judgement = judge(&self.planner, &self.command, check, &report)?;
        let best = judgement.run.best_plan().copied();
        // A member that hangs uses up its turns, where a run of its own would reach the wall limit.
        let has_stalled = judgement.run.outcome == Outcome::OutOfTime && report.asleep > report.cpu;
        let is_false_start = has_stalled || judgement.run.is_doubtful();
        let end = (report.ending != Ending::Suspended).then(|| End {
            outcome: judgement.run.outcome,
            cause: judgement.run.cause,
            is_final: judgement.is_final,
            is_false_start,
            log: std::mem::take(&mut report.log),
        });
        Ok(Standing {
            cpu: report.cpu,
            used: report.cpu + report.asleep,
            memory: if end.is_some() { 0 } else { report.peak_memory },
            plan: best.zip(judgement.plan_text),
            end,
        })
    }
}
