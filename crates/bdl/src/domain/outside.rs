//! A generator that is another program. Each call runs in a folder of its own, under limits.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use bdl_exec::signs::NO_SPACE;
use bdl_process::{Capture, Ending, Limit, Limits, Report, Stop, Supervisor, log_tail};
use bdl_source::{Diagnostic, Source};
use bdl_spec::{Call, Command, Output, Parameters, Spec, Value};
use bdl_store::Digest;
use itertools::Itertools;
use which::which;

use super::{FailedCall, TaskText, Timing};
use crate::{Error, Result};

/// The file that takes standard output. No generator has a scratch file of this name.
const PRINTED: &str = ".bdl-printed";
const MEMORY_LIMIT: u64 = 4 << 30;
/// The limit on the clock, as a multiple of that on CPU time. It ends a generator that waits.
const WALL_FACTOR: u32 = 2;

pub(super) struct Outside {
    spec: Spec,
    /// What `./` means.
    folder: PathBuf,
    command: Command,
    /// The file that `pddl` names.
    domain: Option<Source>,
    worker: PathBuf,
    stop: Stop,
    /// Starting a supervisor costs as much as a small call, so they are used again.
    idle: Mutex<Vec<Supervisor>>,
}

impl Outside {
    pub(super) fn new(spec: &Spec, command: &Command, folder: &Path) -> Result<Self, Diagnostic> {
        let domain = command.pddl.as_ref().map(|(file, span)| {
            Source::read(folder.join(file))
                .map(|source| Source { name: file.clone(), ..source })
                .map_err(|error| Diagnostic::new(span.clone(), error.to_string()))
        });
        Ok(Self {
            spec: spec.clone(),
            folder: folder.to_owned(),
            command: command.clone(),
            domain: domain.transpose()?,
            worker: "bdl".into(),
            stop: Stop::default(),
            idle: Mutex::default(),
        })
    }

    pub(super) fn supervise(&mut self, worker: &Path, stop: &Stop) {
        (self.worker, self.stop) = (worker.to_owned(), stop.clone());
    }

    /// The name of the domain file, unless the command writes it.
    pub(super) fn domain_file(&self) -> Option<&str> {
        let file = self.domain.as_ref().filter(|_| !self.command.writes(Output::Domain))?;
        Some(&file.name)
    }

    /// The text of the spec's `pddl` file.
    pub(super) fn domain_text(&self) -> Option<&str> {
        Some(&self.domain.as_ref()?.text)
    }

