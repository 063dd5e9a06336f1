//! Facts that a store vouches for, such as that it built a set. Each is an empty file.

use std::path::PathBuf;

use crate::{Digest, Result, Store};

const MARKS: &str = "marks";

impl Store {
    /// Remembers a fact for good.
    pub fn mark(&self, fact: Digest) -> Result<()> {
        fs_err::create_dir_all(self.folder.join(MARKS))?;
        Ok(fs_err::write(self.mark_file(fact), "")?)
    }

    /// Whether [`Self::mark`] was given this fact.
    pub fn is_marked(&self, fact: Digest) -> bool {
        self.mark_file(fact).exists()
    }

    fn mark_file(&self, fact: Digest) -> PathBuf {
        self.folder.join(MARKS).join(fact.to_string())
    }
}
