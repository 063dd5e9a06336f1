//! Reading a problem file.

use super::{
    Definition, Expr, List, ReadError, Result, Tree, declaration,
    formula::{Scope, is_nullary, is_total_cost},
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
        if let Some(section) = file.at_most_one(":domain")? {
            let name = section.only("the domain's name")?;
            if name.text() != domain.name {
                let warning = name.error(format!("the domain is called `{}`", domain.name));
                warn(&mut problem.warnings, warning.hint("Fast Downward refuses this"));
            }
        }
        let mut objects = domain.constants.clone();
        for section in file.all(":objects") {
            declaration::objects(section, &domain.types, &mut objects, &mut problem.warnings)?;
        }
        if let Some(section) = file.at_most_one(":metric")? {
            problem.has_costs = minimizes_cost(section)?;
        }

        let mut scope = Scope::new(domain, &objects);
        for fact in file.all(":init").flatten() {
            problem.read_fact(&scope, fact)?;
        }
        let goal = file.at_most_one(":goal")?;
        let goal = goal.ok_or_else(|| file.name.error("the problem has no `:goal`"))?;
        let goal = goal.only("a condition");
        problem.goal = scope.condition(goal.map_err(|e| e.hint("the goal is one `(and ...)`"))?)?;
        problem.goal_slots = scope.slots;

        problem.members = vec![Vec::new(); domain.types.len()];
        for (id, object) in objects.iter() {
            for &ancestor in object.types.iter().flat_map(|&each| &domain.types[each].ancestors) {
                let members = &mut problem.members[ancestor as usize];
                if members.last() != Some(&id) {
                    members.push(id);
                }
            }
        }
        Ok(Self { objects, ..problem })
    }

    fn read_fact(&mut self, scope: &Scope<'_>, fact: Expr<'_>) -> Result<()> {
        let mut list = fact.list("a fact in parentheses")?;
        let head = list.name("a predicate")?;
        match head.text() {
            "=" => self.read_value(scope, list)?,
            // What is not listed is false anyway.
            "not" => {
                let mut atom = list.only("an atom")?.list("an atom")?;
                scope.basic_atom(atom.name("a predicate")?, atom)?;
            }
            "at" if { list }.any(Expr::is_list) && list.peek().and_then(Expr::number).is_some() => {
                return Err(ReadError::unsupported(fact, "timed initial literals"));
            }
            _ => {
                let atom = scope.basic_atom(head, list)?;
                self.init.insert(atom.symbol, atom.arguments(&[], &mut Vec::new()));
            }
        }
        Ok(())
    }

    fn read_value(&mut self, scope: &Scope<'_>, mut list: List<'_>) -> Result<()> {
        let function = list.item("a function")?;
        let atom = if is_total_cost(function) {
            Atom { symbol: Domain::TOTAL_COST, terms: Vec::new() }
        } else {
            let mut call = function.list("a function in parentheses")?;
            scope.function(call.name("a function")?, call)?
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
