//! Folders that appear whole or not at all.

use std::{
    ffi::OsString,
    io::{self, Write},
    path::{Path, PathBuf},
};

use bdl_store::DRAFT_PREFIX;
use tempfile::TempDir;

use super::{path::nearest_existing, previous};

/// A hidden place in which the subfolders of a folder are filled. Dropping it removes what is left.
pub(crate) struct Draft<'a> {
    out: &'a Path,
    hidden: TempDir,
}

impl<'a> Draft<'a> {
    /// `out` is not made until something is published.
    pub(crate) fn for_folder(out: &'a Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        Ok(Self { out, hidden: builder.prefix(DRAFT_PREFIX).tempdir_in(nearest_existing(out)?)? })
    }

    /// Writes what is to be `out/subfolder/name`.
    pub(crate) fn write(&self, subfolder: &str, name: &str, text: &str) -> io::Result<()> {
        self.write_unsynced(subfolder, name, text)?.sync_data()
    }

    /// The same without waiting for the disk.
    pub(super) fn write_unsynced(
        &self,
        subfolder: &str,
        name: &str,
        text: &str,
    ) -> io::Result<fs_err::File> {
        let path = self.hidden.path().join(subfolder).join(name);
        let mut file = fs_err::File::create(&path).or_else(|_| {
            path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
            fs_err::File::create(&path)
        })?;
        file.write_all(text.as_bytes())?;
        Ok(file)
    }

    /// Moves a subfolder into its place, and returns the hidden name of whatever was there.
    pub(crate) fn publish(&self, subfolder: &str) -> io::Result<Option<PathBuf>> {
        let (new, path) = (self.hidden.path().join(subfolder), self.out.join(subfolder));
        path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
        let is_empty = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if !path.is_symlink() && (is_empty || !path.exists()) {
            return fs_err::rename(new, path).map(|()| None);
        }
        // A visible one would pass for a further domain of the suite.
        let mut hidden_name = OsString::from(".");
        hidden_name.push(path.file_name().unwrap_or_default());
        let old = previous::free_name(&path.with_file_name(hidden_name));
        fs_err::rename(&path, &old)?;
        fs_err::rename(new, &path).inspect_err(|_| drop(fs_err::rename(&old, &path)))?;
        Ok(Some(old))
    }
}
