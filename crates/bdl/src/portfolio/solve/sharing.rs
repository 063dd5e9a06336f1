//! How the planners of a schedule share the machine.

use std::{num::NonZeroUsize, thread};

use bdl_portfolio::{Mode, Schedule};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A mode, and the cores for it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sharing {
    /// By default parallel if there are `cores`, and otherwise as the schedule was simulated.
    pub mode: Option<Mode>,
    /// For the parallel mode. By default it has all that there are.
    pub cores: Option<NonZeroUsize>,
}

impl Sharing {
    /// With the number of cores, if and only if it is parallel.
    pub(super) fn settled(self) -> Result<Self> {
        let cores = match (self.mode, self.cores) {
            (None | Some(Mode::Parallel), Some(cores)) => cores,
            (Some(Mode::Parallel), None) => thread::available_parallelism()?,
            (_, None) => return Ok(self),
            (Some(mode), Some(_)) => {
                return Err(Error::input(format_args!("the mode `{mode}` runs on one core")));
            }
        };
        Ok(Self { mode: Some(Mode::Parallel), cores: Some(cores) })
    }

    pub(super) fn lanes(self, schedule: &Schedule) -> Vec<Schedule> {
        schedule.lanes(self.mode.unwrap_or(schedule.own_mode()), self.cores.map_or(1, usize::from))
    }
}
