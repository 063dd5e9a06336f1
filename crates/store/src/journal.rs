//! What one command has done so far, so that it can be resumed, and by one process at a time.
//!
//! A journal is two files: entries, a line of JSON each, and a small state that is replaced as a
//! whole. The lock is on the first, and the kernel frees it when its holder dies.

use std::{
    fs::TryLockError,
    io::{self, ErrorKind, Read, Seek, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use fs_err::{File, OpenOptions};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Digest, Result, Store, write_atomically};

const JOURNALS: &str = "journals";
const ENTRIES: &str = "jsonl";
pub(crate) const STATE: &str = "json";

/// The journal of one command, locked for as long as this lives.
#[derive(Debug)]
pub struct Journal {
    entries: File,
    work: Work,
    state_file: PathBuf,
    written: Instant,
}

/// The state of a journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Work {
    /// Says to the user which command this is.
    pub title: String,
    /// See [`Journal::attempt`].
    pub attempt: String,
    /// Whether the command came to its end.
    pub finished: bool,
    /// Steps done, in a unit of the command's choice.
    pub done: u64,
    /// Steps in all, or 0 if the command has not said.
    pub total: u64,
    /// When this was last written.
    pub updated: SystemTime,
    /// What this attempt was asked to make again.
    #[serde(default)]
    pub rerun: Option<Rerun>,
    /// Whether a process holds the journal now.
    #[serde(skip)]
    pub running: bool,
}

/// A request to make saved runs again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rerun {
    /// Which ones, in the user's words.
    pub what: Vec<String>,
    /// When it was first made. Later runs are its answers, so a resumed command keeps them.
    pub since: SystemTime,
}

impl Store {
    /// Opens or begins the journal with this key, unless another process holds it.
    pub fn try_journal(&self, key: Digest, title: &str) -> Result<Option<Journal>> {
        let state_file = self.state_file(key);
        fs_err::create_dir_all(self.folder.join(JOURNALS))?;
        let path = state_file.with_extension(ENTRIES);
        let mut entries = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        if is_held(entries.file().try_lock())? {
            return Ok(None);
        }
        drop_torn_line(&mut entries)?;
        let work = match read_state(&state_file)? {
            Some(work) => Work { title: title.to_owned(), ..work },
            None => {
                if state_file.exists() {
                    self.tell("warning: this command's journal is damaged, so it goes on from the saved runs");
                }
                // Nothing says which attempt they are from.
                entries.set_len(0)?;
                Work::new(title)
            }
        };
        let mut journal = Journal { entries, work, state_file, written: Instant::now() };
        journal.write_state()?;
        Ok(Some(journal))
    }

    /// The state of the journal with this key, if there is one. It takes no lock.
    pub fn work(&self, key: Digest) -> Result<Option<Work>> {
        Ok(read_state(&self.state_file(key))?)
    }

    /// The state of every journal that is whole or in use, oldest first.
    pub fn all_work(&self) -> Result<Vec<Work>> {
        let mut all = Vec::new();
        for path in self.journal_files()? {
            let running = is_held(File::open(&path)?.file().try_lock_shared())?;
            let work = read_state(&path.with_extension(STATE))?;
            let work = work.or_else(|| running.then(|| Work::new("another command")));
            all.extend(work.map(|work| Work { running, ..work }));
        }
        all.sort_by_key(|work| work.updated);
        Ok(all)
    }

    /// The file of entries of every journal.
    pub(crate) fn journal_files(&self) -> io::Result<Vec<PathBuf>> {
        let folder = self.folder.join(JOURNALS);
        let listing = folder.exists().then(|| fs_err::read_dir(folder)).transpose()?;
        let paths = listing.into_iter().flatten().map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == ENTRIES));
        Ok(paths)
    }

    fn state_file(&self, key: Digest) -> PathBuf {
        self.folder.join(JOURNALS).join(format!("{key}.{STATE}"))
    }
}

