//! Domains and problems, with all names resolved.

use std::borrow::Cow;

use bdl_source::Diagnostic;

use crate::{Condition, Effect, Expression, Facts, Metric, ObjectId, Table, TypeId, Variable};

/// A checked domain. Make one with [`Domain::parse`].
#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// The name, in lower case like all names.
    pub name: String,
    /// The requirements as written, with their colons. What a domain uses need not be among them.
    pub requirements: Vec<String>,
    /// The types, of which the first is `object`.
    pub types: Table<Type>,
    /// The objects that all problems have.
    pub constants: Table<Object>,
    /// The predicates, without `=`.
    pub predicates: Table<Predicate>,
    /// The parameters of each function. The first is `total-cost`.
    pub functions: Table<Vec<Variable>>,
    /// The actions by name. Compilers sometimes give several actions one name.
    pub actions: Table<Vec<Action>>,
    /// The rules for derived predicates.
    pub axioms: Vec<Axiom>,
    /// Whether it uses numbers for more than fixed costs that are not negative.
    pub is_numeric: bool,
    /// What we accept, but other planners may not.
    pub warnings: Vec<Diagnostic>,
    /// A hash of the text without case, comments and spacing.
    pub(crate) digest: [u8; 32],
}

impl Domain {
    pub(crate) const OBJECT: TypeId = 0;
    /// The number of the function `total-cost`, which every domain has.
    pub const TOTAL_COST: u32 = 0;

    /// A hash of its text without case, comments and spacing.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// Whether an action has this name, which is in lower case.
    pub fn has_action(&self, name: &str) -> bool {
        self.actions.find(name).is_some()
    }

    /// All actions, each with the number of its name.
    pub fn all_actions(&self) -> impl Iterator<Item = (u32, &Action)> {
        self.actions.iter().flat_map(|(name, all)| all.iter().map(move |action| (name, action)))
    }

    /// For each predicate, whether the initial state settles it for good.
    pub fn static_predicates(&self) -> Vec<bool> {
        let mut is_static: Vec<_> =
            self.predicates.iter().map(|(_, predicate)| predicate.stratum.is_none()).collect();
        for effect in self.all_actions().flat_map(|(_, action)| &action.effects) {
            effect.walk(&mut |effect| {
                if let Effect::Add(atom) | Effect::Delete(atom) = effect {
                    is_static[atom.symbol as usize] = false;
                }
            });
        }
        is_static
    }

    /// For each function, whether no action changes it.
    pub fn static_functions(&self) -> Vec<bool> {
        let mut is_static = vec![true; self.functions.len()];
        for effect in self.all_actions().flat_map(|(_, action)| &action.effects) {
            effect.walk(&mut |effect| match effect {
                Effect::Cost(_) => is_static[Self::TOTAL_COST as usize] = false,
                Effect::Update(_, fluent, _) => is_static[fluent.symbol as usize] = false,
                _ => {}
            });
        }
        is_static
    }

    pub(crate) fn uses_numbers(&self) -> bool {
        let conditions = self.all_actions().map(|(_, action)| &action.precondition);
        let mut found =
            conditions.chain(self.axioms.iter().map(|axiom| &axiom.body)).any(Condition::compares);
        for effect in self.all_actions().flat_map(|(_, action)| &action.effects) {
            effect.walk(&mut |effect| {
                found |= match effect {
                    Effect::Cost(Expression::Number(cost)) => *cost < 0.0,
                    Effect::Cost(Expression::Function(function)) => {
                        function.symbol == Self::TOTAL_COST
                    }
                    Effect::Cost(_) | Effect::Update(..) => true,
                    Effect::When(condition, _) => condition.compares(),
                    Effect::Add(_) | Effect::Delete(_) | Effect::Forall(..) => false,
                }
            });
        }
        found
    }

    /// Whether an object is of one of the types.
    pub fn is_of_type(&self, object: &Object, types: &[TypeId]) -> bool {
        object.types.iter().any(|&declared| self.is_subtype(declared, types))
    }

    /// Whether a type is one of the types, or lies below one.
    pub fn is_subtype(&self, subtype: TypeId, types: &[TypeId]) -> bool {
        self.types[subtype].ancestors.iter().any(|ancestor| types.contains(ancestor))
    }
}