    /// Makes one call, which ends after `patience` if the spec allows more.
    pub(super) fn generate(
        &self,
        parameters: &Parameters,
        seed: u64,
        patience: Timing,
    ) -> Result<(Result<TaskText, FailedCall>, Timing)> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut supervisor = spare.map_or_else(|| Supervisor::start(&self.worker), Ok)?;
        let folder = supervisor.fresh_folder()?;
        if let Some(file) = self.domain.as_ref().filter(|_| self.command.writes(Output::Domain)) {
            // With both `pddl` and `{domain}`, the command may read that file or change it.
            fs_err::write(folder.join(Output::Domain.file_name()), &file.text)?;
        }
        let call = Call { parameters, seed, spec_folder: &self.folder, output_folder: &folder };
        let report = supervisor.run(&self.process(call, patience), &self.stop)?;
        if let Some(trouble) = trouble(&report).filter(|_| report.ending != Ending::Stopped) {
            let name = self.spec.name();
            return Err(Error::machine(format_args!("the generator of {name} {trouble}")));
        }
        let outcome = match &report.ending {
            Ending::Stopped => return Err(Error::Interrupted),
            Ending::Exited(0) => self.collect(call),
            ending => Err(ending.to_string()),
        };
        let task = outcome.map_err(|what| self.failure(call, &what, &report));
        idle().push(supervisor);
        Ok((task, Timing { cpu: report.cpu.as_secs_f64(), wall: report.wall.as_secs_f64() }))
    }

    fn process(&self, call: Call<'_>, patience: Timing) -> bdl_process::Command {
        let mut words = self.fill(call);
        let shorter =
            |limit: Duration, seconds| Duration::from_secs_f64(limit.as_secs_f64().min(seconds));
        let cpu = shorter(self.command.time_limit, patience.cpu);
        let wall = shorter(self.command.time_limit * WALL_FACTOR, patience.wall);
        let limits = Limits { wall, ..Limits::new(cpu, MEMORY_LIMIT) };
        let mut process = bdl_process::Command::new(words.remove(0), call.output_folder, limits);
        process.arguments = words;
        process.stdout =
            Some(Capture { path: PRINTED.into(), most_bytes: bdl_pddl::MAX_BYTES as u64 });
        process
    }

    /// The files of a call that has succeeded, or what it has failed to do.
    fn collect(&self, call: Call<'_>) -> Result<TaskText, String> {
        let read = |name: &str| {
            let file = call.output_folder.join(name);
            let text = file.is_file().then(|| Source::read(file)).transpose();
            let text = text.map_err(|error| format!("left a file that cannot be read: {error}"))?;
            let text = text.map(|source| without_folders(source.text, call));
            Ok::<_, String>(text.filter(|text| !text.trim().is_empty()))
        };
        let written = |output: Output| match self.command.writes(output) {
            true => read(output.file_name()),
            false => Ok(None),
        };
        let problem = match self.command.writes(Output::Problem) {
            true => written(Output::Problem)?.ok_or("wrote nothing to `{problem}`")?,
            false => read(PRINTED)?.ok_or("printed no problem")?,
        };
        let given = || self.domain.as_ref().map(|file| file.text.clone());
        let domain =
            written(Output::Domain)?.or_else(given).ok_or("wrote nothing to `{domain}`")?;
        Ok(TaskText { domain, problem, witness: written(Output::Plan)? })
    }

    fn failure(&self, call: Call<'_>, what: &str, report: &Report) -> FailedCall {
        let message = format!("the generator of {} {what}", self.spec.name());
        let hints = self.hints(call, &report.ending);
        let error = Diagnostic { hints, ..Diagnostic::new(self.command.span.clone(), message) };
        let mut text = format!(
            "{}\ncommand: {}",
            error.locate(self.spec.source()),
            self.command_line(call.parameters, call.seed)
        );
        // Many programs complain on standard output.
        let mut said = report.log_tail();
        if said.is_empty() && matches!(report.ending, Ending::Exited(_)) {
            said = log_tail(&fs_err::read(call.output_folder.join(PRINTED)).unwrap_or_default());
        }
        let mut cause = what.to_owned();
        if let Some(last) = said.lines().last() {
            cause += &format!(": {}", last.trim());
            text += &format!("\nits last messages:\n    {}", said.replace('\n', "\n    "));
        }
        let has_hung = matches!(report.ending, Ending::Limit(_));
        FailedCall { cause: without_folders(cause, call), message: text, has_hung }
    }

    fn hints(&self, call: Call<'_>, ending: &Ending) -> Vec<String> {
        if let Ending::Limit(Limit::Cpu | Limit::Wall) = ending {
            let cpu = self.command.time_limit.as_secs();
            let (wall, more) = (cpu * u64::from(WALL_FACTOR), cpu * 10);
            return vec![format!(
                "a call has {cpu} s of CPU time and {wall} s on the clock; for more, end the line \
                 with `within {more}`"
            )];
        }
        let words = self.fill(call).into_iter().map(PathBuf::from);
        words
            .filter(|word| word.is_relative() && call.spec_folder.join(word).is_file())
            .map(|file| format!("it runs in an empty folder, so write `./{}`", file.display()))
            .collect()
    }

    /// A call as the user can repeat it in a shell.
    pub(super) fn command_line(&self, parameters: &Parameters, seed: u64) -> String {
        let quoted = |word: OsString| {
            let word = word.to_string_lossy();
            shlex::try_quote(&word).unwrap_or(word.clone()).into_owned()
        };
        self.words(parameters, seed).into_iter().map(quoted).join(" ")
    }

    /// A hash of the domain file, the program and every other file that the command names.
    pub(super) fn identity(&self) -> Result<Digest> {
        // A word such as `./{kind}.py` names a file for each level of its param.
        let levels = (0..self.spec.params().len()).map(|param| self.spec.levels(param));
        let levels = levels.map(Option::unwrap_or_default).collect_vec();
        let mut files = BTreeSet::new();
        for index in 0..levels.iter().map(Vec::len).fold(1, usize::max) {
            let value = |all: &Vec<Value>| all.get(index).or(all.last()).cloned();
            let values = levels.iter().map(|all| value(all).unwrap_or(Value::Int(0)));
            let words = self.words(&values.collect(), 0);
            files.extend(which(&words[0]));
            for word in words.iter().filter_map(|word| word.to_str()) {
                let paths = [word].into_iter().chain(word.split_once('=').map(|(_, path)| path));
                files
                    .extend(paths.map(PathBuf::from).filter(|it| it.is_absolute() && it.is_file()));
            }
        }
        let given = Digest::of(&self.domain.as_ref().map(|file| &file.text));
        files.iter().try_fold(given, |digest, file| Ok(digest.and(Digest::of_file(file)?)))
    }

    /// The words of a call whose files go to the working folder.
    fn words(&self, parameters: &Parameters, seed: u64) -> Vec<OsString> {
        let (spec_folder, output_folder) = (&self.folder, Path::new(""));
        self.fill(Call { parameters, seed, spec_folder, output_folder })
    }

    /// The words of a call. A program or a script beside the spec is found without `./`. Other files
    /// are not, since the generator may mean to write them.
    fn fill(&self, call: Call<'_>) -> Vec<OsString> {
        const SCRIPTS: [&str; 8] = ["jar", "jl", "js", "lua", "pl", "py", "rb", "sh"];
        let mut words = self.command.fill(call);
        for (position, word) in words.iter_mut().enumerate() {
            let file = call.spec_folder.join(&*word);
            let is_code = match position {
                0 => word.as_encoded_bytes().contains(&b'/') || which(&*word).is_err(),
                _ => file.extension().is_some_and(|it| SCRIPTS.iter().any(|script| it == *script)),
            };
            if is_code && file.is_file() {
                *word = file.into();
            }
        }
        words
    }
}

