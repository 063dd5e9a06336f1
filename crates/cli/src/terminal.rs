//! Results go to standard output; progress and messages go to standard error.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::LazyLock,
    time::Duration,
};

use bdl::{Error, Result};
use comfy_table::{CellAlignment, Table, presets::NOTHING};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde::Serialize;

/// Draws nothing unless standard error is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a result as it is. A reader that has closed the pipe has all that it wants.
pub(crate) fn print(result: impl Display) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match BARS.suspend(|| write!(stdout, "{result}").and_then(|()| stdout.flush())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::input(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a result as JSON.
pub(crate) fn print_json(result: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result).map_err(Error::internal)? + "\n")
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
