//! `bdl.toml` as it is written.

use std::{
    collections::BTreeMap,
    env,
    io::ErrorKind,
    path::{self, Path, PathBuf},
};

use bdl_source::{Diagnostic, Source, Span};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use toml::Spanned;

use crate::{
    Error, Result,
    reading::{Claim, Pattern},
};

/// The user's planners, the places of presets, and settings for clusters and reports.
#[derive(Debug)]
pub struct Config {
    source: Source,
    /// Absolute. The file need not exist.
    pub(crate) path: PathBuf,
    /// Where its relative paths start.
    pub(crate) folder: PathBuf,
    pub(crate) tables: Tables,
}

impl Config {
    /// The name of the file that is used unless another is given.
    pub const FILE_NAME: &str = "bdl.toml";

    /// Reads the given file. Without one, it reads `bdl.toml` in the working folder if that exists.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        /// A thousand planners take 100 KB.
        const MAX_BYTES: u64 = 4 << 20;
        let file = path.unwrap_or(Self::FILE_NAME.as_ref());
        let source = match Source::read_at_most(file, MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_none() => {
                Source::new(Self::FILE_NAME, "")
            }
            source => source?,
        };
        Self::parse(source, path::absolute(file)?)
    }

    pub(crate) fn parse(source: Source, path: PathBuf) -> Result<Self> {
        // TOML lets a parser keep the carriage returns in a string of several lines.
        let source = Source { text: source.text.replace("\r\n", "\n"), ..source };
        let tables =
            toml::from_str(&source.text).map_err(|error| explain(&error).locate(&source))?;
        let folder = path.parent().unwrap_or(&path).to_owned();
        Ok(Self { source, path, folder, tables })
    }

    /// The tables whose keys only the caller knows. `T` has a field for each that it wants.
    pub fn tables<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(toml::from_str(&self.source.text)
            .map_err(|error| explain(&error).locate(&self.source))?)
    }

    /// The `[slurm]` table.
    pub fn slurm<T: DeserializeOwned + Default>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct File<T> {
            slurm: Option<T>,
        }
        Ok(self.tables::<File<T>>()?.slurm.unwrap_or_default())
    }

    /// Shows an error at its place in the file. Lines that begin with `help: ` become hints.
    pub fn error_at(&self, span: Span, error: impl ToString) -> Error {
        let text = error.to_string();
        let mut parts = text.split("\nhelp: ");
        let headline = Diagnostic::new(span, parts.next().unwrap_or_default());
        parts.fold(headline, Diagnostic::hint).locate(&self.source).into()
    }
}

/// Serde says "unknown field `a`, expected one of `b`, `c`", which is all a suggestion needs.
fn explain(error: &toml::de::Error) -> Diagnostic {
    let (span, message) = (error.span().unwrap_or_default(), error.message());
    match message.split_once(", expected ").filter(|_| message.starts_with("unknown ")) {
        Some((unknown, expected)) => {
            let name = unknown.split('`').nth(1).unwrap_or_default();
            Diagnostic::new(
                span,
                unknown.replacen(" field ", " key ", 1).replacen(" variant ", " value ", 1),
            )
            .label(format!("expected {expected}"))
            .suggest(name, expected.split('`').skip(1).step_by(2))
        }
        None => Diagnostic::new(span, message),
    }
}

/// A path as the user wrote it: `~/` is the home folder, and a relative path starts at `folder`.
pub(crate) fn resolve(folder: &Path, path: &str) -> PathBuf {
    let path = match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    };
    path.components().collect()
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tables {
    pub(crate) planners: BTreeMap<Spanned<String>, PlannerTable>,
    pub(crate) presets: PresetPaths,
    pub(crate) validator: Option<Spanned<ValidatorKeys>>,
    /// This and the rest are left to [`Config::tables`].
    slurm: IgnoredAny,
    attributes: IgnoredAny,
    latex: IgnoredAny,
}

#[derive(Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table with a `command`"
)]
pub(crate) struct PlannerTable {
    pub(crate) command: Option<Spanned<String>>,
    /// A preset or an embedded planner, in place of a command.
    pub(crate) planner: Option<Spanned<String>>,
    pub(crate) repo: Option<Spanned<String>>,
    pub(crate) revision: Option<Spanned<String>>,
    pub(crate) build: Option<Spanned<String>>,
    pub(crate) driver_options: Option<Spanned<String>>,
    pub(crate) translate_options: Option<Spanned<String>>,
    pub(crate) search_options: Option<Spanned<String>>,
    pub(crate) env: BTreeMap<Spanned<String>, Spanned<toml::Value>>,
    pub(crate) optimal: Option<bool>,
    pub(crate) files: Option<Vec<Spanned<String>>>,
    pub(crate) plan_file: Option<Spanned<String>>,
    pub(crate) options: Option<Spanned<toml::Table>>,
    pub(crate) vary: Vary,
    pub(crate) patterns: BTreeMap<String, Pattern>,
    pub(crate) exit_codes: BTreeMap<Claim, Vec<i32>>,
    /// In place of the file's.
    pub(crate) validator: Option<Spanned<ValidatorKeys>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a command, or a table with `command` and perhaps `accepts` and a pattern for `cost`"
)]
pub(crate) enum ValidatorKeys {
    Command(String),
    Table(ValidatorTable),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ValidatorTable {
    pub(crate) command: String,
    pub(crate) accepts: Option<String>,
    pub(crate) cost: Option<Pattern>,
}

impl PlannerTable {
    /// The options for the driver of Fast Downward, for its translator and for its search.
    pub(crate) fn downward_options(&self) -> [Option<&Spanned<String>>; 3] {
        [&self.driver_options, &self.translate_options, &self.search_options].map(Option::as_ref)
    }
}

/// Which combinations of a planner's options are run.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Vary {
    #[default]
    All,
    /// The first value of each option, and every single change to that.
    OneAtATime,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct PresetPaths {
    pub(crate) fd: Option<String>,
    pub(crate) symk: Option<String>,
    pub(crate) lapkt: Option<String>,
    pub(crate) enhsp: Option<String>,
    pub(crate) apptainer: Option<String>,
}

impl PresetPaths {
    pub(crate) fn is_empty(&self) -> bool {
        [&self.fd, &self.symk, &self.lapkt, &self.enhsp, &self.apptainer]
            .iter()
            .all(|path| path.is_none())
    }
}
