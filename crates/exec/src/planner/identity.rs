//! Finding the files that a planner consists of, and naming it by their content.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    io::{self, Read},
    path::{Path, PathBuf},
    process::Stdio,
};

use bdl_store::{Digest, Stamp, Store};

use super::{DOMAIN_FILE, Factors, Origin, PROBLEM_FILE, Planner, Recipe, Word};
use crate::{Error, Result, config::resolve};

/// Programs whose job is to run other code, by their names without a version.
const LAUNCHERS: &str = "\
    apptainer ash bash bun busybox cargo conda csh dash deno docker dotnet env fish go ionice \
    java julia ksh lua make mamba micromamba mono mpiexec mpirun nice node nohup numactl perf \
    perl php pixi podman prlimit pypy python Rscript ruby runsolver sbcl setsid sh singularity \
    srun stdbuf swipl taskset tclsh tcsh time timeout uv uvx valgrind xargs zsh";

/// Identifies planners. The combinations of one planner share their files, so it remembers them.
pub(super) struct Identifier {
    store: Option<Store>,
    digests: BTreeMap<PathBuf, (Stamp, Digest)>,
    libraries: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl Identifier {
    pub(super) fn new(store: Option<Store>) -> Self {
        Self { store, digests: BTreeMap::new(), libraries: BTreeMap::new() }
    }

    pub(super) fn identify(
        &mut self,
        name: String,
        factors: Factors,
        recipe: Recipe,
    ) -> Result<Planner> {
        let Recipe { command: written, origin, optimal, files: listed, plan_file, reading } =
            recipe;
        let (command, named) = match &origin {
            Origin::User(folder) => locate(&written, folder, &plan_file)?,
            Origin::Preset | Origin::Embedded => (written.clone(), Vec::new()),
        };
        let opaque = listed.is_none() && may_call_unseen_code(&named);

        let mut files: Vec<PathBuf> = named.iter().filter(|path| path.is_file()).cloned().collect();
        // A command may name a file that the planner writes, so only its programs are guarded.
        let mut guarded: Vec<PathBuf> =
            files.iter().filter(|path| is_program(path)).cloned().collect();
        let from_lists = files.len();
        for path in listed.iter().flatten() {
            add_files(path, &mut files)?;
        }
        if let Some(program) = named.first().filter(|path| !opaque && is_binary(path)) {
            files.extend_from_slice(self.own_libraries(program));
        }
        match origin {
            Origin::User(_) => guarded.extend_from_slice(&files[from_lists..]),
            Origin::Preset => guarded.extend(files.iter().filter(|path| is_binary(path)).cloned()),
            Origin::Embedded => {}
        }

        // A project keeps its runs when it moves. But equal scripts in two folders may call
        // different programs.
        let words = match origin {
            Origin::Embedded => &written[1..],
            _ if opaque => &command,
            _ => &written,
        };
        let mut identity = Digest::of(&(words, &plan_file, &reading.claims));
        for path in &files {
            identity = identity.and(self.look_at(path)?.1);
        }
        let guard = |path: PathBuf| self.look_at(&path).map(|(stamp, _)| (path, stamp));
        let guarded = guarded.into_iter().map(guard).collect::<Result<_>>()?;
        Ok(Planner {
            name,
            optimal,
            factors,
            identity,
            opaque,
            command,
            plan_file,
            reading,
            guarded,
        })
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

    /// The shared libraries of a binary, without the system's. A static binary has none.
    fn own_libraries(&mut self, program: &Path) -> &[PathBuf] {
        const SYSTEM: [&str; 4] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
        self.libraries.entry(program.to_owned()).or_insert_with(|| {
            let listing =
                bdl_process::ask_tool("ldd", [program], Stdio::null()).unwrap_or_default();
            let paths = listing
                .lines()
                .filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0));
            let is_own =
                |path: &&str| !SYSTEM.iter().any(|folder| Path::new(path).starts_with(folder));
            paths.filter(is_own).map(PathBuf::from).collect()
        })
    }
}

/// Runs happen in folders of their own, so words that name files become absolute paths. Returns the
/// new command, and the files and folders that it names, the program first.
fn locate(command: &[Word], folder: &Path, plan_file: &str) -> Result<(Vec<Word>, Vec<PathBuf>)> {
    let Some((program, arguments)) = command.split_first() else {
        return Err(Error::Setup("the command is empty".into()));
    };
    let program = find_program(&program.as_text().unwrap_or_default(), folder)?;
    let mut command = vec![Word::path(&program)];
    let mut named = vec![program];
    for word in arguments {
        let is_script = command.len() == 1 && is_launcher(&named[0]);
        let text = word.as_text().unwrap_or_default();
        let flag = text.find('=').filter(|_| text.starts_with('-')).map_or(0, |at| at + 1);
        let (flag, name) = text.split_at(flag);
        let path = resolve(folder, name);
        let is_of_the_run = [DOMAIN_FILE, PROBLEM_FILE, plan_file].contains(&name);
        let looks_like_path = name.contains(['/', '.']) && !is_of_the_run;
        if (looks_like_path || is_script) && path.is_file() || name.contains('/') && path.is_dir() {
            command.push(Word::text(format!("{flag}{}", path.display())));
            named.push(path);
        } else if is_script && has_script_extension(&path) {
            return Err(Error::Setup(format!("cannot find the file `{text}`")));
        } else {
            command.push(word.clone());
        }
    }
    Ok((command, named))
}

pub(super) fn find_program(name: &str, folder: &Path) -> Result<PathBuf> {
    let path = resolve(folder, name);
    let found = if name.contains('/') { which::which(&path) } else { which::which(name) };
    found.map_err(|_| {
        Error::Setup(match (name.contains('/'), path.is_file()) {
            (true, true) => format!("`{name}` is not executable\nhelp: run `chmod +x` on it"),
            (true, false) => format!("cannot find the program `{name}`"),
            (false, true) => format!("`{name}` is not on the PATH\nhelp: did you mean `./{name}`?"),
            (false, false) => format!("`{name}` is not on the PATH"),
        })
    })
}

fn may_call_unseen_code(named: &[PathBuf]) -> bool {
    named.first().is_some_and(|program| is_launcher(program) || !is_binary(program))
        || named.iter().any(|path| path.is_dir() || starts_with(path, b"#!"))
}

fn is_launcher(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.');
    LAUNCHERS.split(' ').any(|launcher| launcher == name)
}

fn is_program(path: &Path) -> bool {
    is_binary(path) || starts_with(path, b"#!") || has_script_extension(path)
}

fn has_script_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["bash", "jl", "js", "pl", "py", "rb", "sh"].map(OsStr::new).contains(&it)
    })
}

fn is_binary(path: &Path) -> bool {
    starts_with(path, b"\x7fELF")
}

fn starts_with<const LENGTH: usize>(path: &Path, magic: &[u8; LENGTH]) -> bool {
    let mut start = [0; LENGTH];
    let read = fs_err::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *magic
}

/// Adds a file, or those in a folder and below it, without what is hidden or is Python's cache.
fn add_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = fs_err::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs_err::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        let skipped = name == "__pycache__" || name.as_encoded_bytes().starts_with(b".");
        // Links to folders are not followed, since they can form a circle.
        if !skipped && (entry.file_type()?.is_dir() || entry.path().is_file()) {
            add_files(&entry.path(), files)?;
        }
    }
    Ok(())
}
