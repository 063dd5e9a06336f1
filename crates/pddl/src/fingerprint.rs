//! Recognising the same task in different words.

use sha2::{Digest, Sha256};

use crate::{Domain, Problem, show::Printer};

impl Problem {
    /// A hash of this problem and its domain that ignores case, comments, spacing, the problem's
    /// name, and the order and repetition of its objects, facts and goals.
    pub fn fingerprint(&self, domain: &Domain) -> [u8; 32] {
        let printer = Printer::ground(domain, self, &[]);
        let objects = self.objects.iter().flat_map(|(id, object)| {
            object.types.iter().map(move |&each| self.show(domain.types.name(each), &[id]))
        });
        let facts =
            self.init.iter().map(|(id, objects)| self.show(domain.predicates.name(id), objects));
        let values = self.cost_values().filter(|_| self.has_costs || self.is_numeric).map(
            |(id, objects, value)| {
                format!("{}={value}", self.show(domain.functions.name(id), objects))
            },
        );
        let goals = self.goal.conjuncts().iter().map(|goal| printer.condition(goal));

        let mut hasher = Sha256::new_with_prefix(domain.digest);
        hasher.update([u8::from(self.has_costs)]);
        if self.is_numeric {
            hasher.update(format!(
                "{:?}",
                (self.show_metric(domain), self.initial_value(Domain::TOTAL_COST, &[]))
            ));
        }
        let sections: [Vec<String>; _] =
            [objects.collect(), facts.collect(), values.collect(), goals.collect()];
        for mut section in sections {
            section.sort_unstable();
            section.dedup();
            hasher.update(section.concat() + "\n");
        }
        hasher.finalize().into()
    }
}
