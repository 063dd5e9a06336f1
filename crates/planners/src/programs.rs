//! The programs and files in a command, and whether they may go on to call others.

use std::{
    ffi::OsStr,
    io::Read,
    path::{Path, PathBuf},
    process::Stdio,
};

use elf::{ElfStream, endian::AnyEndian};
use itertools::Itertools;

use crate::{DOMAIN_FILE, Error, PROBLEM_FILE, Result, config::resolve, words::Word};

/// Programs whose job is to run other code, by their names without a version.
const LAUNCHERS: &str = "\
    apptainer ash bash bun busybox cargo conda csh dash deno docker dotnet env fish go ionice \
    java julia ksh lua make mamba micromamba mono mpiexec mpirun nice node nohup numactl perf \
    perl php pixi podman prlimit pypy python Rscript ruby runsolver sbcl setsid sh singularity \
    srun stdbuf swipl taskset tclsh tcsh time timeout uv uvx valgrind xargs zsh";

/// Runs happen in folders of their own, so words that name files become absolute paths. Returns the
/// new command, and the files and folders that it names, the program first.
pub(crate) fn locate(
    command: &[Word],
    folder: &Path,
    plan_file: &str,
) -> Result<(Vec<Word>, Vec<PathBuf>)> {
    let Some((program, arguments)) = command.split_first() else {
        return Err(Error::Setup("the command is empty".into()));
    };
    let program = find_program(&program.as_text().unwrap_or_default(), folder)?;
    let (mut command, mut named) = anchor(arguments, folder, plan_file, is_launcher(&program))?;
    command.insert(0, Word::path(&program));
    named.insert(0, program);
    Ok((command, named))
}

/// The same for words that come after a program. In `env A=1 python3 solve`, both `python3` and
/// `solve` follow a launcher.
pub(crate) fn anchor(
    arguments: &[Word],
    folder: &Path,
    plan_file: &str,
    mut follows_launcher: bool,
) -> Result<(Vec<Word>, Vec<PathBuf>)> {
    let (mut command, mut named) = (Vec::new(), Vec::new());
    for word in arguments {
        let text = word.as_text().unwrap_or_default();
        let is_assignment = is_assignment(&text);
        let is_script = follows_launcher && !is_assignment;
        let is_path = |name: &str, is_sure: bool| {
            let path = resolve(folder, name);
            let is_of_the_run = [DOMAIN_FILE, PROBLEM_FILE, plan_file].contains(&name);
            (name.contains(['/', '.']) && !is_of_the_run || is_sure || is_script) && path.is_file()
                || (name.contains('/') || name == ".." || is_sure) && path.is_dir()
        };
        let (key, value) = match text.split_once('=') {
            Some((key, _)) if is_assignment || key.starts_with('-') => text.split_at(key.len() + 1),
            _ => ("", text.as_str()),
        };
        // Search paths, such as `PYTHONPATH=src:../lib` or Java's `a.jar:b.jar`, are lists.
        let is_search_path = key.ends_with("PATH=");
        let parts = if is_path(value, false) { vec![value] } else { value.split(':').collect() };
        let is_list = is_search_path || parts.iter().all(|part| is_path(part, false));
        let named_before = named.len();
        let mut anchor = |part: &str| {
            if !is_list || part.is_empty() || !is_path(part, is_search_path) {
                return part.to_owned();
            }
            named.push(resolve(folder, part));
            resolve(folder, part).display().to_string()
        };
        let value = parts.into_iter().map(&mut anchor).join(":");
        if named.len() > named_before {
            command.push(Word::text(&format!("{key}{value}")));
        } else if is_script && has_script_extension(text.as_ref()) && which::which(&text).is_err() {
            return Err(Error::Setup(format!("cannot find the file `{text}`")));
        } else {
            command.push(word.clone());
        }
        follows_launcher = follows_launcher && (is_assignment || is_launcher(text.as_ref()));
    }
    Ok((command, named))
}

