//! The results of finished steps, from which a run resumes.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::Result;
use bdl_checkout::data;
use serde::{Serialize, de::DeserializeOwned};

use super::files::{checksum, checksum_of, replace};

/// A folder with a file for each step. No other program or data ever gets these results.
pub(super) struct Saved {
    folder: PathBuf,
    /// Stands for all that the results rest on. Public files need no share in it, as the table of
    /// their checksums has one.
    identity: String,
}

impl Saved {
    pub(super) fn new(folder: &Path) -> Result<Self> {
        let mut identity = checksum_of(&env::current_exe()?)?;
        // Unless it is named, the `bdl` command is built from the same library as this program.
        if let Some(command) = env::var_os("BDL") {
            identity += &checksum_of(command.as_ref())?;
        }
        let tables = glob::Pattern::escape(&data::path("").to_string_lossy()) + "/**/*.*";
        for table in glob::glob(&tables)? {
            identity += &checksum_of(&table?)?;
        }
        Ok(Self { folder: folder.to_owned(), identity })
    }

    /// A result that cannot be read counts as missing, since it can be computed again.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs_err::read(self.path(key)).ok()?).ok()
    }

    pub(super) fn put(&self, key: &str, result: &impl Serialize) -> Result<()> {
        replace(&self.path(key), &serde_json::to_vec(result)?)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(checksum(format!("{} {key}", self.identity).as_bytes()) + ".json")
    }
}

#[test]
fn a_result_is_kept_only_for_its_own_key_and_program() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |identity: &str| Saved { folder: folder.path().into(), identity: identity.into() };
    saved("old").put("step", &0.1).unwrap();
    assert_eq!(saved("old").get("step"), Some(0.1));
    assert_eq!(saved("old").get::<f64>("other step"), None);
    assert_eq!(saved("new").get::<f64>("step"), None);
    fs_err::write(saved("old").path("step"), "[0.").unwrap();
    assert_eq!(saved("old").get::<f64>("step"), None);
}
