//! Turning reachable instances into propositional rules.
//!
//! Quantifiers are expanded and static atoms evaluated. A disjunction that is left after that
//! becomes a derived atom, so the result is linear in the expanded formula.

use bdl_pddl::{Amount, Atom, Condition, ObjectId, Problem, Variable};
use rustc_hash::FxHashMap;

use crate::{
    GroundError, Result,
    budget::Budget,
    explore::Reached,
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
            ..Propositional::default()
        },
        nested: FxHashMap::default(),
        disjunctions: FxHashMap::default(),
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
        self.budget.spend(rule.conditions.len() + rule.effects.len())?;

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
                task.costs.push(if self.problem.has_costs { cost } else { 1.0 });
                task.steps
                    .push([name].into_iter().chain(self.binding[..parameters].iter().copied()));
                for effect in nested {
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

    fn amount(&mut self, amount: &Amount) -> Option<f64> {
        match amount {
            _ if !self.problem.has_costs => Some(0.0),
            Amount::Number(cost) => Some(*cost),
            Amount::Function(function) => {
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