/// A type of objects.
#[derive(Clone, Debug, Default)]
pub struct Type {
    /// The type itself and all above it.
    pub ancestors: Vec<TypeId>,
    /// How often `:types` lists it. A type that appears only as a parent is not listed.
    pub declarations: usize,
    /// The types that it was declared to lie below.
    pub(crate) parents: Vec<TypeId>,
}

/// An object or constant.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The types that it was declared with: nearly always one.
    pub types: Vec<TypeId>,
}

/// A predicate's declaration.
#[derive(Clone, Debug, Default)]
pub struct Predicate {
    /// Its parameters.
    pub parameters: Vec<Variable>,
    /// For a derived predicate, its stratum. Its axioms use derived predicates of no higher
    /// stratum, and negate only those of lower ones.
    pub stratum: Option<u32>,
}

/// An action schema.
#[derive(Clone, Debug)]
pub struct Action {
    /// Its parameters.
    pub parameters: Vec<Variable>,
    /// What must hold before it.
    pub precondition: Condition,
    /// What it does.
    pub effects: Vec<Effect>,
    /// The length of a binding for it.
    pub slots: usize,
}

/// A rule that derives a predicate of its parameters.
#[derive(Clone, Debug)]
pub struct Axiom {
    /// The derived predicate.
    pub predicate: u32,
    /// Its arguments.
    pub parameters: Vec<Variable>,
    /// When it holds.
    pub body: Condition,
    /// The length of a binding for the rule.
    pub slots: usize,
}

/// A problem that has been checked against its domain. Make one with [`Problem::parse`].
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The name, in lower case like all names.
    pub name: String,
    /// The domain's constants, then the problem's own objects.
    pub objects: Table<Object>,
    /// The facts of the initial state, each once.
    pub init: Facts,
    /// What must hold in the end.
    pub goal: Condition,
    /// The length of a binding for the goal.
    pub goal_slots: usize,
    /// Whether the metric is `total-cost`. Without any metric each action costs 1, whatever the domain says.
    pub has_costs: bool,
    /// Whether it or its domain uses numbers for more than fixed costs that are not negative.
    pub is_numeric: bool,
    /// That of a numeric task, if it has one.
    pub metric: Option<Metric>,
    /// What we accept, but other planners may not.
    pub warnings: Vec<Diagnostic>,
    /// The ground functions that have a value.
    pub(crate) assigned: Facts,
    pub(crate) values: Vec<f64>,
    /// The objects of each type, in order.
    pub(crate) members: Vec<Vec<ObjectId>>,
}

impl Problem {
    /// The number of top-level conjuncts of the goal, which is 0 for an empty goal.
    pub fn goal_count(&self) -> usize {
        self.goal.conjuncts().len()
    }

    /// The objects that are of one of the types, in order.
    pub fn objects_of(&self, types: &[TypeId]) -> Cow<'_, [ObjectId]> {
        if let &[only] = types {
            return Cow::Borrowed(&self.members[only as usize]);
        }
        let mut objects: Vec<_> =
            types.iter().flat_map(|&each| &self.members[each as usize]).copied().collect();
        objects.sort_unstable();
        objects.dedup();
        Cow::Owned(objects)
    }

    /// The value of a function, if the problem gives one.
    pub fn value(&self, function: u32, arguments: &[ObjectId]) -> Option<f64> {
        self.assigned.find(function, arguments).map(|id| self.values[id as usize])
    }

    /// The same for a numeric task, in which `total-cost` starts at 0 unless it is given.
    pub fn initial_value(&self, function: u32, arguments: &[ObjectId]) -> Option<f64> {
        self.value(function, arguments).or((function == Domain::TOTAL_COST).then_some(0.0))
    }

    /// Each function but `total-cost` that has a value, with its arguments and that value.
    pub fn cost_values(&self) -> impl Iterator<Item = (u32, &[ObjectId], f64)> {
        (self.assigned.iter().zip(&self.values))
            .filter(|&((function, _), _)| function != Domain::TOTAL_COST)
            .map(|((function, arguments), &value)| (function, arguments, value))
    }

    /// Gives a function a value unless it has one, and returns the value that it has now.
    pub fn assign(&mut self, function: u32, arguments: &[ObjectId], value: f64) -> f64 {
        let id = self.assigned.insert(function, arguments) as usize;
        if id == self.values.len() {
            self.values.push(value);
        }
        self.values[id]
    }

    /// The values that the problem gives to functions, `total-cost` included.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}
