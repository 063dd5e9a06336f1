//! Writing whole suites under an encoding, for other tools to run.

use std::{
    collections::BTreeSet,
    fs::Permissions,
    os::unix::fs::PermissionsExt,
    path::{self, Path},
};

use bdl_formats::suite::SuiteTask;
use itertools::Itertools;

use super::EncodingFile;
use crate::{Error, Result, planning::Task};

impl EncodingFile {
    /// Writes the changed tasks to `out/<domain>/`, all or none. `out` must be new or empty.
    /// Returns a message for each domain that is written unchanged.
    pub fn export(&self, tasks: &[SuiteTask], out: &Path) -> Result<BTreeSet<String>> {
        if out.exists() && fs_err::read_dir(out)?.next().is_some() {
            return Err(Error::input(format_args!(
                "`{}` is not empty\nhelp: choose another folder for --out, or remove it",
                out.display()
            )));
        }
        let out = path::absolute(out)?;
        let parent = out.parent().unwrap_or(&out);
        fs_err::create_dir_all(parent)?;
        // The user's umask decides who may read the folder, as for any other.
        let draft = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o777))
            .tempdir_in(parent)?;

        let mut omissions = Vec::new();
        for neighbours in tasks.chunk_by(|a, b| a.domain == b.domain) {
            let folder = draft.path().join(&neighbours[0].domain);
            fs_err::create_dir_all(&folder)?;
            let mut domains = Vec::new();
            for SuiteTask { problem: name, domain_file, problem_file, .. } in neighbours {
                let task = Task::read(domain_file, problem_file)?;
                omissions.extend(self.omission(&task));
                let [domain, problem] = self.apply(&task)?.to_pddl();
                fs_err::write(folder.join(name), problem)?;
                domains.push((name, domain));
            }
            match domains.iter().map(|(_, text)| text).all_equal_value() {
                Ok(shared) => fs_err::write(folder.join("domain.pddl"), shared)?,
                Err(_) => domains.iter().try_for_each(|(name, text)| {
                    fs_err::write(folder.join(format!("domain-{name}")), text)
                })?,
            }
        }
        if let Some(omission) = omissions.first().filter(|_| omissions.len() == tasks.len()) {
            return Err(Error::input(omission));
        }
        fs_err::rename(draft.path(), &out)?;
        Ok(omissions.into_iter().collect())
    }
}
