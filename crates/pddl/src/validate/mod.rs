//! Checking a plan by executing it on the lifted task.

mod interference;
mod numbers;
mod state;

use std::fmt;

use bdl_source::{Diagnostic, Source, SourceError};
use interference::{Access, Accesses, Conflict};
use num_traits::ToPrimitive;
use numbers::Change;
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
        /// The value of the metric, negated if that is maximised, or else its length.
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
    /// That precondition or goal alone, if one is the cause.
    pub condition: Option<String>,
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
    Run::new(domain, problem).judge(plan)
}

impl Problem {
    /// Whether the empty plan is known to solve the problem.
    pub fn goal_holds_initially(&self, domain: &Domain) -> bool {
        matches!(validate(domain, self, &Source::new("", "")), Verdict::Valid { .. })
    }

    /// The problem that is left after some steps, if all of them can be taken.
    pub fn after(&self, domain: &Domain, steps: &Source) -> Option<Self> {
        let mut run = Run::new(domain, self);
        let is_taken = matches!(
            run.judge(steps),
            Verdict::Valid { .. } | Verdict::Invalid(Flaw { step: None, .. })
        );
        is_taken.then(|| run.state.to_problem())
    }
}

struct Run<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    state: State<'a>,
    /// The condition that was last found not to hold.
    failed: Option<String>,
}

/// An action that applies, with the objects of a step.
struct Instance<'a> {
    action: &'a Action,
    binding: Vec<ObjectId>,
    changes: Changes,
}

impl<'a> Run<'a> {
    fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        Self { domain, problem, state: State::new(domain, problem), failed: None }
    }

    fn judge(&mut self, plan: &Source) -> Verdict {
        let domain = self.domain;
        plan::steps(&plan.text.to_ascii_lowercase(), &|name| domain.has_action(name))
            .and_then(|steps| self.execute(&steps))
            .unwrap_or_else(|diagnostic| Verdict::Unchecked(diagnostic.locate(plan)))
    }

    fn flaw(&mut self, step: Option<usize>, reason: String) -> Verdict {
        Verdict::Invalid(Flaw { step, reason, condition: self.failed.take() })
    }

    fn execute(&mut self, steps: &[WrittenStep<'_>]) -> Result<Verdict, Diagnostic> {
        let too_large = "a condition or a number is too large to evaluate";
        let mut cost = 0.0;
        for together in steps.chunk_by(|a, b| a.time == b.time) {
            let mut accesses = (together.len() > 1).then(<[Accesses; 2]>::default);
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
                        return Ok(self.flaw(Some(step.number), reason));
                    }
                }
            }
            for own in &changes {
                cost += if self.problem.has_costs { own.cost } else { 1.0 };
                self.state.apply(own);
            }
        }
        let missed = self.first_false(&self.problem.goal, &mut vec![0; self.problem.goal_slots]);
        let cost = match &self.problem.metric {
            None => Some(round_cost(cost)),
            Some(metric) => {
                let value = self.state.numbers.evaluate(&metric.expression, &[]);
                value.and_then(|value| if metric.is_maximized { -value } else { value }.to_f64())
            }
        };
        match (missed, cost) {
            _ if self.state.is_exhausted() => Err(Diagnostic::new(0..0, too_large)),
            (Some(goal), _) => {
                Ok(self.flaw(None, format!("the goal {goal} does not hold at the end")))
            }
            (None, None) => Ok(self.flaw(None, "the metric has no value at the end".into())),
            (None, Some(cost)) => Ok(Verdict::Valid { cost, length: steps.len() }),
        }
    }

    /// What one of the steps of a time changes, or the rest of a sentence that says why it cannot
    /// be taken. A step that is alone needs no record of `accesses`.
    fn take(
        &mut self,
        together: &[WrittenStep<'_>],
        index: usize,
        accesses: Option<&mut [Accesses; 2]>,
    ) -> Result<Changes, String> {
        let step = &together[index];
        let Some([atoms, fluents]) = accesses else { return Ok(self.instance(step)?.changes) };
        let Instance { action, mut binding, changes } = self.instance(step).map_err(|why| {
            format!("{why} (the steps of time {} all start from the same state)", step.time)
        })?;
        let read = self.state.reads(action, &mut binding);
        let clash = |Conflict { access, earlier_step, earlier_access, .. }, what: String| {
            let other = together[earlier_step].to_step();
            format!(
                "{access} {what}, which {other} {earlier_access} at the same time, so the two interfere"
            )
        };
        for (used, access) in [
            (&read.atoms, Access::Reads),
            (&changes.added, Access::Adds),
            (&changes.deleted, Access::Deletes),
        ] {
            for &atom in used {
                atoms.add(index, atom, access).map_err(|it| clash(it, self.state.show(atom)))?;
            }
        }
        let changed = changes
            .fluents
            .iter()
            .map(|it| (it.fluent, if it.is_additive { Access::Shifts } else { Access::Sets }));
        for (fluent, access) in read.fluents.iter().map(|&it| (it, Access::Reads)).chain(changed) {
            fluents
                .add(index, fluent, access)
                .map_err(|it| clash(it, self.state.numbers.show(fluent, self.domain)))?;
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
        changes.fluents.sort_by_key(|change| change.fluent);
        let mut by_fluent = changes.fluents.chunk_by(|a, b| a.fluent == b.fluent);
        let is_ambiguous = |all: &&[Change]| {
            all.iter().any(|it| !it.is_additive) && all.iter().any(|it| *it != all[0])
        };
        if let Some(all) = by_fluent.find(is_ambiguous) {
            return Err(format!(
                "changes {} in two ways at once",
                self.state.numbers.show(all[0].fluent, self.domain)
            ));
        }
        changes.obstacle.take().map_or(Ok(Instance { action, binding, changes }), Err)
    }

    fn first_false(&mut self, condition: &Condition, binding: &mut [ObjectId]) -> Option<String> {
        let failed = condition.conjuncts().iter().find(|part| !self.state.holds(part, binding));
        self.failed =
            failed.map(|it| Printer::ground(self.domain, self.problem, binding).condition(it));
        self.failed.clone()
    }
}
