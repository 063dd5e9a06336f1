//! The observer of long work: it hears of progress and messages, and can stop the work.
//!
//! The libraries print nothing, so every workflow takes a `&dyn Observer`. A closure over [`Event`]
//! is one. Events own their text, since Rust could not infer such a closure's type otherwise.

pub mod units;

use std::{
    fmt::{self, Display},
    sync::atomic::{AtomicUsize, Ordering},
};

/// Follows a workflow, possibly from several of its threads.
pub trait Observer: Send + Sync {
    /// Hears of one event.
    fn observe(&self, event: Event);

    /// Whether it wants messages of [`Level::Explanation`].
    fn is_verbose(&self) -> bool {
        false
    }

    /// Whether the work should end early. It is asked after each report of progress.
    fn should_stop(&self) -> bool {
        false
    }
}

impl<F: Fn(Event) + Send + Sync> Observer for F {
    fn observe(&self, event: Event) {
        self(event);
    }
}

/// The workflow's side.
impl dyn Observer + '_ {
    /// Reports progress, and fails if the observer wants no more of it.
    pub fn advance(&self, done: f64, total: f64, status: impl Display) -> Result<(), Stopped> {
        self.observe(Event::Progress { done, total, status: status.to_string() });
        if self.should_stop() { Err(Stopped) } else { Ok(()) }
    }

    /// Sends a message of [`Level::Warning`].
    pub fn warn(&self, text: impl Display) {
        self.send(Level::Warning, text);
    }

    /// Sends a message of [`Level::Note`].
    pub fn note(&self, text: impl Display) {
        self.send(Level::Note, text);
    }

    /// Sends a message of [`Level::Status`].
    pub fn tell(&self, text: impl Display) {
        self.send(Level::Status, text);
    }

    /// Sends a message of [`Level::Explanation`], if the observer is verbose.
    pub fn explain(&self, text: impl Display) {
        if self.is_verbose() {
            self.send(Level::Explanation, text);
        }
    }

    fn send(&self, level: Level, text: impl Display) {
        self.observe(Event::Message { level, text: text.to_string() });
    }
}

/// What a workflow reports. It displays as the command shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// How far the current stage of the work is.
    Progress {
        /// How much is done, in the stage's own unit, such as runs or seconds.
        done: f64,
        /// How much there is to do, as far as is known by now.
        total: f64,
        /// The same in words, such as `3 of 40 runs, 2 solved`.
        status: String,
    },
    /// Something for the user to read.
    Message {
        /// How much it matters.
        level: Level,
        /// One or more lines, without the level's name.
        text: String,
    },
}

/// How much a message matters, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The result may not be what the user wants.
    Warning,
    /// Something was inferred or left out, for a good reason.
    Note,
    /// What the work is doing or waiting for.
    Status,
    /// What was decided, and why. The command shows these with `--verbose`.
    Explanation,
}

impl Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message { level: Level::Warning, text } => write!(formatter, "warning: {text}"),
            Self::Message { level: Level::Note, text } => write!(formatter, "note: {text}"),
            Self::Message { text, .. } | Self::Progress { status: text, .. } => text.fmt(formatter),
        }
    }
}

/// The observer asked the work to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

impl Display for Stopped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Stopped {}

/// The progress of work in a known number of pieces, which several threads may do.
pub struct Tally<'a> {
    observer: &'a dyn Observer,
    done: AtomicUsize,
    total: usize,
    pieces: &'a str,
}

impl<'a> Tally<'a> {
    /// None is done yet of so many `pieces`, which is a plural such as `tasks`.
    pub fn new(observer: &'a dyn Observer, total: usize, pieces: &'a str) -> Self {
        Self { observer, done: AtomicUsize::new(0), total, pieces }
    }

    /// Reports that one more is done.
    pub fn add_one(&self) -> Result<(), Stopped> {
        let Self { observer, total, pieces, .. } = *self;
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        observer.advance(done as f64, total as f64, format_args!("{done} of {total} {pieces}"))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    fn work(observer: &dyn Observer) -> Result<(), Stopped> {
        observer.warn("odd");
        observer.explain("because");
        observer.advance(1.0, 2.0, "half")?;
        observer.note("done");
        Ok(())
    }

    #[test]
    fn a_closure_hears_all_but_explanations() {
        let heard = Mutex::new(Vec::new());
        assert_eq!(work(&|event| heard.lock().unwrap().push(format!("{event}"))), Ok(()));
        assert_eq!(*heard.lock().unwrap(), ["warning: odd", "half", "note: done"]);
        #[expect(
            clippy::unnecessary_mut_passed,
            reason = "programs pass closures in this way too"
        )]
        work(&mut |_event| {}).unwrap();
    }

    #[test]
    fn an_observer_can_ask_for_explanations_and_stop_the_work() {
        struct Impatient(Mutex<Vec<String>>);
        impl Observer for Impatient {
            fn observe(&self, event: Event) {
                self.0.lock().unwrap().push(event.to_string());
            }

            fn is_verbose(&self) -> bool {
                true
            }

            fn should_stop(&self) -> bool {
                true
            }
        }
        let observer = Impatient(Mutex::default());
        assert_eq!(work(&observer), Err(Stopped));
        assert_eq!(*observer.0.lock().unwrap(), ["warning: odd", "because", "half"]);
    }
}