/// Many generators copy their command line into a comment. With the folders of the call written as
/// `.`, a seed still fixes the bytes, wherever the call ran and wherever the spec is moved to.
///
/// The call itself gets absolute paths, since the generator may change its working folder.
fn without_folders(text: String, call: Call<'_>) -> String {
    // The generator may resolve links and `..` before it prints a path.
    let spellings = |folder: &Path| [Some(folder.to_owned()), folder.canonicalize().ok()];
    let output = spellings(call.output_folder).into_iter().flatten();
    let output = output.map(|folder| (folder.display().to_string(), "."));
    // This may be as short as `/a`, which is a path only if more of one follows.
    let spec = spellings(call.spec_folder).into_iter().flatten();
    let spec = spec.map(|folder| (format!("{}/", folder.display()), "./"));
    // One folder may lie in another.
    let longest_first = output.chain(spec).sorted_by_key(|(folder, _)| Reverse(folder.len()));
    longest_first.fold(text, |text, (folder, dot)| text.replace(&folder, dot))
}

/// Why a call says nothing about the generator, if the machine got in its way.
fn trouble(report: &Report) -> Option<String> {
    // A program may complain and clean up, or may not notice that its files are cut short.
    let has_complained = report.ending != Ending::Exited(0) && NO_SPACE.are_in(&report.log_tail());
    if report.disk_was_full || has_complained {
        let folder = env::temp_dir();
        let help = "help: make room, or set TMPDIR to another folder";
        return Some(format!("had no space left in `{}`\n{help}", folder.display()));
    }
    report.was_held_up.then(|| "was suspended until its time was up".into())
}
