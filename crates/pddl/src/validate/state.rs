//! The state that a plan has reached, and what holds in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbers::{Change, Numbers};
use crate::{
    Action, Atom, Axiom, Condition, Domain, Effect, Expression, Facts, ObjectId, Problem, Update,
    Variable, show::Printer,
};

/// How many values quantified variables may take in one state: some seconds' work. Nested
/// quantifiers can ask for any amount.
const MAX_WORK: u64 = 200_000_000;

/// An atom that is noted as read takes memory, so it counts for this much of that work.
const MENTION_WORK: u64 = 20;

pub(super) struct State<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    /// The axioms of each predicate.
    axioms: Vec<Vec<&'a Axiom>>,
    /// Every atom that has been true, or that has been derived, deleted or read.
    atoms: Facts,
    is_true: Vec<bool>,
    pub(super) numbers: Numbers<'a>,
    /// Whether the condition in hand is under an odd number of negations.
    is_negated: bool,
    /// The derived atoms that have been asked about in this state.
    derived: FxHashMap<u32, Derivation>,
    /// The derived atom whose axioms are being tried.
    asking: Option<u32>,
    /// The derived atoms to try next. Those of lower strata are on top.
    agenda: Vec<u32>,
    work: u64,
    buffer: Vec<ObjectId>,
}

enum Derivation {
    Proved,
    /// Not proved so far. If it ever is, these atoms deserve another try.
    Open(Vec<u32>),
}

/// What one step does.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) added: Vec<u32>,
    pub(super) deleted: Vec<u32>,
    pub(super) fluents: Vec<Change>,
    /// Of a classical task.
    pub(super) cost: f64,
    /// The rest of a sentence that says why the step cannot be taken after all.
    pub(super) obstacle: Option<String>,
}

/// What one step looks at.
#[derive(Default)]
pub(super) struct Reads {
    pub(super) atoms: Vec<u32>,
    pub(super) fluents: Vec<u32>,
}

