//! The user's command that judges plans for the tasks that we cannot read.

use std::{ffi::OsString, io, path::Path};

use bdl_process::{Command, Limits};
use bdl_source::Source;
use bdl_store::Digest;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::{
    Config, DOMAIN_FILE, PROBLEM_FILE, Result,
    config::ValidatorKeys,
    programs::locate,
    reading::Pattern,
    words::{PLAN_FILE, SLOTS, Slot, Word, split},
};

/// It accepts a plan by exiting with 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Validator {
    /// Changes with the command, its patterns and the files that it names.
    pub identity: Digest,
    command: Vec<Word>,
    accepts: Option<String>,
    cost: Option<Pattern>,
}

impl Validator {
    pub(crate) fn new(written: &Spanned<ValidatorKeys>, config: &Config) -> Result<Self> {
        let (text, accepts, cost) = match written.get_ref().clone() {
            ValidatorKeys::Command(command) => (command, None, None),
            ValidatorKeys::Table(table) => (table.command, table.accepts, table.cost),
        };
        let found = split(&text).and_then(|words| {
            let words: Vec<Word> =
                words.iter().map(|word| Word::parse(word)).collect::<Result<_>>()?;
            locate(&words, &config.folder, PLAN_FILE)
        });
        let (command, files) = found.map_err(|error| config.error_at(written.span(), error))?;
        if !command.iter().any(|word| word.has(Slot::Plan)) {
            let error = "the validator is not given the plan\nhelp: write it like `Validate {domain} {problem} {plan}`";
            return Err(config.error_at(written.span(), error));
        }
        let is_of_a_run =
            |slot| !matches!(slot, Slot::Domain | Slot::Problem | Slot::Plan | Slot::Folder);
        let is_used = |slot| command.iter().any(|word| word.has(slot));
        if let Some((name, _)) = SLOTS.iter().find(|&&(_, slot)| is_of_a_run(slot) && is_used(slot))
        {
            let error = format!(
                "a validator has no `{{{name}}}`\nhelp: it can have {{domain}}, {{problem}}, {{plan}} and {{folder}}"
            );
            return Err(config.error_at(written.span(), error));
        }
        let mut identity = Digest::of(&(&text, &accepts, &cost));
        for file in files.iter().filter(|file| file.is_file()) {
            identity = identity.and(Digest::of_file(file)?);
        }
        Ok(Self { identity, command, accepts, cost })
    }

    /// Writes the domain, the problem and the plan into a folder, and fills in the command.
    pub fn prepare(
        &self,
        texts: [&Source; 3],
        folder: &Path,
        limits: Limits,
    ) -> io::Result<Command> {
        for (name, text) in [DOMAIN_FILE, PROBLEM_FILE, PLAN_FILE].into_iter().zip(texts) {
            fs_err::write(folder.join(name), &text.text)?;
        }
        let value = |slot| -> OsString {
            match slot {
                Slot::Domain => folder.join(DOMAIN_FILE).into(),
                Slot::Problem => folder.join(PROBLEM_FILE).into(),
                Slot::Plan => folder.join(PLAN_FILE).into(),
                Slot::Folder => folder.into(),
                _ => unreachable!("it was refused"),
            }
        };
        let mut words = self.command.iter().map(|word| word.fill(value));
        let program = words.next().unwrap_or_default();
        Ok(Command { arguments: words.collect(), ..Command::new(program, folder, limits) })
    }

    /// Whether its exit code and what it has printed say that the plan is valid.
    pub fn accepts(&self, exit_code: i32, log: &[u8]) -> bool {
        exit_code == 0
            && self.accepts.as_ref().is_none_or(|text| String::from_utf8_lossy(log).contains(text))
    }

    /// The cost that it has printed, which is the `length` unless it has a pattern for that.
    pub fn cost(&self, log: &[u8], length: usize) -> Option<f64> {
        self.cost.as_ref().map_or(Some(length as f64), |pattern| pattern.last_number(log))
    }
}
