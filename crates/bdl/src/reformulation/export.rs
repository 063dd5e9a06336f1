//! Writing whole suites under an encoding, for other tools to run.

use std::{collections::BTreeSet, path::Path};

use bdl_formats::suite::SuiteTask;
use bdl_store::DRAFT_PREFIX;
use itertools::Itertools;

use super::EncodingFile;
use crate::{
    Error, Result,
    files::{self, Draft, Writer},
    planning::Task,
};

impl EncodingFile {
    /// Writes the changed tasks to `out/<domain>/`, all or none. Unless the writer forces it, `out`
    /// must be new or empty. Returns a message for each domain that is written unchanged.
    pub fn export(
        &self,
        tasks: &[SuiteTask],
        out: &Path,
        writer: &Writer,
    ) -> Result<BTreeSet<String>> {
        files::check_folder(out, out)?;
        let mut names = out.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
        if names.any(|name| !name.to_string_lossy().starts_with(DRAFT_PREFIX)) {
            writer.refuse(out, "it is not empty")?;
        }
        let draft = Draft::for_folder(out)?;
        let mut omissions = Vec::new();
        for neighbours in tasks.chunk_by(|a, b| a.domain == b.domain) {
            let folder = &neighbours[0].domain;
            let mut domains = Vec::new();
            for SuiteTask { problem: name, domain_file, problem_file, .. } in neighbours {
                let task = Task::read(domain_file, problem_file)?;
                omissions.extend(self.omission(&task));
                let [domain, problem] = self.apply(&task)?.to_pddl();
                let path = format!("{folder}/{name}");
                let (inner, name) = path.rsplit_once('/').expect("a slash was just put in");
                draft.write(inner, name, &problem)?;
                domains.push(((inner.to_owned(), format!("domain-{name}")), domain));
            }
            match domains.iter().map(|(_, text)| text).all_equal_value() {
                Ok(shared) => draft.write(folder, "domain.pddl", shared)?,
                Err(_) => domains
                    .iter()
                    .try_for_each(|((inner, name), text)| draft.write(inner, name, text))?,
            }
        }
        if let Some(omission) = omissions.first().filter(|_| omissions.len() == tasks.len()) {
            return Err(Error::input(omission));
        }
        for folder in tasks.iter().filter_map(|task| task.domain.split('/').next()).unique() {
            if let Some(old) = draft.publish(folder)? {
                writer.tell_of_copy(&out.join(folder), &old);
            }
        }
        Ok(omissions.into_iter().collect())
    }
}
