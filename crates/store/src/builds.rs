//! Planners that were built from source. They lie in the store, which a cluster's nodes can see.
//!
//! ```text
//! builds/NAME/checkout/   the source, built in place, since builds may hold their own path
//! builds/NAME/build.log
//! builds/NAME/finished    written last, with the path at which the build was made
//! builds/NAME.lock        held while building; its time is that of the last use
//! builds/revisions/       the commit that each revision stood for when it was last used
//! ```

use std::{
    fs::TryLockError,
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
    time::SystemTime,
};

use fs_err::{File, OpenOptions};

use crate::{Digest, database::create_folder, write_atomically, write_unsynced};

const BUILDS: &str = "builds";
const LOCK: &str = "lock";

/// The place of one build, which need not exist.
#[derive(Clone, Debug)]
pub struct Build {
    folder: PathBuf,
}

impl Build {
    /// The build with this name in a store. Nothing is written.
    pub fn new(store: &Path, name: &str) -> io::Result<Self> {
        let store = store.canonicalize().or_else(|_| path::absolute(store))?;
        Ok(Self { folder: store.join(BUILDS).join(name) })
    }

    /// The same, in a store that is made if there is none.
    pub fn create(store: &Path, name: &str) -> io::Result<Self> {
        create_folder(store)?;
        fs_err::create_dir_all(store.join(BUILDS))?;
        Self::new(store, name)
    }

    /// All builds in a store, finished or not.
    pub fn all(store: &Path) -> io::Result<Vec<Self>> {
        let folders = store.join(BUILDS).read_dir().into_iter().flatten().flatten();
        let builds = folders.map(|it| Self::new(store, &it.file_name().to_string_lossy()));
        let builds: Vec<Self> = builds.collect::<io::Result<_>>()?;
        Ok(builds.into_iter().filter(|build| build.lock_file().exists()).collect())
    }

    /// The folder of the source and of what is built from it.
    pub fn checkout(&self) -> PathBuf {
        self.folder.join("checkout")
    }

    /// The file for what the build prints.
    pub fn log(&self) -> PathBuf {
        self.folder.join("build.log")
    }

    /// A file that stays as it is for as long as the build does.
    pub fn mark(&self) -> PathBuf {
        self.folder.join("finished")
    }

    /// Whether it was finished, and has not been moved since.
    pub fn is_finished(&self) -> bool {
        fs_err::read(self.mark()).is_ok_and(|it| it == self.folder.as_os_str().as_encoded_bytes())
    }

    /// The right to change it, for as long as the file is open. None if another process has that.
    pub fn try_lock(&self) -> io::Result<Option<File>> {
        let lock = OpenOptions::new().append(true).create(true).open(self.lock_file())?;
        // On a file system without locks, the build is merely unguarded.
        let is_taken = matches!(lock.file().try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then_some(lock))
    }

    /// Notes that it is used now. Only the lock's owner can, and for others it does not matter.
    pub fn touch(lock: &File) {
        let _ = lock.file().set_modified(SystemTime::now());
    }

    /// When it was last used.
    pub fn last_used(&self) -> io::Result<SystemTime> {
        fs_err::metadata(self.lock_file())?.modified()
    }

    /// Removes it. The caller has the lock.
    pub fn remove(&self) -> io::Result<()> {
        // The mark goes first, so that no part of a build passes for the whole.
        [fs_err::remove_file(self.mark()), fs_err::remove_dir_all(&self.folder)]
            .into_iter()
            .filter(|removal| !matches!(removal, Err(it) if it.kind() == ErrorKind::NotFound))
            .collect()
    }

    /// Declares it finished. The caller has the lock.
    pub fn finish(&self) -> io::Result<()> {
        let folder = self.folder.as_os_str().as_encoded_bytes();
        write_atomically(&self.mark(), |file| file.write_all(folder))
    }

    /// Notes that a revision stands for this build's commit, and gives the one that it stood for before.
    pub fn stand_for(&self, revision: Digest, commit: &str) -> io::Result<Option<String>> {
        let folder = self.folder.with_file_name("revisions");
        let file = folder.join(format!("{:016x}", revision.short()));
        let before = fs_err::read_to_string(&file).ok();
        if before.as_deref() != Some(commit) {
            fs_err::create_dir_all(&folder)?;
            write_unsynced(&file, commit)?;
        }
        Ok(before)
    }

    fn lock_file(&self) -> PathBuf {
        self.folder.with_added_extension(LOCK)
    }
}
