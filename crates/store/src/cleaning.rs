//! Removing runs and journals, and giving their space back.

use std::collections::HashSet;

use fs_err::File;
use serde::de::DeserializeOwned;

use crate::{
    Result, SET_ASIDE, Saved, Store,
    database::DATABASE,
    journal::{STATE, is_held, read_state},
};

impl Store {
    /// The ids of the runs to remove, and how many others there are. The first are those that pass a
    /// test, those that are set aside, and those that are damaged.
    pub fn unwanted_runs<T: DeserializeOwned>(
        &self,
        test: impl Fn(&Saved<T>) -> bool,
    ) -> Result<(Vec<i64>, u64)> {
        self.query(|database| {
            let mut query = database.prepare("SELECT attempt, record, id FROM runs")?;
            let (mut rows, mut ids, mut others) = (query.query([])?, Vec::new(), 0);
            while let Some(row) = rows.next()? {
                match Saved::read(row) {
                    Some(it) if it.attempt.as_deref() != Some(SET_ASIDE) && !test(&it) => {
                        others += 1
                    }
                    _ => ids.push(row.get(2)?),
                }
            }
            Ok((ids, others))
        })
    }

    /// Removes all of these runs or none, and shrinks the file.
    pub fn remove_runs(&mut self, ids: &[i64]) -> Result<()> {
        let ids = serde_json::Value::from(ids).to_string();
        self.change(|change| {
            ["runs", "outputs"].iter().try_for_each(|table| {
                let chosen = "id IN (SELECT value FROM json_each(?))";
                change.execute(&format!("DELETE FROM {table} WHERE {chosen}"), [&ids]).map(drop)
            })
        })?;
        // The rollback journal is kept between commits, and is as large as the largest was.
        self.query(|database| database.execute_batch("PRAGMA journal_size_limit = 0; VACUUM"))
    }

    /// Removes the journals of these attempts and all damaged ones, unless a process holds them.
    pub fn remove_journals(&self, attempts: &HashSet<&str>) -> Result<()> {
        for entries in self.journal_files()? {
            let state = entries.with_extension(STATE);
            if read_state(&state)?.is_none_or(|work| attempts.contains(&*work.attempt)) {
                let lock = File::options().append(true).open(&entries)?;
                if !is_held(lock.file().try_lock())? {
                    state.exists().then(|| fs_err::remove_file(state)).transpose()?;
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
