//! Whether a state is the best so far to have one of its atoms or values (Katz, Lipovetzky, Moshkovich
//! and Tuisov, 2017).

use bdl_ground::bits;
use rustc_hash::FxHashMap;

use super::dynamics::Dynamics;

pub(super) struct Novelty {
    fluents: usize,
    /// The lowest estimate with which each atom has been brought about.
    atoms: Vec<f64>,
    /// The same for each value of each fluent.
    values: FxHashMap<(u32, u64), f64>,
}

/// What is new in a state. Fluents have ever new values, so those count for less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum News {
    Atom,
    Value,
}

impl Novelty {
    pub(super) fn new(dynamics: &Dynamics<'_>) -> Self {
        let atoms = vec![f64::INFINITY; dynamics.task.initial_atoms.len()];
        Self { fluents: dynamics.fluents, atoms, values: FxHashMap::default() }
    }

    /// Records what a state has and its parent has not.
    pub(super) fn record(&mut self, parent: &[u64], state: &[u64], estimate: f64) -> Option<News> {
        let mut news = None;
        let mut note = |lowest: &mut f64, kind| {
            if estimate < *lowest {
                (*lowest, news) = (estimate, Some(kind));
            }
        };
        for fluent in (0..self.fluents).filter(|&fluent| parent[fluent] != state[fluent]) {
            note(
                self.values.entry((fluent as u32, state[fluent])).or_insert(f64::INFINITY),
                News::Value,
            );
        }
        let added = state.iter().zip(parent).skip(self.fluents).map(|(new, old)| new & !old);
        bits::members(added).for_each(|atom| note(&mut self.atoms[atom as usize], News::Atom));
        news
    }
}
