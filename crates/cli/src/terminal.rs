//! Results go to standard output; progress and messages go to standard error.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bdl::{
    Error, Result,
    observe::{Event, Observer},
};
use comfy_table::{CellAlignment, Table, presets::NOTHING};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde::Serialize;

/// Draws nothing unless standard error is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Whether `--verbose` was given.
static VERBOSE: AtomicBool = AtomicBool::new(false);

/// Shows a workflow's messages, and its progress on a bar that is gone once this is dropped.
#[derive(Default)]
pub(crate) struct Terminal {
    bar: Option<ProgressBar>,
}

impl Terminal {
    /// Bars count in whole numbers.
    const STEPS: u64 = 1000;

    /// A terminal with a bar, which bears the name of the work.
    pub(crate) fn with_bar(work: impl Into<String>) -> Self {
        Self { bar: Some(progress_bar(Self::STEPS).with_prefix(work.into())) }
    }
}

impl Observer for Terminal {
    fn observe(&self, event: Event) {
        match (event, &self.bar) {
            (Event::Progress { done, total, status }, Some(bar)) => {
                bar.set_position((Self::STEPS as f64 * done / total) as u64);
                bar.set_message(status);
            }
            (Event::Progress { .. }, None) => {}
            (line @ Event::Message { .. }, _) => message(line),
        }
    }

    fn is_verbose(&self) -> bool {
        VERBOSE.load(Ordering::Relaxed)
    }
}

/// Decides whether explanations are shown from now on.
pub(crate) fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Ordering::Relaxed);
}

/// Writes a result as it is. A reader that has closed the pipe has all that it wants.
pub(crate) fn print(result: impl Display) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match BARS.suspend(|| write!(stdout, "{result}").and_then(|()| stdout.flush())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::machine(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a result as JSON.
pub(crate) fn print_json(result: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result).map_err(Error::internal)? + "\n")
}

/// A number for JSON, in which a whole one has no decimal point.
pub(crate) fn json_number(value: f64) -> serde_json::Value {
    if value == value as i64 as f64 { (value as i64).into() } else { value.into() }
}

/// Writes a line for the user, above any progress bars.
pub(crate) fn message(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{line}"));
}

/// Rows without rules, each a name and then figures.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        let alignment = if index == 0 { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt()
}

/// A bar that is gone once it is dropped. Its prefix names the work; its message gives details.
pub(crate) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:.bold} [{bar:30}] {elapsed} {wide_msg}")
        .expect("the template is well formed")
        .progress_chars("=> ");
    let bar = BARS.add(ProgressBar::new(length).with_style(style));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
