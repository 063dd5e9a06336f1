//! Checking a plan by executing it on the lifted task.

mod interference;
mod state;

use std::fmt;

use bdl_source::{Diagnostic, Source, SourceError};
use interference::{Access, Accesses, Conflict};
use state::{Changes, State};

use crate::{
    Action, Condition, Domain, ObjectId, Problem,
    plan::{self, WrittenStep},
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
    /// The step that cannot be taken, counted from 1 as written. `None` if all can, but the goal is missed.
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
    plan::steps(&plan.text.to_ascii_lowercase(), &|name| domain.has_action(name))
        .and_then(|steps| run.execute(&steps))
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

/// An action that applies, with the objects of a step.
struct Instance<'a> {
    action: &'a Action,
    binding: Vec<ObjectId>,
    changes: Changes,
}

impl<'a> Run<'a> {
    fn execute(&mut self, steps: &[WrittenStep<'_>]) -> Result<Verdict, Diagnostic> {
        let too_large = "a condition is too large to evaluate";
        let mut cost = 0.0;
        for together in steps.chunk_by(|a, b| a.time == b.time) {
            let mut accesses = (together.len() > 1).then(Accesses::default);
            let mut changes = Vec::with_capacity(together.len());
            for (index, step) in together.iter().enumerate() {
                let taken = self.take(together, index, accesses.as_mut());
                if self.state.is_exhausted() {
                    return Err(Diagnostic::new(step.span.clone(), too_large));
                }
                match taken {
                    Ok(own) => changes.push(own),
                    Err(why) => {
                        let reason = format!("{} {why}", step.to_step());
                        return Ok(Verdict::Invalid(Flaw { step: Some(step.number), reason }));
                    }
                }
            }
            for own in &changes {
                cost += if self.problem.has_costs { own.cost } else { 1.0 };
                self.state.apply(own);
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

    /// What one of the steps of a time changes, or the rest of a sentence that says why it cannot
    /// be taken. A step that is alone needs no record of `accesses`.
    fn take(
        &mut self,
        together: &[WrittenStep<'_>],
        index: usize,
        accesses: Option<&mut Accesses>,
    ) -> Result<Changes, String> {
        let step = &together[index];
        let Some(accesses) = accesses else { return Ok(self.instance(step)?.changes) };
        let Instance { action, mut binding, changes } = self.instance(step).map_err(|why| {
            format!("{why} (the steps of time {} all start from the same state)", step.time)
        })?;
        let read = self.state.atoms_read(action, &mut binding);
        let uses = [
            (&read, Access::Reads),
            (&changes.added, Access::Adds),
            (&changes.deleted, Access::Deletes),
        ];
        for (atoms, access) in uses {
            let noted = atoms.iter().try_for_each(|&atom| accesses.add(index, atom, access));
            if let Err(Conflict { atom, access, earlier_step, earlier_access }) = noted {
                let (atom, other) = (self.state.show(atom), together[earlier_step].to_step());
                return Err(format!(
                    "{access} {atom}, which {other} {earlier_access} at the same time, so the two interfere"
                ));
            }
        }
        Ok(changes)
    }

    fn instance(&mut self, step: &WrittenStep<'_>) -> Result<Instance<'a>, String> {
        let mut arguments = Vec::new();
        for name in &step.arguments {
            let object = self.problem.objects.find(name);
            arguments.push(object.ok_or_else(|| format!("names the unknown object `{name}`"))?);
        }
        let name = self.domain.actions.find(step.action);
        let domain = self.domain;
        let namesakes = name.map_or(&[][..], |name| &domain.actions[name]);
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
        action: &'a Action,
        mut binding: Vec<ObjectId>,
    ) -> Result<Instance<'a>, String> {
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
            _ => Ok(Instance { action, binding, changes }),
        }
    }

    fn first_false(&mut self, condition: &Condition, binding: &mut [ObjectId]) -> Option<String> {
        let failed = condition.conjuncts().iter().find(|part| !self.state.holds(part, binding))?;
        Some(Printer::ground(self.domain, self.problem, binding).condition(failed))
    }
}
