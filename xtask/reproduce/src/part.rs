//! What a part of the reproduction is, and what it gets to work with.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use bdl::report::Item;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    check::{self, Check, Kind},
    downloads::Download,
    live,
    saved::Saved,
};

/// One topic of the report. A new one is a module with such a constant, and a line in `PARTS`.
pub(super) struct Part {
    /// What `--only` calls it. The names of its tables begin with it.
    pub(super) name: &'static str,
    /// One line, for the help and the summary.
    pub(super) about: &'static str,
    /// The public files that it reads, by how their paths in `downloads.csv` begin.
    pub(super) files: &'static [&'static str],
    /// It is called only once all those files are there and have the right checksums.
    pub(super) run: fn(&Context, &mut Findings) -> Result<()>,
}

/// The surroundings of a running part.
pub(super) struct Context<'a> {
    /// The folder in which the paths of `downloads.csv` begin.
    pub(super) data: &'a Path,
    pub(super) downloads: &'a [&'a Download],
    pub(super) saved: &'a Saved,
    /// The folder of the report.
    pub(super) out: &'a Path,
    pub(super) live: &'a live::Flags,
}

/// What a part has to show, in order.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) items: Vec<Item>,
    /// The tables of baselines, which come after those of all parts.
    pub(super) baselines: Vec<Item>,
    /// Each with the name of its table.
    pub(super) checks: Vec<(&'static str, Check)>,
}

impl Context<'_> {
    /// The part's files that have this in their path, in the order of their paths.
    pub(super) fn files(&self, containing: &str) -> Vec<PathBuf> {
        let found = self.downloads.iter().filter(|file| file.path.contains(containing));
        found.map(|file| self.data.join(&file.path)).collect()
    }

    /// The first such file.
    pub(super) fn file(&self, containing: &str) -> Result<PathBuf> {
        self.files(containing).into_iter().next().with_context(|| format!("no file {containing}"))
    }

    /// Announces a piece of work and does it, unless an earlier run of this very program has saved
    /// its result. The description is the key, so it names every flag that bears on the result.
    pub(super) fn step<T: Serialize + DeserializeOwned>(
        &self,
        description: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(result) = self.saved.get(description) {
            eprintln!("  {description} (from an earlier run)");
            return Ok(result);
        }
        eprintln!("  {description}");
        let result = work()?;
        self.saved.put(description, &result)?;
        Ok(result)
    }
}

impl Findings {
    /// Adds figures that are held to their references, in a table for each kind of reference. The
    /// names of their CSV files begin with `name`.
    pub(super) fn check(
        &mut self,
        name: &'static str,
        title: &str,
        note: &str,
        checks: impl IntoIterator<Item = Check>,
    ) {
        let checks = Vec::from_iter(checks);
        for kind in Kind::ALL {
            let own = Vec::from_iter(checks.iter().filter(|it| it.kind == kind).cloned());
            let title = format!("{title}: {}", kind.title().to_lowercase());
            let item = Item::new(title, note, check::table(&own));
            let items = if kind == Kind::Baseline { &mut self.baselines } else { &mut self.items };
            items
                .extend((!own.is_empty()).then(|| item.named(format!("{name}-{}", kind.suffix()))));
        }
        self.checks.extend(checks.into_iter().map(|check| (name, check)));
    }

    /// Adds a table or plot that is only there to be read.
    pub(super) fn show(&mut self, name: &'static str, item: Item) {
        self.items.push(item.named(name));
    }
}
