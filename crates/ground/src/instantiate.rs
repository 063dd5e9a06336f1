//! Turning reachable instances into propositional rules.
//!
//! Quantifiers are expanded and static atoms evaluated. A disjunction that is left after that
//! becomes a derived atom, so the result is linear in the expanded formula.

use std::cmp::Ordering;

use bdl_pddl::{
    Atom, Comparator, Condition, Domain, Expression, ObjectId, Problem, Update, Variable,
};
use rustc_hash::FxHashMap;

use crate::{
    Assignment, GroundError, Inequality, Linear, Result,
    budget::Budget,
    explore::Reached,
    fluents::Fluents,
    propositional::{Literal, Propositional, Role, atom_of, has, is_positive, literal, negated},
    schema::{Kind, Part, Program, Schema},
};

pub(crate) fn instantiate(
    program: &Program<'_>,
    problem: &Problem,
    reached: &Reached,
    budget: &mut Budget,
) -> Result<Propositional> {
    let predicates = &program.domain.predicates;
    let stratum_of = |symbol| match (symbol as usize) < predicates.len() {
        true => predicates[symbol].stratum,
        false => None,
    };
    let mut builder = Builder {
        program,
        problem,
        reached,
        budget,
        task: Propositional {
            strata: reached.atoms.iter().map(|(symbol, _)| stratum_of(symbol)).collect(),
            predicates: reached.atoms.iter().map(|(symbol, _)| symbol).collect(),
            initial: problem.init.len() as u32,
            fluents: Fluents::new(program.domain),
            ..Propositional::default()
        },
        nested: FxHashMap::default(),
        disjunctions: FxHashMap::default(),
        inequalities: FxHashMap::default(),
        stratum: 0,
        binding: Vec::new(),
        arguments: Vec::new(),
    };
    // Actions and the goal may negate any derived predicate, so their disjunctions lie above all.
    let strata = predicates.iter().filter_map(|(_, each)| each.stratum);
    let top_stratum = strata.max().map_or(0, |highest| highest + 1);

    // Conditional effects come first, so that each operator finds its own.
    let mut rule = Rule::default();
    for effects_now in [true, false] {
        let schemas = program.schemas.iter().zip(&reached.instances);
        for (schema, instances) in
            schemas.filter(|each| (each.0.kind == Kind::Effect) == effects_now)
        {
            builder.stratum = match schema.kind {
                Kind::Axiom { stratum } => stratum,
                _ => top_stratum,
            };
            for index in 0..instances.count {
                instances.bind(index, schema, &mut builder.binding);
                builder.add(schema, &mut rule)?;
            }
        }
    }

    builder.stratum = top_stratum;
    builder.binding.resize(problem.goal_slots, 0);
    let mut goal = Vec::new();
    if !(builder.conjoin((&problem.goal, true), &mut goal)? && tidy(&mut goal)) {
        return Err(GroundError::Unsolvable);
    }
    Ok(Propositional { goal, ..builder.task })
}

#[derive(Clone, Default)]
struct Rule {
    conditions: Vec<Literal>,
    effects: Vec<Literal>,
    /// `None` if a function has no value, which makes the action inapplicable.
    cost: Option<f64>,
    /// In a numeric task they hold the costs too.
    assignments: Vec<Assignment>,
}

struct Builder<'a> {
    program: &'a Program<'a>,
    problem: &'a Problem,
    reached: &'a Reached,
    budget: &'a mut Budget,
    task: Propositional,
    /// The conditional effects of each action instance, by its marker.
    nested: FxHashMap<u32, Vec<Rule>>,
    /// The derived atoms that stand for disjunctions, by stratum and disjuncts.
    disjunctions: FxHashMap<(u32, Vec<Vec<Literal>>), u32>,
    inequalities: FxHashMap<Inequality, Literal>,
    /// The stratum for new disjunctions.
    stratum: u32,
    binding: Vec<ObjectId>,
    arguments: Vec<ObjectId>,
}