/// Whether a word is like `NAME=VALUE` or `--flag=VALUE`.
fn is_assignment(word: &str) -> bool {
    let in_name = |char: char| char.is_ascii_alphanumeric() || "_-.".contains(char);
    word.split_once('=').is_some_and(|(name, _)| !name.is_empty() && name.chars().all(in_name))
}

pub(crate) fn find_program(name: &str, folder: &Path) -> Result<PathBuf> {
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

/// Whether a command that names these runs code that is no binary, which could call anything.
pub(crate) fn is_script_or_launcher(named: &[PathBuf]) -> bool {
    named.first().is_some_and(|program| is_launcher(program) || !is_binary(program))
        || named.iter().any(|path| path.is_dir() || starts_with(path, b"#!"))
}

fn is_launcher(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.');
    LAUNCHERS.split(' ').any(|launcher| launcher == name)
}

pub(crate) fn is_program(path: &Path) -> bool {
    is_binary(path) || starts_with(path, b"#!") || has_script_extension(path)
}

fn has_script_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["bash", "jl", "js", "pl", "py", "rb", "sh"].map(OsStr::new).contains(&it)
    })
}

pub(crate) fn is_binary(path: &Path) -> bool {
    starts_with(path, b"\x7fELF")
}

pub(crate) fn starts_with<const LENGTH: usize>(path: &Path, magic: &[u8; LENGTH]) -> bool {
    let mut start = [0; LENGTH];
    let read = fs_err::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *magic
}

/// A compiled program, as far as it can be seen without running it.
pub(crate) struct Binary {
    /// Its shared libraries, without the system's.
    pub(crate) libraries: Vec<PathBuf>,
    /// Whether neither it nor any of those has the means to start a program or to load more code.
    pub(crate) is_self_contained: bool,
}

impl Binary {
    pub(crate) fn inspect(program: &Path) -> Self {
        const SYSTEM: [&str; 4] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
        let listing = bdl_process::ask_tool("ldd", [program], Stdio::null()).unwrap_or_default();
        let paths = listing.lines().filter_map(|line| line.split_once(" => ")?.1.rsplit_once(" ("));
        let mut libraries: Vec<PathBuf> = paths.map(|(path, _)| path.into()).collect();
        libraries.retain(|path| !SYSTEM.iter().any(|folder| path.starts_with(folder)));
        let is_harmless = |file: &Path| imports_a_starter(file) == Some(false);
        let is_self_contained = is_harmless(program) && libraries.iter().all(|it| is_harmless(it));
        Self { libraries, is_self_contained }
    }
}

/// `None` if its imports do not tell: a static binary has none, and Go's bypass the C library.
fn imports_a_starter(binary: &Path) -> Option<bool> {
    /// The beginnings of the C library's names for starting programs and loading code.
    const STARTERS: [&str; 6] = ["exec", "fexecve", "posix_spawn", "popen", "dlopen", "dlmopen"];
    let mut file = ElfStream::<AnyEndian, _>::open_stream(fs_err::File::open(binary).ok()?).ok()?;
    if file.section_header_by_name(".go.buildinfo").ok()?.is_some() {
        return None;
    }
    let (symbols, names) = file.dynamic_symbol_table().ok()??;
    let imports = symbols.iter().filter(|symbol| symbol.is_undefined() && symbol.st_name != 0);
    let starts = |name: &str| name == "system" || STARTERS.iter().any(|it| name.starts_with(it));
    imports.map(|symbol| names.get(symbol.st_name as usize).is_ok_and(starts)).max()
}

#[test]
fn a_binary_that_can_start_another_is_not_self_contained() {
    let is_self_contained = |name| Binary::inspect(&which::which(name).unwrap()).is_self_contained;
    assert_eq!(["true", "env", "xargs"].map(is_self_contained), [true, false, false]);
}
