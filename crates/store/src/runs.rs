//! Saving runs and finding them again.

use rusqlite::{OptionalExtension, TransactionBehavior, params};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Digest, Result, Store, failed_in};

/// The attempt of a record that no command is to find.
pub const SET_ASIDE: &str = "set aside";

/// A run as the store sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record<T> {
    /// What was run. Several records may share a key.
    pub key: Digest,
    /// Unique to this run. A record that is saved twice is kept once.
    pub id: i64,
    /// If set, only this [attempt](crate::Journal::attempt) finds the record.
    pub attempt: Option<String>,
    /// What is read whenever the run is looked up.
    pub run: T,
    /// What is read only on request.
    pub output: Output,
}

/// The bulky part of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    /// The best plan, or else the one that was rejected.
    pub plan: Option<String>,
    /// What the planner printed. It is not text, so whoever serialises a record must add it.
    #[serde(skip)]
    pub log: Vec<u8>,
}

pub(crate) type Failure = Box<dyn std::error::Error>;

impl Store {
    /// Saves all of the records or none, and returns once they are on disk.
    pub fn save<T: Serialize>(&mut self, records: &[Record<T>]) -> Result<()> {
        let mut save = || -> Result<(), Failure> {
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for Record { key, id, attempt, run, output } in records {
                change
                    .prepare_cached("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)")?
                    .execute(params![key.0, id, attempt, serde_json::to_string(run)?])?;
                change
                    .prepare_cached("INSERT OR IGNORE INTO outputs VALUES (?, ?, ?)")?
                    .execute(params![id, output.plan, output.log])?;
            }
            Ok(change.commit()?)
        };
        save().map_err(failed_in(&self.folder))
    }

    /// For each key, the runs that an attempt may see, in order of their ids. One call takes the
    /// file's lock once, which is most of what a single key costs.
    pub fn find<T: DeserializeOwned>(&self, keys: &[Digest], attempt: &str) -> Result<Vec<Vec<T>>> {
        let find = || -> Result<_, Failure> {
            let reading = self.database.unchecked_transaction()?;
            let mut query = reading.prepare_cached(
                "SELECT record FROM runs WHERE key = ? AND (attempt IS NULL OR attempt = ?) ORDER BY id",
            )?;
            let parse = |row: &rusqlite::Row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?);
            keys.iter()
                .map(|key| query.query_and_then(params![key.0, attempt], parse)?.collect())
                .collect()
        };
        find().map_err(failed_in(&self.folder))
    }

    /// The plan and log of a run.
    pub fn output(&self, id: i64) -> Result<Output> {
        let read = |row: &rusqlite::Row| Ok(Output { plan: row.get(0)?, log: row.get(1)? });
        self.database
            .prepare_cached("SELECT plan, log FROM outputs WHERE id = ?")
            .and_then(|mut query| query.query_row([id], read).optional())
            .map(Option::unwrap_or_default)
            .map_err(failed_in(&self.folder))
    }

    /// How many runs there are.
    pub fn count(&self) -> Result<u64> {
        let count = self.database.query_row("SELECT count(*) FROM outputs", [], |row| row.get(0));
        count.map(i64::unsigned_abs).map_err(failed_in(&self.folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(id: i64, attempt: Option<&str>) -> Record<i64> {
        let output = Output { plan: None, log: vec![0xff; 9000] };
        Record { key: Digest::of(&"key"), id, attempt: attempt.map(Into::into), run: id, output }
    }

    #[test]
    fn a_run_is_kept_once_and_seen_only_by_its_attempt() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        store.save(&[record(2, None), record(1, Some("a")), record(3, Some("b"))]).unwrap();
        store.save(&[record(2, None)]).unwrap();
        let found = store.find::<i64>(&[Digest::of(&"key"), Digest::of(&"other")], "a").unwrap();
        assert_eq!(found, [vec![1, 2], vec![]]);
        assert_eq!(store.output(2).unwrap(), record(2, None).output);
        assert_eq!(store.count().unwrap(), 3);
    }

    #[test]
    fn writers_that_start_together_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    let mut store = Store::open(folder).unwrap();
                    (0..10).for_each(|run| store.save(&[record(10 * writer + run, None)]).unwrap());
                });
            }
        });
        assert_eq!(Store::open(folder).unwrap().count().unwrap(), 40);
    }

    #[test]
    fn a_full_database_says_so_and_keeps_its_runs() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        store.database.pragma_update(None, "max_page_count", 20).unwrap();
        let (saved, error) =
            (0..).find_map(|id| Some((id, store.save(&[record(id, None)]).err()?))).unwrap();
        assert!(error.to_string().ends_with("database or disk is full"), "{error}");
        assert_eq!(Store::open(folder.path()).unwrap().count().unwrap(), saved as u64);
    }
}
