//! Autoscale's released sets: each task with its estimate and the time that it really took.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bdl_checkout::data;
use bdl_formats::results;
use bdl_runs::Results;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::figures::TIME_LIMIT;

/// The tasks of each set, in order, by track and domain.
pub type Sets = BTreeMap<String, BTreeMap<String, Vec<ReleasedTask>>>;

#[derive(Clone)]
pub struct ReleasedTask {
    pub(crate) parameters: BTreeMap<String, Value>,
    pub(crate) estimated_seconds: f64,
    /// The best time of the state of the art, if it is within the limit.
    pub(crate) actual_seconds: Option<f64>,
}

/// A set as `released-sets.json` lists it.
#[derive(Deserialize)]
struct Set {
    track: String,
    domain: String,
    planners: Vec<String>,
    parameters: Vec<String>,
    /// Each has its estimate and its values.
    tasks: Vec<(f64, Vec<Value>)>,
}

/// The domains for which Autoscale has a generator, by name.
pub fn domains() -> Result<Vec<String>> {
    Ok(listed()?.into_iter().map(|set| set.domain).sorted().dedup().collect())
}

fn listed() -> Result<Vec<Set>> {
    Ok(serde_json::from_slice(&fs_err::read(data::path("released-sets.json"))?)?)
}

/// The release 21.11. `runs` are the files of the planners' runs on it.
pub fn of_21_11(runs: &[PathBuf]) -> Result<Sets> {
    let mut sets = Sets::new();
    for (track, listed) in listed()?.into_iter().into_group_map_by(|set| set.track.clone()) {
        let files = of_track(runs, &format!("{track}-21-11"));
        ensure!(!files.is_empty(), "the runs on the {track} sets of 21.11 are missing");
        let results = results::read(&files, &results::Options::default(), &|_| {})?;
        for Set { domain, planners, parameters, tasks, .. } in listed {
            let times = best_times(&results, &domain, &planners)
                .filter(|times| times.len() == tasks.len())
                .with_context(|| format!("the runs on {track} {domain} are incomplete"))?;
            let task = |((estimated_seconds, values), actual_seconds): ((f64, Vec<Value>), _)| {
                let parameters = parameters.iter().cloned().zip(values).collect();
                ReleasedTask { parameters, estimated_seconds, actual_seconds }
            };
            let tasks = tasks.into_iter().zip(times).map(task).collect();
            sets.entry(track.clone()).or_default().insert(domain, tasks);
        }
    }
    Ok(sets)
}

/// Any other sets, from a table.
pub(crate) fn read(table: &Path) -> Result<Sets> {
    #[derive(Deserialize)]
    struct Row {
        track: String,
        domain: String,
        /// A JSON object.
        parameters: String,
        estimated_runtime: f64,
        actual_runtime: Option<f64>,
    }

    let mut sets = Sets::new();
    for row in data::rows_at::<Row>(table)? {
        sets.entry(row.track).or_default().entry(row.domain).or_default().push(ReleasedTask {
            parameters: serde_json::from_str(&row.parameters)?,
            estimated_seconds: row.estimated_runtime,
            actual_seconds: row.actual_runtime,
        });
    }
    ensure!(!sets.is_empty(), "{} holds no task", table.display());
    Ok(sets)
}

/// Those of Autoscale's files that are named after a track.
pub(crate) fn of_track<'a>(files: &'a [PathBuf], track: &str) -> Vec<&'a Path> {
    let word = format!("-{track}-");
    let is_named =
        |path: &&Path| path.file_name().is_some_and(|it| it.to_string_lossy().contains(&word));
    files.iter().map(PathBuf::as_path).filter(is_named).sorted().collect()
}

fn best_times(results: &Results, domain: &str, planners: &[String]) -> Option<Vec<Option<f64>>> {
    let columns: Vec<_> =
        planners.iter().map(|name| results.planner(name)).collect::<Option<_>>()?;
    let best = |task| {
        let times = columns.iter().filter_map(|&planner| results.run(task, planner).time);
        times.filter(|&seconds| seconds <= TIME_LIMIT).reduce(f64::min)
    };
    Some(results.domains().iter().find(|it| it.name == domain)?.tasks.clone().map(best).collect())
}
