//! The portfolio file: JSON of our own types, with a version, checked whole when it is read.

use std::io::{self, Write};

use bdl_source::{Source, StoredFormat};
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::{Error, Portfolio, Schedule};

const FORMAT: StoredFormat = StoredFormat {
    noun: "portfolio",
    writer: "bdl portfolio train",
    key: "version",
    version: Portfolio::VERSION,
};

impl Portfolio {
    /// Reads a portfolio file.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let portfolio: Self =
            FORMAT.parse(source).map_err(|error| Error::Input(error.to_string()))?;
        match portfolio.flaw() {
            None => Ok(portfolio),
            Some(flaw) => {
                Err(Error::Input(format!("{} is no valid portfolio: {flaw}", source.name)))
            }
        }
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        self.serialize(&mut Serializer::with_formatter(&mut text, Layout::default()))
            .expect("all keys are strings");
        String::from_utf8(text).expect("JSON is UTF-8") + "\n"
    }

    fn flaw(&self) -> Option<String> {
        /// Thirty years, which any clock can count.
        const LONGEST: f64 = 1e9;
        if self.time_limit <= 0.0 || self.time_limit > LONGEST {
            return Some(format!("the time limit is not above zero and at most {LONGEST} s"));
        }
        let misfit = self.policy.chooser().is_some_and(|chooser| !chooser.fits(self.context()));
        self.written_schedules()
            .find_map(|schedule| self.flaw_of(schedule))
            .or(misfit.then(|| "its model does not fit its planners and features".into()))
    }

    fn flaw_of(&self, schedule: &Schedule) -> Option<String> {
        /// Room for slices that someone has rounded.
        const SLACK: f64 = 1.001;
        let (slices, seconds) = (&schedule.slices, schedule.seconds());
        let stranger = slices.iter().find(|slice| !self.planners.contains(&slice.planner));
        if let Some(stranger) = stranger.filter(|_| self.policy.chooser().is_some()) {
            Some(format!("`{}` has a slice, but is not among its planners", stranger.planner))
        } else if slices.is_empty() || slices.iter().any(|slice| slice.seconds <= 0.0) {
            Some("a schedule or a slice is empty".into())
        } else {
            (seconds > self.time_limit * SLACK)
                .then(|| format!("a schedule takes {seconds} s, which is over the time limit"))
        }
    }
}

/// A line for each field and for each record of a list, so that a list of numbers is one line.
#[derive(Default)]
struct Layout {
    open: Vec<Container>,
}

struct Container {
    is_list: bool,
    is_broken: bool,
}

impl Layout {
    fn in_list(&self) -> bool {
        self.open.iter().any(|container| container.is_list)
    }

    fn break_line<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open.last_mut().into_iter().for_each(|parent| parent.is_broken = true);
        write!(writer, "\n{:1$}", "", self.open.len())
    }

    fn begin<W: Write + ?Sized>(&mut self, writer: &mut W, is_list: bool) -> io::Result<()> {
        if self.open.last().is_some_and(|parent| parent.is_list) {
            self.break_line(writer)?;
        }
        self.open.push(Container { is_list, is_broken: false });
        writer.write_all(if is_list { b"[" } else { b"{" })
    }

    fn end<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.open.pop().is_some_and(|container| container.is_broken) {
            write!(writer, "\n{:1$}", "", self.open.len())?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, true)
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, false)
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        if self.in_list() { Ok(()) } else { self.break_line(writer) }
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.in_list() { b":" } else { b": " })
    }
}
