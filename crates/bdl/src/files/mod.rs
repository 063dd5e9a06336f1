//! The one way to write a user's file: in one step, and never over what would be missed.
//!
//! A [`Writer`] looks at what is in its way. Our own earlier file of the same [`Kind`] is replaced.
//! One that may or may not be ours is kept as `FILE.previous`. Anything else is refused.

mod draft;
mod folder;
mod kind;
mod ledger;
mod path;
pub(crate) mod previous;

use std::{
    fmt::Display,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use bdl_exec::Notify;
use bdl_formats::set;
use bdl_source::Source;

pub use self::kind::Kind;
pub(crate) use self::{
    draft::Draft,
    folder::WholeFolder,
    path::{check_folder, replace},
};
use self::{kind::Author, path::regular_file};
use crate::{Error, Result};

/// The page beside a `set.json`.
pub(crate) const SET_PAGE: &str = "set.html";

/// Writes the files of one command.
#[derive(Clone)]
pub struct Writer {
    /// Whether to replace what would be refused.
    pub force: bool,
    /// The files that the command reads.
    pub inputs: Vec<PathBuf>,
    /// Hears of each copy that is kept.
    pub notify: Notify,
}

impl Default for Writer {
    fn default() -> Self {
        Self { force: false, inputs: Vec::new(), notify: Arc::new(|_| {}) }
    }
}

/// What it takes to put a text into a file.
enum Step {
    Nothing,
    Write,
    KeepAndWrite,
}

impl Writer {
    /// The same writer for a command that also reads these files.
    #[must_use]
    pub fn reading(mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(Into::into));
        self
    }

    /// Refuses, before long work and without leaving a trace, what [`Self::write`] would refuse.
    pub fn check(&self, path: &Path, kind: Kind) -> Result<()> {
        self.step(path, kind, None).map(drop)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &Path, kind: Kind, text: impl Into<String>) -> Result<()> {
        self.write_all([(path.to_owned(), kind, text.into())])
    }

    /// Writes several files, or none if one of them is refused.
    pub fn write_all(
        &self,
        files: impl IntoIterator<Item = (PathBuf, Kind, String)>,
    ) -> Result<()> {
        let mut steps: Vec<(Step, PathBuf, Kind, String)> = Vec::new();
        for (path, kind, text) in files {
            let text = kind.seal(text);
            // The second would be written over the first.
            if steps.iter().any(|(_, other, ..)| *other == path) && regular_file(&path)?.is_some() {
                return Err(Error::input(format_args!("`{}` is named twice", path.display())));
            }
            steps.push((self.step(&path, kind, Some(&text))?, path, kind, text));
        }
        for (step, path, kind, text) in steps {
            match step {
                Step::Nothing => continue,
                Step::Write => {}
                Step::KeepAndWrite => self.tell_of_copy(&path, &previous::keep(&path)?),
            }
            replace(&path, &text)?;
            if let Some(file) = regular_file(&path)?.filter(|_| kind.is_listed()) {
                ledger::note(&file, &text)?;
            }
        }
        Ok(())
    }

    /// Makes room for a set's new page, where the one that is there is not what `expected` says.
    pub(crate) fn make_way_for_page(&self, page: &Path, expected: &str) -> Result<()> {
        let Some(old) = Source::read(page).ok().filter(|old| old.text != expected) else {
            return Ok(());
        };
        if Kind::Html.author(page, &old) == Author::Other {
            self.refuse(page, format_args!("it is not {}", Kind::Html.description()))?;
        }
        self.tell_of_copy(page, &previous::keep(page)?);
        Ok(())
    }

    pub(crate) fn tell_of_copy(&self, path: &Path, copy: &Path) {
        self.notify.tell(format_args!(
            "what `{}` held is now in `{}`",
            path.display(),
            copy.display()
        ));
    }

    /// Fails, unless the user has asked to go on.
    pub(crate) fn refuse(&self, path: &Path, why: impl Display) -> Result<()> {
        if self.force {
            return Ok(());
        }
        Err(Error::input(format_args!(
            "will not replace `{}`: {why}\nhelp: write somewhere else, or add --force",
            path.display()
        )))
    }

    fn step(&self, path: &Path, kind: Kind, text: Option<&str>) -> Result<Step> {
        let Some(file) = regular_file(path)? else { return Ok(Step::Write) };
        check_folder(&file.with_file_name("."), path)?;
        let Ok(metadata) = file.metadata() else { return Ok(Step::Write) };
        let is_input = |input: &PathBuf| {
            input
                .metadata()
                .is_ok_and(|it| (it.dev(), it.ino()) == (metadata.dev(), metadata.ino()))
        };
        let refusal = |why: &str| self.refuse(path, why).map(|()| Step::Write);
        let old = match Source::read(&file) {
            Ok(old) if Some(&*old.text) == text => return Ok(Step::Nothing),
            _ if self.inputs.iter().any(is_input) => return refusal("it is one of the inputs"),
            Ok(old) => old,
            Err(error) => return refusal(&error.to_string()),
        };
        if metadata.permissions().readonly() {
            return refusal("it is read-only");
        } else if belongs_to_set(&file) {
            return refusal("it belongs to a finished set");
        }
        match kind.author(path, &old) {
            _ if kind.is_listed() && ledger::has(&file, &old.text) => Ok(Step::Write),
            Author::Us => Ok(Step::Write),
            Author::Unknown => Ok(Step::KeepAndWrite),
            Author::Editor => refusal("it has been changed since bdl wrote it"),
            Author::Other => refusal(&format!("it is not {}", kind.description())),
        }
    }
}

fn belongs_to_set(file: &Path) -> bool {
    let is_member = file.ends_with(set::FILE_NAME)
        || file.ends_with(SET_PAGE)
        || file.extension().is_some_and(|extension| extension == "pddl");
    is_member && file.with_file_name(set::FILE_NAME).exists()
}
