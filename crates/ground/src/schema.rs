//! Actions, conditional effects and axioms as lifted rules with conjunctive bodies.

use bdl_pddl::{Action, Atom, Condition, Domain, Effect, Expression, Term, Update, Variable};

/// Splitting a disjunction lets the join use its atoms, but multiplies the rules. Past this many,
/// the disjunction stays whole and becomes a derived fact.
const MAX_CLAUSES: usize = 16;

/// Likewise, each existential variable that the join binds multiplies the instances.
const MAX_EXISTENTIALS: usize = 6;

/// All rules of a domain.
pub(crate) struct Program<'a> {
    pub(crate) domain: &'a Domain,
    pub(crate) schemas: Vec<Schema<'a>>,
    /// For each predicate, whether the initial state settles it for good.
    pub(crate) is_static: Vec<bool>,
    /// The number of predicates, those of the markers included.
    pub(crate) symbols: u32,
}

pub(crate) struct Schema<'a> {
    pub(crate) kind: Kind,
    /// What an instance binds, parameters first.
    pub(crate) variables: Vec<&'a Variable>,
    pub(crate) slots: usize,
    /// The atoms of the body, which the join matches.
    pub(crate) atoms: Vec<Atom>,
    /// The equalities and negated static atoms of the body, which the join tests.
    pub(crate) filters: Vec<Part<'a>>,
    /// The parts of the body that the join does not settle.
    pub(crate) conditions: Vec<Part<'a>>,
    /// An atom of a made-up predicate that stands for "this instance of the action is reachable".
    /// An action adds it, and its conditional effects need it.
    pub(crate) marker: Option<Atom>,
    pub(crate) adds: Vec<Atom>,
    pub(crate) deletes: Vec<&'a Atom>,
    pub(crate) costs: Vec<&'a Expression>,
    pub(crate) updates: Vec<(Update, &'a Atom, &'a Expression)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Action { name: u32, parameters: usize },
    Effect,
    Axiom { stratum: u32 },
}

/// A condition, and whether it must be true or false.
pub(crate) type Part<'a> = (&'a Condition, bool);

/// A conjunction, with the variables that it brings into scope.
#[derive(Clone, Default)]
struct Clause<'a> {
    variables: Vec<&'a Variable>,
    existentials: usize,
    parts: Vec<Part<'a>>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(domain: &'a Domain) -> Self {
        let is_static = domain.static_predicates();
        let symbols = is_static.len() as u32;
        let mut program = Self { domain, schemas: Vec::new(), is_static, symbols };
        domain.all_actions().for_each(|(name, action)| program.add_action(name, action));
        for axiom in &domain.axioms {
            let stratum = domain.predicates[axiom.predicate].stratum.unwrap_or_default();
            for clause in conjoin(Clause::over(&axiom.parameters), (&axiom.body, true)) {
                let schema = program.schema(Kind::Axiom { stratum }, clause, axiom.slots, &[]);
                let adds = vec![applied(axiom.predicate, &axiom.parameters)];
                program.schemas.push(Schema { adds, ..schema });
            }
        }
        program
    }

    fn add_action(&mut self, name: u32, action: &'a Action) {
        let is_nested = |effect| matches!(effect, &Effect::When(..) | &Effect::Forall(..));
        let marker =
            action.effects.iter().any(is_nested).then(|| applied(self.symbols, &action.parameters));
        let kind = Kind::Action { name, parameters: action.parameters.len() };
        for clause in conjoin(Clause::over(&action.parameters), (&action.precondition, true)) {
            let schema = self.schema(kind, clause, action.slots, &action.effects);
            self.schemas.push(Schema { marker: marker.clone(), ..schema });
        }
        if let Some(marker) = marker {
            self.symbols += 1;
            self.add_nested(action, &marker, &Clause::over(&action.parameters), &action.effects);
        }
    }

    fn add_nested(
        &mut self,
        action: &Action,
        marker: &Atom,
        context: &[Clause<'a>],
        effects: &'a [Effect],
    ) {
        for effect in effects {
            let (clauses, inner) = match effect {
                Effect::When(condition, inner) => {
                    (conjoin(context.to_vec(), (condition, true)), inner)
                }
                Effect::Forall(variables, inner) => {
                    let mut clauses = context.to_vec();
                    clauses.iter_mut().for_each(|clause| clause.variables.extend(variables));
                    (clauses, inner)
                }
                _ => continue,
            };
            self.add_nested(action, marker, &clauses, inner);
            for clause in clauses {
                let mut schema = self.schema(Kind::Effect, clause, action.slots, inner);
                if schema.adds.len()
                    + schema.deletes.len()
                    + schema.costs.len()
                    + schema.updates.len()
                    > 0
                {
                    schema.atoms.push(marker.clone());
                    self.schemas.push(Schema { marker: Some(marker.clone()), ..schema });
                }
            }
        }
    }

    fn schema(
        &self,
        kind: Kind,
        body: Clause<'a>,
        slots: usize,
        effects: &'a [Effect],
    ) -> Schema<'a> {
        let (mut atoms, mut filters, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        for part in body.parts {
            if let (Condition::Atom(atom), true) = part {
                atoms.push(atom.clone());
            }
            match part {
                (Condition::Atom(atom), true) if self.is_static[atom.symbol as usize] => {}
                (Condition::Atom(atom), _) if self.is_static[atom.symbol as usize] => {
                    filters.push(part);
                }
                (Condition::Equal(..), _) => filters.push(part),
                _ => conditions.push(part),
            }
        }
        let (mut adds, mut deletes, mut costs, mut updates) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for effect in effects {
            match effect {
                Effect::Add(atom) => adds.push(atom.clone()),
                Effect::Delete(atom) => deletes.push(atom),
                Effect::Cost(amount) => costs.push(amount),
                Effect::Update(update, fluent, amount) => updates.push((*update, fluent, amount)),
                Effect::When(..) | Effect::Forall(..) => {}
            }
        }
        let (variables, marker) = (body.variables, None);
        Schema {
            kind,
            variables,
            slots,
            atoms,
            filters,
            conditions,
            marker,
            adds,
            deletes,
            costs,
            updates,
        }
    }
}

