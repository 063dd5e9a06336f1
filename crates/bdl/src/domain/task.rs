//! A task as text, and what reading it shows.

use bdl_exec::TaskContent;
use bdl_pddl::{Domain, Problem, Verdict, is_beyond_reach, read_task};
use bdl_source::{Diagnostic, Source};
use bdl_store::Digest;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The files of one task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskText {
    /// The PDDL domain.
    pub domain: String,
    /// The PDDL problem.
    pub problem: String,
    /// A plan, if the generator gives one.
    pub witness: Option<String>,
}

/// A task that is type-correct, and whose witness is valid.
#[derive(Clone, Debug)]
pub struct CheckedTask {
    /// Its files.
    pub task: TaskText,
    /// The number of its objects and constants.
    pub objects: usize,
    /// The spec's `size`, or else the number of objects.
    pub size: f64,
    /// The cost of its witness, which bounds that of an optimal plan.
    pub witness_cost: Option<f64>,
    /// Equal for tasks that differ only in case, comments, spacing, order or the problem's name.
    pub fingerprint: [u8; 32],
    /// Whether the empty plan solves it.
    pub goal_holds: bool,
    /// What we accept in its PDDL but other planners may refuse. Each begins with `warning: `.
    pub warnings: Vec<String>,
}

/// The seconds that a call of a generator took, or may take.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) cpu: f64,
    pub(crate) wall: f64,
}

impl Timing {
    pub(crate) const UNLIMITED: Self = Self { cpu: f64::INFINITY, wall: f64::INFINITY };
}

/// A call of a generator that gave no task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FailedCall {
    /// One line without any path of this machine, such as `exited with code 3: no licence`.
    pub(crate) cause: String,
    /// The whole error, with the command and its messages.
    pub(crate) message: String,
    /// Whether it ran on until a limit ended it.
    pub(crate) has_hung: bool,
}

impl From<FailedCall> for Error {
    fn from(call: FailedCall) -> Self {
        Self::Input(call.message)
    }
}

impl TaskText {
    /// A task of one step, on which a planner takes only the time that it needs to start.
    pub(crate) fn tiny() -> Self {
        let domain = "(define (domain lamp) (:requirements :strips) (:predicates (off) (on))
  (:action switch :parameters () :precondition (off) :effect (and (on) (not (off)))))\n";
        let problem = "(define (problem dark) (:domain lamp) (:init (off)) (:goal (on)))\n";
        Self { domain: domain.into(), problem: problem.into(), witness: None }
    }

    /// As a runner takes it.
    pub(crate) fn content(&self) -> TaskContent {
        TaskContent::from_text(&self.domain, &self.problem)
    }

    /// Its domain and problem, if we can read them.
    pub(crate) fn read(&self) -> Option<(Domain, Problem)> {
        let domain = Domain::parse(&self.domain).ok()?;
        let problem = Problem::parse(&domain, &self.problem).ok()?;
        Some((domain, problem))
    }

    /// The length of all its files.
    pub(crate) fn bytes(&self) -> usize {
        self.domain.len() + self.problem.len() + self.witness.as_ref().map_or(0, String::len)
    }

    /// For a kind of planning that we cannot read. Its witness proves nothing to us.
    fn on_trust(self) -> CheckedTask {
        // Each fact and each goal has a parenthesis, which is the best that we know of its size.
        let size = self.problem.matches('(').count() as f64;
        let fingerprint = Digest::of_bytes(self.domain.as_bytes()).and(&self.problem);
        let fingerprint = *fingerprint.as_ref().first_chunk().expect("a digest has 32 bytes");
        CheckedTask {
            task: self,
            objects: 0,
            size,
            witness_cost: None,
            fingerprint,
            goal_holds: false,
            warnings: Vec::new(),
        }
    }

    /// Reads the task. Messages call the domain and the problem by the given names.
    pub(super) fn check(
        self,
        [domain_name, problem_name]: [&str; 2],
    ) -> Result<CheckedTask, String> {
        let domain_text = Source::new(domain_name, self.domain);
        let problem_text = Source::new(problem_name, self.problem);
        let witness = self.witness.map(|plan| Source::new("the witness", plan));

        let (domain, problem) = match read_task(&domain_text, &problem_text) {
            Err(_) if is_beyond_reach(&domain_text.text, &problem_text.text) => {
                let witness = witness.map(|plan| plan.text);
                return Ok(Self { domain: domain_text.text, problem: problem_text.text, witness }
                    .on_trust());
            }
            task => task.map_err(|error| error.to_string())?,
        };
        let witness_cost = match witness
            .as_ref()
            .map(|it| bdl_pddl::validate(&domain, &problem, it))
        {
            None => None,
            Some(Verdict::Valid { cost, .. }) => Some(cost),
            Some(Verdict::Invalid(flaw)) => return Err(format!("its witness is invalid: {flaw}")),
            Some(Verdict::Unchecked(error)) => return Err(error.to_string()),
        };
        // One fault of a generator recurs all through its output, so the first will do.
        let first = |all: &[Diagnostic], text| all.first().map(|warning| warning.warning(text));
        let warnings =
            [first(&domain.warnings, &domain_text), first(&problem.warnings, &problem_text)];
        Ok(CheckedTask {
            objects: problem.objects.len(),
            size: problem.objects.len() as f64,
            witness_cost,
            fingerprint: problem.fingerprint(&domain),
            goal_holds: problem.goal_holds_initially(&domain),
            warnings: warnings.into_iter().flatten().collect(),
            task: Self {
                domain: domain_text.text,
                problem: problem_text.text,
                witness: witness.map(|plan| plan.text),
            },
        })
    }
}
