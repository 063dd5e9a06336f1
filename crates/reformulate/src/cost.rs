//! Making a macro cost what its steps cost.

use bdl_pddl::{Atom, Domain, Effect, Expression, ObjectId, Problem, Term, Variable, round_cost};
use itertools::Itertools;

use crate::{Misfit, Reformulation};

impl Reformulation {
    /// Without a metric every action costs 1, and so would a macro. This writes the 1 into each
    /// action, in place of any cost that the problem ignores.
    pub(crate) fn make_costs_explicit(&mut self) {
        self.require(":action-costs");
        if !self.problem.has_costs {
            for name in 0..self.domain.actions.len() as u32 {
                for action in &mut self.domain.actions[name] {
                    remove_costs(&mut action.effects);
                    action.effects.push(Effect::Cost(Expression::Number(1.0)));
                }
            }
            self.problem.has_costs = true;
        }
    }

    /// One amount for the sum of several, since planners take one cost per action. Unless it is a
    /// number or one of the amounts, it is a new function, whose values are added to the problem.
    pub(crate) fn sum_costs(
        &mut self,
        action: &str,
        parameters: &[Variable],
        amounts: &[Expression],
    ) -> Result<Expression, Misfit> {
        let (mut numbers, mut functions) = (Vec::new(), Vec::new());
        for amount in amounts {
            match amount {
                Expression::Number(number) => numbers.push(*number),
                Expression::Function(function) => functions.push(function),
                Expression::TotalTime | Expression::Operation(..) => return Err(Misfit::Costs),
            }
        }
        let fixed = round_cost(numbers.iter().fold(0.0, |sum, number| sum + number));
        match functions[..] {
            [] => return Ok(Expression::Number(fixed)),
            [only] if fixed == 0.0 => return Ok(Expression::Function(only.clone())),
            _ => {}
        }
        let depends_on = |function: &Atom, parameter: &Variable| {
            function.terms.contains(&Term::Variable(parameter.slot))
        };
        let used = parameters.iter().filter(|each| functions.iter().any(|f| depends_on(f, each)));
        let used = used.cloned().collect_vec();
        // The values of a function that has all the parameters list the cases that have a cost.
        let widest = functions.iter().find(|f| used.iter().all(|each| depends_on(f, each)));
        let cases = cases(&self.domain, &self.problem, widest.ok_or(Misfit::Costs)?, parameters);

        let symbol = self.domain.functions.declare(&self.fresh_name(&format!("{action}-cost")));
        let sum = Atom { symbol, terms: used.iter().map(|v| Term::Variable(v.slot)).collect() };
        self.domain.functions[symbol] = used;
        let mut buffer = Vec::new();
        for binding in cases {
            let value =
                |f: &&Atom| self.problem.value(f.symbol, f.arguments(&binding, &mut buffer));
            if let Some(varying) = functions.iter().map(value).sum::<Option<f64>>() {
                let arguments = sum.arguments(&binding, &mut buffer);
                self.problem.assign(symbol, arguments, round_cost(fixed + varying));
            }
        }
        Ok(Expression::Function(sum))
    }
}

/// The well-typed bindings of a function's variables that are read off the problem's values for it.
fn cases(
    domain: &Domain,
    problem: &Problem,
    function: &Atom,
    parameters: &[Variable],
) -> Vec<Vec<ObjectId>> {
    let bind = |objects: &[ObjectId]| {
        let mut binding = vec![0; parameters.len()];
        for (&term, &object) in function.terms.iter().zip(objects) {
            if let Term::Variable(slot) = term {
                let types = &parameters[slot as usize].types;
                binding[slot as usize] =
                    domain.is_of_type(&problem.objects[object], types).then_some(object)?;
            }
        }
        Some(binding)
    };
    let values = problem.cost_values().filter(|&(symbol, ..)| symbol == function.symbol);
    values.filter_map(|(_, objects, _)| bind(objects)).collect()
}

fn remove_costs(effects: &mut Vec<Effect>) {
    effects.retain_mut(|effect| match effect {
        Effect::Cost(_) => false,
        Effect::Add(_) | Effect::Delete(_) | Effect::Update(..) => true,
        Effect::When(_, inner) | Effect::Forall(_, inner) => {
            remove_costs(inner);
            !inner.is_empty()
        }
    });
}
