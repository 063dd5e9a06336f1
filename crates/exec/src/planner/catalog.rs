//! Every way to name a planner: embedded, preset, in `bdl.toml`, or inline.

use std::{
    collections::BTreeSet,
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use bdl_source::closest;
use bdl_store::Store;
use itertools::Itertools;
use serde::Serialize;
use toml::Spanned;

use super::{
    Factors, Origin, Planner, Recipe, Word, factors,
    identity::Identifier,
    presets::{self, PRESETS, Presets},
    reading::Sign,
    words,
};
use crate::{
    Config, Error, Result,
    config::{PlannerTable, resolve},
};

/// The planners inside the worker, which runs them as `WORKER plan DOMAIN PROBLEM --planner P`.
pub struct Embedded {
    /// The program.
    pub worker: PathBuf,
    /// The names to list and to suggest, each with a description.
    pub names: Vec<(&'static str, &'static str)>,
    /// Returns `None` for a name that is not one of them.
    pub parse: fn(&str) -> Result<Option<Definition>>,
}

/// An embedded planner.
pub struct Definition {
    /// The same for all ways of writing it.
    pub text: String,
    /// Whether its plans are optimal.
    pub optimal: bool,
}

/// Turns names into planners.
pub struct Catalog<'a> {
    config: &'a Config,
    embedded: Embedded,
    presets: Presets,
    identifier: Identifier,
}

/// A line in the list of planners.
#[derive(Clone, Debug, Serialize)]
pub struct Availability {
    /// What `--planner` takes.
    pub name: String,
    /// `embedded`, `preset` or `bdl.toml`.
    pub source: &'static str,
    /// Whether its plans are optimal, if that is known.
    pub optimal: Option<bool>,
    /// What it is.
    pub description: String,
    /// Where a preset's program was found.
    pub path: Option<PathBuf>,
    /// Why it cannot run, and what to do about that.
    pub problem: Option<String>,
}

impl<'a> Catalog<'a> {
    /// The store, if there is one, remembers the digests of large files.
    pub fn new(config: &'a Config, embedded: Embedded, store: Option<Store>) -> Self {
        Self { config, embedded, presets: Presets::default(), identifier: Identifier::new(store) }
    }

