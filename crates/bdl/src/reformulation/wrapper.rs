//! A planner under an encoding, as one command that looks like any other planner.

use std::{
    collections::HashMap,
    ffi::OsString,
    io::Write,
    path::{self, Path, PathBuf},
};

use bdl_observe::Observer;
use bdl_reformulate::Restorer;
use bdl_runs::natural_order;
use bdl_store::{Stamp, write_atomically};

use super::encoding_file::{EncodingFile, plan_text};
use crate::{Error, Result, planning::Task};

/// What a worker does for `PLANNER+FILE`. Its caller sets the limits, validates the plans, and
/// knows which of the planner's claims still hold.
#[derive(Clone, Debug)]
pub struct Wrapper {
    /// The encoding file.
    pub encoding: PathBuf,
    /// The original domain.
    pub domain: PathBuf,
    /// The original problem.
    pub problem: PathBuf,
    /// Where the restored plan goes. An anytime planner's get `.1`, `.2` and so on.
    pub plan: PathBuf,
    /// Is made to hold the changed `domain.pddl` and `problem.pddl`, and the planner's own plans.
    pub folder: PathBuf,
    /// The planner's program and arguments, which name the files in that folder.
    pub command: Vec<OsString>,
}

impl Wrapper {
    /// Runs the planner to its end, and returns its exit code. The process must have one thread.
    pub fn run(&self, observer: &dyn Observer) -> Result<u8> {
        let (program, arguments) =
            self.command.split_first().ok_or_else(|| Error::input("no planner is given"))?;
        let restorer = self.write_task(observer)?;
        let mut relay = Relay { wrapper: self, restorer, files: HashMap::new() };
        // What fails while the planner runs is tried again at the end, and reported then.
        let mut look = || drop(relay.pass_on(Writer::Running));
        let code =
            bdl_process::run_child(program, arguments, &path::absolute(&self.folder)?, &mut look)?;
        relay.pass_on(Writer::Ended)?;
        Ok(code)
    }

    /// The task is dropped before the planner starts, since its memory counts as the planner's.
    fn write_task(&self, observer: &dyn Observer) -> Result<Restorer> {
        let file = EncodingFile::read(&self.encoding)?;
        let task = Task::read(&self.domain, &self.problem)?;
        if let Some(omission) = file.omission(&task) {
            observer.tell(format_args!("{omission}, so the task is unchanged"));
        }
        let changed = file.apply(&task)?;
        let [domain, problem] = changed.to_pddl();
        fs_err::create_dir(&self.folder)?;
        fs_err::write(self.folder.join("domain.pddl"), domain)?;
        fs_err::write(self.folder.join("problem.pddl"), problem)?;
        Ok(changed.into_restorer())
    }
}

/// Maps plans back as they appear, so that each has its time and none is lost to a limit.
struct Relay<'a> {
    wrapper: &'a Wrapper,
    restorer: Restorer,
    files: HashMap<String, Sighting>,
}

struct Sighting {
    stamp: Stamp,
    is_passed_on: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Running,
    Ended,
}

impl Relay<'_> {
    fn pass_on(&mut self, writer: Writer) -> Result<()> {
        let Wrapper { plan, folder, .. } = self.wrapper;
        for name in plan_files(folder, plan)? {
            let path = folder.join(&name);
            let stamp = Stamp::of(&path)?;
            let before = self.files.remove(&name).filter(|before| before.stamp == stamp);
            // A file that has changed since the last look may be half written.
            let is_ready = before.is_some() || writer == Writer::Ended;
            if is_ready && !before.is_some_and(|before| before.is_passed_on) {
                let written = bdl_source::Source::read(&path)?.text;
                // What is no plan goes on as it is, for the validator to say why.
                let text = self.restorer.read(&written).map_or(written, |steps| plan_text(&steps));
                write_atomically(&plan.with_file_name(&name), |file| write!(file, "{text}"))?;
            }
            self.files.insert(name, Sighting { stamp, is_passed_on: is_ready });
        }
        Ok(())
    }
}

/// The files in the folder that are called like the plan, with or without a number, in order.
fn plan_files(folder: &Path, plan: &Path) -> Result<Vec<String>> {
    let base = plan.file_name().unwrap_or_default().to_string_lossy();
    let is_numbering =
        |rest: &str| rest.strip_prefix('.').is_some_and(|n| n.parse::<u64>().is_ok());
    let mut names = Vec::new();
    for entry in fs_err::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.strip_prefix(&*base).is_some_and(|rest| rest.is_empty() || is_numbering(rest)) {
            names.push(name);
        }
    }
    names.sort_by(|a, b| natural_order(a, b));
    Ok(names)
}
