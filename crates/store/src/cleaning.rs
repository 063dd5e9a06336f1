//! Removing runs and journals, and giving their space back.

use std::collections::HashSet;

use fs_err::File;
use rusqlite::TransactionBehavior;
use serde::de::DeserializeOwned;

use crate::{
    DATABASE, Result, Store, failed_in,
    journal::{STATE, is_held, read_state},
    runs::Failure,
};

impl Store {
    /// The ids of the runs that pass a test, which gets each run and the attempt that it is bound to.
    pub fn runs_where<T: DeserializeOwned>(
        &self,
        test: impl Fn(&T, Option<&str>) -> bool,
    ) -> Result<Vec<i64>> {
        let find = || -> Result<_, Failure> {
            let mut query = self.database.prepare("SELECT id, record, attempt FROM runs")?;
            let (mut rows, mut ids) = (query.query([])?, Vec::new());
            while let Some(row) = rows.next()? {
                let run = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
                if test(&run, row.get_ref(2)?.as_str_or_null()?) {
                    ids.push(row.get(0)?);
                }
            }
            Ok(ids)
        };
        find().map_err(failed_in(&self.folder))
    }

    /// Removes all of these runs or none, and shrinks the file.
    pub fn remove_runs(&mut self, ids: &[i64]) -> Result<()> {
        let mut remove = || -> Result<(), Failure> {
            let ids = serde_json::to_string(ids)?;
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for table in ["runs", "outputs"] {
                let chosen = "id IN (SELECT value FROM json_each(?))";
                change.execute(&format!("DELETE FROM {table} WHERE {chosen}"), [&ids])?;
            }
            change.commit()?;
            // The rollback journal is kept between commits, and is as large as the largest was.
            Ok(self.database.execute_batch("PRAGMA journal_size_limit = 0; VACUUM")?)
        };
        remove().map_err(failed_in(&self.folder))
    }

    /// Removes the journals of these attempts, unless a process holds them.
    pub fn remove_journals(&self, attempts: &HashSet<&str>) -> Result<()> {
        for entries in self.journal_files()? {
            let state = entries.with_extension(STATE);
            if read_state(&state)?.is_some_and(|work| attempts.contains(&*work.attempt)) {
                let lock = File::options().append(true).open(&entries)?;
                if !is_held(lock.file().try_lock())? {
                    fs_err::remove_file(state)?;
                    fs_err::remove_file(entries)?;
                }
            }
        }
        Ok(())
    }

    /// The size of the file that holds the runs.
    pub fn bytes(&self) -> Result<u64> {
        Ok(fs_err::metadata(self.folder.join(DATABASE))?.len())
    }
}
