//! The planners in `bdl.toml`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::Spanned;

use crate::{
    Combination, Config, Error, Factors, Result, Space, Validator,
    checkout::{Checkout, Checkouts},
    config::{PlannerTable, resolve},
    factors::{fill, fill_words},
    notation::split_encoding,
    presets::{Configuration, DownwardSettings},
    programs::anchor,
    reading::Sign,
    recipe::Recipe,
    words::{PLAN_FILE, Word},
};

/// A table of `bdl.toml`, checked as far as it can be without choosing its options.
pub(crate) struct Declaration<'a> {
    table: &'a PlannerTable,
    config: &'a Config,
    /// Its `command` or its `planner`.
    pub(crate) definition: &'a Spanned<String>,
    pub(crate) space: Space,
}

impl<'a> Declaration<'a> {
    /// The table with this name.
    pub(crate) fn named(name: &str, config: &'a Config) -> Result<Option<Self>> {
        let Some((key, table)) = config.tables.planners.get_key_value(name) else {
            return Ok(None);
        };
        let ((Some(definition), None) | (None, Some(definition))) =
            (&table.command, &table.planner)
        else {
            return Err(
                config.error_at(key.span(), "a planner needs either `command` or `planner`")
            );
        };
        if let (None, Some(key)) = (&table.repo, table.revision.as_ref().or(table.build.as_ref())) {
            return Err(config.error_at(key.span(), "this needs a `repo`"));
        }
        let texts = [Some(definition), table.revision.as_ref(), table.build.as_ref()];
        let texts = texts.into_iter().chain(table.downward_options()).flatten();
        let values = table.env.values().filter_map(|value| value.get_ref().as_str());
        let with_options = texts.map(|text| text.get_ref().as_str()).chain(values).join("\n");
        let space = match &table.options {
            Some(options) => Space::new(name, &with_options, options.get_ref())
                .map_err(|error| config.error_at(options.span(), error))?,
            None => Space::single(name),
        };
        if let Some(option) = space.unused_option() {
            let error = format!(
                "the option `{option}` is not used\nhelp: write `{{{option}}}` where it belongs"
            );
            return Err(config.error_at(definition.span(), error));
        }
        Ok(Some(Self { table, config, definition, space }))
    }

    /// All combinations of the table with this name, or the one with this full name.
    pub(crate) fn find(text: &str, config: &'a Config) -> Result<Option<(Self, Vec<Combination>)>> {
        if let Some(declaration @ Self { table, definition, .. }) = Self::named(text, config)? {
            let span = table.options.as_ref().map_or(definition.span(), Spanned::span);
            let all = declaration.space.combinations(table.vary);
            return Ok(Some((declaration, all.map_err(|error| config.error_at(span, error))?)));
        }
        for (colon, _) in text.match_indices(':') {
            if let Some(declaration) = Self::named(&text[..colon], config)?
                && let Some(combination) = declaration.space.find(text)
            {
                return Ok(Some((declaration, vec![combination])));
            }
        }
        Ok(None)
    }

    pub(crate) fn validator(&self) -> Result<Option<Validator>> {
        self.table
            .validator
            .as_ref()
            .map(|written| Validator::new(written, self.config))
            .transpose()
    }

    pub(crate) fn is_command(&self) -> bool {
        self.table.command.is_some()
    }

    pub(crate) fn has_downward_options(&self) -> bool {
        self.table.downward_options().iter().any(Option::is_some)
    }

    /// Whether a combination is a preset that has the driver of Fast Downward.
    fn has_driver(&self, factors: &Factors) -> bool {
        let definition = fill(self.definition.get_ref(), factors);
        !self.is_command()
            && split_encoding(&definition, &self.config.folder).is_none()
            && Configuration::parse(&definition).is_some_and(|it| it.has_driver())
    }

