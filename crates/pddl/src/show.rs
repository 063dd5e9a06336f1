//! Writing formulas as PDDL again.

use std::borrow::Cow;

use crate::{
    Atom, Condition, Domain, Effect, Expression, Object, ObjectId, Problem, Table, Term, TypeId,
    Variable,
};

impl Problem {
    /// A name applied to objects, as in a plan or an initial state: `(move a b)`.
    pub fn show(&self, name: &str, arguments: &[ObjectId]) -> String {
        list(name, arguments.iter().map(|&object| self.objects.name(object)))
    }

    /// Its metric without the keyword and the parentheses, if it has one.
    pub fn show_metric(&self, domain: &Domain) -> Option<String> {
        let Some(metric) = &self.metric else {
            return self.has_costs.then(|| "minimize (total-cost)".into());
        };
        let direction = if metric.is_maximized { "maximize" } else { "minimize" };
        Some(format!(
            "{direction} {}",
            Printer::ground(domain, self, &[]).expression(&metric.expression)
        ))
    }
}

impl Domain {
    pub(crate) fn show_types(&self, types: &[TypeId]) -> Cow<'_, str> {
        match types {
            &[only] => self.types.name(only).into(),
            _ => list("either", types.iter().map(|&each| self.types.name(each))).into(),
        }
    }

    /// An item of a typed list. A domain without types may be meant for planners that read none.
    pub(crate) fn show_typed(&self, name: &str, types: &[TypeId]) -> String {
        match self.types.len() {
            1 => name.to_owned(),
            _ => format!("{name} - {}", self.show_types(types)),
        }
    }

    pub(crate) fn show_variables(&self, variables: &[Variable]) -> Vec<String> {
        variables.iter().map(|each| self.show_typed(&each.name, &each.types)).collect()
    }
}

/// Writes formulas. A variable that is not in `scope` is bound to its slot of `arguments`.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    domain: &'a Domain,
    objects: &'a Table<Object>,
    arguments: &'a [ObjectId],
    scope: &'a [Variable],
}

impl<'a> Printer<'a> {
    pub(crate) fn ground(
        domain: &'a Domain,
        problem: &'a Problem,
        arguments: &'a [ObjectId],
    ) -> Self {
        Self { domain, objects: &problem.objects, arguments, scope: &[] }
    }

    pub(crate) fn lifted(domain: &'a Domain, parameters: &'a [Variable]) -> Self {
        Self { domain, objects: &domain.constants, arguments: &[], scope: parameters }
    }

    pub(crate) fn condition(self, condition: &Condition) -> String {
        let show = |part| self.condition(part);
        match condition {
            Condition::Atom(atom) => self.atom(&self.domain.predicates, atom),
            Condition::Equal(left, right) => list("=", [self.term(*left), self.term(*right)]),
            Condition::Compare(comparator, sides) => {
                list(comparator.word(), sides.iter().map(|side| self.expression(side)))
            }
            Condition::Not(inner) => list("not", [show(inner)]),
            Condition::And(parts) => list("and", parts.iter().map(show)),
            Condition::Or(parts) => list("or", parts.iter().map(show)),
            Condition::Exists(variables, body) => {
                self.quantified("exists", variables, |inner| inner.condition(body))
            }
            Condition::Forall(variables, body) => {
                self.quantified("forall", variables, |inner| inner.condition(body))
            }
        }
    }

    pub(crate) fn effects(self, effects: &[Effect]) -> String {
        match effects {
            // Fast Downward takes a cost, and VAL any numeric effect, only as a part of a conjunction.
            [only] if !matches!(only, Effect::Cost(_) | Effect::Update(..)) => self.effect(only),
            _ => list("and", effects.iter().map(|effect| self.effect(effect))),
        }
    }

    fn effect(self, effect: &Effect) -> String {
        let Domain { predicates, functions, .. } = self.domain;
        match effect {
            Effect::Add(atom) => self.atom(predicates, atom),
            Effect::Delete(atom) => list("not", [self.atom(predicates, atom)]),
            Effect::Cost(amount) => format!("(increase (total-cost) {})", self.expression(amount)),
            Effect::Update(update, fluent, amount) => {
                list(update.word(), [self.atom(functions, fluent), self.expression(amount)])
            }
            Effect::When(condition, effects) => {
                list("when", [self.condition(condition), self.effects(effects)])
            }
            Effect::Forall(variables, effects) => {
                self.quantified("forall", variables, |inner| inner.effects(effects))
            }
        }
    }

    pub(crate) fn expression(self, expression: &Expression) -> String {
        match expression {
            Expression::Number(number) => number.to_string(),
            Expression::Function(function) => self.atom(&self.domain.functions, function),
            Expression::TotalTime => "(total-time)".into(),
            Expression::Operation(operation, operands) => {
                list(operation.word(), operands.iter().map(|it| self.expression(it)))
            }
        }
    }

    fn quantified(
        self,
        keyword: &str,
        variables: &[Variable],
        body: impl FnOnce(Printer<'_>) -> String,
    ) -> String {
        let declared = self.domain.show_variables(variables).join(" ");
        let body = body(Printer { scope: &[self.scope, variables].concat(), ..self });
        format!("({keyword} ({declared}) {body})")
    }

    fn atom<T>(self, symbols: &Table<T>, atom: &Atom) -> String {
        list(symbols.name(atom.symbol), atom.terms.iter().map(|&term| self.term(term)))
    }

    fn term(self, term: Term) -> &'a str {
        match self.scope.iter().find(|each| term == Term::Variable(each.slot)) {
            Some(variable) => &variable.name,
            None => self.objects.name(term.object(self.arguments)),
        }
    }
}

pub(crate) fn list(head: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::from("(") + head;
    for item in items {
        text.extend([" ", item.as_ref()]);
    }
    text + ")"
}
