//! A set's folder: written in one step, and never over a finished set that differs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use bdl_exec::Digest;
use bdl_formats::set::{self, Set};
use bdl_source::Source;
use bdl_spec::{Origin, Output};

use super::trust;
use crate::{
    Error, Result,
    analysis::set_page,
    domain::Domain,
    experiment::Settings,
    files::{self, Draft, SET_PAGE, Writer},
};

/// A set with the names and texts of its PDDL files.
pub(super) struct Content {
    pub(super) set: Set,
    pub(super) files: Vec<(String, String)>,
    /// The same for the witness plans, as far as there are any.
    pub(super) witnesses: Vec<(String, String)>,
}

/// Where one domain's set goes.
pub(super) struct Folder<'a> {
    out: &'a Path,
    domain: &'a Domain,
    settings: &'a Settings,
    writer: Writer,
    /// That of the build, if it is one that writes here.
    recipe: Option<Digest>,
    has_witnesses: bool,
}

/// What is in the folder's place.
enum Occupant {
    Nothing,
    /// A set whose task files are as they were written, as far as they are there.
    Set(Box<Set>),
    /// With the reason why it is not ours to replace.
    Other(String),
}

impl<'a> Folder<'a> {
    /// Checks, without leaving a trace, that some set could be written.
    pub(super) fn claim(out: &'a Path, domain: &'a Domain, settings: &'a Settings) -> Result<Self> {
        files::check_folder(out, out)?;
        let writer = settings.writer();
        let folder = Self { out, domain, settings, writer, recipe: None, has_witnesses: false };
        if let Occupant::Other(why) = folder.occupant()? {
            folder.writer.refuse(&folder.path(), why)?;
        }
        Ok(folder)
    }

    /// Lets the folder get the witness plans too, if they are wanted.
    pub(super) fn with_witnesses(self, are_wanted: bool) -> Result<Self> {
        let are_given = match self.domain.spec().origin() {
            Origin::BuiltIn => true,
            Origin::Command(command) => command.writes(Output::Plan),
            Origin::Pool(_) => false,
        };
        if are_wanted && !are_given {
            return Err(Error::input(format_args!(
                "the tasks of {} come without witness plans\n\
                 help: leave out --witnesses, or let a generator's command write to `{{plan}}`",
                self.domain.name()
            )));
        }
        Ok(Self { has_witnesses: are_wanted, ..self })
    }

    /// Refuses, before any planner runs, a build that cannot be expected to give the set that is
    /// there. `recipe` is a hash of all that decides the build's runs.
    pub(super) fn for_build(self, request: &set::Request, recipe: Digest) -> Result<Self> {
        if let Occupant::Set(old) = self.occupant()? {
            let store = self.settings.existing_store()?;
            let is_repeat = store.is_some_and(|store| store.is_marked(built_from(recipe, &old)));
            if let Some(why) = self.difference(&old, request) {
                self.writer.refuse(&self.path(), why)?;
            } else if !is_repeat && request.budget > 0.0 {
                // Other runs give other tasks, since no two timings are the same.
                self.writer.refuse(
                    &self.path(),
                    "it holds a finished set that was built with other options, another store, or \
                     other versions of bdl, the planners or the generator",
                )?;
            }
        }
        Ok(Self { recipe: Some(recipe), ..self })
    }

    pub(super) fn path(&self) -> PathBuf {
        self.out.join(self.domain.name())
    }

