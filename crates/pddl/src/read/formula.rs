//! Reading and type-checking conditions and effects.

use bdl_source::Diagnostic;

use super::{
    Expr, List, ReadError, Result,
    declaration::{self, find},
    misplaced::{Place, is_timed, no_predicate},
};
use crate::{
    Arithmetic, Atom, Comparator, Condition, Domain, Effect, Expression, Object, Table, Term,
    TypeId, Update, Variable,
};

/// Later stages recurse once per variable. The widest competition actions have about 30.
const MAX_VARIABLES: usize = 200;

/// The names that one action, axiom or problem may use.
pub(super) struct Scope<'a> {
    pub(super) domain: &'a Domain,
    objects: &'a Table<Object>,
    /// The visible variables, innermost last.
    variables: Vec<Variable>,
    /// How many slots have been handed out.
    pub(super) slots: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(domain: &'a Domain, objects: &'a Table<Object>) -> Self {
        Self { domain, objects, variables: Vec::new(), slots: 0 }
    }

    /// Reads a list of variables and makes them visible.
    pub(super) fn declare(&mut self, list: List<'_>) -> Result<Vec<Variable>> {
        self.declare_with(list, |place, _, _| {
            let error = place.error(format!("`{}` is declared twice", place.text()));
            Err(error
                .hint("give each a name of its own, and say `(= ?a ?b)` if they are equal")
                .into())
        })
    }

    /// Reads the variables of an axiom's head. One that is repeated, as in `(trusts ?a ?a)`, becomes
    /// a variable of its own and a condition that both are equal.
    pub(super) fn declare_head(
        &mut self,
        list: List<'_>,
    ) -> Result<(Vec<Variable>, Vec<Condition>)> {
        let mut equalities = Vec::new();
        let variables = self.declare_with(list, |_, first, repeated| {
            let [left, right] = [first.slot, repeated.slot].map(Term::Variable);
            equalities.push(Condition::Equal(left, right));
            repeated.name = format!("{}--{}", first.name, repeated.slot + 1).into();
            Ok(())
        })?;
        Ok((variables, equalities))
    }

    fn declare_with(
        &mut self,
        list: List<'_>,
        mut on_repeat: impl FnMut(Expr<'_>, &Variable, &mut Variable) -> Result<()>,
    ) -> Result<Vec<Variable>> {
        let outer = self.variables.len();
        for (place, mut variable) in declaration::variables(list, &self.domain.types, self.slots)? {
            if let Some(first) = self.variables[outer..].iter().find(|it| it.name == variable.name)
            {
                on_repeat(place, first, &mut variable)?;
            }
            if self.variables.len() == MAX_VARIABLES {
                let message = format!("more than the limit of {MAX_VARIABLES} variables at once");
                return Err(place.error(message).into());
            }
            self.variables.push(variable);
            self.slots += 1;
        }
        Ok(self.variables[outer..].to_vec())
    }

    pub(super) fn condition(&mut self, expr: Expr<'_>) -> Result<Condition> {
        let mut list = expr.list("a condition in parentheses")?;
        let Some(head) = list.next() else { return Ok(Condition::default()) };
        Ok(match head.text() {
            "and" => {
                let mut parts = Vec::new();
                for part in list {
                    match self.condition(part)? {
                        Condition::And(inner) => parts.extend(inner),
                        other => parts.push(other),
                    }
                }
                Condition::And(parts)
            }
            "or" => Condition::Or(list.map(|part| self.condition(part)).collect::<Result<_>>()?),
            "not" => Condition::Not(self.condition(list.only("a condition")?)?.into()),
            "imply" => {
                let premise = Condition::Not(self.condition(list.item("a condition")?)?.into());
                Condition::Or(vec![premise, self.condition(list.only("a second condition")?)?])
            }
            "exists" => {
                let (variables, body) = self.quantified(list, Self::condition)?;
                Condition::Exists(variables, body.into())
            }
            "forall" => {
                let (variables, body) = self.quantified(list, Self::condition)?;
                Condition::Forall(variables, body.into())
            }
            "=" if !{ list }.any(|side| self.is_numeric(side)) => {
                let left = self.term(list.item("an object or variable")?)?;
                Condition::Equal(left.0, self.term(list.only("a second object or variable")?)?.0)
            }
            word if let Some(comparator) =
                Comparator::ALL.into_iter().find(|it| it.word() == word) =>
            {
                let left = self.expression(list.item("a number")?, false)?;
                Condition::Compare(
                    comparator,
                    [left, self.expression(list.only("a second number")?, false)?].into(),
                )
            }
            "preference" if { list }.any(Expr::is_list) => {
                return Err(ReadError::unsupported(head, "preferences"));
            }
            _ => Condition::Atom(self.atom(Place::Condition, head, list)?),
        })
    }

    pub(super) fn effects(&mut self, expr: Expr<'_>) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        self.effect(expr, &mut effects)?;
        Ok(effects)
    }

    fn effect(&mut self, expr: Expr<'_>, effects: &mut Vec<Effect>) -> Result<()> {
        let mut list = expr.list("an effect in parentheses")?;
        let Some(head) = list.next() else { return Ok(()) };
        // A predicate may be called `increase` or `assign`, but has no list among its arguments.
        let nested = { list }.any(Expr::is_list);
        effects.push(match head.text() {
            "and" => return list.try_for_each(|part| self.effect(part, effects)),
            "not" => {
                let mut atom = list.only("an atom")?.list("an atom")?;
                Effect::Delete(self.basic_atom(Place::Deletion, atom.item("a predicate")?, atom)?)
            }
            "when" => {
                let condition = self.condition(list.item("a condition")?)?;
                Effect::When(condition, self.effects(list.only("an effect")?)?)
            }
            "forall" => {
                let (variables, body) = self.quantified(list, Self::effects)?;
                Effect::Forall(variables, body)
            }
            "increase" if list.peek().is_some_and(is_total_cost) => {
                list.next();
                Effect::Cost(self.expression(list.only("a cost")?, false)?)
            }
            word if let Some(update) = Update::ALL.into_iter().find(|it| it.word() == word)
                && (nested || self.domain.predicates.find(word).is_none()) =>
            {
                let fluent = self.fluent(list.item("a function")?, "a function")?;
                Effect::Update(update, fluent, self.expression(list.only("a number")?, false)?)
            }
            "oneof" | "probabilistic" if nested => {
                return Err(ReadError::unsupported(head, "uncertain effects"));
            }
            "or" | "exists" | "imply" | "=" => return Err(head.mismatch("an effect").into()),
            _ => Effect::Add(self.basic_atom(Place::Effect, head, list)?),
        });
        Ok(())
    }

    fn quantified<T>(
        &mut self,
        mut list: List<'_>,
        body: fn(&mut Self, Expr<'_>) -> Result<T>,
    ) -> Result<(Vec<Variable>, T)> {
        let outer = self.variables.len();
        let variables = self.declare(list.list("variables in parentheses")?)?;
        let body = body(self, list.only("the quantifier's body")?)?;
        self.variables.truncate(outer);
        Ok((variables, body))
    }

    /// Whether one side of `=` is a number, and not an object.
    fn is_numeric(&self, side: Expr<'_>) -> bool {
        side.is_list()
            || self.objects.find(side.text()).is_none()
                && (side.number().is_some() || self.domain.functions.find(side.text()).is_some())
    }

    pub(super) fn expression(&self, expr: Expr<'_>, is_metric: bool) -> Result<Expression> {
        if let Some(number) = expr.number() {
            return Ok(Expression::Number(number));
        } else if is_metric && is_nullary(expr, "total-time") {
            return Ok(Expression::TotalTime);
        }
        if let Ok(mut list) = expr.list("")
            && let Some(head) = list.next()
        {
            if head.text() == "is-violated" {
                return Err(ReadError::unsupported(head, "preferences"));
            } else if let Some(operation) =
                Arithmetic::ALL.into_iter().find(|it| it.word() == head.text())
            {
                let wanted = match (operation, list.count()) {
                    (Arithmetic::Add | Arithmetic::Multiply, 1..)
                    | (Arithmetic::Subtract, 1)
                    | (_, 2) => list.count(),
                    _ => 2,
                };
                check_arity(head, wanted, list.count())?;
                let operands = list.map(|operand| self.expression(operand, is_metric));
                return Ok(Expression::Operation(operation, operands.collect::<Result<_>>()?));
            }
        }
        self.fluent(expr, "a number or a function").map(Expression::Function)
    }

    /// PDDL allows a function without arguments to go without parentheses.
    pub(super) fn fluent(&self, expr: Expr<'_>, expected: &str) -> Result<Atom> {
        if let Ok(mut call) = expr.list("") {
            return self.function(call.name("a function")?, call);
        }
        let functions = &self.domain.functions;
        let symbol = functions.find(expr.text()).ok_or_else(|| expr.mismatch(expected))?;
        check_arity(expr, functions[symbol].len(), 0)?;
        Ok(Atom { symbol, terms: Vec::new() })
    }

    fn function(&self, head: Expr<'_>, arguments: List<'_>) -> Result<Atom> {
        let (name, Domain { functions, predicates, .. }) = (head.text(), self.domain);
        if functions.find(name).is_none() && predicates.find(name).is_some() {
            return Err(head.error(format!("`{name}` is a predicate, and has no value")).into());
        }
        let symbol = find(functions, name, head, "function")?;
        Ok(Atom { symbol, terms: self.terms(head, &functions[symbol], arguments)? })
    }

    /// An atom that effects and the initial state may set.
    pub(super) fn basic_atom(
        &self,
        place: Place,
        head: Expr<'_>,
        arguments: List<'_>,
    ) -> Result<Atom> {
        let atom = self.atom(place, head, arguments)?;
        if self.domain.predicates[atom.symbol].stratum.is_some() {
            let message = format!("`{}` is derived, so only its rules can set it", head.text());
            return Err(head.error(message).into());
        }
        Ok(atom)
    }

    fn atom(&self, place: Place, head: Expr<'_>, arguments: List<'_>) -> Result<Atom> {
        let predicates = &self.domain.predicates;
        // Many domains have a predicate `at`.
        let is_atom = !(is_timed(head.text(), arguments) && { arguments }.any(Expr::is_list));
        let symbol = predicates.find(head.text()).filter(|_| is_atom);
        let symbol = symbol.ok_or_else(|| no_predicate(self.domain, place, head, arguments))?;
        Ok(Atom { symbol, terms: self.terms(head, &predicates[symbol].parameters, arguments)? })
    }

    fn terms(&self, head: Expr<'_>, parameters: &[Variable], list: List<'_>) -> Result<Vec<Term>> {
        check_arity(head, parameters.len(), list.count()).map_err(|wrong_number| {
            match { list }.find(|argument| argument.is_list() || argument.text() == "-") {
                Some(inner) if inner.is_list() => inner
                    .mismatch("an object or variable")
                    .hint("is a `)` missing before this?")
                    .into(),
                Some(dash) => dash.error("a type is given only where a name is declared").into(),
                None => wrong_number,
            }
        })?;
        let mut terms = Vec::with_capacity(parameters.len());
        for (argument, parameter) in list.zip(parameters) {
            let (term, types) = self.term(argument)?;
            let fits = types.iter().any(|&each| self.domain.is_subtype(each, &parameter.types))
                || matches!(term, Term::Variable(_)) && self.overlap(types, &parameter.types);
            if !fits {
                let (name, wanted) = (head.text(), self.domain.show_types(&parameter.types));
                let error =
                    argument.error(format!("`{name}` needs an argument of type `{wanted}`"));
                let found = self.domain.show_types(types);
                return Err(error.label(format!("this is of type `{found}`")).into());
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// Competition domains pass variables of a wider type than the predicate declares.
    fn overlap(&self, these: &[TypeId], those: &[TypeId]) -> bool {
        let below = |each, types| self.domain.is_subtype(each, types);
        // Only types with several parents call for a look at all types.
        let all = self.domain.types.iter().map(|(each, _)| each);
        those.iter().copied().chain(all).any(|each| below(each, these) && below(each, those))
    }

    fn term(&self, expr: Expr<'_>) -> Result<(Term, &[TypeId])> {
        let name = expr.text();
        if expr.is_list() {
            return Err(expr.mismatch("an object or variable").into());
        }
        if !name.starts_with('?') {
            let object = self.objects.find(name).ok_or_else(|| self.unknown_object(expr))?;
            return Ok((Term::Object(object), &self.objects[object].types));
        }
        let variable =
            self.variables.iter().rfind(|each| &*each.name == name).ok_or_else(|| {
                let error = expr.error(format!("unknown variable `{name}`")).label("not declared");
                error.suggest(name, self.variables.iter().map(|each| &*each.name))
            })?;
        Ok((Term::Variable(variable.slot), &variable.types))
    }

    fn unknown_object(&self, word: Expr<'_>) -> Diagnostic {
        let name = word.text();
        let error = word.error(format!("unknown object `{name}`")).label("not declared");
        if self.variables.iter().any(|variable| variable.name[1..] == *name) {
            error.hint(format!("did you mean `?{name}`?"))
        } else if name.contains(',') || self.objects.find(&format!("{name},")).is_some() {
            error.hint("PDDL separates names by spaces, and a comma is part of a name")
        } else if std::ptr::eq(self.objects, &self.domain.constants) {
            let error = error.suggest(name, self.objects.names());
            error.hint("a domain can name only the objects among its `:constants`")
        } else {
            error.suggest(name, self.objects.names())
        }
    }
}

pub(super) fn check_arity(head: Expr<'_>, declared: usize, given: usize) -> Result<()> {
    if declared == given {
        return Ok(());
    }
    let plural = if declared == 1 { "" } else { "s" };
    let message = format!("`{}` takes {declared} argument{plural}, not {given}", head.text());
    Err(head.error(message).into())
}

pub(super) fn is_total_cost(expr: Expr<'_>) -> bool {
    is_nullary(expr, "total-cost")
}

/// PDDL allows a function without arguments with or without parentheses.
fn is_nullary(expr: Expr<'_>, function: &str) -> bool {
    expr.list("").and_then(|list| list.only("")).unwrap_or(expr).text() == function
}
