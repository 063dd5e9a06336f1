//! Finding the files that a planner consists of, and naming it by their content.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bdl_store::{Digest, Stamp, Store};

use crate::{
    Factors, Planner, Result,
    checkout::Checkout,
    programs::{Binary, is_binary, is_program, is_script_or_launcher, locate},
    recipe::{Origin, Recipe},
    scripts::{is_shell, plain_commands},
    words::Word,
};

/// Identifies planners. The combinations of one planner share their files, so it remembers them.
#[derive(Default)]
pub(crate) struct Identifier {
    store: Option<Store>,
    worker: PathBuf,
    is_careless: bool,
    digests: BTreeMap<PathBuf, (Stamp, Digest)>,
    binaries: BTreeMap<PathBuf, Binary>,
}

impl Identifier {
    pub(crate) fn new(store: Option<Store>, worker: PathBuf) -> Self {
        Self { store, worker, ..Self::default() }
    }

    /// One that reads no files, and so leaves all planners opaque.
    pub(crate) fn careless() -> Self {
        Self { is_careless: true, ..Self::default() }
    }

    pub(crate) fn identify(
        &mut self,
        name: String,
        factors: Factors,
        recipe: Recipe,
    ) -> Result<Planner> {
        let Recipe { command: written, environment, origin, checkout, plan_file, reading, .. } =
            recipe;
        let (optimal, listed) = (recipe.optimal, recipe.files);
        let is_there = checkout.as_ref().is_none_or(|checkout| checkout.is_built);
        let (command, mut named) = match &origin {
            Origin::User(folder) if is_there => locate(&written, folder, &plan_file)?,
            _ => (written.clone(), Vec::new()),
        };
        named.extend(recipe.inputs);
        let (parts, lineup) = match &origin {
            Origin::Portfolio(lineup) => {
                (lineup.members.iter().map(Arc::as_ref).collect(), Some(Arc::clone(lineup)))
            }
            Origin::Encoded(planner, _) => (vec![&**planner], planner.lineup.clone()),
            _ => (Vec::new(), None),
        };
        let Files { files, guarded, opaque } = match &checkout {
            _ if self.is_careless => Files { opaque: true, ..Files::default() },
            Some(checkout) => {
                Files::outside(checkout, &named, listed.as_deref().unwrap_or_default())?
            }
            None => self.files(&origin, &command, &named, listed.as_deref())?,
        };

        // A project keeps its runs when it moves. But equal scripts in two folders may call
        // different programs.
        let words = match origin {
            Origin::Embedded | Origin::Portfolio(_) => &written[1..],
            Origin::Encoded(..) => &[],
            _ if opaque => &command,
            _ => &written,
        };
        let mut identity = match &checkout {
            Some(Checkout { identity, build, .. }) => {
                let place = build.checkout().display().to_string();
                let words =
                    environment.iter().chain(words).map(|it| it.to_string().replace(&place, ""));
                identity.and(Digest::of(&(words.collect::<Vec<_>>(), &plan_file, &reading.claims)))
            }
            None if environment.is_empty() => Digest::of(&(words, &plan_file, &reading.claims)),
            None => Digest::of(&(&environment, words, &plan_file, &reading.claims)),
        };
        for path in &files {
            identity = identity.and(self.look_at(path)?.1);
        }
        identity = parts.iter().fold(identity, |identity, part| identity.and(part.identity));
        if let Origin::Portfolio(lineup) = &origin {
            let optimal: Vec<_> = parts.iter().map(|member| member.optimal).collect();
            identity = identity.and(Digest::of(&(&lineup.text, optimal)));
        }
        let file_names = parts
            .iter()
            .filter_map(|part| part.file_names)
            .chain(listed.map(|listed| names(&files, &listed)))
            .reduce(|all, more| all.and(more));
        let guard = |path: PathBuf| self.look_at(&path).map(|(stamp, _)| (path, stamp));
        let mut guarded: BTreeMap<_, _> = guarded.into_iter().map(guard).collect::<Result<_>>()?;
        guarded.extend(parts.iter().flat_map(|part| part.guarded.clone()));
        let revision = match &origin {
            Origin::Encoded(planner, _) => planner.revision.clone(),
            _ => checkout.map(|checkout| checkout.revision),
        };
        Ok(Planner {
            name,
            optimal,
            factors,
            identity,
            file_names,
            opaque: opaque || parts.iter().any(|part| part.opaque),
            provenance: None,
            revision,
            validator: None,
            command,
            environment,
            plan_file,
            reading,
            lineup,
            guarded,
        })
    }

