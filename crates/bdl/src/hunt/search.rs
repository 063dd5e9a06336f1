//! Sharing a budget among domains, and following up what their tasks show.

use bdl_observe::{Observer, units::seconds};
use bdl_report::words::count;
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    examiner::Examiner,
    fault::{Evidence, Fault},
    finding::Finding,
    ladder::{GeneratedTask, Ladder},
    races::Race,
    shrinking::{lower_parameters, remove_parts},
};
use crate::{Error, Result, domain::TaskText};

/// The share of the budget that the search leaves, to shrink what it finds last.
const RESERVE: f64 = 0.2;
/// So many domains get a task at once. It does not depend on the machine, so neither does the course.
const SIDE_BY_SIDE: usize = 8;
/// The seconds beyond its start-up that a run gets at least.
const PATIENCE: f64 = 0.25;

pub(super) struct Search<'a> {
    pub(super) examiner: Examiner<'a>,
    pub(super) observer: &'a dyn Observer,
    pub(super) planner: &'a str,
    pub(super) shrinks: bool,
    pub(super) findings: Vec<Finding>,
    pub(super) races: Vec<Race<'a>>,
    pub(super) tasks: usize,
    /// The tasks on which the planner has given an answer that could be checked.
    pub(super) answered: usize,
    /// The domains that the planner does not support.
    pub(super) skipped: Vec<String>,
}

impl<'a> Search<'a> {
    /// Examines and shrinks one task of the user's.
    pub(super) fn examine(&mut self, task: &TaskText, name: String) -> Result<()> {
        let limit = self.examiner.allowance.longest();
        let Some(examination) = self.examiner.examine(task, limit)? else {
            return Err(Error::input(
                "the budget ended before the first run\nhelp: raise --budget",
            ));
        };
        if examination.outcome == Outcome::UncheckedPlan {
            return Err(Error::input(format_args!(
                "the plan of {} cannot be checked\nhelp: `bdl run` on {name} shows why",
                self.planner
            )));
        }
        self.count(examination.outcome);
        match examination.evidence {
            Some(evidence) => {
                self.add(evidence, name);
                self.shrink(0, None, limit)
            }
            None => {
                self.observer.tell(format_args!(
                    "on {name}, {} ends as {}",
                    self.planner, examination.outcome
                ));
                Ok(())
            }
        }
    }

    /// The domains that have taken least time go first. `are_chosen` says whether the user named them.
    pub(super) fn run(&mut self, mut ladders: Vec<Ladder<'a>>, are_chosen: bool) -> Result<()> {
        let budget = self.examiner.allowance.budget;
        let mut slow: Vec<(&str, usize, f64)> = Vec::new();
        while !ladders.is_empty() && self.examiner.allowance.left() > RESERVE * budget {
            ladders.sort_by(|a, b| a.spent.total_cmp(&b.spent));
            let mut batch = Vec::new();
            for mut ladder in ladders.drain(..SIDE_BY_SIDE.min(ladders.len())).collect_vec() {
                let limit = self.limit(&ladder);
                batch.extend(ladder.next(limit)?.map(|generated| (ladder, generated, limit)));
            }
            self.examiner.allowance.prefetch(
                &self.examiner.planner,
                &batch.iter().map(|(_, generated, limit)| (&generated.task, *limit)).collect_vec(),
            )?;
            for (mut ladder, generated, limit) in batch {
                let (before, domain) = (self.examiner.allowance.spent, ladder.domain);
                let Some(examination) = self.examiner.examine(&generated.task, limit)? else {
                    break;
                };
                // A classical planner may do anything with a numeric task.
                let is_foreign = !are_chosen
                    && ladder.spent == 0.0
                    && examination.outcome != Outcome::Solved
                    && domain.is_numeric();
                let is_refused = examination.outcome == Outcome::Unsupported
                    || examination.outcome == Outcome::Crashed && examination.evidence.is_none();
                if is_foreign || is_refused {
                    self.skipped.push(domain.name().into());
                    continue;
                }
                self.count(examination.outcome);
                ladder.spent += self.examiner.allowance.spent - before;
                if examination.is_too_hard {
                    ladder.mark_too_hard(limit);
                }
                self.races.extend(examination.race.map(|seconds| Race {
                    spec: domain.spec(),
                    parameters: generated.parameters.clone(),
                    seconds,
                }));
                let origin = format!(
                    "{} {} --seed {}",
                    domain.name(),
                    domain.spec().describe(&generated.parameters),
                    generated.seed
                );
                match examination.evidence {
                    // Slowness has its own cause in each domain, and the search goes on to map it.
                    Some(evidence) if evidence.fault == Fault::Slower => {
                        if slow.iter().all(|(name, ..)| *name != domain.name()) {
                            slow.push((domain.name(), self.add(evidence, origin), limit));
                        }
                        ladders.push(ladder);
                    }
                    Some(evidence) => {
                        match self.findings.iter_mut().find(|it| it.fault == evidence.fault) {
                            Some(known) => known.found_in.push(origin),
                            None => {
                                let at = self.add(evidence, origin);
                                self.shrink(at, Some((&ladder, generated)), limit)?;
                            }
                        }
                    }
                    None => ladders.push(ladder),
                }
                let status = format!(
                    "{}, {}, {}",
                    count(self.tasks, "task"),
                    count(self.findings.len(), "finding"),
                    seconds(self.examiner.allowance.spent)
                );
                self.observer.advance(self.examiner.allowance.spent, budget, status)?;
            }
        }
        slow.into_iter().try_for_each(|(_, at, limit)| self.shrink(at, None, limit))
    }

    /// It doubles with the time that the domain has had, so that one hard task cannot take the others' share.
    fn limit(&self, ladder: &Ladder) -> f64 {
        let least = PATIENCE + 3.0 * self.examiner.start_up[0].max(self.examiner.start_up[1]);
        least.max(ladder.spent / 4.0).log2().ceil().exp2().min(self.examiner.allowance.longest())
    }

    fn count(&mut self, outcome: Outcome) {
        self.tasks += 1;
        self.answered += usize::from(matches!(outcome, Outcome::Solved | Outcome::Unsolvable));
    }

    fn add(&mut self, evidence: Evidence, origin: String) -> usize {
        self.observer.tell(format_args!(
            "found after {}: {} {}, on {origin}",
            seconds(self.examiner.allowance.spent),
            self.planner,
            evidence.fault
        ));
        self.findings.push(Finding::new(evidence, origin, &self.findings));
        self.findings.len() - 1
    }

    fn shrink(
        &mut self,
        at: usize,
        origin: Option<(&Ladder, GeneratedTask)>,
        limit: f64,
    ) -> Result<()> {
        if !self.shrinks {
            return Ok(());
        }
        let (examiner, finding) = (&mut self.examiner, &mut self.findings[at]);
        let before = examiner.runs;
        let lowered = origin.map_or(Ok(()), |(ladder, mut generated)| {
            lower_parameters(examiner, ladder, &mut generated, &mut finding.evidence, limit)
        });
        let ended = lowered.and_then(|()| remove_parts(examiner, &mut finding.evidence, limit));
        finding.refresh();
        finding.shrinking_runs = examiner.runs - before;
        finding.is_minimal = ended?;
        Ok(())
    }
}
