//! A folder that one command writes as a whole, and that a file in it marks as ours.

use std::path::{self, Path, PathBuf};

use super::{Draft, Writer, check_folder};
use crate::{Error, Result};

pub(crate) struct WholeFolder {
    shown: PathBuf,
    parent: PathBuf,
    name: String,
    writer: Writer,
}

impl WholeFolder {
    /// Refuses a folder that has files, and none named `marker`.
    pub(crate) fn claim(folder: &Path, marker: &str, writer: Writer) -> Result<Self> {
        let path = folder.canonicalize().or_else(|_| path::absolute(folder))?;
        let Some((parent, name)) =
            path.parent().zip(path.file_name().and_then(|name| name.to_str()))
        else {
            return Err(Error::input(format_args!("cannot write to `{}`", folder.display())));
        };
        check_folder(parent, folder)?;
        let is_empty = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if path.exists() && !is_empty && !path.join(marker).exists() {
            writer.refuse(folder, format_args!("it is there, and has no `{marker}`"))?;
        }
        Ok(Self { shown: folder.into(), parent: parent.into(), name: name.into(), writer })
    }

    /// Writes the files, each with its path in the folder. What it held is kept under a hidden name,
    /// unless that is the same.
    pub(crate) fn write(&self, files: &[(String, impl AsRef<str>)]) -> Result<()> {
        let folder = self.parent.join(&self.name);
        if files.iter().all(|(name, text)| {
            fs_err::read(folder.join(name)).is_ok_and(|old| old == text.as_ref().as_bytes())
        }) {
            return Ok(());
        }
        let draft = Draft::for_folder(&self.parent)?;
        for (name, text) in files {
            draft.write_unsynced(&self.name, name, text.as_ref())?;
        }
        if let Some(old) = draft.publish(&self.name)? {
            self.writer.tell_of_copy(&self.shown, &old);
        }
        Ok(())
    }
}
