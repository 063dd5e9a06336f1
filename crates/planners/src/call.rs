//! A planner's command line for one run.

use std::{
    ffi::{OsStr, OsString},
    io,
    os::unix::ffi::OsStrExt,
    path::Path,
    time::Duration,
};

use bdl_process::{Command, Limits};
use bdl_source::Source;

use crate::{Assignment, DOMAIN_FILE, PROBLEM_FILE, Planner, words::Slot};

/// The driver rounds each part's share down to whole seconds, and under a lower limit it starts
/// none for Stone Soup 1. The run still ends at its own limit.
const LEAST_DRIVER_TIME: Duration = Duration::from_secs(12);
/// The driver's own, which a part must leave so that it alone runs out of memory, and not the run.
const DRIVER_MEMORY: u64 = 32 << 20;

/// All that a planner is told.
pub struct Call<'a> {
    /// What runs.
    pub planner: &'a Planner,
    /// The domain and the problem.
    pub texts: &'a [Source; 2],
    /// The name of the task's folder, if it has one.
    pub domain: Option<&'a str>,
    /// What it may use.
    pub limits: Limits,
    /// Counts from 0.
    pub repetition: u32,
    /// The cost of the best plan so far.
    pub bound: Option<f64>,
}

impl Call<'_> {
    /// Writes the files that the planner reads, and fills in its command.
    pub fn prepare(&self, folder: &Path) -> io::Result<Command> {
        const ASSIGNMENT_FILE: &str = "assignment.json";
        let Self { planner, texts, domain, limits, repetition, bound } = *self;
        fs_err::write(folder.join(DOMAIN_FILE), &texts[0].text)?;
        fs_err::write(folder.join(PROBLEM_FILE), &texts[1].text)?;
        if let Some(lineup) = planner.lineup.clone() {
            let assignment = Assignment::new(lineup, limits, repetition, domain);
            fs_err::write(folder.join(ASSIGNMENT_FILE), serde_json::to_vec(&assignment)?)?;
        }
        let value = |slot| -> OsString {
            match slot {
                Slot::Domain => folder.join(DOMAIN_FILE).into(),
                Slot::Problem => folder.join(PROBLEM_FILE).into(),
                Slot::Plan => folder.join(&planner.plan_file).into(),
                Slot::Assignment => folder.join(ASSIGNMENT_FILE).into(),
                Slot::Folder => folder.into(),
                // Some programs take 0 to mean "use the clock".
                Slot::Seed => (u64::from(repetition) + 1).to_string().into(),
                Slot::TimeLimit => limits.cpu.as_secs_f64().ceil().to_string().into(),
                Slot::MemoryLimit => (limits.memory >> 20).to_string().into(),
                Slot::DriverTimeLimit => {
                    limits.cpu.max(LEAST_DRIVER_TIME).as_secs_f64().ceil().to_string().into()
                }
                Slot::DriverMemoryLimit => {
                    let for_parts = limits.memory - DRIVER_MEMORY.min(limits.memory / 4);
                    format!("{}M", for_parts >> 20).into()
                }
                // Fast Downward, C, Python and Rust all read this word.
                Slot::Bound => bound.map_or("infinity".into(), |cost| cost.to_string().into()),
            }
        };
        let mut words = planner.command.iter().map(|word| word.fill(value));
        let program = words.next().unwrap_or_default();
        let watch = Some(planner.plan_file.clone());
        let variables = planner.environment.iter().map(|word| word.fill(value));
        Ok(Command {
            arguments: words.collect(),
            environment: variables.map(|variable| name_and_value(&variable)).collect(),
            watch,
            ..Command::new(program, folder, limits)
        })
    }
}

fn name_and_value(variable: &OsStr) -> (OsString, OsString) {
    let parts = variable.as_bytes().splitn(2, |&byte| byte == b'=');
    let mut parts = parts.map(|part| OsStr::from_bytes(part).to_owned());
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}
