//! A request to stop, from another thread or from a signal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::sys;

/// A flag that its clones share. Once it is set, it stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    follows_signals: bool,
}

impl Stop {
    /// A flag that Ctrl-C, `SIGTERM` and a closed terminal set too, except that `nohup` keeps its
    /// effect. The same signal for a second time ends the process at once.
    pub fn on_signals() -> io::Result<Self> {
        sys::note_stop_signals()?;
        Ok(Self { follows_signals: true, ..Self::default() })
    }

    /// Sets the flag.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is set.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed) || self.follows_signals && sys::got_stop_signal()
    }
}
