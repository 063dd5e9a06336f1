//! `bdl report`, `bdl compare` and `bdl assess`.

mod flags;

use std::path::PathBuf;

use bdl::{Error, analysis, observe::Observer};

pub(crate) use self::flags::{OutputFlags, ReadFlags};
use crate::{Answer, Result, terminal};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Make tables and plots from results: for the terminal, or as HTML, LaTeX or CSV.
    Report {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        attributes: Attributes,
        /// The planners of the verdicts, the scatter plot and the wins by domain [default: the best two].
        #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
        pair: Vec<String>,
    },
    /// Say which of two planners is better, by how much, how surely, and where.
    #[command(override_usage = "bdl compare [OPTIONS] <RESULTS>... [A B]")]
    Compare {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        attributes: Attributes,
    },
    /// Say how well benchmark sets tell planners apart. Several sets are shown side by side. For folders of tasks, say which they share.
    Assess {
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub(crate) struct Common {
    /// Experiment folders, Lab properties (also xz), CSV tables or ASlib scenarios. LABEL=PATH
    /// tells apart results with the same planners.
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Read this file in place of ./bdl.toml, for attributes and names in LaTeX.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(clap::Args)]
pub(crate) struct Attributes {
    /// Show this attribute too: memory, any figure in the results, or one of bdl.toml (repeatable).
    #[arg(long = "attribute", value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,
}

impl Attributes {
    /// The name of the first attribute's table or figure with this ending, or else the usual one.
    fn first_or(&self, ending: &str, usual: &str) -> String {
        self.names.first().map_or(usual.to_owned(), |name| format!("{name}{ending}"))
    }
}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        let observer: &dyn Observer = &terminal::Terminal::default();
        let (printed, document) = match self {
            Self::Report { common, attributes, pair } => {
                let (results, options, output) = common.resolve(&attributes.names)?;
                let pair = pair.first_chunk().map(|[a, b]| [a.as_str(), b.as_str()]);
                let contents = output.contents(
                    &attributes.first_or("", "coverage"),
                    &attributes.first_or("-scatter", "cactus"),
                );
                let document = analysis::report(&results, pair, &options, &contents, observer)?;
                let printed = output.deliver(&document, &document.to_json())?;
                (printed, document)
            }
            Self::Compare { mut common, attributes } => {
                let names = common.take_planners()?;
                let names = names.as_ref().map(|[a, b]| [a.as_str(), b.as_str()]);
                let (results, options, output) = common.resolve(&attributes.names)?;
                let contents = output.contents(
                    &attributes.first_or("-verdicts", "verdicts"),
                    &attributes.first_or("-scatter", "scatter"),
                );
                let (comparison, document) =
                    analysis::compare(&results, names, &options, &contents, observer)?;
                (output.deliver(&document, &comparison)?, document)
            }
            Self::Assess { common } if analysis::are_task_folders(&common.results) => {
                let (folders, _, output) = common.resolve(&[])?;
                let (folders, document) = analysis::overlap(&folders, observer)?;
                (output.deliver(&document, &serde_json::json!({ "folders": folders }))?, document)
            }
            Self::Assess { common } if let Some(folders) = splits_as_folders(&common.results) => {
                return Err(Error::input(format_args!(
                    "a dataset's splits are compared by their folders\nhelp: bdl assess {folders}"
                )));
            }
            Self::Assess { common } => {
                let (results, options, output) = common.resolve(&[])?;
                let contents = output.contents("quality", "smoothness");
                let (sets, document) = analysis::assess(&results, &options, &contents, observer)?;
                (output.deliver(&document, &serde_json::json!({ "sets": sets }))?, document)
            }
        };
        // Whoever sends the report to a file may not open it soon.
        if let Some(warning) = document.warning().filter(|_| printed.is_empty()) {
            observer.warn(warning.replace(char::is_control, " "));
        }
        terminal::print(printed)?;
        Ok(Answer::Done)
    }
}

impl Common {
    /// The two planners come after any number of results, so `compare` gets all as one list.
    fn take_planners(&mut self) -> Result<Option<[String; 2]>> {
        let is_results = |path: &PathBuf| path.exists() || path.to_string_lossy().contains('=');
        match &self.results[..] {
            [_, .., a, b] => {
                let names = [a, b].map(|name| name.to_string_lossy().into_owned());
                self.results.truncate(self.results.len() - names.len());
                Ok(Some(names))
            }
            [_, second] if !is_results(second) => {
                Err(bdl::Error::input("expected results and two planners: bdl compare RESULTS A B"))
            }
            _ => Ok(None),
        }
    }

    fn resolve(
        self,
        attributes: &[String],
    ) -> Result<(Vec<PathBuf>, analysis::ReadOptions, analysis::Output)> {
        let (attributes, config) = (attributes.to_vec(), self.config);
        let options = analysis::ReadOptions { attributes, config, ..self.read.options() };
        let output = self.output.output(&self.results, &options)?;
        Ok((self.results, options, output))
    }
}

/// The folders beside these files, if all are those of a dataset's splits.
fn splits_as_folders(paths: &[PathBuf]) -> Option<String> {
    let folder = |path: &PathBuf| {
        let folder = path.with_extension("");
        (path.extension()? == "jsonl" && folder.is_dir()).then(|| folder.display().to_string())
    };
    Some(paths.iter().map(folder).collect::<Option<Vec<_>>>()?.join(" "))
}
