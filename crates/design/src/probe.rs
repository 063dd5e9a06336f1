//! What a stage of a build asks, and what it is told.

use bdl_optimize::Ending;
use bdl_runs::Outcome;
use bdl_scaling::Role;

/// A stage of a build that needs planner runs.
///
/// Call [`ask`](Self::ask) and [`tell`](Self::tell) until `ask` gives nothing while no run is
/// awaited. Answers may come in any order.
pub trait Prober {
    /// How it names a task.
    type Task;

    /// Up to `max` runs to make. The budget holds even if all of them reach their limits.
    fn ask(&mut self, max: usize) -> Vec<Probe<Self::Task>>;

    /// Answers a run. A role's planners take turns on a task, under one `id`. After the last turn,
    /// this returns the planner whose run stands for the role.
    ///
    /// # Panics
    ///
    /// If no run with this `id` is awaited.
    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize>;

    /// What it has decided since the last call, and why, in sentences for the user.
    fn explanations(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// A request to run one planner on one task.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe<T> {
    /// Names the run when it is answered. No two that are awaited have the same.
    pub id: u64,
    /// The part that the planner plays.
    pub role: Role,
    /// Its position among the brief's planners.
    pub planner: usize,
    /// What it is to solve.
    pub task: T,
    /// The time limit in seconds.
    pub limit: f64,
}

/// The answer to a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// How the run ended.
    pub outcome: Outcome,
    /// The time to the plan, or to the end.
    pub seconds: f64,
    /// All of the planner's time, which is more if it went on to improve its plan.
    pub charge: f64,
    /// The peak memory in bytes, if it was measured.
    pub memory: Option<u64>,
}

impl Observation {
    /// What the run says about its task. Only a limit on CPU time or memory is a sign of hardness:
    /// one on the clock may be the machine's fault.
    pub fn ending(&self) -> Ending {
        let &Self { seconds, memory, .. } = self;
        match self.outcome {
            Outcome::Solved => Ending::Solved { seconds, memory },
            Outcome::OutOfTime => Ending::OutOfTime { seconds, memory },
            Outcome::OutOfMemory => Ending::OutOfMemory { seconds },
            Outcome::Unsolved => Ending::Unsolved { limit: seconds },
            _ => Ending::Failed,
        }
    }

    /// The position of the run that stands for several on one task: the fastest plan, or else a
    /// proof that there is none, or else the longest search.
    pub fn decisive(runs: impl IntoIterator<Item = Self>) -> Option<usize> {
        let key = |run: &Self| {
            let is_solved = run.outcome == Outcome::Solved;
            let is_useless = run.ending() == Ending::Failed;
            let seconds = if is_solved { run.seconds } else { -run.seconds };
            ((!is_solved, run.outcome != Outcome::Unsolvable, is_useless), seconds)
        };
        let keys = runs.into_iter().map(|run| key(&run)).enumerate();
        keys.min_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(at, _)| at)
    }
}
