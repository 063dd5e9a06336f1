//! The actions that macros are made of: literals before, and unconditional effects after.

use bdl_pddl::{Action, Atom, Condition, Domain, Effect, Expression, Term};

use crate::{Misfit, Pattern};

/// The actions that are part of no macro, each as the reason for that.
pub fn unfit_for_macros(domain: &Domain) -> Vec<Misfit> {
    let actions = domain.actions.iter().map(|(id, all)| (domain.actions.name(id), &all[0]));
    let check = |(name, action)| {
        let pattern = Pattern::of_action(name, action);
        Strips::lifted(domain, name, pattern.find_action(domain)?.1)
    };
    actions.filter_map(|action| check(action).err()).collect()
}

/// An action as lists of atoms, each in the order of the domain's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strips {
    pub(crate) needed: Vec<Atom>,
    pub(crate) forbidden: Vec<Atom>,
    pub(crate) equal: Vec<[Term; 2]>,
    pub(crate) different: Vec<[Term; 2]>,
    pub(crate) added: Vec<Atom>,
    pub(crate) deleted: Vec<Atom>,
    pub(crate) costs: Vec<Expression>,
}

impl Strips {
    /// An action in terms of its own parameters.
    pub(crate) fn lifted(domain: &Domain, name: &str, action: &Action) -> Result<Self, Misfit> {
        let refuse = |feature| Misfit::NotStrips { action: name.to_owned(), feature };
        let mut strips = Self::default();
        for condition in action.precondition.conjuncts() {
            let (literal, atoms, pairs) = match condition {
                Condition::Not(inner) => (&**inner, &mut strips.forbidden, &mut strips.different),
                _ => (condition, &mut strips.needed, &mut strips.equal),
            };
            match literal {
                Condition::Atom(atom) if domain.predicates[atom.symbol].stratum.is_some() => {
                    return Err(refuse("a derived predicate in its precondition"));
                }
                Condition::Atom(atom) => atoms.push(atom.clone()),
                &Condition::Equal(left, right) => pairs.push([left, right]),
                _ => return Err(refuse("a disjunction or a quantifier in its precondition")),
            }
        }
        for effect in &action.effects {
            match effect {
                Effect::Add(atom) => strips.added.push(atom.clone()),
                Effect::Delete(atom) => strips.deleted.push(atom.clone()),
                Effect::Cost(amount) => strips.costs.push(amount.clone()),
                Effect::Update(..) => return Err(refuse("a numeric effect")),
                Effect::When(..) | Effect::Forall(..) => {
                    return Err(refuse("a conditional or quantified effect"));
                }
            }
        }
        Ok(strips)
    }

    /// The same action with these terms for its parameters.
    pub(crate) fn with(&self, arguments: &[Term]) -> Self {
        let term = |term: Term| match term {
            Term::Variable(slot) => arguments[slot as usize],
            Term::Object(_) => term,
        };
        let atom = |atom: &Atom| Atom {
            symbol: atom.symbol,
            terms: atom.terms.iter().copied().map(term).collect(),
        };
        let atoms = |atoms: &[Atom]| atoms.iter().map(atom).collect();
        let pairs = |pairs: &[[Term; 2]]| pairs.iter().map(|pair| pair.map(term)).collect();
        let cost = |amount: &Expression| match amount {
            Expression::Function(function) => Expression::Function(atom(function)),
            _ => amount.clone(),
        };
        Self {
            needed: atoms(&self.needed),
            forbidden: atoms(&self.forbidden),
            equal: pairs(&self.equal),
            different: pairs(&self.different),
            added: atoms(&self.added),
            deleted: atoms(&self.deleted),
            costs: self.costs.iter().map(cost).collect(),
        }
    }

    pub(crate) fn precondition(&self) -> Condition {
        let atom = |atom: &Atom| Condition::Atom(atom.clone());
        let equal = |&[left, right]: &[Term; 2]| Condition::Equal(left, right);
        let positive = self.needed.iter().map(atom).chain(self.equal.iter().map(equal));
        let negative = self.forbidden.iter().map(atom).chain(self.different.iter().map(equal));
        Condition::And(positive.chain(negative.map(|part| Condition::Not(part.into()))).collect())
    }

    /// All effects but the costs.
    pub(crate) fn changes(&self) -> Vec<Effect> {
        let deleted = self.deleted.iter().cloned().map(Effect::Delete);
        deleted.chain(self.added.iter().cloned().map(Effect::Add)).collect()
    }
}
