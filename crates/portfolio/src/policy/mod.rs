//! How a portfolio chooses a schedule, once it is learned. These types are part of its file, and
//! know nothing of the methods that learn them.

mod bus;
mod chooser;
mod confident;
mod neighbours;
mod pick;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::{
    bus::{Bus, within_limit},
    chooser::{Chooser, Context, Ranking},
    confident::Confident,
    neighbours::{Neighbour, Neighbours, distance, place},
    pick::{Label, Pick},
};
use crate::Schedule;

/// How a portfolio departs from its general schedule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Policy {
    #[default]
    Fixed,
    ByDomain(BTreeMap<String, Schedule>),
    Pick(Pick),
    Confident(Confident),
    Bus(Bus),
    Neighbours(Neighbours),
}

impl Policy {
    pub(crate) fn chooser(&self) -> Option<&dyn Chooser> {
        match self {
            Self::Fixed | Self::ByDomain(_) => None,
            Self::Pick(chooser) => Some(chooser),
            Self::Confident(chooser) => Some(chooser),
            Self::Bus(chooser) => Some(chooser),
            Self::Neighbours(chooser) => Some(chooser),
        }
    }
}
