//! The parts of a text that names a planner.

use std::path::{Path, PathBuf};

use crate::{config::resolve, programs::starts_with};

/// The name and the rest of `NAME=DEFINITION`. A `=` in `astar(h=ff)` or `mine:h=ff` is not that one.
pub(crate) fn split_inline(text: &str) -> Option<(&str, &str)> {
    let (name, definition) = text.split_once('=')?;
    let is_name = takes_a_task(definition)
        || !name.contains(':') && name.matches('(').count() == name.matches(')').count();
    (is_name && !name.trim().is_empty()).then(|| (name.trim(), definition.trim()))
}

pub(crate) fn takes_a_task(command: &str) -> bool {
    command.contains("{domain}") || command.contains("{problem}")
}

/// The planner and the file of `PLANNER+FILE`.
pub(crate) fn split_encoding<'a>(text: &'a str, folder: &Path) -> Option<(&'a str, PathBuf)> {
    let (planner, file) = text.rsplit_once('+').filter(|_| !resolve(folder, text).exists())?;
    Some((planner, json_file(file, folder)?))
}

/// The file and the settings of `FILE` or `FILE:SETTINGS`.
pub(crate) fn split_portfolio<'a>(text: &'a str, folder: &Path) -> Option<(PathBuf, &'a str)> {
    let mut readings = [Some((text, "")), text.rsplit_once(':')].into_iter().flatten();
    readings.find_map(|(file, settings)| Some((json_file(file, folder)?, settings)))
}

/// One that is named so need not exist, so that reading it can say that it does not.
fn json_file(name: &str, folder: &Path) -> Option<PathBuf> {
    let path = resolve(folder, name);
    let is_named_so = name.ends_with(".json") && (path.exists() || !name.contains(' '));
    (is_named_so || starts_with(&path, b"{")).then_some(path)
}
