//! Where runs are made.

use std::sync::Arc;

use crate::{backend::Remote, machine::cpu_model};

/// Where runs are made.
#[derive(Clone, Debug)]
pub enum Place {
    /// On this machine.
    Local {
        /// How many at a time.
        jobs: usize,
    },
    /// On a cluster.
    Remote(Arc<dyn Remote>),
}

impl Place {
    /// Runs are used again only on the same kind of machine, since their times depend on it.
    pub fn kind(&self) -> &str {
        match self {
            Self::Local { .. } => cpu_model(),
            Self::Remote(remote) => remote.kind(),
        }
    }
}
