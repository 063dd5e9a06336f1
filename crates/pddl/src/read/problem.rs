//! Reading a problem file.

use super::{
    Definition, Expr, List, ReadError, Result, Tree, declaration,
    formula::{Scope, is_total_cost},
    misplaced::Place,
    warn,
};
use crate::{Domain, Expression, Metric, Problem};

const SECTIONS: &[&str] =
    &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

impl Problem {
    /// Reads a problem and checks it against its domain.
    pub fn parse(domain: &Domain, text: &str) -> Result<Self> {
        let tree = Tree::parse(text)?;
        let file = Definition::read(&tree, "problem", SECTIONS)?;
        let mut problem = Self { name: file.name.text().into(), ..Self::default() };
        let named = file.at_most_one(":domain")?.map(|section| section.only("the domain's name"));
        let Some(other) = named.transpose()?.filter(|name| name.text() != domain.name) else {
            return problem.read_sections(domain, &file);
        };
        let names = format!("`{}`, but that is called `{}`", other.text(), domain.name);
        let warning = other.error(format!("the problem names the domain {names}"));
        warn(&mut problem.warnings, warning.hint("Fast Downward refuses this"));
        problem.read_sections(domain, &file).map_err(|error| match error {
            ReadError::Malformed(error) => ReadError::Malformed(error.hint(format!(
                "is this the right domain file? The problem is for `{}`, and the file has `{}`",
                other.text(),
                domain.name
            ))),
            unsupported => unsupported,
        })
    }

    fn read_sections(mut self, domain: &Domain, file: &Definition<'_>) -> Result<Self> {
        let mut objects = domain.constants.clone();
        for section in file.all(":objects") {
            declaration::objects(section, &domain.types, &mut objects, &mut self.warnings)?;
        }

        let mut scope = Scope::new(domain, &objects);
        for fact in file.all(":init").flatten() {
            self.read_fact(&scope, fact)?;
        }
        let goal = file.at_most_one(":goal")?;
        let goal = goal.ok_or_else(|| file.name.error("the problem has no `:goal`"))?;
        let goal = goal.only("a condition");
        self.goal = scope.condition(goal.map_err(|e| e.hint("the goal is one `(and ...)`"))?)?;
        self.goal_slots = scope.slots;
        self.is_numeric = domain.is_numeric || self.goal.compares();
        if let Some(section) = file.at_most_one(":metric")? {
            self.read_metric(&scope, section)?;
        }

        self.members = vec![Vec::new(); domain.types.len()];
        for (id, object) in objects.iter() {
            for &ancestor in object.types.iter().flat_map(|&each| &domain.types[each].ancestors) {
                let members = &mut self.members[ancestor as usize];
                if members.last() != Some(&id) {
                    members.push(id);
                }
            }
        }
        Ok(Self { objects, ..self })
    }

    fn read_fact(&mut self, scope: &Scope<'_>, fact: Expr<'_>) -> Result<()> {
        let mut list = fact.list("a fact in parentheses")?;
        let head = list.item("a predicate")?;
        match head.text() {
            "=" if is_equality(list) => {
                let error = fact.error("`:init` cannot say which objects are equal");
                return Err(error.hint("objects with different names are different").into());
            }
            "=" => self.read_value(scope, list)?,
            // What is not listed is false anyway.
            "not" => {
                let mut atom = list.only("an atom")?.list("an atom")?;
                match atom.item("a predicate")? {
                    head if head.text() == "=" && is_equality(atom) => {}
                    head => drop(scope.basic_atom(Place::Init, head, atom)?),
                }
            }
            "at" if { list }.any(Expr::is_list) && list.peek().and_then(Expr::number).is_some() => {
                return Err(ReadError::unsupported(fact, "timed initial literals"));
            }
            _ => {
                let atom = scope.basic_atom(Place::Init, head, list)?;
                self.init.insert(atom.symbol, atom.arguments(&[], &mut Vec::new()));
            }
        }
        Ok(())
    }

    fn read_value(&mut self, scope: &Scope<'_>, mut list: List<'_>) -> Result<()> {
        let function = list.item("a function")?;
        let name = function.list("").and_then(|mut call| call.name("")).unwrap_or(function);
        // Competition tasks have values that are left over from an earlier version of their domain.
        if scope.domain.is_numeric && scope.domain.functions.find(name.text()).is_none() {
            let warning =
                name.error(format!("`{}` is not declared, so its value is ignored", name.text()));
            warn(&mut self.warnings, warning.suggest(name.text(), scope.domain.functions.names()));
            return Ok(());
        }
        let atom = scope.fluent(function, "a function")?;
        let number = list.only("a number")?;
        let value = number.number().ok_or_else(|| number.mismatch("a number"))?;
        let kept = self.assign(atom.symbol, atom.arguments(&[], &mut Vec::new()), value);
        if kept != value {
            return Err(function.error(format!("this already has the value {kept}")).into());
        }
        Ok(())
    }

    fn read_metric(&mut self, scope: &Scope<'_>, mut section: List<'_>) -> Result<()> {
        let direction = section.word("`minimize`")?;
        let is_maximized = direction.text() == "maximize";
        if !is_maximized && direction.text() != "minimize" {
            return Err(direction.mismatch("`minimize` or `maximize`").into());
        }
        let measure = section.only("a measure such as `(total-cost)`")?;
        let expression = scope.expression(measure, true)?;
        self.has_costs = !is_maximized && is_total_cost(measure);
        // Without durations, `total-time` is the plan's length, which is also the default metric.
        let is_classical = match self.has_costs {
            true => self.values.iter().all(|&value| value >= 0.0),
            false => !is_maximized && expression == Expression::TotalTime,
        };
        self.is_numeric |= !is_classical;
        self.metric = self.is_numeric.then_some(Metric { is_maximized, expression });
        Ok(())
    }
}

/// Whether the arguments of `=` are two objects, and not a function and its value.
fn is_equality(arguments: List<'_>) -> bool {
    arguments.count() == 2 && { arguments }.all(|it| !it.is_list() && it.number().is_none())
}
