//! Names for content, and a memory of those that were expensive to compute.

use std::{
    fmt,
    io::{self, Read},
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::Path,
    time::{Duration, SystemTime},
};

use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Result, Store};

/// A SHA-256 hash. It is shown and serialised as hexadecimal text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(pub(crate) [u8; 32]);

impl Digest {
    /// The hash of a value's JSON.
    ///
    /// # Panics
    /// If the value has no JSON form.
    pub fn of(value: &impl Serialize) -> Self {
        Self::of_bytes(&serde_json::to_vec(value).expect("the value has a JSON form"))
    }

    /// The hash of bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The hash of a file's content.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = fs_err::File::open(path)?;
        let mut hash = Sha256::new();
        let mut buffer = [0; 1 << 16];
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Self(hash.finalize().into())),
                length => hash.update(&buffer[..length]),
            }
        }
    }

    /// The hash of this one followed by more bytes.
    #[must_use]
    pub fn and(self, more: impl AsRef<[u8]>) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(more).finalize().into())
    }

    /// The first 64 bits, for where a rare collision does little harm.
    pub fn short(self) -> u64 {
        u64::from_be_bytes(*self.0.first_chunk().expect("a digest has 32 bytes"))
    }
}

impl From<[u8; 32]> for Digest {
    fn from(hash: [u8; 32]) -> Self {
        Self(hash)
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let halves = self.0.as_chunks().0.iter();
        halves
            .map(|&half| u128::from_be_bytes(half))
            .try_for_each(|half| write!(formatter, "{half:032x}"))
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let byte = |index: usize| u8::from_str_radix(text.get(index..index + 2)?, 16).ok();
        let bytes: Option<Vec<u8>> = (0..text.len()).step_by(2).map(byte).collect();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or("not a SHA-256 hash")
    }
}

/// What changes when a file is written, and is the same on every node that mounts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
}

impl Stamp {
    /// The present stamp of a file.
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = fs_err::metadata(path)?;
        Ok(Self { length: file.len(), modified: file.modified()? })
    }
}

impl Store {
    /// [`Digest::of_file`], which reads a large file only if it has changed since the last time.
    pub fn file_digest(&self, path: &Path) -> Result<Digest> {
        const WORTH_REMEMBERING: u64 = 1 << 20;
        /// A file that changed a moment ago could change again within the same tick of its clock.
        const SETTLED: Duration = Duration::from_secs(2);

        let file = fs_err::metadata(path)?;
        // Unlike the time of modification, the time of change cannot be set back.
        let changed = Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32);
        let age = (SystemTime::UNIX_EPOCH + changed).elapsed().unwrap_or_default();
        if file.len() < WORTH_REMEMBERING || age < SETTLED {
            return Ok(Digest::of_file(path)?);
        }
        let name = path.as_os_str().as_bytes();
        let stamp = format!("{} {} {}", file.len(), file.ino(), changed.as_nanos());
        let query = "SELECT digest FROM digests WHERE path = ? AND stamp = ?";
        let known =
            self.query(|it| it.query_row(query, params![name, stamp], |row| row.get(0)).optional());
        if let Some(digest) = known? {
            return Ok(Digest(digest));
        }
        let digest = Digest::of_file(path)?;
        self.query(|it| {
            it.execute("REPLACE INTO digests VALUES (?, ?, ?)", params![name, stamp, digest.0])
        })?;
        Ok(digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_survives_being_text() {
        let text = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(Digest::of_bytes(b"abc").to_string(), text);
        assert_eq!(Digest::try_from(text.to_owned()), Ok(Digest::of_bytes(b"abc")));
        assert!(Digest::try_from(text[2..].to_owned()).is_err());
    }
}
