//! All decisions of a build, from the first probe to the chosen tasks.
//!
//! Nothing here starts a process, reads a clock or touches a file. Each stage is a [`Prober`]: it
//! asks for runs and is told how they ended. So real planners, a journal of their runs and a
//! simulator all drive the same code, and the same answers give the same set.
//!
//! 1. [`StartUp`] finds out which planners work on the domain, and how long they take to start.
//! 2. A [`Designer`] spends the budget on a spec's generator, and finishes with a [`Shortlist`] of
//!    sequences. A [`PoolDesigner`] does the same for existing tasks.
//! 3. The [`Objective`] makes the [`Choice`] among them. Ours is [`GoodSet`].
//! 4. [`Verification`] may then measure the finished tasks. It changes nothing.

mod brief;
mod calibration;
mod choice;
mod designer;
mod explanation;
mod good_set;
mod notes;
mod objective;
mod pool;
mod probe;
mod races;
mod records;
mod sequence;
mod shortlist;
mod standings;
mod start_up;
mod verification;

pub use brief::{Brief, Constants, Policy};
pub use calibration::Calibration;
pub use choice::Choice;
pub use designer::{Designer, SeededTask};
pub use good_set::GoodSet;
pub use objective::{Miss, Objective, Selection, Unmet, Wish, Wishes};
pub use pool::{PoolDesigner, PoolEntry};
pub use probe::{Observation, Probe, Prober};
pub use records::{RecordedTask, Records};
pub use sequence::{Sequence, SequenceId, Step};
pub use shortlist::{Refusal, Shortlist};
pub use start_up::{FailingPlanner, StartUp, StartUpTask};
pub use verification::Verification;