    /// The planners that the texts name, in order and each once. One with options stands for
    /// its combinations.
    pub fn resolve(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Arc<Planner>>> {
        let mut planners = Vec::new();
        for text in texts.iter().map(AsRef::as_ref) {
            planners.extend(self.resolve_one(text.trim())?);
        }
        let planners =
            planners.into_iter().unique_by(|it| (it.name.clone(), it.identity)).collect_vec();
        match planners.iter().map(|planner| &planner.name).duplicates().next() {
            Some(name) => Err(Error::Setup(format!("two different planners are named `{name}`"))),
            None => Ok(planners.into_iter().map(Arc::new).collect()),
        }
    }

    /// All planners that have a name, whether they can run here or not.
    pub fn list(&mut self) -> Vec<Availability> {
        let line = |name: &str, source, optimal, description: &str| {
            let (name, description) = (name.to_owned(), description.to_owned());
            Availability { name, source, optimal, description, path: None, problem: None }
        };
        let mut list = Vec::new();
        for &(name, description) in &self.embedded.names {
            let optimal = (self.embedded.parse)(name).ok().flatten().map(|it| it.optimal);
            list.push(line(name, "embedded", optimal, description));
        }
        for (tool, presets) in &PRESETS.iter().chunk_by(|preset| preset.tool) {
            let found = self.presets.find(tool, self.config);
            list.extend(presets.map(|preset| Availability {
                path: found.as_ref().ok().and_then(|found| found.start.last().cloned()),
                problem: found.as_ref().err().map(Error::to_string),
                ..line(preset.name, "preset", preset.optimal, preset.description)
            }));
        }
        for (name, table) in &self.config.tables.planners {
            let written = table.command.iter().chain(&table.planner).join(" ");
            let mut line = line(name.as_ref(), Config::FILE_NAME, table.optimal, &written);
            match self.resolve_one(name.as_ref()).as_deref() {
                Ok([planner]) => line.optimal = planner.optimal,
                Ok(several) => line.description += &format!(" ({} combinations)", several.len()),
                Err(error) => line.problem = Some(error.to_string()),
            }
            list.push(line);
        }
        list
    }

    fn resolve_one(&mut self, text: &str) -> Result<Vec<Planner>> {
        let declared = self.declared(text)?;
        if !declared.is_empty() {
            return Ok(declared);
        }
        let inline = split_inline(text);
        let (name, definition) = inline.unwrap_or((text, text));
        match &self.declared(definition)?[..] {
            [] => {}
            [planner] => return Ok(vec![Planner { name: name.to_owned(), ..planner.clone() }]),
            _ => {
                return Err(Error::Setup(format!(
                    "`{definition}` is several planners, and `{name}` is one name"
                )));
            }
        }
        let here = env::current_dir()?;
        let about = |error| Error::Setup(format!("planner `{name}`: {error}"));
        let is_command = inline.is_some() && takes_a_task(definition);
        let known = if is_command { None } else { self.known(definition, &here).map_err(about)? };
        let recipe = match known {
            Some(recipe) => recipe,
            None if inline.is_some() => command(definition, &here, str::to_owned).map_err(about)?,
            None => return Err(self.unknown(text)),
        };
        Ok(vec![self.identifier.identify(name.to_owned(), Factors::new(), recipe).map_err(about)?])
    }

    /// A preset or an embedded planner.
    fn known(&self, text: &str, folder: &Path) -> Result<Option<Recipe>> {
        if let Some(recipe) = self.presets.recipe(text, folder, self.config)? {
            return Ok(Some(recipe));
        }
        let embedded =
            |Definition { text, optimal }| presets::embedded(&self.embedded.worker, text, optimal);
        Ok((self.embedded.parse)(text)?.map(embedded))
    }

    /// Empty unless the text names something in `bdl.toml`.
    fn declared(&mut self, text: &str) -> Result<Vec<Planner>> {
        declarations(text, self.config)?.into_iter().map(|it| self.declared_planner(it)).collect()
    }

    fn declared_planner(&mut self, declaration: Declaration) -> Result<Planner> {
        let Declaration { key, table, name, factors } = declaration;
        let config = self.config;
        let mut unused: BTreeSet<&String> = factors.keys().collect();
        let mut fill = |text: &str| {
            words::substitute(text, |name| {
                unused.retain(|&unused| unused != name);
                factors.get(name).map(factors::text)
            })
        };
        let (written, recipe) = match (&table.command, &table.planner) {
            (Some(text), None) => (text, command(text.get_ref(), &config.folder, fill)),
            (None, Some(text)) => {
                let filled = fill(text.get_ref());
                let known = self.known(&filled, &config.folder);
                (text, known.and_then(|known| known.ok_or_else(|| self.unknown(&filled))))
            }
            _ => {
                return Err(
                    config.error_at(key.span(), "a planner needs either `command` or `planner`")
                );
            }
        };
        let at_definition = |error| config.error_at(written.span(), error);
        let mut recipe = recipe.map_err(at_definition)?;
        if let Some(option) = unused.first() {
            let error = format!(
                "the option `{option}` is not used\nhelp: write `{{{option}}}` where it belongs"
            );
            return Err(config.error_at(written.span(), error));
        }
        amend(&mut recipe, table, config)?;
        self.identifier.identify(name, factors, recipe).map_err(at_definition)
    }

    fn unknown(&self, text: &str) -> Error {
        let declared = self.config.tables.planners.keys().map(|name| name.get_ref().as_str());
        let embedded = self.embedded.names.iter().map(|&(name, _)| name);
        let known = declared.chain(embedded).chain(PRESETS.iter().map(|preset| preset.name));
        let hint = match closest(text, known) {
            Some(meant) if meant != text => format!("did you mean `{meant}`?"),
            _ => {
                "`bdl planners` lists them; your own is 'NAME=./program {domain} {problem} {plan}'"
                    .into()
            }
        };
        Error::Setup(format!("unknown planner `{text}`\nhelp: {hint}"))
    }
}

/// The name and the rest of `NAME=DEFINITION`. A `=` in `astar(h=ff)` or `mine:h=ff` is not that one.
pub(super) fn split_inline(text: &str) -> Option<(&str, &str)> {
    let (name, definition) = text.split_once('=')?;
    let is_name = takes_a_task(definition)
        || !name.contains(':') && name.matches('(').count() == name.matches(')').count();
    (is_name && !name.trim().is_empty()).then(|| (name.trim(), definition.trim()))
}

fn takes_a_task(command: &str) -> bool {
    command.contains("{domain}") || command.contains("{problem}")
}

/// One combination of a table in `bdl.toml`.
pub(super) struct Declaration<'a> {
    key: &'a Spanned<String>,
    pub(super) table: &'a PlannerTable,
    name: String,
    pub(super) factors: Factors,
}

