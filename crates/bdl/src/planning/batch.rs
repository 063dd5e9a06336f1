//! Validating many plans, each on a line of JSON with its task.

use std::io::BufRead;

use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_source::Source;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::Result;

/// Lines are read until they have so many bytes, and then checked side by side.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Line {
    domain: String,
    problem: String,
    plan: Plan,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`plan` must be a text, or a list of steps as texts")]
enum Plan {
    Text(String),
    Steps(Vec<String>),
}

/// What a line is known by, whatever else is wrong with it.
#[derive(Deserialize)]
struct Label {
    id: Value,
}

/// What has come of one line.
pub struct CheckedLine {
    /// It counts from 1.
    pub number: usize,
    /// The value of its key `id`, if it has one.
    pub id: Option<Value>,
    /// Its verdict, or why it has none.
    pub verdict: Result<Verdict, String>,
}

/// Reports each line that is not blank, in order.
pub fn validate_lines(
    mut input: impl BufRead,
    mut report: impl FnMut(Vec<CheckedLine>) -> Result<()>,
) -> Result<()> {
    let (mut number, mut has_ended) = (0, false);
    while !has_ended {
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES && !has_ended {
            let mut line = Vec::new();
            has_ended = input.read_until(b'\n', &mut line)? == 0;
            (number, bytes) = (number + 1, bytes + line.len());
            lines.extend((!line.trim_ascii().is_empty()).then_some((number, line)));
        }
        let check = |last: &mut _, (number, line): &(usize, Vec<u8>)| {
            let line = Source::decode("", line).text;
            let id = serde_json::from_str(&line).ok().map(|Label { id }| id);
            CheckedLine { number: *number, id, verdict: check(&line, last) }
        };
        report(lines.par_iter().map_init(|| None, check).collect())?;
    }
    Ok(())
}

/// `last` is the domain of the line before, which is nearly always this one's too.
fn check(line: &str, last: &mut Option<(String, Domain)>) -> Result<Verdict, String> {
    let Line { domain, problem, plan } =
        serde_json::from_str(line.trim_end()).map_err(|error| {
            format!("expected an object with the texts `domain`, `problem` and `plan`: {error}")
        })?;
    let (_, domain) = match last.take().filter(|(text, _)| *text == domain) {
        Some(known) => last.insert(known),
        None => {
            let read = Domain::parse(&domain)
                .map_err(|error| error.locate(&Source::new("domain", &domain)).to_string())?;
            last.insert((domain, read))
        }
    };
    let problem = Problem::parse(domain, &problem)
        .map_err(|error| error.locate(&Source::new("problem", &problem)).to_string())?;
    let plan = match plan {
        Plan::Text(text) => text,
        Plan::Steps(steps) => steps.join("\n"),
    };
    Ok(validate(domain, &problem, &Source::new("plan", plan)))
}
