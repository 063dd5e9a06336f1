//! The first runs, before there is a model: up a few sequences until a run takes a while.

use bdl_forecast::Ending;
use bdl_scaling::{Role, TimeScale};
use bdl_spec::Parameters;

use crate::{Probe, ledger::Ledger, space::Sequence};

/// One role on its way up one sequence, in ever longer strides, until a run reaches the floor.
pub(crate) struct Climb {
    role: Role,
    floor: f64,
    /// The tasks still to be run, the next one last.
    tasks_left: Vec<Parameters>,
}

impl Climb {
    pub(crate) fn all(sequences: &[Sequence], scale: TimeScale) -> Vec<Self> {
        let climbs = |tasks: &[Parameters]| {
            let last = tasks.len() - 1;
            let next = |&at: &usize| (at < last).then(|| (at + 1 + at / 2).min(last));
            let mut tasks_left: Vec<Parameters> =
                std::iter::successors(Some(0), next).map(|at| tasks[at].clone()).collect();
            tasks_left.reverse();
            Role::ALL.map(|role| Self {
                role,
                floor: scale.floor(role),
                tasks_left: tasks_left.clone(),
            })
        };
        sequences.iter().flat_map(|sequence| climbs(&sequence.tasks)).collect()
    }

    /// The next task that is not known yet, unless an answer is awaited or the climb is over.
    pub(crate) fn ask(
        &mut self,
        ledger: &mut Ledger,
        known: impl Fn(Role, &Parameters) -> Option<Ending>,
    ) -> Option<Probe> {
        while let Some(ending) = known(self.role, self.tasks_left.last()?) {
            self.pass(ending);
        }
        let task = self.tasks_left.last().filter(|task| !ledger.is_in_flight(self.role, task))?;
        ledger.issue(self.role, task, 2.0 * self.floor)
    }

    fn pass(&mut self, ending: Ending) {
        self.tasks_left.pop();
        let is_quick = ending.solved_in().is_some_and(|seconds| seconds < self.floor);
        if !is_quick && ending != Ending::Failed {
            self.tasks_left.clear();
        }
    }
}
