//! Temporary folders that do not stay for good when their process is killed.

use std::{
    env,
    fs::{self, File},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use rustix::process::geteuid;
use tempfile::TempDir;

const PREFIX: &str = "bdl-";

/// A folder that is removed when this is dropped, or else by [`remove_abandoned_scratch`].
#[derive(Debug)]
pub struct Scratch {
    /// The kernel frees this lock when the process dies. It is closed first, since a network file
    /// system cannot remove a folder with an open file.
    _mark: File,
    folder: TempDir,
}

impl Scratch {
    /// Makes one below a folder.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        let draft = folder.path().join(".draft");
        let mark = fs_err::File::create(&draft)?.into_file();
        // Without a mark, as on a file system that has no locks, nobody else removes the folder.
        if mark.try_lock().is_ok() {
            fs_err::rename(draft, mark_in(folder.path()))?;
        }
        Ok(Self { _mark: mark, folder })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this user's [`Scratch`] folders under `$TMPDIR` whose processes have died.
pub fn remove_abandoned_scratch() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == geteuid().as_raw());
        let mark = || File::options().write(true).open(mark_in(&entry.path()));
        if is_ours && mark().is_ok_and(|mark| mark.try_lock().is_ok()) {
            // What cannot be removed is in nobody's way.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Nodes that share a folder may not see each other's locks, so each looks only at its own marks.
fn mark_in(folder: &Path) -> PathBuf {
    folder.join(format!(".in-use-on-{}", rustix::system::uname().nodename().to_string_lossy()))
}

/// Whether the file system of a folder has no room for another block or file.
pub(crate) fn disk_is_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        let (blocks, files) = match geteuid().is_root() {
            true => (disk.f_bfree, disk.f_ffree),
            false => (disk.f_bavail, disk.f_favail),
        };
        // Some file systems do not count one or the other.
        disk.f_blocks > 0 && blocks == 0 || disk.f_files > 0 && files == 0
    })
}
