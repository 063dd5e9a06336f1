//! The planners in `bdl.toml`.

use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::{
    Combination, Config, Result, Space,
    config::{PlannerTable, resolve},
    reading::Sign,
    recipe::Recipe,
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
        let space = match &table.options {
            Some(options) => Space::new(name, definition.get_ref(), options.get_ref())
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

    pub(crate) fn is_command(&self) -> bool {
        self.table.command.is_some()
    }

    /// Adds what the table says besides its definition.
    pub(crate) fn amend(&self, recipe: &mut Recipe) -> Result<()> {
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
        Ok(())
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
