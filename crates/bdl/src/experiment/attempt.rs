//! Beginning or resuming a command that runs planners, and what it may take from earlier ones.

use std::{path, sync::Arc, time::Duration};

use bdl_exec::{Cache, Context, Digest, Journal, Place, Planner, Reuse, Runner};
use bdl_runs::Outcome;
use bdl_source::closest;
use bdl_store::Rerun;
use itertools::Itertools;
use serde::Serialize;

use super::Settings;
use crate::{Error, Result};

impl Settings {
    /// Opens the journal of the command that `key` and these planners make up, and waits if another
    /// process has it. If the command has finished before and a planner may have changed unseen
    /// since, the user must have said whether it has.
    pub fn journal(
        &self,
        key: &impl Serialize,
        title: &str,
        planners: &[Arc<Planner>],
    ) -> Result<Journal> {
        let (mut journal, is_repeat) = self.take_journal(key, title, planners)?;
        if is_repeat {
            let is_named =
                |it: &Planner| Reuse::names(&self.reuse, it) || Reuse::names(&self.rerun, it);
            let unconfirmed = planners.iter().filter(|it| it.opaque && !is_named(it)).collect_vec();
            if !unconfirmed.is_empty() {
                return Err(has_it_changed(&unconfirmed, "this command has finished before"));
            } else if !self.rerun.is_empty() {
                journal.restart()?;
            }
        }
        journal.set_rerun(&self.rerun)?;
        Ok(journal)
    }

    /// A runner for the command whose journal this is. The journal must outlive it.
    pub fn runner(&self, journal: &Journal) -> Result<Runner> {
        let context = Context {
            store: self.store.clone(),
            attempt: journal.attempt().to_owned(),
            reuse: Reuse { rerun: journal.rerun().cloned(), keep: self.reuse.clone() },
            worker: path::absolute(&self.worker)?,
            stop: self.stop.clone(),
            notify: Arc::clone(&self.notify),
        };
        Ok(Runner::open(self.place()?, context)?)
    }

    /// Also says whether this repeats a finished command. To poll a detached one or to wait for
    /// another process is no repeat: both ask for the results of the same attempt.
    pub(super) fn take_journal(
        &self,
        key: &impl Serialize,
        title: &str,
        planners: &[Arc<Planner>],
    ) -> Result<(Journal, bool)> {
        const TRY_AGAIN: Duration = Duration::from_millis(100);
        self.check_names(planners)?;
        let key = journal_key(key, planners, &self.place()?);
        let store = self.store_client().open(&self.store)?;
        if let Some(journal) = store.try_journal(key, title)? {
            if journal.is_finished() && self.detach {
                self.notify.tell(
                    "this command has finished before, so its runs stand as they were made\n\
                     help: to make some again, add a --rerun that it did not have",
                );
            }
            let is_repeat = journal.is_finished() && !self.detach;
            return Ok((journal, is_repeat));
        }
        self.notify.tell("waiting for another bdl process, which is doing the same work");
        while !self.stop.wait(TRY_AGAIN) {
            if let Some(journal) = store.try_journal(key, title)? {
                return Ok((journal, false));
            }
        }
        Err(Error::Interrupted)
    }

    /// The saved runs as the command would find them, without taking its journal.
    pub(super) fn preview(
        &self,
        key: &impl Serialize,
        planners: &[Arc<Planner>],
        place: &Place,
    ) -> Result<Option<Cache>> {
        self.check_names(planners)?;
        let Some(store) = self.existing_store()? else { return Ok(None) };
        let work = store.work(journal_key(key, planners, place))?;
        let (attempt, rerun) = match work.filter(|work| !work.finished || self.detach) {
            Some(work) => (work.attempt.clone(), work.rerun_of(&self.rerun)),
            None => (String::new(), Rerun::new(&self.rerun)),
        };
        let reuse = Reuse { rerun, keep: self.reuse.clone() };
        Ok(Some(Cache::new(store, place.kind(), &attempt, reuse)))
    }

    fn check_names(&self, planners: &[Arc<Planner>]) -> Result<()> {
        const USUAL: [&str; 6] = [
            "crashed",
            "out-of-time",
            "out-of-wall-time",
            "out-of-memory",
            "invalid-plan",
            "gave-up",
        ];
        let is_known = |word: &&String| {
            *word == Reuse::ALL
                || word.parse::<Outcome>().is_ok()
                || planners.iter().any(|planner| planner.goes_by(word))
        };
        let Some(word) = self.rerun.iter().chain(&self.reuse).find(|word| !is_known(word)) else {
            return Ok(());
        };
        let hint = match closest(word, planners.iter().map(|it| it.family()).chain(USUAL)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "give one name for each flag, such as `crashed`, or `all`".into(),
        };
        Err(Error::input(format_args!(
            "`{word}` is neither an outcome nor a planner of this command\nhelp: {hint}"
        )))
    }
}

/// The question to the user when finished runs of these opaque planners are at stake.
pub(super) fn has_it_changed(planners: &[&Arc<Planner>], stakes: &str) -> Error {
    let names = planners.iter().map(|planner| planner.family()).unique().collect_vec();
    let (word, has) = match names[..] {
        [name] => (shlex::try_quote(name).unwrap_or(name.into()), "has"),
        _ => (Reuse::ALL.into(), "have"),
    };
    Error::input(format_args!(
        "{stakes}, and we cannot tell whether `{}` {has} changed, as we cannot see all that is called\n\
         help: add `--reuse {word}` to keep the runs, or `--rerun {word}` to make them again\n\
         help: with `files = [\"src\"]` in bdl.toml, or `[]` if it needs no more, we can tell from the next runs on",
        names.join("`, `")
    ))
}

fn journal_key(key: &impl Serialize, planners: &[Arc<Planner>], place: &Place) -> Digest {
    let identities: Vec<Digest> = planners.iter().map(|planner| planner.identity).collect();
    Digest::of(&(key, identities, place.kind()))
}
