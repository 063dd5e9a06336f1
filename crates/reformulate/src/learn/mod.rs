//! Learning from plans for small tasks of one domain.

mod entanglements;
mod macros;
mod pairs;

use bdl_ground::{GroundError, Limits};
use bdl_pddl::{Domain, ObjectId, Problem, Step};
pub use entanglements::{Plans, learn_entanglements};
pub use macros::learn_macros;

use crate::{Encoding, Refusal};

/// A training task, and a plan for it.
#[derive(Clone, Debug)]
pub struct Example {
    domain: Domain,
    problem: Problem,
    /// The number of each step's name, and its arguments.
    plan: Vec<(u32, Vec<ObjectId>)>,
}

/// A macro or an entanglement that the plans suggested.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate<T> {
    /// What was suggested.
    pub change: T,
    /// The steps of the plans that agree with it.
    pub support: usize,
    /// The steps that could have: all of them for a macro, and its action's for an entanglement.
    pub steps: usize,
    /// Why it is not used, if it is not.
    pub rejection: Option<Rejection>,
}

/// Why a [`Candidate`] is not used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// It cannot be made to the domain of some training task.
    #[error("{}", .0.misfit)]
    Misfit(#[from] Refusal),
    /// A macro would slow down every step of the search.
    #[error("too many ground actions")]
    TooManyInstances,
    /// With an entanglement, the planner no longer solves all training tasks.
    #[error("loses a training task")]
    LosesATask,
}

impl Example {
    /// The plan must be valid. Steps that are not even actions of the task are passed over.
    pub fn new(domain: Domain, problem: Problem, plan: &[Step]) -> Self {
        let mut example = Self { domain, problem, plan: Vec::new() };
        example.set_plan(plan);
        example
    }

    fn set_plan(&mut self, plan: &[Step]) {
        let resolve = |step: &Step| {
            let name = self.domain.actions.find(&step.action)?;
            let objects = step.arguments.iter().map(|each| self.problem.objects.find(each));
            let objects = objects.collect::<Option<Vec<_>>>()?;
            let namesakes = &self.domain.actions[name];
            namesakes
                .iter()
                .any(|it| it.parameters.len() == objects.len())
                .then_some((name, objects))
        };
        self.plan = plan.iter().filter_map(resolve).collect();
    }

    /// How many ground actions the task has under an encoding. Too many to count are `usize::MAX`.
    fn instances(&self, encoding: &Encoding) -> Result<usize, Refusal> {
        /// Some 100 MB, which is far beyond a training task.
        const LIMITS: Limits = Limits { deadline: None, size: Some(10_000_000) };
        let task = encoding.apply(&self.domain, &self.problem)?;
        Ok(match bdl_ground::ground(&task.domain, &task.problem, LIMITS) {
            Ok(ground) => ground.operators.len(),
            Err(GroundError::Unsolvable) => 0,
            Err(GroundError::Limit | GroundError::Unsupported(_)) => usize::MAX,
        })
    }
}

fn instances(examples: &[Example], encoding: &Encoding) -> Result<Vec<usize>, Refusal> {
    examples.iter().map(|example| example.instances(encoding)).collect()
}
