//! Writing conditions as PDDL again.

use std::borrow::Cow;

use crate::{Condition, Domain, ObjectId, Problem, Term, TypeId, Variable};

impl Problem {
    /// A name applied to objects, as in a plan or an initial state: `(move a b)`.
    pub fn show(&self, name: &str, arguments: &[ObjectId]) -> String {
        list(name, arguments.iter().map(|&object| self.objects.name(object)))
    }
}

impl Domain {
    pub(crate) fn show_types(&self, types: &[TypeId]) -> Cow<'_, str> {
        match types {
            &[only] => self.types.name(only).into(),
            _ => list("either", types.iter().map(|&each| self.types.name(each))).into(),
        }
    }
}

/// Writes conditions in which the first slots are bound to `arguments`.
pub(crate) struct Printer<'a> {
    pub(crate) domain: &'a Domain,
    pub(crate) problem: &'a Problem,
    pub(crate) arguments: &'a [ObjectId],
}

impl Printer<'_> {
    pub(crate) fn show(&self, condition: &Condition) -> String {
        self.within(&[], condition)
    }

    fn within(&self, scope: &[&Variable], condition: &Condition) -> String {
        let term = |term: &Term| {
            let quantified = scope.iter().find(|each| *term == Term::Variable(each.slot));
            match quantified {
                Some(variable) => &*variable.name,
                None => self.problem.objects.name(term.object(self.arguments)),
            }
        };
        let show = |part| self.within(scope, part);
        let quantifier = |keyword, variables: &[Variable], body| {
            let declare =
                |v: &Variable| format!("{} - {}", v.name, self.domain.show_types(&v.types));
            let declared: Vec<_> = variables.iter().map(declare).collect();
            let scope: Vec<_> = scope.iter().copied().chain(variables).collect();
            format!("({keyword} ({}) {})", declared.join(" "), self.within(&scope, body))
        };
        match condition {
            Condition::Atom(atom) => {
                list(self.domain.predicates.name(atom.symbol), atom.terms.iter().map(term))
            }
            Condition::Equal(left, right) => list("=", [term(left), term(right)]),
            Condition::Not(inner) => list("not", [show(inner)]),
            Condition::And(parts) => list("and", parts.iter().map(show)),
            Condition::Or(parts) => list("or", parts.iter().map(show)),
            Condition::Exists(variables, body) => quantifier("exists", variables, body),
            Condition::Forall(variables, body) => quantifier("forall", variables, body),
        }
    }
}

fn list(head: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::from("(") + head;
    for item in items {
        text.extend([" ", item.as_ref()]);
    }
    text + ")"
}
