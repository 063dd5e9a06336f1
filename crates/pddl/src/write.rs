//! Writing whole domains and problems, in the forms that the strictest planners read.

use std::collections::BTreeSet;

use crate::{
    Domain, Effect, Object, ObjectId, Problem, Table,
    show::{Printer, list},
};

/// What a text leaves out of the declarations and of the initial state. If a formula mentions any
/// of it, the text cannot be read.
#[derive(Clone, Debug, Default)]
pub struct Omitted {
    /// Objects and constants.
    pub objects: BTreeSet<ObjectId>,
    /// Predicates.
    pub predicates: BTreeSet<u32>,
}

impl Omitted {
    fn allows(&self, objects: &[ObjectId]) -> bool {
        !objects.iter().any(|object| self.objects.contains(object))
    }
}

impl Domain {
    /// The text of a domain file with the same meaning. Declarations keep their order.
    pub fn to_pddl(&self) -> String {
        self.to_pddl_without(&Omitted::default())
    }

    /// The same without some declarations.
    pub fn to_pddl_without(&self, omitted: &Omitted) -> String {
        let mut file = File::new("domain", &self.name);
        if !self.requirements.is_empty() {
            file.line(&format!(":requirements {}", self.requirements.join(" ")));
        }
        let subtypes = self.types.iter().skip(1).flat_map(|(id, each)| {
            let parents = if each.parents.is_empty() { &[Self::OBJECT] } else { &each.parents[..] };
            parents.iter().map(move |&parent| self.show_typed(self.types.name(id), &[parent]))
        });
        file.section_if_any(":types", subtypes);
        file.section_if_any(":constants", self.declarations(&self.constants, 0, omitted));
        let predicates = self.predicates.iter().filter(|(id, _)| !omitted.predicates.contains(id));
        let predicates = predicates.map(|(id, predicate)| {
            list(self.predicates.name(id), self.show_variables(&predicate.parameters))
        });
        file.section_if_any(":predicates", predicates);
        if self.mentions_costs() {
            let functions = self.functions.iter().map(|(id, parameters)| {
                list(self.functions.name(id), self.show_variables(parameters)) + " - number"
            });
            file.section(":functions", functions);
        }
        for axiom in &self.axioms {
            let name = self.predicates.name(axiom.predicate);
            let head = list(name, self.show_variables(&axiom.parameters));
            let body = Printer::lifted(self, &axiom.parameters).condition(&axiom.body);
            file.section(&format!(":derived {head}"), [body]);
        }
        for (name, action) in self.all_actions() {
            let printer = Printer::lifted(self, &action.parameters);
            let parts = [
                format!(":parameters ({})", self.show_variables(&action.parameters).join(" ")),
                format!(":precondition {}", printer.condition(&action.precondition)),
                format!(":effect {}", printer.effects(&action.effects)),
            ];
            file.section(&format!(":action {}", self.actions.name(name)), parts);
        }
        file.finish()
    }

    fn declarations(
        &self,
        objects: &Table<Object>,
        skipped: usize,
        omitted: &Omitted,
    ) -> impl Iterator<Item = String> {
        let declare = |(id, object): (_, &Object)| self.show_typed(objects.name(id), &object.types);
        objects.iter().skip(skipped).filter(|&(id, _)| omitted.allows(&[id])).map(declare)
    }

    fn mentions_costs(&self) -> bool {
        let mut found = self.functions.len() > 1
            || self.requirements.iter().any(|requirement| requirement == ":action-costs");
        for effect in self.all_actions().flat_map(|(_, action)| &action.effects) {
            effect.walk(&mut |effect| found |= matches!(effect, Effect::Cost(_)));
        }
        found
    }
}

impl Problem {
    /// The text of a problem file with the same meaning, for the domain's own
    /// [text](Domain::to_pddl). Objects and facts keep their order.
    pub fn to_pddl(&self, domain: &Domain) -> String {
        self.to_pddl_without(domain, &Omitted::default())
    }

    /// The same without some objects, facts and values.
    pub fn to_pddl_without(&self, domain: &Domain, omitted: &Omitted) -> String {
        let mut file = File::new("problem", &self.name);
        file.line(&format!(":domain {}", domain.name));
        // A constant is declared again only if the problem gave it another type.
        let retyped = domain.constants.iter().filter_map(|(id, constant)| {
            let types = &self.objects[id].types;
            (*types != constant.types && omitted.allows(&[id]))
                .then(|| domain.show_typed(self.objects.name(id), types))
        });
        let objects = domain.declarations(&self.objects, domain.constants.len(), omitted);
        file.section_if_any(":objects", retyped.chain(objects));

        let facts = self
            .init
            .iter()
            .filter(|(id, objects)| !omitted.predicates.contains(id) && omitted.allows(objects));
        let facts = facts.map(|(id, objects)| self.show(domain.predicates.name(id), objects));
        let no_cost_yet = domain.mentions_costs().then(|| {
            let start = self.value(Domain::TOTAL_COST, &[]).filter(|_| self.is_numeric);
            format!("(= (total-cost) {})", start.unwrap_or_default())
        });
        let values = self.cost_values().filter(|(_, objects, _)| omitted.allows(objects)).map(
            |(id, objects, value)| {
                format!("(= {} {value})", self.show(domain.functions.name(id), objects))
            },
        );
        file.section(":init", facts.chain(no_cost_yet).chain(values));
        file.section(":goal", [Printer::ground(domain, self, &[]).condition(&self.goal)]);
        if let Some(metric) = self.show_metric(domain) {
            file.line(&format!(":metric {metric}"));
        }
        file.finish()
    }
}

/// A definition that is still open, with a line for each item of each section.
struct File(String);

impl File {
    fn new(kind: &str, name: &str) -> Self {
        Self(format!("(define ({kind} {name})"))
    }

    fn line(&mut self, content: &str) {
        self.section(content, [""; 0]);
    }

    fn section(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.extend(["\n  (", heading]);
        items.into_iter().for_each(|item| self.0.extend(["\n    ", item.as_ref()]));
        self.0.push(')');
    }

    fn section_if_any(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.section(heading, items);
        }
    }

    fn finish(self) -> String {
        self.0 + "\n)\n"
    }
}
