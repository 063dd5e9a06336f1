//! The watched files of a run. A program may rewrite or remove them, so each content is copied when
//! it is first seen.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use crate::{Command, Written};

/// A plan of a million steps is smaller. A larger file counts only if it stays as it is.
const LARGEST_COPY: u64 = 64 << 20;
/// The same holds for all files once a run's copies take this much.
const ALL_COPIES: u64 = 256 << 20;
/// A file that grows within this time is still being written.
const WRITING: Duration = Duration::from_millis(250);

pub(crate) struct Files {
    folder: PathBuf,
    base: Option<String>,
    copies: PathBuf,
    copies_made: u64,
    bytes_copied: u64,
    /// The contents of each file, oldest first.
    seen: BTreeMap<String, Vec<Content>>,
}

struct Content {
    stamp: Stamp,
    copy: Option<PathBuf>,
    /// When its first part was seen.
    begun: Instant,
    cpu: Duration,
}

type Stamp = (u64, SystemTime);

/// A new content, which counts once it is [noted](Files::note).
pub(crate) struct Sighting {
    name: String,
    content: Content,
    replaces_the_last: bool,
}

impl Files {
    /// The copies of the run before this one go.
    pub(crate) fn of(command: &Command, scratch: &Path) -> Self {
        let copies = scratch.join("written");
        let _ = fs::remove_dir_all(&copies);
        let (folder, base) = (command.folder.clone(), command.watch.clone());
        Self { folder, base, copies, copies_made: 0, bytes_copied: 0, seen: BTreeMap::new() }
    }

    /// Looks at the files whose size or time has changed.
    pub(crate) fn look(&mut self) -> Vec<Sighting> {
        let mut names = self.names();
        names.retain(|name| self.last(name).map(|last| last.stamp) != self.stamp(name));
        self.look_at(names)
    }

    /// Looks at these files, which may have changed within one tick of the file system's clock.
    pub(crate) fn look_at(&mut self, names: impl IntoIterator<Item = String>) -> Vec<Sighting> {
        names.into_iter().filter_map(|name| self.sight(name)).collect()
    }

    /// Looks at all files once nothing can change them any more, so that they need no copies.
    pub(crate) fn look_for_the_last_time(&mut self) -> Vec<Sighting> {
        self.bytes_copied = ALL_COPIES;
        self.look_at(self.names())
    }

    /// Counts what was seen as written within the limits, after so much CPU time.
    pub(crate) fn note(&mut self, sightings: Vec<Sighting>, cpu: Duration) {
        for Sighting { name, content, replaces_the_last } in sightings {
            let contents = self.seen.entry(name).or_default();
            contents.pop_if(|last| replaces_the_last || last.copy.is_none());
            contents.push(Content { cpu, ..content });
        }
    }

    pub(crate) fn forget(&mut self) {
        self.seen.clear();
    }

    /// All that was noted, in the order of its times and then of the files' numbers.
    pub(crate) fn written(&self) -> Vec<Written> {
        let mut written = Vec::new();
        for (name, contents) in &self.seen {
            for (index, Content { stamp, copy, cpu, .. }) in contents.iter().enumerate() {
                let is_current = index + 1 == contents.len() && self.stamp(name) == Some(*stamp);
                let path = copy.clone().or_else(|| is_current.then(|| self.folder.join(name)));
                let file = |path| Written { name: name.clone(), path, cpu: *cpu, is_current };
                written.extend(path.map(file));
            }
        }
        written.sort_by_key(|file| (file.cpu, self.number(&file.name)));
        written
    }

    fn sight(&mut self, name: String) -> Option<Sighting> {
        let stamp @ (length, _) = self.number(&name).and_then(|_| self.stamp(&name))?;
        let bytes = (length <= LARGEST_COPY).then(|| fs::read(self.folder.join(&name)).ok());
        let bytes = bytes.flatten();
        let mut unfinished_since = None;
        if let Some(last) = self.seen.get_mut(&name).and_then(|contents| contents.last_mut()) {
            let before = last.copy.as_ref().and_then(|copy| fs::read(copy).ok());
            let pair = bytes.as_ref().zip(before.as_ref());
            if pair.map_or(last.stamp == stamp, |(now, before)| now == before) {
                last.stamp = stamp;
                return None;
            }
            let has_grown = pair.is_some_and(|(now, before)| now.starts_with(before));
            unfinished_since = Some(last.begun).filter(|it| has_grown && it.elapsed() < WRITING);
        }
        let copy = bytes.and_then(|bytes| self.copy(&bytes));
        let begun = unfinished_since.unwrap_or_else(Instant::now);
        let content = Content { stamp, copy, begun, cpu: Duration::ZERO };
        Some(Sighting { name, content, replaces_the_last: unfinished_since.is_some() })
    }

    fn copy(&mut self, bytes: &[u8]) -> Option<PathBuf> {
        /// What even the smallest file takes.
        const BLOCK: u64 = 4096;
        self.copies_made += 1;
        self.bytes_copied += BLOCK.max(bytes.len() as u64);
        let path = self.copies.join(self.copies_made.to_string());
        let write = || fs::create_dir_all(&self.copies).and_then(|()| fs::write(&path, bytes));
        (self.bytes_copied <= ALL_COPIES && write().is_ok()).then_some(path)
    }

    fn names(&self) -> Vec<String> {
        let listing = self.base.as_ref().and_then(|_| fs::read_dir(&self.folder).ok());
        let names = listing.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let names = names.filter_map(|name| name.into_string().ok());
        names.filter(|name| self.number(name).is_some()).collect()
    }

    /// `None` if the file is not watched. The one without a number comes last.
    fn number(&self, name: &str) -> Option<u64> {
        match name.strip_prefix(self.base.as_ref()?)? {
            "" => Some(u64::MAX),
            rest => rest.strip_prefix('.')?.parse().ok(),
        }
    }

    fn last(&self, name: &str) -> Option<&Content> {
        self.seen.get(name)?.last()
    }

    fn stamp(&self, name: &str) -> Option<Stamp> {
        let file = self.folder.join(name).metadata().ok().filter(fs::Metadata::is_file)?;
        Some((file.len(), file.modified().ok()?))
    }
}
