//! A request to stop, from another thread or from a signal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crate::sys;

/// How often a thread that waits looks at its flag.
pub(crate) const LATENCY: Duration = Duration::from_millis(50);

/// A flag that its clones share. Once it is set, it stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    follows_signals: bool,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    /// A flag that Ctrl-C, `SIGTERM` and a closed terminal set too, except that `nohup` keeps its
    /// effect. The same signal for a second time ends the process at once.
    pub fn on_signals() -> io::Result<Self> {
        sys::note_stop_signals()?;
        Ok(Self { follows_signals: true, ..Self::default() })
    }

    /// A flag that follows this one, and can also be set alone.
    #[must_use]
    pub fn branch(&self) -> Self {
        Self { parent: Some(Arc::new(self.clone())), ..Self::default() }
    }

    /// Sets the flag.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is set.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
            || self.follows_signals && sys::got_stop_signal()
            || self.parent.as_deref().is_some_and(Self::is_requested)
    }

    /// Sleeps, but no longer than until the flag is set. Returns whether it is.
    pub fn wait(&self, duration: Duration) -> bool {
        let started = Instant::now();
        while !self.is_requested() && started.elapsed() < duration {
            thread::sleep(duration.saturating_sub(started.elapsed()).min(LATENCY));
        }
        self.is_requested()
    }
}
