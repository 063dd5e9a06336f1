//! Whether steps that share a time get in each other's way.
//!
//! By PDDL 2.1 (Fox and Long), no such step may add or delete an atom on which another's conditions
//! depend, or delete one that another adds. Nor may it change a fluent that another reads or changes,
//! unless both only increase or decrease it. Their order then makes no difference.

use std::fmt;

use rustc_hash::FxHashMap;

/// What a step does with an atom or a fluent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Reads,
    Adds,
    Deletes,
    Shifts,
    Sets,
}

/// The atoms, or the fluents, that the steps of one time have used so far.
#[derive(Default)]
pub(super) struct Accesses {
    /// For each atom and each [`Access`], the first step to make it.
    first: FxHashMap<u32, [Option<usize>; 5]>,
}

/// How two steps use the same atom or fluent.
pub(super) struct Conflict {
    pub(super) access: Access,
    pub(super) earlier_step: usize,
    pub(super) earlier_access: Access,
}

impl Accesses {
    /// Notes an access of a step. All those of one step must come before any of the next.
    pub(super) fn add(&mut self, step: usize, atom: u32, access: Access) -> Result<(), Conflict> {
        let first = self.first.entry(atom).or_default();
        for earlier_access in
            [Access::Reads, Access::Adds, Access::Deletes, Access::Shifts, Access::Sets]
        {
            if let Some(earlier_step) = first[earlier_access as usize]
                && earlier_step != step
                && (earlier_access != access || access == Access::Sets)
            {
                return Err(Conflict { access, earlier_step, earlier_access });
            }
        }
        first[access as usize].get_or_insert(step);
        Ok(())
    }
}

impl fmt::Display for Access {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Reads => "depends on",
            Self::Adds => "adds",
            Self::Deletes => "deletes",
            Self::Shifts => "increases or decreases",
            Self::Sets => "sets",
        })
    }
}
