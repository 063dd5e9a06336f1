//! The watched files of a run, each with the CPU time at which it was first seen as it is now.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use crate::Command;

pub(crate) struct Files {
    folder: PathBuf,
    prefix: Option<String>,
    seen: BTreeMap<String, (Version, Duration)>,
}

type Version = (u64, SystemTime);

impl Files {
    pub(crate) fn of(command: &Command) -> Self {
        Self {
            folder: command.folder.clone(),
            prefix: command.watch.clone(),
            seen: BTreeMap::new(),
        }
    }

    pub(crate) fn list(&self) -> Vec<(String, Version)> {
        let Some(prefix) = &self.prefix else { return Vec::new() };
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                let name =
                    entry.file_name().into_string().ok().filter(|it| it.starts_with(prefix))?;
                let file = entry.path().metadata().ok().filter(|file| file.is_file())?;
                Some((name, (file.len(), file.modified().ok()?)))
            })
            .collect()
    }

    pub(crate) fn has_news(&self, listing: &[(String, Version)]) -> bool {
        listing.iter().any(|file| self.is_news(file))
    }

    /// Whether any was new or had changed.
    pub(crate) fn note(&mut self, mut listing: Vec<(String, Version)>, cpu: Duration) -> bool {
        listing.retain(|file| self.is_news(file));
        let has_news = !listing.is_empty();
        self.seen.extend(listing.into_iter().map(|(name, version)| (name, (version, cpu))));
        has_news
    }

    fn is_news(&self, (name, version): &(String, Version)) -> bool {
        self.seen.get(name).is_none_or(|(seen, _)| seen != version)
    }

    /// Those that have not changed since they were noted.
    pub(crate) fn complete(&self) -> Vec<(String, Duration)> {
        let unchanged = |(name, version): (String, Version)| {
            let &(seen, cpu) = self.seen.get(&name)?;
            (seen == version).then_some((name, cpu))
        };
        self.list().into_iter().filter_map(unchanged).collect()
    }
}
