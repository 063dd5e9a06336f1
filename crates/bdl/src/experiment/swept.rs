//! The tasks of a sweep, as a folder that `bdl run` and Lab read.
//!
//! A list in the folder has the hash of each file that we wrote, so that the next sweep replaces
//! those and none of the user's.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Write,
    path::{Path, PathBuf},
};

use bdl_exec::Digest;
use bdl_source::Source;
use bdl_store::{write_atomically, write_unsynced};
use itertools::Itertools;

use super::{NamedTask, names::file_name};
use crate::{Result, files::Writer};

/// It has lines as `sha256sum` prints them.
const LIST: &str = ".bdl-sweep";
const SHARED_DOMAIN: &str = "domain.pddl";

/// The changes to the folder, all of which have been found harmless.
#[derive(Default)]
pub(super) struct SweptFiles {
    folder: PathBuf,
    /// By name.
    files: BTreeMap<String, Vec<u8>>,
    /// The list as it was.
    listed: BTreeSet<String>,
    /// Those that would pass for this sweep's tasks, or hide their domain files.
    outdated: Vec<PathBuf>,
}

impl SweptFiles {
    /// Refuses to change a file that we did not write. Tasks that are not from a sweep have no files.
    pub(super) fn check(out: &Path, tasks: &[NamedTask], writer: &Writer) -> Result<Self> {
        let swept = tasks.iter().filter(|task| task.sweep.is_some());
        let swept =
            swept.filter_map(|task| Some((task, task.content.as_ref().ok()?))).collect_vec();
        let Some((first, _)) = swept.first() else { return Ok(Self::default()) };
        let folder = out.join("tasks").join(file_name(&first.domain));

        let has_one_domain =
            swept.iter().map(|(_, content)| content.read().ok().map(|[it, _]| it)).all_equal();
        let mut files = BTreeMap::new();
        for (task, content) in swept {
            let (name, [domain, problem]) = (file_name(&task.problem), content.read()?);
            let domain_name =
                if has_one_domain { SHARED_DOMAIN.into() } else { format!("domain-{name}") };
            files.extend([(domain_name, domain), (name, problem)]);
        }

        let list = Source::read(folder.join(LIST)).map(|list| list.text).unwrap_or_default();
        let listed: BTreeSet<String> = list.lines().map(str::to_owned).collect();
        let mut outdated = Vec::new();
        for entry in folder.read_dir().into_iter().flatten() {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let is_swept = name.contains("-seed-") && name.ends_with(".pddl");
            if !is_swept && name != SHARED_DOMAIN {
                continue;
            }
            let hash = Digest::of_file(&path)?;
            let new = files.get(&name).map(|text| Digest::of_bytes(text));
            if new != Some(hash) && !listed.contains(&line(hash, &name)) {
                writer.refuse(
                    &path,
                    "it is not on the last sweep's list of files, or has been edited",
                )?;
            }
            outdated.extend(new.is_none().then_some(path));
        }
        Ok(Self { folder, files, listed, outdated })
    }

    pub(super) fn write(self) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        fs_err::create_dir_all(&self.folder)?;
        let lines = self.files.iter().map(|(name, text)| line(Digest::of_bytes(text), name));
        let lines: BTreeSet<String> = lines.collect();
        // If this is cut short, the folder has files of both sweeps.
        self.write_list(lines.union(&self.listed))?;
        self.outdated.iter().try_for_each(fs_err::remove_file)?;
        for (name, text) in &self.files {
            write_unsynced(&self.folder.join(name), text)?;
        }
        self.write_list(lines.iter())
    }

    fn write_list<'a>(&self, mut lines: impl Iterator<Item = &'a String>) -> Result<()> {
        let path = self.folder.join(LIST);
        Ok(write_atomically(&path, |file| lines.try_for_each(|line| writeln!(file, "{line}")))?)
    }
}

fn line(hash: Digest, name: &str) -> String {
    format!("{hash}  {name}")
}