    pub(super) fn write(
        &self,
        Content { mut set, mut files, mut witnesses }: Content,
    ) -> Result<Set> {
        let occupant = self.occupant()?;
        let objection = match &occupant {
            Occupant::Nothing => None,
            Occupant::Other(why) => Some(why.clone()),
            Occupant::Set(old) => self.difference(old, &set.request).or_else(|| {
                let differs = hashes(old) != hashes(&set);
                differs.then(|| "it holds a finished set with other tasks".into())
            }),
        };
        if let Some(why) = &objection {
            let kept = self.recipe.map_or("", |_| "; the new set's runs are kept in the store");
            self.writer.refuse(&self.path(), format_args!("{why}{kept}"))?;
        }

        witnesses.retain(|_| self.has_witnesses);
        for (name, plan) in witnesses.iter().filter(|_| objection.is_none()) {
            let file = self.path().join(name);
            if file.exists() && !Source::read(&file).is_ok_and(|old| old.text == *plan) {
                self.writer.refuse(&file, "it is not the task's witness")?;
            }
        }
        files.extend(witnesses);

        fs_err::create_dir_all(self.out)?;
        if !matches!(self.domain.spec().origin(), Origin::BuiltIn) {
            let here = fs_err::canonicalize(self.out)?.join(self.domain.name());
            set.spec.folder =
                pathdiff::diff_paths(fs_err::canonicalize(self.domain.folder())?, here);
        }
        files.push((SET_PAGE.to_owned(), set_page(&set)));
        files.push((set::FILE_NAME.to_owned(), set.to_json().map_err(Error::input)?));
        if let Some(recipe) = self.recipe {
            let store = self.settings.store_client().open(&self.settings.store)?;
            store.mark(built_from(recipe, &set))?;
            trust::vouch_for(self.domain, &store)?;
        }
        match (occupant, objection) {
            (Occupant::Set(old), None) => {
                self.writer.make_way_for_page(&self.path().join(SET_PAGE), &set_page(&old))?;
                self.complete(&files)?;
            }
            _ => self.replace(&files)?,
        }
        Ok(set)
    }

    /// Brings the same set up to date, and leaves whatever the user has put beside it.
    fn complete(&self, files: &[(String, String)]) -> Result<()> {
        for (name, text) in files {
            let file = self.path().join(name);
            if !Source::read(&file).is_ok_and(|old| old.text == *text) {
                files::replace(&file, text)?;
            }
        }
        Ok(())
    }

    fn replace(&self, files: &[(String, String)]) -> Result<()> {
        let (draft, name) = (Draft::for_folder(self.out)?, self.domain.name());
        files.iter().try_for_each(|(file, text)| draft.write(name, file, text))?;
        if let Some(old) = draft.publish(name)? {
            self.writer.tell_of_copy(&self.path(), &old);
        }
        Ok(())
    }

    /// How a set was asked for differently, if it was.
    fn difference(&self, old: &Set, request: &set::Request) -> Option<String> {
        let how = if old.spec.text != self.domain.spec().source().text {
            "from another spec".into()
        } else if old.request.track != request.track {
            format!("for the {} track", old.request.track)
        } else if old.request != *request {
            "with other options".into()
        } else {
            return None;
        };
        Some(format!("it holds a finished set {how}"))
    }

    fn occupant(&self) -> Result<Occupant> {
        let path = self.path();
        let other = |why: &str| Ok(Occupant::Other(why.to_owned()));
        if path.is_symlink() || path.is_file() {
            return other("it is a file or a link");
        } else if !path.exists() || fs_err::read_dir(&path)?.next().is_none() {
            return Ok(Occupant::Nothing);
        }
        let folder = fs_err::canonicalize(&path)?;
        let is_inside = |file: &Path| file.canonicalize().is_ok_and(|it| it.starts_with(&folder));
        if self.domain.pool()?.iter().any(|task| is_inside(&task.problem_file)) {
            return other("it holds tasks of the pool");
        }
        let Ok(set) = Set::read(&path.join(set::FILE_NAME)) else {
            return other("it holds files that are no set of ours");
        };
        for (name, hash) in hashes(&set) {
            let file = path.join(name);
            if file.is_file() && Digest::of_file(&file)?.to_string() != hash {
                return other(&format!("`{name}` in it has been changed"));
            }
        }
        Ok(Occupant::Set(Box::new(set)))
    }
}

/// The hash of each PDDL file, by its name.
fn hashes(set: &Set) -> BTreeMap<&str, &str> {
    let tasks = set.tasks.iter();
    tasks.flat_map(|it| [(&*it.file, &*it.sha256), (&it.domain_file, &it.domain_sha256)]).collect()
}

/// The fact that a recipe gave a set's tasks.
fn built_from(recipe: Digest, set: &Set) -> Digest {
    Digest::of(&("built", recipe, hashes(set)))
}
