//! A request to stop, from another thread or from a signal.

use std::{
    io,
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use rustix::event::{EventfdFlags, eventfd};

use crate::sys;

/// How often a thread that waits looks at its flag.
pub(crate) const LATENCY: Duration = Duration::from_millis(50);

/// A flag that its clones share. Once it is set, it stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    requested: AtomicBool,
    bell: OnceLock<OwnedFd>,
    follows_signals: bool,
    parent: Option<Stop>,
}

impl Stop {
    /// A flag that Ctrl-C, `SIGTERM` and a closed terminal set too, except that `nohup` keeps its
    /// effect. The same signal for a second time ends the process at once.
    pub fn on_signals() -> io::Result<Self> {
        sys::note_stop_signals()?;
        Ok(Self(Arc::new(Flag { follows_signals: true, ..Flag::default() })))
    }

    /// A flag that follows this one, and can also be set alone.
    #[must_use]
    pub fn branch(&self) -> Self {
        Self(Arc::new(Flag { parent: Some(self.clone()), ..Flag::default() }))
    }

    /// Sets the flag.
    pub fn request(&self) {
        self.0.requested.store(true, Ordering::Relaxed);
        // Who misses the bell sees the flag a moment later.
        let _ = self.0.bell.get().map(|bell| rustix::io::write(bell, &1_u64.to_ne_bytes()));
    }

    /// Whether the flag is set.
    pub fn is_requested(&self) -> bool {
        self.0.requested.load(Ordering::Relaxed)
            || self.0.follows_signals && sys::got_stop_signal()
            || self.0.parent.as_ref().is_some_and(Self::is_requested)
    }

    /// A file that [`Stop::request`] makes readable, for those who wait on files.
    pub(crate) fn bell(&self) -> io::Result<BorrowedFd<'_>> {
        if let Some(bell) = self.0.bell.get() {
            return Ok(bell.as_fd());
        }
        let bell = eventfd(0, EventfdFlags::CLOEXEC)?;
        Ok(self.0.bell.get_or_init(|| bell).as_fd())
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
