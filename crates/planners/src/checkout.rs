//! Planners from git: which commit a revision stands for, and building each commit once.

use std::{
    collections::HashMap,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bdl_observe::Observer;
use bdl_process::{Command, Ending, Limits, Stop, Supervisor};
use bdl_source::closest;
use bdl_store::{Build, Digest};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    git::{Repository, WITHOUT_REPOSITORY},
};

/// As many digits of a commit's hash as people use.
const SHORT: usize = 10;

/// Where and whether planners from git are built.
#[derive(Clone)]
pub struct Building {
    /// The folder of the store, which keeps the builds.
    pub store: PathBuf,
    /// If so, nothing is built or written, and a planner that needs a build cannot be run.
    pub dry_run: bool,
    /// Ends a build.
    pub stop: Stop,
    /// Hears of each build, and of what may not be as the user thinks.
    pub notify: Arc<dyn Observer>,
}

/// The source of a planner from git.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Revision {
    /// As the user wrote it, such as a branch.
    pub name: String,
    /// The full hash of the commit that it stood for.
    pub commit: String,
    /// The shell command that built it, which may be empty.
    pub build: String,
}

/// A commit in the store.
#[derive(Clone, Debug)]
pub(crate) struct Checkout {
    pub(crate) revision: Revision,
    /// Stands for all that is in it.
    pub(crate) identity: Digest,
    pub(crate) build: Build,
    /// The planner's part of it, where relative paths start.
    pub(crate) folder: PathBuf,
    pub(crate) is_built: bool,
}

/// The checkouts of one command. A revision is looked up once, so a branch that moves meanwhile
/// cannot give two planners different commits.
pub(crate) struct Checkouts {
    pub(crate) building: Building,
    worker: PathBuf,
    commits: HashMap<(PathBuf, String), (Repository, String)>,
}

impl Checkouts {
    pub(crate) fn new(building: Building, worker: PathBuf) -> Self {
        Self { building, worker, commits: HashMap::new() }
    }

    /// The checkout of a revision, which is built unless that has been done.
    pub(crate) fn get(&mut self, repo: &Path, name: &str, script: &str) -> Result<Checkout> {
        let key = (repo.to_owned(), name.to_owned());
        let is_new = !self.commits.contains_key(&key);
        if is_new {
            self.commits.insert(key.clone(), look_up(repo, name)?);
        }
        let (repository, commit) = &self.commits[&key];
        let Building { store, dry_run, notify, .. } = &self.building;
        if is_new && repository.has_changes_on(commit) {
            notify.warn(format_args!(
                "`{}` has changes that are not committed, and `{name}` runs without them",
                repo.display()
            ));
        }

        let identity = Digest::of(&(commit, &repository.prefix, script));
        let label = format!("{}-{:08x}", &commit[..SHORT], identity.short() as u32);
        let build = if *dry_run { Build::new } else { Build::create }(store, &label)?;
        let revision = Revision { name: name.into(), commit: commit.clone(), build: script.into() };
        let folder = build.checkout().join(&repository.prefix).components().collect();
        let is_built = !dry_run || build.is_finished();
        let checkout = Checkout { revision, identity, build, folder, is_built };
        if !dry_run {
            let before = checkout.build.stand_for(Digest::of(&(repo.to_str(), name)), commit)?;
            if let Some(before) = before.filter(|before| before != commit) {
                let (before, now) = (before.get(..SHORT).unwrap_or_default(), &commit[..SHORT]);
                notify.note(format_args!(
                    "`{name}` has moved from {before} to {now}, which has runs of its own\n\
                     help: `revision = \"{before}\"` goes on with the earlier ones"
                ));
            }
            self.build_once(repository, &checkout)?;
        }
        Ok(checkout)
    }

    fn build_once(&self, repository: &Repository, checkout: &Checkout) -> Result<()> {
        const TRY_AGAIN: Duration = Duration::from_millis(100);
        let Building { stop, notify, .. } = &self.building;
        let Checkout { revision: Revision { name, commit, .. }, build, .. } = checkout;
        let title = format!("`{name}` ({})", &commit[..SHORT]);
        let mut lock = build.try_lock()?;
        if lock.is_none() && !build.is_finished() {
            notify.tell(format_args!("waiting for another bdl process, which is building {title}"));
        }
        while lock.is_none() && !stop.wait(TRY_AGAIN) {
            lock = build.try_lock()?;
        }
        let lock = lock.ok_or(io::Error::from(ErrorKind::Interrupted))?;
        Build::touch(&lock);
        if build.is_finished() {
            return Ok(());
        }
        notify.tell(format_args!("building {title} in {}", checkout.folder.display()));
        // A build that failed or was interrupted may have left anything.
        build.remove()?;
        repository.check_out(commit, &build.checkout())?;
        self.run_script(checkout, &title)?;
        Ok(build.finish()?)
    }

    /// A supervisor runs it, so that no compiler outlives this process.
    fn run_script(
        &self,
        Checkout { revision, build, folder, .. }: &Checkout,
        title: &str,
    ) -> Result<()> {
        let boundless = Limits::new(Duration::from_hours(24 * 365), 1 << 50);
        let words = WITHOUT_REPOSITORY.into_iter().chain(["sh", "-e", "-c", "--", &revision.build]);
        let arguments = words.map(Into::into).collect();
        let command = Command { arguments, ..Command::new("env", folder, boundless) };
        let report = Supervisor::start(&self.worker)?.run(&command, &self.building.stop)?;
        fs_err::write(build.log(), &report.log)?;
        match &report.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Stopped => Err(io::Error::from(ErrorKind::Interrupted).into()),
            ending => {
                let tail = report.log_tail();
                let tail: String = tail.lines().map(|line| format!("\n| {line}")).collect();
                Err(Error::Setup(format!(
                    "cannot build {title}: `{}` {ending}{tail}\nhelp: all its output is in {}",
                    revision.build,
                    build.log().display()
                )))
            }
        }
    }
}

fn look_up(repo: &Path, revision: &str) -> Result<(Repository, String)> {
    let refuse = |message: String| Err(Error::Setup(message));
    let shown = repo.display();
    if !repo.is_dir() {
        return refuse(format!(
            "there is no folder `{shown}`\nhelp: `repo` is a clone on this machine, not an address"
        ));
    }
    let repository = Repository::open(repo).map_err(|error| {
        let cause = error.to_string().lines().skip(1).collect::<Vec<_>>().join(" ");
        Error::Setup(format!("cannot use `{shown}` as a git repository: {cause}"))
    })?;
    let Some(commit) = repository.commit(revision) else {
        let names = repository.names();
        let remote =
            names.iter().find(|name| name.split_once('/').is_some_and(|it| it.1 == revision));
        let meant = remote.map(String::as_str).or(closest(revision, names.iter().map(|it| &**it)));
        let help = meant.map_or("give a branch, a tag or a commit".into(), |meant| {
            format!("did you mean `{meant}`?")
        });
        return refuse(format!("`{shown}` has no revision `{revision}`\nhelp: {help}"));
    };
    if !repository.has_folder(&commit) {
        return refuse(format!(
            "`{shown}` is no repository, and `{revision}` of the one around it lacks that folder"
        ));
    }
    Ok((repository, commit))
}