impl<'a> State<'a> {
    pub(super) fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        let mut axioms = vec![Vec::new(); domain.predicates.len()];
        domain.axioms.iter().for_each(|axiom| axioms[axiom.predicate as usize].push(axiom));
        Self {
            domain,
            problem,
            axioms,
            atoms: problem.init.clone(),
            is_true: vec![true; problem.init.len()],
            numbers: Numbers::new(problem),
            is_negated: false,
            derived: FxHashMap::default(),
            asking: None,
            agenda: Vec::new(),
            work: 0,
            buffer: Vec::new(),
        }
    }

    /// Whether evaluation was cut short, so that its answers for this state mean nothing.
    pub(super) fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK || self.numbers.has_overflowed
    }

    pub(super) fn apply(&mut self, changes: &Changes) {
        self.is_true.resize(self.atoms.len(), false);
        changes.deleted.iter().for_each(|&atom| self.is_true[atom as usize] = false);
        changes.added.iter().for_each(|&atom| self.is_true[atom as usize] = true);
        changes.fluents.iter().for_each(|change| self.numbers.apply(change));
        self.numbers.total_time += 1;
        self.derived.clear();
        self.work = 0;
    }

    /// The problem that starts in this state.
    pub(super) fn to_problem(&self) -> Problem {
        let (init, assigned, values) = Default::default();
        let mut problem = Problem { init, assigned, values, ..self.problem.clone() };
        for ((predicate, arguments), _) in self.atoms.iter().zip(&self.is_true).filter(|it| *it.1) {
            problem.init.insert(predicate, arguments);
        }
        for (function, arguments, value) in self.numbers.rounded().chain(self.problem.cost_values())
        {
            problem.assign(function, arguments, value);
        }
        problem
    }

    pub(super) fn holds(&mut self, condition: &Condition, binding: &mut [ObjectId]) -> bool {
        match condition {
            Condition::Atom(atom) => {
                let arguments = atom.arguments(binding, &mut self.buffer);
                if self.axioms[atom.symbol as usize].is_empty() {
                    let id = self.atoms.find(atom.symbol, arguments);
                    id.is_some_and(|id| self.is_true.get(id as usize) == Some(&true))
                } else {
                    let id = self.atoms.insert(atom.symbol, arguments);
                    self.is_derived(id)
                }
            }
            Condition::Equal(left, right) => left.object(binding) == right.object(binding),
            Condition::Compare(comparator, sides) => {
                let [left, right] =
                    sides.each_ref().map(|side| self.numbers.evaluate(side, binding));
                left.zip(right)
                    .map_or(self.is_negated, |(left, right)| comparator.accepts(left.cmp(&right)))
            }
            Condition::Not(inner) => {
                self.is_negated ^= true;
                let holds = self.holds(inner, binding);
                self.is_negated ^= true;
                !holds
            }
            Condition::And(parts) => parts.iter().all(|part| self.holds(part, binding)),
            Condition::Or(parts) => parts.iter().any(|part| self.holds(part, binding)),
            Condition::Exists(variables, body) => {
                self.any(variables, binding, &mut |state, binding| state.holds(body, binding))
            }
            Condition::Forall(variables, body) => {
                !self.any(variables, binding, &mut |state, binding| !state.holds(body, binding))
            }
        }
    }

    pub(super) fn collect(
        &mut self,
        effects: &[Effect],
        binding: &mut [ObjectId],
        to: &mut Changes,
    ) {
        for effect in effects {
            match effect {
                Effect::Add(atom) | Effect::Delete(atom) => {
                    let id =
                        self.atoms.insert(atom.symbol, atom.arguments(binding, &mut self.buffer));
                    if let Effect::Add(_) = effect {
                        to.added.push(id)
                    } else {
                        to.deleted.push(id)
                    }
                }
                Effect::Update(update, fluent, amount) => {
                    self.update(*update, fluent, amount, binding, to)
                }
                Effect::Cost(amount) if self.problem.is_numeric => {
                    let total_cost = Atom { symbol: Domain::TOTAL_COST, terms: Vec::new() };
                    self.update(Update::Increase, &total_cost, amount, binding, to);
                }
                Effect::Cost(Expression::Number(cost)) => to.cost += cost,
                Effect::Cost(Expression::Function(function)) => {
                    let arguments = function.arguments(binding, &mut self.buffer);
                    if let Some(cost) = self.problem.value(function.symbol, arguments) {
                        to.cost += cost;
                    } else if self.problem.has_costs {
                        let cost = self
                            .problem
                            .show(self.domain.functions.name(function.symbol), arguments);
                        to.obstacle = Some(format!("costs {cost}, which has no value"));
                    }
                }
                Effect::Cost(_) => unreachable!("a computed cost makes a task numeric"),
                Effect::When(condition, effects) => {
                    if self.holds(condition, binding) {
                        self.collect(effects, binding, to);
                    }
                }
                Effect::Forall(variables, effects) => {
                    self.each(variables, binding, |state, binding| {
                        state.collect(effects, binding, to)
                    });
                }
            }
        }
    }

    fn update(
        &mut self,
        update: Update,
        fluent: &Atom,
        amount: &Expression,
        binding: &[ObjectId],
        to: &mut Changes,
    ) {
        let fluent = self.numbers.fluent(fluent, binding);
        match self.numbers.change(update, fluent, amount, binding) {
            Some(change) => to.fluents.push(change),
            None => {
                let amount = Printer::ground(self.domain, self.problem, binding).expression(amount);
                let (update, fluent) = (update.word(), self.numbers.show(fluent, self.domain));
                to.obstacle = Some(format!(
                    "has the effect ({update} {fluent} {amount}), which gives no value"
                ));
            }
        }
    }

    pub(super) fn show(&self, atom: u32) -> String {
        let (predicate, arguments) = self.atoms.get(atom);
        self.problem.show(self.domain.predicates.name(predicate), arguments)
    }

    /// All that an action's precondition or the conditions and amounts of its effects mention, directly
    /// or through axioms, whether or not it decides them in this state.
    pub(super) fn reads(&mut self, action: &Action, binding: &mut [ObjectId]) -> Reads {
        let mut read = Reads::default();
        self.mentions(&action.precondition, binding, &mut read);
        self.effect_mentions(&action.effects, binding, &mut read);
        let (mut expanded, mut next) = (FxHashSet::default(), 0);
        while let Some(&atom) = read.atoms.get(next) {
            next += 1;
            let predicate = self.atoms.get(atom).0 as usize;
            if !self.axioms[predicate].is_empty() && expanded.insert(atom) {
                for axiom in self.axioms[predicate].clone() {
                    if let Some(mut binding) = self.bind(axiom, atom) {
                        self.mentions(&axiom.body, &mut binding, &mut read);
                    }
                }
            }
        }
        read
    }

    fn mentions(&mut self, condition: &Condition, binding: &mut [ObjectId], to: &mut Reads) {
        match condition {
            Condition::Atom(atom) => {
                self.work += MENTION_WORK;
                to.atoms.push(
                    self.atoms.insert(atom.symbol, atom.arguments(binding, &mut self.buffer)),
                );
            }
            Condition::Equal(..) => {}
            Condition::Compare(_, sides) => {
                sides.iter().for_each(|side| self.fluents_in(side, binding, to))
            }
            Condition::Not(inner) => self.mentions(inner, binding, to),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.mentions(part, binding, to));
            }
            Condition::Exists(variables, body) | Condition::Forall(variables, body) => {
                self.each(variables, binding, |state, binding| state.mentions(body, binding, to));
            }
        }
    }

    fn fluents_in(&mut self, expression: &Expression, binding: &[ObjectId], to: &mut Reads) {
        expression.functions(&mut |function| {
            self.work += MENTION_WORK;
            to.fluents.push(self.numbers.fluent(function, binding));
        });
    }

    fn effect_mentions(&mut self, effects: &[Effect], binding: &mut [ObjectId], to: &mut Reads) {
        for effect in effects {
            match effect {
                Effect::When(condition, effects) => {
                    self.mentions(condition, binding, to);
                    self.effect_mentions(effects, binding, to);
                }
                Effect::Forall(variables, effects) => {
                    self.each(variables, binding, |state, binding| {
                        state.effect_mentions(effects, binding, to);
                    })
                }
                Effect::Cost(amount) | Effect::Update(_, _, amount) => {
                    self.fluents_in(amount, binding, to)
                }
                Effect::Add(_) | Effect::Delete(_) => {}
            }
        }
    }

    /// Calls `visit` for all values of the variables.
    fn each(
        &mut self,
        variables: &[Variable],
        binding: &mut [ObjectId],
        mut visit: impl FnMut(&mut Self, &mut [ObjectId]),
    ) {
        self.any(variables, binding, &mut |state, binding| {
            visit(state, binding);
            false
        });
    }

    /// Whether `test` succeeds for some values of the variables.
    fn any(
        &mut self,
        variables: &[Variable],
        binding: &mut [ObjectId],
        test: &mut dyn FnMut(&mut Self, &mut [ObjectId]) -> bool,
    ) -> bool {
        let Some((first, rest)) = variables.split_first() else { return test(self, binding) };
        self.problem.objects_of(&first.types).iter().any(|&object| {
            binding[first.slot as usize] = object;
            self.work += 1;
            self.is_exhausted() || self.any(rest, binding, test)
        })
    }

    /// Derives on demand, so only the atoms that matter to a condition are ever looked at. Within
    /// a stratum an open atom counts as false until it is proved, which gives the least fixed point.
    fn is_derived(&mut self, atom: u32) -> bool {
        let stratum = |atom| self.domain.predicates[self.atoms.get(atom).0].stratum;
        let asker = self.asking.filter(|&asker| stratum(asker) == stratum(atom));
        let outer = self.agenda.len();
        let derivation = self.derived.entry(atom).or_insert_with(|| {
            self.agenda.push(atom);
            Derivation::Open(Vec::new())
        });
        let Derivation::Open(waiting) = derivation else { return true };
        if let Some(asker) = asker {
            waiting.push(asker);
            return false;
        }
        let interrupted = (self.asking, std::mem::take(&mut self.is_negated));
        while self.agenda.len() > outer
            && let Some(next) = self.agenda.pop()
        {
            self.asking = Some(next);
            if !self.is_proved(next)
                && self.try_axioms(next)
                && let Some(Derivation::Open(waiting)) =
                    self.derived.insert(next, Derivation::Proved)
            {
                self.agenda.extend(waiting);
            }
        }
        (self.asking, self.is_negated) = interrupted;
        self.is_proved(atom)
    }

    fn is_proved(&self, atom: u32) -> bool {
        matches!(self.derived.get(&atom), Some(Derivation::Proved))
    }

    fn try_axioms(&mut self, atom: u32) -> bool {
        let predicate = self.atoms.get(atom).0 as usize;
        (0..self.axioms[predicate].len()).any(|index| {
            let axiom = self.axioms[predicate][index];
            self.bind(axiom, atom).is_some_and(|mut binding| self.holds(&axiom.body, &mut binding))
        })
    }

    /// The binding under which an axiom derives an atom, unless the types are wrong.
    fn bind(&self, axiom: &Axiom, atom: u32) -> Option<Vec<ObjectId>> {
        let mut binding = self.atoms.get(atom).1.to_vec();
        let well_typed = binding.iter().zip(&axiom.parameters).all(|(&object, parameter)| {
            self.domain.is_of_type(&self.problem.objects[object], &parameter.types)
        });
        binding.resize(axiom.slots, 0);
        well_typed.then_some(binding)
    }
}
