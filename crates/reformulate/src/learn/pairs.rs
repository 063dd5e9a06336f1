//! Finding the pairs of steps in a plan that could be one macro.
//!
//! Planners interleave independent jobs, so steps that belong together are often apart. A pair
//! counts if the first step supplies the second, and the plan stays valid with the two side by side.

use bdl_pddl::{Atom, Term};
use itertools::Itertools;

use super::Example;
use crate::{Macro, Pattern, reformulation::numbered, strips::Strips};

/// Steps that come before a given one, as bits. The lowest is the step just before it.
type Window = u64;

/// A step of a plan that can be part of a macro.
struct Instance<'a> {
    pattern: &'a Pattern,
    lifted: &'a Strips,
    ground: Strips,
}

/// Each pair as a macro, with the places of its steps.
pub(super) fn pairs(example: &Example) -> Vec<(Macro, [usize; 2])> {
    let Example { domain, plan, .. } = example;
    let schemas = domain.actions.iter().map(|(id, namesakes)| {
        let (name, action) = (domain.actions.name(id), namesakes.iter().exactly_one().ok()?);
        Some((Pattern::of_action(name, action), Strips::lifted(domain, name, action).ok()?))
    });
    let schemas = schemas.collect_vec();
    let steps = plan.iter().map(|(name, objects)| {
        let (pattern, lifted) = schemas[*name as usize].as_ref()?;
        let ground = lifted.with(&objects.iter().copied().map(Term::Object).collect_vec());
        Some(Instance { pattern, lifted, ground })
    });
    let steps = steps.collect_vec();

    let is_static = domain.static_predicates();
    let mut found = Vec::new();
    // For each step, those that must stay before it.
    let mut predecessors: Vec<Window> = Vec::with_capacity(steps.len());
    for (later, second) in steps.iter().enumerate() {
        let mut before: Window = 0;
        for distance in 0..later.min(Window::BITS as usize) {
            let earlier = later - 1 - distance;
            let pair = steps[earlier].as_ref().zip(second.as_ref());
            // A nearer step that must come after it and before this one keeps the two apart.
            let is_held_back = before >> distance & 1 == 1;
            if !is_held_back && pair.is_none_or(|(first, second)| first.interferes_with(second)) {
                before |= (predecessors[earlier] << 1 | 1) << distance;
                let joined = pair.and_then(|(first, second)| first.join(second, &is_static));
                found.extend(joined.map(|joined| (joined, [earlier, later])));
            }
        }
        predecessors.push(before);
    }
    found
}

impl Instance<'_> {
    /// Whether their order may matter.
    fn interferes_with(&self, other: &Self) -> bool {
        let touches = |a: &Strips, b: &Strips| {
            let of_b = [&b.needed, &b.forbidden, &b.added, &b.deleted];
            a.added.iter().chain(&a.deleted).any(|atom| of_b.iter().any(|all| all.contains(atom)))
        };
        touches(&self.ground, &other.ground) || touches(&other.ground, &self.ground)
    }

    /// The macro of this step and one that it supplies with an atom about some object. They share
    /// the parameters of their common atoms, and not those that are the same object by chance.
    fn join(&self, second: &Self, is_static: &[bool]) -> Option<Macro> {
        let is_news = |atom: &Atom| !atom.terms.is_empty() && !self.ground.needed.contains(atom);
        let mut supplied = self.ground.added.iter().filter(|atom| is_news(atom));
        supplied.find(|atom| second.ground.needed.contains(atom))?;

        let offered = (self.ground.added.iter().zip(&self.lifted.added))
            .chain(self.ground.needed.iter().zip(&self.lifted.needed))
            .filter(|(atom, _)| !is_static[atom.symbol as usize]);
        let wanted = second.ground.needed.iter().zip(&second.lifted.needed);
        let mut shared = vec![None; second.pattern.arguments.len()];
        for ((_, ours), (_, theirs)) in
            offered.cartesian_product(wanted).filter(|(a, b)| a.0 == b.0)
        {
            for terms in ours.terms.iter().zip(&theirs.terms) {
                if let (&Term::Variable(ours), &Term::Variable(theirs)) = terms {
                    shared[theirs as usize].get_or_insert(&self.pattern.arguments[ours as usize]);
                }
            }
        }

        let mut arguments: Vec<String> = Vec::new();
        for (shared, own) in shared.into_iter().zip(&second.pattern.arguments) {
            let is_taken =
                |name: &str| self.pattern.arguments.iter().chain(&arguments).any(|it| it == name);
            arguments.push(shared.cloned().unwrap_or_else(|| numbered(own, is_taken)));
        }
        let then = Pattern { name: second.pattern.name.clone(), arguments };
        Some(Macro { first: self.pattern.clone(), then })
    }
}