    fn files(
        &mut self,
        origin: &Origin,
        command: &[Word],
        named: &[PathBuf],
        listed: Option<&[PathBuf]>,
    ) -> Result<Files> {
        let mut files: Vec<PathBuf> = named.iter().filter(|path| path.is_file()).cloned().collect();
        // A command may name a file that the planner writes, so only its programs are guarded.
        let mut guarded: Vec<PathBuf> =
            files.iter().filter(|path| is_program(path)).cloned().collect();
        let from_lists = files.len();
        for path in listed.into_iter().flatten() {
            add_files(path, &mut files, &mut Vec::new())?;
        }
        let is_script = listed.is_none() && is_script_or_launcher(named);
        let mut opaque = is_script;
        if is_script {
            if let Some(called) = self.called_by_script(command, named) {
                guarded.extend(called.iter().filter(|path| is_program(path)).cloned());
                files.extend(called);
                opaque = false;
            }
        } else if let Some(program) = named.first().filter(|path| is_binary(path)) {
            files.extend_from_slice(&self.binary(program).libraries);
            opaque = listed.is_none() && !self.is_self_contained(command, program);
        }
        match origin {
            Origin::User(_) if is_script => {}
            Origin::User(_) | Origin::Preset => guarded.extend_from_slice(&files[from_lists..]),
            Origin::Encoded(_, encoding) => {
                files.push(encoding.clone());
                guarded.push(encoding.clone());
            }
            Origin::Embedded | Origin::Portfolio(_) => {}
        }
        Ok(Files { files, guarded, opaque })
    }

    /// The programs and files that a command's shell script uses, if those are surely all.
    fn called_by_script(&mut self, command: &[Word], named: &[PathBuf]) -> Option<Vec<PathBuf>> {
        let position = usize::from(is_shell(named.first()?));
        let (script, others) = named[position..].split_first()?;
        if command.get(position) != Some(&Word::path(script)) || others.iter().any(|it| it.is_dir())
        {
            return None;
        }
        let mut files = Vec::new();
        for words in plain_commands(script, position > 0)? {
            let words: Vec<Word> = words.iter().map(|word| Word::text(word)).collect();
            // It starts in an empty folder, so only absolute paths lead anywhere.
            let (command, named) = locate(&words, "/dev/null".as_ref(), "").ok()?;
            if is_script_or_launcher(&named) || !self.is_self_contained(&command, &named[0]) {
                return None;
            }
            files.extend_from_slice(&self.binary(&named[0]).libraries);
            files.extend(named);
        }
        Some(files)
    }

    /// `bdl` can start other programs, but we know that `bdl plan` does not.
    fn is_self_contained(&mut self, command: &[Word], program: &Path) -> bool {
        let worker = self.worker.clone();
        let mut digest = |path| self.look_at(path).ok().map(|(_, digest)| digest);
        let plans = command.get(1).and_then(Word::as_text).is_some_and(|word| word == "plan");
        plans && digest(program) == digest(&worker) || self.binary(program).is_self_contained
    }

    fn binary(&mut self, program: &Path) -> &Binary {
        self.binaries.entry(program.to_owned()).or_insert_with(|| Binary::inspect(program))
    }

    fn look_at(&mut self, path: &Path) -> Result<(Stamp, Digest)> {
        if !self.digests.contains_key(path) {
            let stamp = Stamp::of(path)?;
            let digest = match &self.store {
                Some(store) => store.file_digest(path)?,
                None => Digest::of_file(path)?,
            };
            self.digests.insert(path.to_owned(), (stamp, digest));
        }
        Ok(self.digests[path])
    }
}

/// What one planner consists of, without the planners that are parts of it.
#[derive(Default)]
struct Files {
    files: Vec<PathBuf>,
    guarded: Vec<PathBuf>,
    /// Whether there may be more.
    opaque: bool,
}

impl Files {
    /// Those of a planner from git, whose commit stands for all that is in its checkout.
    fn outside(checkout: &Checkout, named: &[PathBuf], listed: &[PathBuf]) -> io::Result<Self> {
        let is_outside = |path: &&PathBuf| !path.starts_with(checkout.build.checkout());
        let mut files: Vec<_> =
            named.iter().filter(is_outside).filter(|it| it.is_file()).cloned().collect();
        for path in listed.iter().filter(is_outside) {
            add_files(path, &mut files, &mut Vec::new())?;
        }
        let programs = files.iter().filter(|path| is_program(path)).cloned();
        let guarded = programs.chain(checkout.is_built.then(|| checkout.build.mark())).collect();
        Ok(Self { files, guarded, opaque: false })
    }
}

/// Those of the `files` that are `listed`, each from the listed folder on, so that a project can move.
fn names(files: &[PathBuf], listed: &[PathBuf]) -> Digest {
    let listed: BTreeSet<&Path> = listed.iter().map(PathBuf::as_path).collect();
    let name = |file: &'_ PathBuf| {
        let folder = file.ancestors().find(|it| listed.contains(it))?;
        let start = if folder == file { file.parent()? } else { folder };
        Some(file.strip_prefix(start).ok()?.as_os_str().as_encoded_bytes().to_vec())
    };
    Digest::of(&files.iter().filter_map(name).collect::<Vec<_>>())
}

/// Adds a file, or those in a folder and below it, without what is hidden or is Python's cache.
/// Links are followed, unless they lead back to one of the folders `above`, or above those.
fn add_files(path: &Path, files: &mut Vec<PathBuf>, above: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let real = fs_err::canonicalize(path)?;
    if above.iter().any(|folder| folder.starts_with(&real)) {
        return Ok(());
    }
    above.push(real);
    let mut entries = fs_err::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs_err::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        let skipped = name == "__pycache__" || name.as_encoded_bytes().starts_with(b".");
        if !skipped && (entry.path().is_dir() || entry.path().is_file()) {
            add_files(&entry.path(), files, above)?;
        }
    }
    above.pop();
    Ok(())
}