impl Journal {
    /// The entries in the order in which they were appended. A damaged one is removed, and so are
    /// all that follow it.
    pub fn entries<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        // A second handle would release the lock on some network file systems when it is closed.
        let (mut file, mut bytes) = (&self.entries, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        let (mut entries, mut whole) = (Vec::new(), 0);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let Ok(entry) = serde_json::from_slice(line) else {
                file.set_len(whole)?;
                break;
            };
            entries.push(entry);
            whole += line.len() as u64;
        }
        Ok(entries)
    }

    /// Adds an entry. It survives the death of this process. If the machine fails, the latest
    /// entries may be lost, but never the runs that they speak of.
    pub fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry).map_err(io::Error::from)? + "\n";
        Ok(self.entries.write_all(line.as_bytes())?)
    }

    /// A name for this pass through the command. It lasts through resumptions, until a restart.
    pub fn attempt(&self) -> &str {
        &self.work.attempt
    }

    /// Whether [`Journal::finish`] was called in this attempt.
    pub fn is_finished(&self) -> bool {
        self.work.finished
    }

    /// Notes that the command came to its end. The entries stay.
    pub fn finish(&mut self) -> Result<()> {
        self.work.finished = true;
        Ok(self.write_state()?)
    }

    /// Notes that a finished command has work to do again, in the same attempt.
    pub fn reopen(&mut self) -> Result<()> {
        self.work.finished = false;
        Ok(self.write_state()?)
    }

    /// See [`Work::rerun`].
    pub fn rerun(&self) -> Option<&Rerun> {
        self.work.rerun.as_ref()
    }

    /// Notes which runs the command is to make again. A new request makes all entries void.
    pub fn set_rerun(&mut self, what: &[String]) -> Result<()> {
        let rerun = self.work.rerun_of(what);
        if rerun.is_some() && self.rerun().is_none_or(|earlier| earlier.what != what) {
            self.entries.set_len(0)?;
            self.work.rerun = rerun;
            self.reopen()?;
        } else if rerun.is_none() && self.work.rerun.take().is_some() {
            self.write_state()?;
        }
        Ok(())
    }

    /// Forgets all entries, and begins a new attempt.
    pub fn restart(&mut self) -> Result<()> {
        self.entries.set_len(0)?;
        self.work = Work::new(&self.work.title);
        Ok(self.write_state()?)
    }

    /// Notes how far the command is, for those who ask. It is cheap enough to call at every step.
    pub fn set_progress(&mut self, done: u64, total: u64) -> Result<()> {
        const FRESH_ENOUGH: Duration = Duration::from_secs(1);
        let due = total != self.work.total || self.written.elapsed() > FRESH_ENOUGH;
        (self.work.done, self.work.total) = (done, total);
        if due {
            self.write_state()?;
        }
        Ok(())
    }

    fn write_state(&mut self) -> io::Result<()> {
        (self.work.updated, self.written) = (SystemTime::now(), Instant::now());
        write_atomically(&self.state_file, |file| Ok(serde_json::to_writer(file, &self.work)?))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.work.finished {
            // Only the latest progress is at stake.
            let _ = self.write_state();
        }
    }
}

impl Rerun {
    /// A request that is made now, unless it names nothing.
    pub fn new(what: &[String]) -> Option<Self> {
        (!what.is_empty()).then(|| Self { what: what.to_vec(), since: SystemTime::now() })
    }
}

impl Work {
    /// The request that is under way if it is the same, or else a new one.
    pub fn rerun_of(&self, what: &[String]) -> Option<Rerun> {
        self.rerun.clone().filter(|earlier| earlier.what == what).or_else(|| Rerun::new(what))
    }

    fn new(title: &str) -> Self {
        let updated = SystemTime::now();
        let attempt = format!("{:016x}", Digest::of(&(title, updated, std::process::id())).short());
        let title = title.to_owned();
        Self {
            title,
            attempt,
            finished: false,
            done: 0,
            total: 0,
            updated,
            rerun: None,
            running: false,
        }
    }
}

pub(crate) fn is_held(locking: Result<(), TryLockError>) -> io::Result<bool> {
    match locking {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(error)) => Err(io::Error::other(format!(
            "cannot lock a file in the store: {error}\nhelp: put --store on a file system with locks"
        ))),
    }
}

/// `None` if it is missing or damaged. A journal only saves time, since the runs are in the database.
pub(crate) fn read_state(path: &Path) -> io::Result<Option<Work>> {
    match fs_err::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(serde_json::from_slice(&bytes?).ok()),
    }
}

/// A process that died while appending may have left the beginning of a line.
fn drop_torn_line(entries: &mut File) -> io::Result<()> {
    let mut bytes = Vec::new();
    entries.read_to_end(&mut bytes)?;
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    if whole < bytes.len() { entries.set_len(whole as u64) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_has_one_holder_and_survives_torn_and_damaged_entries() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let open = || store.try_journal(Digest::of(&"key"), "title").unwrap();
        let mut journal = open().unwrap();
        let attempt = journal.attempt().to_owned();
        journal.append(&[1]).unwrap();
        journal.entries.write_all(b"[2").unwrap();
        assert!(open().is_none());
        assert!(store.all_work().unwrap()[0].running);
        drop(journal);
        assert!(!store.all_work().unwrap()[0].running);

        let mut journal = open().unwrap();
        journal.append(&[3]).unwrap();
        assert_eq!(journal.entries::<[u8; 1]>().unwrap(), [[1], [3]]);
        assert_eq!(journal.attempt(), attempt);
        journal.entries.write_all(b"\xff\n[4]\n").unwrap();
        assert_eq!(journal.entries::<[u8; 1]>().unwrap(), [[1], [3]]);
        journal.append(&[5]).unwrap();
        assert_eq!(journal.entries::<[u8; 1]>().unwrap(), [[1], [3], [5]]);
        journal.finish().unwrap();
        drop(journal);

        let mut journal = open().unwrap();
        assert!(journal.is_finished());
        journal.restart().unwrap();
        assert!(!journal.is_finished() && journal.attempt() != attempt);
        assert!(journal.entries::<[u8; 1]>().unwrap().is_empty());
    }
}
