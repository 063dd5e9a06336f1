//! The first runs, before there is a model: up a few sequences until a run takes a while.

use bdl_scaling::{Role, TimeScale};
use bdl_spec::Parameters;

use crate::{Ending, Probe, ledger::Ledger, space::Space};

/// So many sequences are climbed for each role.
const LADDERS: usize = 5;

/// Each rung is so many times further along the sequence than the one before.
const STRIDE: f64 = 1.6;

/// A run may take so many floors.
const LIMIT: f64 = 2.0;

/// A climb ends at a run of so many floors.
const TOP: f64 = 0.8;

pub(crate) struct Ladder {
    role: Role,
    floor: f64,
    /// The tasks still to be run, the next one last.
    rungs: Vec<Parameters>,
}

impl Ladder {
    pub(crate) fn all(space: &Space, scale: TimeScale) -> Vec<Self> {
        let ladders = |tasks: &[Parameters]| {
            let last = tasks.len() - 1;
            let next = |&at: &usize| {
                (at < last).then(|| ((at as f64 * STRIDE).round() as usize).clamp(at + 1, last))
            };
            let mut rungs: Vec<Parameters> =
                std::iter::successors(Some(0), next).map(|at| tasks[at].clone()).collect();
            rungs.reverse();
            Role::ALL.map(|role| Self { role, floor: scale.floor(role), rungs: rungs.clone() })
        };
        space.examples.iter().take(LADDERS).flat_map(|example| ladders(&example.tasks)).collect()
    }

    pub(crate) fn role(&self) -> Role {
        self.role
    }

    /// The next rung that is not known yet, unless an answer is awaited or the climb is over.
    pub(crate) fn ask(
        &mut self,
        ledger: &mut Ledger,
        known: impl Fn(Role, &Parameters) -> Option<Ending>,
    ) -> Option<Probe> {
        while let Some(ending) = known(self.role, self.rungs.last()?) {
            self.climb(ending);
        }
        let task = self.rungs.last().filter(|task| !ledger.is_in_flight(self.role, task))?;
        ledger.issue(self.role, task, LIMIT * self.floor)
    }

    fn climb(&mut self, ending: Ending) {
        self.rungs.pop();
        let is_quick = ending.solved_in().is_some_and(|seconds| seconds < TOP * self.floor);
        if !is_quick && ending != Ending::Failed {
            self.rungs.clear();
        }
    }
}
