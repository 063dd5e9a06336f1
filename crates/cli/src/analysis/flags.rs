//! The flags of all commands that read results, and of all that write documents.

use std::{path::PathBuf, time::Duration};

use bdl::{
    analysis::{Format, Output, ReadOptions, Selection},
    formats::results::{Attribute, DecimalMark, Options},
    runs::Outcome,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use regex::Regex;

use crate::{Result, experiment::parse_duration, force::ForceFlag};

#[derive(clap::Args)]
pub(crate) struct ReadFlags {
    /// Keep only these planners, in this order (a name or a glob; repeatable).
    #[arg(long = "planner", value_name = "NAME", help_heading = SELECTING)]
    only_planners: Vec<String>,
    /// Keep only these domains (a name or a glob; repeatable).
    #[arg(long = "domain", value_name = "NAME", help_heading = SELECTING)]
    only_domains: Vec<String>,
    /// Leave out these planners or domains (a name or a glob; repeatable).
    #[arg(long, value_name = "NAME", help_heading = SELECTING)]
    exclude: Vec<String>,
    /// Rename a planner or a domain (repeatable).
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_rename, help_heading = SELECTING)]
    rename: Vec<(String, String)>,
    /// Join domains into one, or planners as repetitions. `ipc` joins the IPC's yearly folders.
    #[arg(long, value_name = "NAME=GLOB,...|ipc", value_parser = parse_group, help_heading = SELECTING)]
    group: Vec<Group>,
    /// Take each task's domain from its name, by the first group of this regular expression.
    #[arg(long, value_name = "REGEX", help_heading = SELECTING)]
    domain_from: Option<Regex>,
    /// Count runs that took longer than this as time-outs.
    #[arg(long, value_name = "TIME", value_parser = parse_duration, help_heading = SELECTING)]
    cut_off: Option<Duration>,

    /// The limit that the runs had, for files that do not state it (`1800`, `30m`). A table
    /// with only times needs it, and its runs that reach it are unsolved.
    #[arg(long, value_name = "TIME", value_parser = parse_duration, help_heading = READING)]
    time_limit: Option<Duration>,
    /// Say which column or Lab attribute holds what, as in `solved=ok` or `time=runtime_ms` (repeatable).
    #[arg(long, value_name = "WHAT=NAME", value_parser = parse_column, help_heading = READING)]
    column: Vec<(Attribute, String)>,
    /// Leave a column or Lab attribute unread (repeatable).
    #[arg(long, value_name = "NAME", help_heading = READING)]
    ignore_column: Vec<String>,
    /// Say what a word of the files means, as in `done=solved` or `killed=out-of-memory` (repeatable).
    #[arg(long, value_name = "WORD=OUTCOME", value_parser = parse_outcome, help_heading = READING)]
    outcome: Vec<(String, Outcome)>,
    /// The unit of times whose name gives none: ns, us, ms, s, min or h [default: s].
    #[arg(long, value_name = "UNIT", value_parser = parse_unit, help_heading = READING)]
    time_unit: Option<f64>,
    /// The same as --column time=NAME [default: planner_time, runtime, time, ...].
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = READING)]
    time_attribute: Vec<String>,
    /// The same as --column size=NAME [default: size].
    #[arg(long, value_name = "NAME", help_heading = READING)]
    size_attribute: Option<String>,
    /// Take sizes from the set.json or the object counts of the tasks in DIR/<domain>.
    #[arg(long, value_name = "DIR", help_heading = READING)]
    benchmarks: Option<PathBuf>,
    /// Take sizes from a table with the columns domain, problem and size.
    #[arg(long, value_name = "FILE", help_heading = READING)]
    sizes: Option<PathBuf>,
    /// Take plan costs from a table that is laid out like the wide table of times.
    #[arg(long, value_name = "FILE", help_heading = READING)]
    costs: Option<PathBuf>,
    /// What an empty cell means where a table would say how a run ended.
    #[arg(long, value_name = "MEANING", help_heading = READING)]
    #[arg(value_parser = PossibleValuesParser::new(["unsolved", "missing"]).try_map(|name| name.parse::<Outcome>()))]
    blank: Option<Outcome>,
    /// The decimal mark of a table in which 1,234 could be either number.
    #[arg(long, value_name = "MARK", help_heading = READING)]
    #[arg(value_parser = PossibleValuesParser::new(["point", "comma"]).map(decimal_mark))]
    decimal_mark: Option<DecimalMark>,
    /// Take tasks with the same name for one task even if they differ, as two encodings of it do.
    #[arg(long, help_heading = READING)]
    pair_by_name: bool,
}

