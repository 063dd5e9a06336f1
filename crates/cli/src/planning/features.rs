//! `bdl features`: a table with a row for each task.

use std::{num::NonZero, time::Duration};

use bdl::{
    Error,
    features::Group,
    planning::{self, FeatureRow, FeatureTable},
};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    Answer, Result,
    experiment::parse_duration,
    suites::SuiteFlags,
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    suites: SuiteFlags,
    /// Which features: syntactic (the 49 of Fawcett et al.), counts, grounded, probing, or all.
    #[arg(long, alias = "group", value_delimiter = ',', default_value = "syntactic,counts")]
    groups: Vec<String>,
    /// Time for the grounded group, and again for probing, on each task. Then they are missing.
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    time_limit: Duration,
    /// Tasks at a time [default: the cores].
    #[arg(long, short)]
    jobs: Option<NonZero<usize>>,
    /// Print JSON instead of CSV.
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn run(self) -> Result<Answer> {
        let mut groups = Vec::new();
        for name in &self.groups {
            match name.as_str() {
                "all" => groups.extend(Group::ALL),
                _ => groups.push(name.parse().map_err(Error::input)?),
            }
        }
        let groups: Vec<_> = groups.into_iter().unique().collect();
        let tasks = self.suites.tasks()?;
        let jobs = self.jobs.map(NonZero::get);
        let table = planning::feature_table(
            &tasks,
            &groups,
            self.time_limit,
            jobs,
            &Terminal::with_bar("features"),
        )?;

        // One bad file in a suite does not cost the user the other rows.
        let errors: Vec<_> = table.rows.iter().filter_map(|row| row.error.as_ref()).collect();
        if errors.len() < tasks.len() {
            match self.json {
                true => terminal::print_json(
                    &table.rows.iter().map(|row| to_json(&table, row)).collect_vec(),
                )?,
                false => terminal::print(table.to_csv())?,
            }
        }
        // A bad domain file fails each of its tasks in the same words.
        let mut messages = errors.iter().map(ToString::to_string).dedup().peekable();
        match messages.peek() {
            None => Ok(Answer::Done),
            Some(_) => Err(Error::input(messages.join("\nerror: "))),
        }
    }
}

fn to_json(table: &FeatureTable, row: &FeatureRow) -> Value {
    let mut object = json!({ "domain": row.domain, "problem": row.problem });
    for (group, cells) in &table.columns.iter().zip(&row.values).chunk_by(|((group, _), _)| group) {
        let features =
            cells.map(|((_, name), value)| (name.clone(), value.map(terminal::json_number).into()));
        object[group.to_string()] = features.collect::<Map<_, _>>().into();
    }
    object
}