    /// The built commit of a combination, if the planner is from git.
    pub(crate) fn checkout(
        &self,
        factors: &Factors,
        all: &mut Checkouts,
    ) -> Result<Option<Checkout>> {
        let Self { table, config, .. } = self;
        let Some(repo) = &table.repo else { return Ok(None) };
        let has_driver = self.has_driver(factors);
        if !has_driver && !self.is_command() {
            let error = "only a `command`, or a preset of `fd` or `symk`, can come from a `repo`\n\
                help: declare such a planner in a table of its own, and use its name, as in `NAME+encoding.json`";
            return Err(config.error_at(self.definition.span(), error));
        }
        let filled = |text: &Option<Spanned<String>>, usual| {
            fill(text.as_ref().map_or(usual, |text| text.get_ref().trim()), factors)
        };
        let build = filled(&table.build, if has_driver { "./build.py" } else { "" });
        let folder = resolve(&config.folder, repo.get_ref());
        let place = table.revision.as_ref().filter(|_| folder.is_dir()).unwrap_or(repo);
        match all.get(&folder, &filled(&table.revision, "HEAD"), &build) {
            Err(error @ Error::Setup(_)) => Err(config.error_at(place.span(), error)),
            checkout => checkout.map(Some),
        }
    }

    /// Where the relative paths in its command, options and environment start.
    pub(crate) fn folder<'b>(&'b self, checkout: Option<&'b Checkout>) -> &'b Path {
        checkout.map_or(&self.config.folder, |checkout| &checkout.folder)
    }

    /// What it says about Fast Downward, and the files that those options name.
    pub(crate) fn downward_settings<'b>(
        &self,
        factors: &Factors,
        checkout: Option<&'b Checkout>,
    ) -> Result<(DownwardSettings<'b>, Vec<PathBuf>)> {
        let mut inputs = Vec::new();
        let [driver, translate, search] = self.table.downward_options().map(|text| -> Result<_> {
            let Some(text) = text.filter(|it| !it.get_ref().trim().is_empty()) else {
                return Ok(Vec::new());
            };
            if !self.has_driver(factors) {
                let error = "only a preset of `fd` or `symk` takes these options\n\
                    help: write others into the `command`. With an encoding, give the preset a table of its own.";
                return Err(self.config.error_at(text.span(), error));
            }
            let words = fill_words(text.get_ref(), factors)
                .and_then(|words| anchor(&words, self.folder(checkout), PLAN_FILE, false));
            let (words, named) = words.map_err(|error| self.config.error_at(text.span(), error))?;
            inputs.extend(named);
            Ok(words)
        });
        Ok((
            DownwardSettings { checkout, driver: driver?, translate: translate?, search: search? },
            inputs,
        ))
    }

    fn add_environment(&self, recipe: &mut Recipe, factors: &Factors) -> Result<()> {
        let Self { table, config, .. } = self;
        let mut variables = Vec::new();
        for (name, value) in &table.env {
            let in_name = |char: char| char.is_ascii_alphanumeric() || char == '_';
            if name.get_ref().is_empty() || !name.get_ref().chars().all(in_name) {
                return Err(config.error_at(name.span(), "expected letters, digits and `_`"));
            }
            let text = match value.get_ref() {
                toml::Value::String(text) if !text.contains('\0') => fill(text, factors),
                number @ (toml::Value::Integer(_) | toml::Value::Float(_)) => number.to_string(),
                _ => return Err(config.error_at(value.span(), "expected a text or a number")),
            };
            if text.contains(&format!("${name}")) || text.contains(&format!("${{{name}}}")) {
                let error = "no shell reads this, so a variable stands for nothing here\n\
                    help: write the whole value";
                return Err(config.error_at(value.span(), error));
            }
            let word = Word::parse(&format!("{name}={text}"));
            variables.push(word.map_err(|error| config.error_at(value.span(), error))?);
        }
        let folder = self.folder(recipe.checkout.as_ref());
        let (variables, named) = anchor(&variables, folder, &recipe.plan_file, false)?;
        recipe.environment.extend(variables);
        recipe.inputs.extend(named);
        Ok(())
    }

    /// Adds what the table says besides its definition.
    pub(crate) fn amend(&self, recipe: &mut Recipe, factors: &Factors) -> Result<()> {
        let Self { table, config, .. } = self;
        recipe.optimal = table.optimal.or(recipe.optimal);
        if let Some(name) = &table.plan_file {
            if name.get_ref().is_empty() || name.get_ref().contains(['/', '{']) {
                let error = "expected the name of a file in the run's folder";
                return Err(config.error_at(name.span(), error));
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
        recipe.reading.figures.extend(table.patterns.clone());
        for (&claim, codes) in &table.exit_codes {
            let claims = codes.iter().map(|&code| (Sign::ExitCode(code), claim));
            recipe.reading.refinements.splice(..0, claims.clone());
            recipe.reading.claims.splice(..0, claims);
        }
        self.add_environment(recipe, factors)
    }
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
