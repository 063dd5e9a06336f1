//! Reading a domain file.

use super::{
    Definition, Expr, List, ReadError, Result, Tree,
    declaration::{self, find},
    formula::{Scope, check_arity},
    strata, warn,
};
use crate::{Action, Axiom, Condition, Domain, Variable};

const SECTIONS: &[&str] =
    &[":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action"];

const ACTION_PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

impl Domain {
    /// Reads and checks a domain. What it uses need not be listed in its `:requirements`.
    pub fn parse(text: &str) -> Result<Self> {
        let tree = Tree::parse(text)?;
        let file = Definition::read(&tree, "domain", SECTIONS)?;
        let mut domain = Self {
            name: file.name.text().into(),
            types: declaration::types(file.all(":types"))?,
            digest: tree.digest(),
            ..Self::default()
        };
        for requirement in file.all(":requirements").flatten() {
            if !requirement.text().starts_with(':') {
                return Err(requirement.mismatch("a requirement such as `:strips`").into());
            }
            domain.requirements.push(requirement.text().into());
        }
        for section in file.all(":constants") {
            let Self { types, constants, warnings, .. } = &mut domain;
            declaration::objects(section, types, constants, warnings)?;
        }
        for predicate in file.all(":predicates").flatten() {
            domain.declare_predicate(predicate.list("a predicate in parentheses")?)?;
        }
        domain.functions.declare("total-cost");
        for section in file.all(":functions") {
            domain.declare_functions(section)?;
        }
        let mut heads = Vec::new();
        for mut section in file.all(":derived") {
            domain.axioms.push(domain.read_axiom(section)?);
            heads.push(section.item("")?);
        }
        strata::assign(&mut domain, &heads)?;
        for mut section in file.all(":action") {
            let name = section.name("the action's name")?;
            let action = domain.read_action(section)?;
            let id = domain.actions.declare(name.text());
            domain.actions[id].push(action);
        }
        Ok(Self { is_numeric: domain.uses_numbers(), ..domain })
    }

    fn declare_predicate(&mut self, mut list: List<'_>) -> Result<()> {
        let name = list.name("the predicate's name")?;
        if name.text() == "and" && { list }.any(Expr::is_list) {
            let error = name.error("`:predicates` takes no `and`");
            return Err(error.hint("list each predicate on its own").into());
        }
        let parameters = self.read_parameters(list)?;
        let Some(id) = self.predicates.find(name.text()) else {
            let id = self.predicates.declare(name.text());
            self.predicates[id].parameters = parameters;
            return Ok(());
        };
        let repeated = name.error(format!("`{}` is declared twice", name.text()));
        let known = &mut self.predicates[id].parameters;
        if known.len() != parameters.len() {
            return Err(repeated.label("with another number of arguments").into());
        }
        known.iter_mut().zip(parameters).for_each(|(known, new)| known.types.extend(new.types));
        warn(&mut self.warnings, repeated);
        Ok(())
    }

    fn declare_functions(&mut self, section: List<'_>) -> Result<()> {
        for group in declaration::groups(section)? {
            let mut types = group.types.into_iter();
            if let Some(other) = types.find(|&each| declaration::type_name(each) != "number") {
                return Err(ReadError::unsupported(other, "functions whose values are objects"));
            }
            for function in group.items {
                let mut list = function.list("a function in parentheses")?;
                let id = self.functions.declare(list.name("the function's name")?.text());
                self.functions[id] = self.read_parameters(list)?;
            }
        }
        Ok(())
    }

    /// Unlike an action's parameters, these may repeat a name: `(in ?obj ?obj)`.
    fn read_parameters(&self, list: List<'_>) -> Result<Vec<Variable>> {
        let declared = declaration::variables(list, &self.types, 0)?;
        Ok(declared.into_iter().map(|(_, variable)| variable).collect())
    }

    fn read_axiom(&self, mut section: List<'_>) -> Result<Axiom> {
        let mut head = section.list("the derived predicate in parentheses")?;
        let name = head.name("a predicate")?;
        let predicate = find(&self.predicates, name.text(), name, "predicate")?;
        let mut scope = Scope::new(self, &self.constants);
        let (parameters, mut conditions) = scope.declare_head(head)?;
        check_arity(name, self.predicates[predicate].parameters.len(), parameters.len())?;
        let mut body = scope.condition(section.only("a condition")?)?;
        if !conditions.is_empty() {
            conditions.extend_from_slice(body.conjuncts());
            body = Condition::And(conditions);
        }
        Ok(Axiom { predicate, parameters, body, slots: scope.slots })
    }

    fn read_action(&self, mut section: List<'_>) -> Result<Action> {
        let mut parts = [None; ACTION_PARTS.len()];
        while let Some(keyword) = section.next() {
            let word = keyword.text();
            if matches!(word, ":vars" | ":expansion" | ":observe") {
                return Err(ReadError::unsupported(keyword, format!("actions with `{word}`")));
            }
            let Some(index) = ACTION_PARTS.iter().position(|&part| part == word) else {
                let error = keyword.mismatch("`:parameters`, `:precondition` or `:effect`");
                return Err(match keyword.is_list() {
                    true => error.hint("join several conditions or effects with `(and ...)`"),
                    false => error.suggest(word, ACTION_PARTS),
                }
                .into());
            };
            if parts[index].replace(section.item("a list")?).is_some() {
                return Err(keyword.error(format!("a second `{word}`")).into());
            }
        }
        let [parameters, precondition, effects] = parts;
        let mut scope = Scope::new(self, &self.constants);
        let parameters = match parameters {
            Some(list) => scope.declare(list.list("parameters in parentheses")?)?,
            None => Vec::new(),
        };
        let precondition =
            precondition.map_or(Ok(Condition::default()), |expr| scope.condition(expr))?;
        let effects = effects.map_or(Ok(Vec::new()), |expr| scope.effects(expr))?;
        Ok(Action { parameters, precondition, effects, slots: scope.slots })
    }
}
