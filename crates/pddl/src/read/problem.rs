//! Reading a problem file.

use super::{
    Definition, Expr, List, ReadError, Result, Tree, declaration,
    formula::{Scope, is_nullary, is_total_cost},
    misplaced::Place,
    warn,
};
use crate::{Atom, Domain, Problem};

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
        if let Some(section) = file.at_most_one(":metric")? {
            self.has_costs = minimizes_cost(section)?;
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
        let atom = if is_total_cost(function) {
            Atom { symbol: Domain::TOTAL_COST, terms: Vec::new() }
        } else if let Ok(mut call) = function.list("") {
            scope.function(call.name("a function")?, call)?
        } else {
            scope.bare_function(function, "a function")?
        };
        let number = list.only("a number")?;
        let value = number.number().ok_or_else(|| number.mismatch("a number"))?;
        if value < 0.0 && self.has_costs {
            return Err(ReadError::unsupported(number, "negative costs"));
        }
        let kept = self.assign(atom.symbol, atom.arguments(&[], &mut Vec::new()), value);
        if kept != value {
            return Err(function.error(format!("this already has the value {kept}")).into());
        }
        Ok(())
    }
}

/// Whether the arguments of `=` are two objects, and not a function and its value.
fn is_equality(arguments: List<'_>) -> bool {
    arguments.count() == 2 && { arguments }.all(|it| !it.is_list() && it.number().is_none())
}

/// Without durations, `total-time` is the plan's length, which is also the default metric.
fn minimizes_cost(mut metric: List<'_>) -> Result<bool> {
    let direction = metric.word("`minimize`")?;
    let measure = metric.only("`(total-cost)`")?;
    match direction.text() {
        "minimize" if is_total_cost(measure) => Ok(true),
        "minimize" if is_nullary(measure, "total-time") => Ok(false),
        "minimize" | "maximize" => {
            Err(ReadError::unsupported(measure, "metrics other than `minimize (total-cost)`"))
        }
        _ => Err(direction.mismatch("`minimize`").into()),
    }
}