const SELECTING: &str = "Selecting results";
const READING: &str = "Reading results";

#[derive(Clone)]
enum Group {
    Ipc,
    /// Each pattern with the group's name.
    Named(Vec<(String, String)>),
}

#[derive(clap::Args)]
pub(crate) struct OutputFlags {
    /// Write to this file, in the format of its extension. For CSV, SVG and LaTeX, FOLDER/ gets a file
    /// for each table or figure.
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// text, html, latex, csv, svg or json.
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json.
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Give only these tables and figures.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    force: ForceFlag,
}

impl ReadFlags {
    pub(crate) fn options(self) -> ReadOptions {
        let mut selection = Selection {
            planners: self.only_planners,
            domains: self.only_domains,
            excluded: self.exclude,
            names: self.rename,
            ipc_domains: false,
            domain_from: self.domain_from,
        };
        for group in self.group {
            match group {
                Group::Ipc => selection.ipc_domains = true,
                Group::Named(names) => selection.names.extend(names),
            }
        }
        let times = self.time_attribute.into_iter().map(|name| (Attribute::Time, name));
        let size = self.size_attribute.map(|name| (Attribute::Size, name));
        let files = Options {
            time_limit: self.time_limit.map(|limit| limit.as_secs_f64()),
            columns: self.column.into_iter().chain(times).chain(size).collect(),
            ignored_columns: self.ignore_column,
            outcomes: self.outcome,
            time_unit: self.time_unit,
            blank: self.blank,
            decimal_mark: self.decimal_mark,
            costs: self.costs,
            pair_by_name: self.pair_by_name,
            ..Options::default()
        };
        let cut_off = self.cut_off.map(|limit| limit.as_secs_f64());
        ReadOptions {
            files,
            benchmarks: self.benchmarks,
            sizes: self.sizes,
            selection,
            cut_off,
            ..ReadOptions::default()
        }
    }
}

impl OutputFlags {
    /// Refuses to write over the `results`, or over a file that `options` names.
    pub(crate) fn output(self, results: &[PathBuf], options: &ReadOptions) -> Result<Output> {
        let inputs = results.iter().chain(&options.sizes).chain(&options.files.costs);
        let writer = self.force.writer().reading(inputs);
        Output::new(self.format.or(self.json.then_some(Format::Json)), self.out, self.only, writer)
    }
}

/// The old name may hold `=`, as those of a factorial experiment do.
fn parse_rename(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) =
        text.rsplit_once('=').filter(|(_, new)| !new.is_empty()).ok_or("expected OLD=NEW")?;
    Ok((old.to_owned(), new.to_owned()))
}

fn parse_column(text: &str) -> Result<(Attribute, String), String> {
    let (what, name) =
        text.split_once('=').filter(|(_, name)| !name.is_empty()).ok_or("expected WHAT=NAME")?;
    Ok((what.parse()?, name.to_owned()))
}

fn parse_outcome(text: &str) -> Result<(String, Outcome), String> {
    let (word, outcome) = text.rsplit_once('=').ok_or("expected WORD=OUTCOME")?;
    Ok((word.to_owned(), outcome.parse::<Outcome>().map_err(|error| error.to_string())?))
}

fn parse_unit(text: &str) -> Result<f64, &'static str> {
    Attribute::Time.unit(text).ok_or("expected ns, us, ms, s, min or h")
}

fn parse_group(text: &str) -> Result<Group, &'static str> {
    match text.split_once('=') {
        None if text == "ipc" => Ok(Group::Ipc),
        None | Some(("", _)) => Err("expected NAME=GLOB,... or ipc"),
        Some((name, patterns)) => Ok(Group::Named(
            patterns.split(',').map(|pattern| (pattern.into(), name.into())).collect(),
        )),
    }
}

fn decimal_mark(name: String) -> DecimalMark {
    if name == "comma" { DecimalMark::Comma } else { DecimalMark::Point }
}
