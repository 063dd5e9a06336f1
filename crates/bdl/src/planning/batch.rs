//! Validating many plans, each on a line of JSON with its task.

use std::io::BufRead;

use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_source::Source;
use rayon::prelude::*;
use serde::Deserialize;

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

/// Gives the number of each line that is not blank, in order, with its verdict or why it has none.
pub fn validate_lines(
    mut input: impl BufRead,
    mut report: impl FnMut(Vec<(usize, Result<Verdict, String>)>) -> Result<()>,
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
        report(
            lines
                .par_iter()
                .map_init(|| None, |last, (number, line)| (*number, check(line, last)))
                .collect(),
        )?;
    }
    Ok(())
}

/// `last` is the domain of the line before, which is nearly always this one's too.
fn check(line: &[u8], last: &mut Option<(String, Domain)>) -> Result<Verdict, String> {
    let Line { domain, problem, plan } =
        serde_json::from_str(Source::decode("", line).text.trim_end()).map_err(|error| {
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