impl<'a> Clause<'a> {
    /// The disjunction that is always true.
    fn over(parameters: &'a [Variable]) -> Vec<Self> {
        vec![Self { variables: parameters.iter().collect(), ..Self::default() }]
    }
}

fn applied(symbol: u32, parameters: &[Variable]) -> Atom {
    Atom { symbol, terms: parameters.iter().map(|each| Term::Variable(each.slot)).collect() }
}

/// Adds a part to a disjunction of clauses.
fn conjoin<'a>(mut clauses: Vec<Clause<'a>>, part: Part<'a>) -> Vec<Clause<'a>> {
    let positive = part.1;
    match part {
        (Condition::Not(inner), _) => return conjoin(clauses, (inner, !positive)),
        (Condition::And(parts), true) | (Condition::Or(parts), false) => {
            return parts.iter().fold(clauses, |clauses, part| conjoin(clauses, (part, positive)));
        }
        (Condition::Or(parts), true) | (Condition::And(parts), false)
            if clauses.len() * parts.len() <= MAX_CLAUSES
                && parts.iter().all(|part| has_positive_atom((part, positive))) =>
        {
            let branches = parts.iter().flat_map(|part| conjoin(clauses.clone(), (part, positive)));
            let split: Vec<_> = branches.take(MAX_CLAUSES + 1).collect();
            if split.len() <= MAX_CLAUSES {
                return split;
            }
        }
        (Condition::Exists(variables, body), true)
        | (Condition::Forall(variables, body), false)
            if clauses
                .iter()
                .all(|each| each.existentials + variables.len() <= MAX_EXISTENTIALS) =>
        {
            for clause in &mut clauses {
                clause.variables.extend(variables);
                clause.existentials += variables.len();
            }
            return conjoin(clauses, (body, positive));
        }
        _ => {}
    }
    clauses.iter_mut().for_each(|clause| clause.parts.push(part));
    clauses
}

fn has_positive_atom((condition, positive): Part<'_>) -> bool {
    let mut found = false;
    condition.walk(positive, &mut |inner, positive| {
        found |= positive && matches!(inner, Condition::Atom(_));
    });
    found
}
