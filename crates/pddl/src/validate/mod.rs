//! Checking a plan by executing it on the lifted task.

mod state;

use std::fmt;

use bdl_source::{Diagnostic, Source, SourceError};
use state::{Changes, State};

use crate::{
    Action, Condition, Domain, ObjectId, Problem,
    read::{
        plan::{self, WrittenStep},
        syntax::Tree,
    },
    round_cost,
    show::Printer,
};

/// What the validator says of a plan.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The plan reaches the goal.
    Valid {
        /// The sum of its actions' costs, or its length if the problem has no metric.
        cost: f64,
        /// Its number of steps.
        length: usize,
    },
    /// The plan is wrong.
    Invalid(Flaw),
    /// The text is not a plan, or a condition was too large to evaluate. It may yet be right.
    Unchecked(SourceError),
}

/// The first thing that is wrong with a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The step that cannot be taken, counted from 1. `None` if all can, but the goal is missed.
    pub step: Option<usize>,
    /// The action and the condition that fails.
    pub reason: String,
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(formatter, "step {step}: {}", self.reason),
            None => formatter.write_str(&self.reason),
        }
    }
}

/// Executes a plan from the initial state, and recomputes its cost.
pub fn validate(domain: &Domain, problem: &Problem, plan: &Source) -> Verdict {
    let mut run = Run { domain, problem, state: State::new(domain, problem) };
    Tree::parse(&plan.text)
        .and_then(|tree| run.execute(&plan::steps(&tree)?))
        .unwrap_or_else(|diagnostic| Verdict::Unchecked(diagnostic.locate(plan)))
}

impl Problem {
    /// Whether the empty plan is known to solve the problem.
    pub fn goal_holds_initially(&self, domain: &Domain) -> bool {
        matches!(validate(domain, self, &Source::new("", "")), Verdict::Valid { .. })
    }
}

struct Run<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    state: State<'a>,
}

impl Run<'_> {
    fn execute(&mut self, steps: &[WrittenStep<'_>]) -> Result<Verdict, Diagnostic> {
        let too_large = "a condition is too large to evaluate";
        let mut cost = 0.0;
        for (index, step) in steps.iter().enumerate() {
            match self.take(step) {
                _ if self.state.is_exhausted() => return Err(step.name.error(too_large)),
                Ok(changes) => {
                    cost += if self.problem.has_costs { changes.cost } else { 1.0 };
                    self.state.apply(&changes);
                }
                Err(why) => {
                    let reason = format!("{} {why}", step.to_step());
                    return Ok(Verdict::Invalid(Flaw { step: Some(index + 1), reason }));
                }
            }
        }
        let missed = self.first_false(&self.problem.goal, &mut vec![0; self.problem.goal_slots]);
        match missed {
            _ if self.state.is_exhausted() => Err(Diagnostic::new(0..0, too_large)),
            Some(goal) => {
                let reason = format!("the goal {goal} does not hold at the end");
                Ok(Verdict::Invalid(Flaw { step: None, reason }))
            }
            None => Ok(Verdict::Valid { cost: round_cost(cost), length: steps.len() }),
        }
    }

    /// What a step changes, or the rest of a sentence that says why it cannot be taken.
    fn take(&mut self, step: &WrittenStep<'_>) -> Result<Changes, String> {
        let mut arguments = Vec::new();
        for name in step.arguments.map(|word| word.text()) {
            let object = self.problem.objects.find(name);
            arguments.push(object.ok_or_else(|| format!("names the unknown object `{name}`"))?);
        }
        let name = self.domain.actions.find(step.name.text());
        let namesakes = name.map_or(&[][..], |name| &self.domain.actions[name]);
        // Of several actions with one name, the step means the first that applies.
        let mut outcome = None;
        for action in namesakes {
            if !matches!(outcome, Some(Ok(_))) {
                outcome = Some(self.try_action(action, arguments.clone()));
            }
        }
        outcome.unwrap_or_else(|| Err("is not an action of the domain".into()))
    }

    fn try_action(
        &mut self,
        action: &Action,
        mut binding: Vec<ObjectId>,
    ) -> Result<Changes, String> {
        if binding.len() != action.parameters.len() {
            return Err(format!("should have {} arguments", action.parameters.len()));
        }
        for (&object, parameter) in binding.iter().zip(&action.parameters) {
            if !self.domain.is_of_type(&self.problem.objects[object], &parameter.types) {
                let wanted = self.domain.show_types(&parameter.types);
                let found = self.problem.objects.name(object);
                return Err(format!("has `{found}` where an object of type `{wanted}` belongs"));
            }
        }
        binding.resize(action.slots, 0);
        if let Some(condition) = self.first_false(&action.precondition, &mut binding) {
            return Err(format!("needs {condition}, which does not hold"));
        }
        let mut changes = Changes::default();
        self.state.collect(&action.effects, &mut binding, &mut changes);
        match &changes.undefined_cost {
            Some(cost) if self.problem.has_costs => {
                Err(format!("costs {cost}, which has no value"))
            }
            _ => Ok(changes),
        }
    }

    fn first_false(&mut self, condition: &Condition, binding: &mut [ObjectId]) -> Option<String> {
        let failed = condition.conjuncts().iter().find(|part| !self.state.holds(part, binding))?;
        Some(Printer::ground(self.domain, self.problem, binding).condition(failed))
    }
}