impl Builder<'_> {
    /// Adds the instance in `binding`. `rule` is only a buffer.
    fn add(&mut self, schema: &Schema<'_>, rule: &mut Rule) -> Result<()> {
        rule.conditions.clear();
        for &part in &schema.conditions {
            if !self.conjoin(part, &mut rule.conditions)? {
                return Ok(());
            }
        }
        if !tidy(&mut rule.conditions) {
            return Ok(());
        }
        let adds = schema.adds.iter().map(|atom| (atom, true));
        let effects = adds.chain(schema.deletes.iter().map(|&atom| (atom, false)));
        rule.effects.clear();
        rule.effects.extend(effects.filter_map(|(atom, add)| Some(literal(self.find(atom)?, add))));
        rule.cost = schema.costs.iter().map(|amount| self.amount(amount)).sum();
        rule.assignments.clear();
        if self.problem.is_numeric {
            let total_cost = Atom { symbol: Domain::TOTAL_COST, terms: Vec::new() };
            let costs = schema.costs.iter().map(|&amount| (Update::Increase, &total_cost, amount));
            for update in schema.updates.iter().copied().chain(costs) {
                rule.assignments.push(self.task.fluents.assignment(
                    update,
                    self.problem,
                    &self.binding,
                )?);
            }
        }
        self.budget.spend(rule.conditions.len() + rule.effects.len() + rule.assignments.len())?;

        let marker = schema.marker.as_ref().and_then(|marker| self.find(marker));
        match schema.kind {
            Kind::Axiom { .. } => self.task.push(Role::Axiom, &rule.conditions, &rule.effects),
            Kind::Effect => {
                let marker = marker.expect("the join matched the marker");
                self.nested.entry(marker).or_default().push(rule.clone());
            }
            Kind::Action { name, parameters } => {
                let nested = marker.and_then(|marker| self.nested.get(&marker)).cloned();
                let nested = settle(rule, nested.unwrap_or_default())?;
                let Some(cost) = rule.cost else { return Ok(()) };
                let task = &mut self.task;
                let owner = task.rules.len() as u32;
                task.push(Role::Operator(task.costs.len() as u32), &rule.conditions, &rule.effects);
                task.assignments.extend(rule.assignments.drain(..).map(|it| (owner, it)));
                task.costs.push(if self.problem.has_costs { cost } else { 1.0 });
                task.steps
                    .push([name].into_iter().chain(self.binding[..parameters].iter().copied()));
                for effect in nested {
                    let number = task.rules.len() as u32;
                    task.assignments.extend(effect.assignments.into_iter().map(|it| (number, it)));
                    task.push(Role::Effect(owner), &effect.conditions, &effect.effects);
                    self.budget.spend(effect.conditions.len())?;
                }
            }
        }
        Ok(())
    }

    fn find(&mut self, atom: &Atom) -> Option<u32> {
        self.reached.atoms.find(atom.symbol, atom.arguments(&self.binding, &mut self.arguments))
    }

    fn amount(&mut self, amount: &Expression) -> Option<f64> {
        match amount {
            _ if !self.problem.has_costs || self.problem.is_numeric => Some(0.0),
            Expression::TotalTime | Expression::Operation(..) => {
                unreachable!("a computed cost makes a task numeric")
            }
            Expression::Number(cost) => Some(*cost),
            Expression::Function(function) => {
                let arguments = function.arguments(&self.binding, &mut self.arguments);
                self.problem.value(function.symbol, arguments)
            }
        }
    }

    /// Appends literals whose conjunction means the same as `part`. False if it can never hold.
    fn conjoin(&mut self, part: Part<'_>, literals: &mut Vec<Literal>) -> Result<bool> {
        let (condition, positive) = part;
        let (variables, parts, is_conjunction) = match condition {
            Condition::Atom(atom) => {
                let Some(id) = self.find(atom) else { return Ok(!positive) };
                if self.program.is_static[atom.symbol as usize] {
                    return Ok(positive);
                }
                literals.push(literal(id, positive));
                return Ok(true);
            }
            Condition::Equal(left, right) => {
                return Ok((left.object(&self.binding) == right.object(&self.binding)) == positive);
            }
            Condition::Compare(comparator, sides) => {
                return self.compare(*comparator, sides, positive, literals);
            }
            Condition::Not(inner) => return self.conjoin((inner, !positive), literals),
            Condition::And(parts) => (&[][..], &parts[..], positive),
            Condition::Or(parts) => (&[][..], &parts[..], !positive),
            Condition::Forall(variables, body) => {
                (&variables[..], std::slice::from_ref(&**body), positive)
            }
            Condition::Exists(variables, body) => {
                (&variables[..], std::slice::from_ref(&**body), !positive)
            }
        };
        if is_conjunction {
            return self
                .all(variables, parts, &mut |this, part| this.conjoin((part, positive), literals));
        }
        let mut disjuncts = Vec::new();
        let is_open = self.all(variables, parts, &mut |this, part| {
            let mut disjunct = Vec::new();
            if this.conjoin((part, positive), &mut disjunct)? && tidy(&mut disjunct) {
                if disjunct.is_empty() {
                    return Ok(false);
                }
                this.budget.spend(disjunct.len())?;
                disjuncts.push(disjunct);
            }
            Ok(true)
        })?;
        match disjuncts.len() {
            _ if !is_open => {}
            0 => return Ok(false),
            1 => literals.append(&mut disjuncts[0]),
            _ => literals.push(self.derive(disjuncts)),
        }
        Ok(true)
    }

    /// As `conjoin`, for a comparison or its negation.
    fn compare(
        &mut self,
        comparator: Comparator,
        sides: &[Expression; 2],
        positive: bool,
        literals: &mut Vec<Literal>,
    ) -> Result<bool> {
        let [left, right] = sides
            .each_ref()
            .map(|side| self.task.fluents.linear(side, self.problem, &self.binding));
        let difference = left?.plus(-1.0, &right?);
        let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|it| comparator.accepts(it) == positive);
        let towards =
            |sign: f64| Inequality { surplus: Linear::times(&difference, sign), is_strict: !equal };
        let inequalities = match (less, greater) {
            (false, true) => vec![towards(1.0)],
            (true, false) => vec![towards(-1.0)],
            _ => vec![towards(1.0), towards(-1.0)],
        };
        let is_disjunction = less && greater;
        if difference.terms.is_empty() {
            let mut truths = inequalities.iter().map(|it| it.holds_at(it.surplus.constant));
            return Ok(if is_disjunction { truths.any(|it| it) } else { truths.all(|it| it) });
        }
        let named: Vec<Literal> = inequalities.into_iter().map(|it| self.name(it)).collect();
        match is_disjunction {
            true => literals.push(self.derive(named.into_iter().map(|it| vec![it]).collect())),
            false => literals.extend(named),
        }
        Ok(true)
    }

    fn name(&mut self, inequality: Inequality) -> Literal {
        let task = &mut self.task;
        *self.inequalities.entry(inequality).or_insert_with_key(|inequality| {
            let atom = task.atoms() as u32;
            task.strata.push(None);
            task.inequalities.push((atom, inequality.clone()));
            literal(atom, true)
        })
    }

    /// Whether `test` succeeds on all parts, for all values of the variables.
    fn all(
        &mut self,
        variables: &[Variable],
        parts: &[Condition],
        test: &mut dyn FnMut(&mut Self, &Condition) -> Result<bool>,
    ) -> Result<bool> {
        let Some((first, rest)) = variables.split_first() else {
            return parts.iter().try_fold(true, |so_far, part| Ok(so_far && test(self, part)?));
        };
        for &object in self.problem.objects_of(&first.types).iter() {
            self.budget.spend(0)?;
            self.binding[first.slot as usize] = object;
            if !self.all(rest, parts, test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn derive(&mut self, disjuncts: Vec<Vec<Literal>>) -> Literal {
        let task = &mut self.task;
        let entry = self.disjunctions.entry((self.stratum, disjuncts));
        *entry.or_insert_with_key(|(stratum, disjuncts)| {
            let head = literal(task.atoms() as u32, true);
            task.strata.push(Some(*stratum));
            disjuncts.iter().for_each(|body| task.push(Role::Axiom, body, &[head]));
            head
        })
    }
}

/// Sorts a conjunction and removes repeats. False if it contradicts itself.
fn tidy(literals: &mut Vec<Literal>) -> bool {
    literals.sort_unstable();
    literals.dedup();
    !literals.windows(2).any(|pair| pair[1] == negated(pair[0]))
}

/// Moves into the operator the nested effects that always happen, and returns those that may.
/// Removes deletes that an add overrides, and unconditional effects that change nothing.
fn settle(operator: &mut Rule, nested: Vec<Rule>) -> Result<Vec<Rule>> {
    let mut conditional = Vec::new();
    for mut effect in nested {
        effect.conditions.extend(&operator.conditions);
        if !tidy(&mut effect.conditions) {
            continue;
        }
        if effect.conditions.len() == operator.conditions.len() {
            operator.effects.append(&mut effect.effects);
            operator.assignments.append(&mut effect.assignments);
            operator.cost = operator.cost.zip(effect.cost).map(|(a, b)| a + b);
        } else if effect.cost == Some(0.0) {
            conditional.push(effect);
        } else {
            return Err(GroundError::Unsupported("costs that depend on the state"));
        }
    }
    for rule in conditional.iter_mut().chain([&mut *operator]) {
        rule.effects.sort_unstable();
        rule.effects.dedup_by_key(|effect| atom_of(*effect));
    }
    for rule in &mut conditional {
        rule.effects
            .retain(|&effect| is_positive(effect) || !has(&operator.effects, negated(effect)));
    }
    operator.effects.retain(|&effect| !has(&operator.conditions, effect));
    Ok(conditional)
}
