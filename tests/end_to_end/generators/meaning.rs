//! What a domain says, whatever its order, its layout and the names of its variables.

use std::collections::BTreeSet;

use bdl::pddl::{Atom, Condition, Domain, Effect, Expression, Term, Variable};
use itertools::Itertools;

/// One line for each declaration, precondition and effect.
pub(super) fn statements(domain: &Domain) -> BTreeSet<String> {
    let words = Words { domain, quantified: Vec::new() };
    let mut lines = BTreeSet::from([format!("domain {}", domain.name)]);
    for (name, (_, kind)) in domain.types.names().zip(domain.types.iter()) {
        lines.insert(format!("type {name}: {}", words.types(&kind.ancestors)));
    }
    for (name, (_, constant)) in domain.constants.names().zip(domain.constants.iter()) {
        lines.insert(format!("constant {name}: {}", words.types(&constant.types)));
    }
    for (name, (_, predicate)) in domain.predicates.names().zip(domain.predicates.iter()) {
        lines.insert(format!("predicate {name}: {}", words.signature(&predicate.parameters)));
    }
    for (name, (_, parameters)) in domain.functions.names().zip(domain.functions.iter()) {
        lines.insert(format!("function {name}: {}", words.signature(parameters)));
    }
    for (id, action) in domain.all_actions() {
        let name = domain.actions.name(id);
        lines.insert(format!("action {name}: {}", words.signature(&action.parameters)));
        for condition in action.precondition.conjuncts() {
            lines.insert(format!("{name} needs {}", words.condition(condition)));
        }
        lines.extend(action.effects.iter().map(|it| format!("{name} {}", words.effect(it))));
    }
    lines
}

/// Puts the parts of a domain into words, with all that has no order sorted.
struct Words<'a> {
    domain: &'a Domain,
    /// The slots of the quantified variables in scope. Their numbers depend on the order of the file.
    quantified: Vec<u32>,
}

impl Words<'_> {
    fn within(&self, variables: &[Variable]) -> Self {
        let slots = self.quantified.iter().copied().chain(variables.iter().map(|it| it.slot));
        Self { domain: self.domain, quantified: slots.collect() }
    }

    fn types(&self, ids: &[u32]) -> String {
        ids.iter().map(|&id| self.domain.types.name(id)).sorted().dedup().join("|")
    }

    fn signature(&self, variables: &[Variable]) -> String {
        variables.iter().map(|it| self.types(&it.types)).join(" ")
    }

    fn term(&self, term: &Term) -> String {
        match *term {
            Term::Variable(slot) => match self.quantified.iter().position(|&it| it == slot) {
                Some(depth) => format!("?bound{depth}"),
                None => format!("?{slot}"),
            },
            Term::Object(id) => self.domain.constants.name(id).to_owned(),
        }
    }

    fn apply(&self, name: &str, atom: &Atom) -> String {
        format!("({name} {})", atom.terms.iter().map(|it| self.term(it)).join(" "))
    }

    fn fact(&self, atom: &Atom) -> String {
        self.apply(self.domain.predicates.name(atom.symbol), atom)
    }

    fn condition(&self, condition: &Condition) -> String {
        let all =
            |parts: &[Condition]| parts.iter().map(|it| self.condition(it)).sorted().join(" ");
        let bound = |variables, body| {
            format!("({}) {}", self.signature(variables), self.within(variables).condition(body))
        };
        match condition {
            Condition::Atom(atom) => self.fact(atom),
            Condition::Equal(a, b) => {
                format!("(= {})", [a, b].map(|it| self.term(it)).iter().sorted().join(" "))
            }
            Condition::Compare(..) => unreachable!("only classical domains are compared so"),
            Condition::Not(part) => format!("(not {})", self.condition(part)),
            Condition::And(parts) => format!("(and {})", all(parts)),
            Condition::Or(parts) => format!("(or {})", all(parts)),
            Condition::Exists(variables, body) => format!("(exists {})", bound(variables, body)),
            Condition::Forall(variables, body) => format!("(forall {})", bound(variables, body)),
        }
    }

    fn effects(&self, effects: &[Effect]) -> String {
        effects.iter().map(|it| self.effect(it)).sorted().join(", ")
    }

    fn effect(&self, effect: &Effect) -> String {
        match effect {
            Effect::Add(atom) => format!("adds {}", self.fact(atom)),
            Effect::Delete(atom) => format!("deletes {}", self.fact(atom)),
            Effect::Cost(Expression::Number(cost)) => format!("costs {cost}"),
            Effect::Cost(Expression::Function(atom)) => {
                format!("costs {}", self.apply(self.domain.functions.name(atom.symbol), atom))
            }
            Effect::Cost(_) | Effect::Update(..) => {
                unreachable!("only classical domains are compared so")
            }
            Effect::When(condition, effects) => {
                format!("(if {} then {})", self.condition(condition), self.effects(effects))
            }
            Effect::Forall(variables, effects) => {
                format!(
                    "(for all {}: {})",
                    self.signature(variables),
                    self.within(variables).effects(effects)
                )
            }
        }
    }
}
