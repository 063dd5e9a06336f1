//! Saving runs and finding them again.

use std::io;

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Digest, Result, Store};

/// The attempt of a record that no command is to find.
pub const SET_ASIDE: &str = "set aside";

/// A run as the store sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record<T> {
    /// What was run. Several records may share a key.
    pub key: Digest,
    /// Unique to this run. A record that is saved twice is kept once.
    pub id: i64,
    /// The [attempt](crate::Journal::attempt) that made it, if others cannot simply rely on it.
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

/// A run that was found.
#[derive(Debug, PartialEq)]
pub struct Saved<T> {
    /// See [`Record::attempt`].
    pub attempt: Option<String>,
    /// See [`Record::run`].
    pub run: T,
}

impl<T: DeserializeOwned> Saved<T> {
    /// From the columns `attempt` and `record`. A damaged record is as good as none.
    pub(crate) fn read(row: &Row) -> Option<Self> {
        let run = serde_json::from_str(row.get_ref(1).ok()?.as_str().ok()?).ok()?;
        Some(Self { attempt: row.get(0).ok()?, run })
    }
}

impl Store {
    /// Saves all of the records or none, and returns once they are on disk.
    pub fn save<T: Serialize>(&mut self, records: &[Record<T>]) -> Result<()> {
        let texts = records.iter().map(|record| serde_json::to_string(&record.run));
        let texts = texts.collect::<Result<Vec<_>, _>>().map_err(io::Error::from)?;
        self.change(|change| {
            for (Record { key, id, attempt, output, .. }, text) in records.iter().zip(&texts) {
                change
                    .prepare_cached("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)")?
                    .execute(params![key.0, id, attempt, text])?;
                change
                    .prepare_cached("INSERT OR IGNORE INTO outputs VALUES (?, ?, ?)")?
                    .execute(params![id, output.plan, output.log])?;
            }
            Ok(())
        })
    }

    /// For each key, the runs that are not set aside, in order of their ids. One call takes the
    /// file's lock once, which is most of what a single key costs.
    pub fn find<T: DeserializeOwned>(&self, keys: &[Digest]) -> Result<Vec<Vec<Saved<T>>>> {
        self.query(|database| {
            let reading = database.unchecked_transaction()?;
            let mut query = reading.prepare_cached(
                "SELECT attempt, record FROM runs WHERE key = ? AND attempt IS NOT ? ORDER BY id",
            )?;
            let find = |key: &Digest| {
                let rows =
                    query.query_map(params![key.0, SET_ASIDE], |row| Ok(Saved::read(row)))?;
                rows.filter_map(Result::transpose).collect()
            };
            keys.iter().map(find).collect()
        })
    }

    /// Hides the runs with these keys and ids from all commands. They stay until a cleaning.
    pub fn set_aside(&self, runs: &[(Digest, i64)]) -> Result<()> {
        if runs.is_empty() {
            return Ok(());
        }
        self.change(|change| {
            let mut update =
                change.prepare("UPDATE runs SET attempt = ? WHERE key = ? AND id = ?")?;
            runs.iter()
                .try_for_each(|(key, id)| update.execute(params![SET_ASIDE, key.0, id]).map(drop))
        })
    }

    /// The plan and log of a run.
    pub fn output(&self, id: i64) -> Result<Output> {
        let read = |row: &Row| Ok(Output { plan: row.get(0)?, log: row.get(1)? });
        self.query(|database| {
            let mut query =
                database.prepare_cached("SELECT plan, log FROM outputs WHERE id = ?")?;
            Ok(query.query_row([id], read).optional()?.unwrap_or_default())
        })
    }

    /// How many runs there are, without those that are set aside.
    pub fn count(&self) -> Result<u64> {
        let query = "SELECT count(*) FROM runs WHERE attempt IS NOT ?";
        self.query(|it| it.query_row(query, [SET_ASIDE], |row| row.get(0))).map(i64::unsigned_abs)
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
    fn a_run_is_kept_once_and_found_until_it_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        store.save(&[record(2, None), record(1, Some("a")), record(3, Some("b"))]).unwrap();
        store.save(&[record(2, None)]).unwrap();
        store.set_aside(&[(Digest::of(&"key"), 3)]).unwrap();
        let found = store.find::<i64>(&[Digest::of(&"key"), Digest::of(&"other")]).unwrap();
        let kept =
            vec![Saved { attempt: Some("a".into()), run: 1 }, Saved { attempt: None, run: 2 }];
        assert_eq!(found, [kept, vec![]]);
        assert_eq!(store.output(2).unwrap(), record(2, None).output);
        assert_eq!(store.count().unwrap(), 2);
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
        store.query(|it| it.pragma_update(None, "max_page_count", 20)).unwrap();
        let (saved, error) =
            (0..).find_map(|id| Some((id, store.save(&[record(id, None)]).err()?))).unwrap();
        assert!(error.to_string().ends_with("database or disk is full"), "{error}");
        assert_eq!(Store::open(folder.path()).unwrap().count().unwrap(), saved as u64);
    }
}