/// All combinations of the table with this name, or the one with this full name.
pub(super) fn declarations<'a>(text: &str, config: &'a Config) -> Result<Vec<Declaration<'a>>> {
    let mut found = Vec::new();
    for (key, table) in &config.tables.planners {
        let rest = text.strip_prefix(key.get_ref());
        let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with(':')) else {
            continue;
        };
        let combinations = match &table.options {
            Some(options) => factors::combinations(options.get_ref(), table.vary)
                .map_err(|error| config.error_at(options.span(), error))?,
            None => vec![Factors::new()],
        };
        for factors in combinations {
            let name = factors::name(key.get_ref(), &factors);
            if rest.is_empty() || name == text {
                found.push(Declaration { key, table, name, factors });
            }
        }
    }
    Ok(found)
}

/// A word that is only an option with an empty value is left out, so options can switch flags.
fn command(text: &str, folder: &Path, mut fill: impl FnMut(&str) -> String) -> Result<Recipe> {
    let words = words::split(text)?;
    let filled = words
        .iter()
        .filter_map(|word| Some(fill(word)).filter(|it| !it.is_empty() || word.is_empty()));
    let command = filled.map(|word| Word::parse(&word)).try_collect()?;
    Ok(Recipe::new(command, Origin::User(folder.to_owned())))
}

/// Adds what a table says besides its command.
fn amend(recipe: &mut Recipe, table: &PlannerTable, config: &Config) -> Result<()> {
    recipe.optimal = table.optimal.or(recipe.optimal);
    if let Some(name) = &table.plan_file {
        if name.get_ref().is_empty() || name.get_ref().contains(['/', '{']) {
            return Err(
                config.error_at(name.span(), "expected the name of a file in the run's folder")
            );
        }
        recipe.plan_file.clone_from(name.get_ref());
    }
    if let Some(listed) = &table.files {
        let files = recipe.files.get_or_insert_default();
        for pattern in listed {
            let found = matching(pattern.get_ref(), &config.folder);
            if found.is_empty() {
                return Err(config.error_at(pattern.span(), "no such file or folder"));
            }
            files.extend(found);
        }
    }
    let figures = table.patterns.iter().map(|(name, pattern)| (name.clone(), pattern.clone()));
    recipe.reading.figures.extend(figures);
    for (&claim, codes) in &table.exit_codes {
        recipe.reading.claims.splice(..0, codes.iter().map(|&code| (Sign::ExitCode(code), claim)));
    }
    Ok(())
}

fn matching(pattern: &str, folder: &Path) -> Vec<PathBuf> {
    let literal = resolve(folder, pattern);
    if literal.exists() {
        return vec![literal];
    }
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    let pattern = resolve(folder.as_ref(), pattern);
    glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().collect()
}
