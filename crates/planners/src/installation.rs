//! Finding the programs that presets call.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Stdio,
};

use itertools::Itertools;

use crate::{
    Config, Error, Result, checkout::Checkout, config::resolve, programs::find_program,
    python::Python,
};

/// The tools on this machine. It looks for each once.
#[derive(Default)]
pub(crate) struct Installations {
    found: RefCell<BTreeMap<Lookup, Installation>>,
    python: OnceCell<Python>,
}

/// A tool, the path that `bdl.toml` gives for it, and its build.
type Lookup = (Tool, Option<PathBuf>, String);

/// A program that presets call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tool {
    FastDownward,
    Symk,
    Lapkt,
    Enhsp,
    Apptainer,
}

impl Tool {
    /// Its name before the colon of a preset, and in the `[presets]` table.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::FastDownward => "fd",
            Self::Symk => "symk",
            Self::Lapkt => "lapkt",
            Self::Enhsp => "enhsp",
            Self::Apptainer => "apptainer",
        }
    }

    fn missing(self) -> Error {
        let (name, remedy, file) = match self {
            Self::FastDownward => {
                ("Fast Downward", "run `pip install up-fast-downward`", "fast-downward.py")
            }
            Self::Symk => ("SymK", "run `pip install up-symk`", "fast-downward.py"),
            Self::Lapkt => ("LAPKT", "run `pip install lapkt clingo`", "lapkt_cmd.py"),
            Self::Enhsp => ("ENHSP", "run `pip install up-enhsp`", "enhsp.jar"),
            Self::Apptainer => ("Apptainer", "install it from apptainer.org", "apptainer"),
        };
        Error::Setup(format!(
            "{name} is not installed\nhelp: {remedy}, or set `{} = \"PATH/{file}\"` under [presets] in bdl.toml",
            self.key()
        ))
    }
}

/// A tool as it is installed here.
#[derive(Clone)]
pub(crate) struct Installation {
    /// The words that start it. The last is its own file.
    pub(crate) start: Vec<PathBuf>,
    /// The files and folders that it consists of, if they can be seen.
    pub(crate) files: Option<Vec<PathBuf>>,
}

impl Installation {
    /// The aliases of a driver, if it tells them.
    pub(crate) fn aliases(&self) -> Option<Vec<String>> {
        let [python, driver] = &self.start[..] else { return None };
        let arguments = [driver.as_os_str(), "--show-aliases".as_ref()];
        let listing = bdl_process::ask_tool(python, arguments, Stdio::null()).ok()?;
        Some(listing.lines().map(str::to_owned).collect_vec()).filter(|it| !it.is_empty())
    }

    /// Whether an alias of a driver stands for a portfolio. A wrapper hides the driver's files, so
    /// there we go by the names that Fast Downward itself has.
    pub(crate) fn has_portfolio(&self, alias: &str) -> bool {
        let [_, driver] = &self.start[..] else {
            return alias.contains("fdss") || alias == "seq-opt-merge-and-shrink";
        };
        let files = fs_err::read_dir(driver.with_file_name("driver/portfolios"));
        let mut names = files.into_iter().flatten().flatten().map(|file| file.file_name());
        names.any(|name| name.to_string_lossy().replace('_', "-") == format!("{alias}.py"))
    }
}

impl Installations {
    pub(crate) fn in_checkout(&self, checkout: &Checkout, build: &str) -> Result<Installation> {
        let (script, python) = (checkout.folder.join(DRIVER), &self.python()?.program);
        if !checkout.is_built {
            return Ok(Installation {
                start: vec![python.clone(), script],
                files: Some(Vec::new()),
            });
        } else if !script.is_file() {
            return Err(Error::Setup(format!(
                "`{}` has no `{DRIVER}`\nhelp: any other planner needs a `command`",
                checkout.revision.name
            )));
        }
        driver(&script, python, build)
    }

    /// Looks in `bdl.toml`, then on the `PATH`, then among the packages of `python3`. Fast Downward
    /// and its forks must have a certain `build`.
    pub(crate) fn find(&self, tool: Tool, config: &Config, build: &str) -> Result<Installation> {
        let paths = &config.tables.presets;
        let (configured, programs, package): (_, &[&str], _) = match tool {
            Tool::FastDownward => (
                &paths.fd,
                &["fast-downward.py", "fast-downward"],
                Some((DOWNWARD_PACKAGE, "downward")),
            ),
            Tool::Symk => (&paths.symk, &["symk"], Some((SYMK_PACKAGE, "symk"))),
            Tool::Lapkt => (&paths.lapkt, &["lapkt_cmd.py"], None),
            Tool::Enhsp => (&paths.enhsp, &["enhsp"], Some((ENHSP_PACKAGE, "ENHSP"))),
            Tool::Apptainer => (&paths.apptainer, &["apptainer", "singularity"], None),
        };
        let path = configured.as_deref().map(|path| resolve(&config.folder, path));
        let key = (tool, path.clone(), build.to_owned());
        if let Some(found) = self.found.borrow().get(&key) {
            return Ok(found.clone());
        }
        let program = match configured.as_deref().zip(path) {
            Some((_, path)) if path.join(DRIVER).is_file() => Some(path.join(DRIVER)),
            Some((_, path)) if path.ends_with(DRIVER) && path.is_file() => Some(path),
            Some((_, path)) if is_jar(&path) && path.is_file() => Some(path),
            Some((name, _)) => Some(find_program(name, &config.folder)?),
            None => programs.iter().find_map(|name| which::which(name).ok()),
        };
        let found = match (tool, program, package) {
            (Tool::FastDownward | Tool::Symk, Some(program), _) => {
                driver(&program, &self.python()?.program, build)?
            }
            (_, None, Some((package, folder))) => {
                let python = self.python().map_err(|_| tool.missing())?;
                let package = python.packages.get(package).ok_or_else(|| tool.missing())?;
                match tool {
                    Tool::Enhsp => jar(package.join(folder).join("enhsp.jar"))?,
                    _ => driver(&package.join(folder).join(DRIVER), &python.program, build)?,
                }
            }
            (_, Some(program), _) if is_jar(&program) => jar(program)?,
            (Tool::Lapkt, Some(program), _) => {
                // The package belongs to the script only if both belong to the same Python.
                let beside =
                    self.python().ok().filter(|it| it.program.parent() == program.parent());
                let package = beside.and_then(|python| python.packages.get(LAPKT_PACKAGE));
                let files = package.map(|package| vec![program.clone(), package.clone()]);
                Installation { start: vec![program], files }
            }
            (_, Some(program), _) => Installation { start: vec![program], files: None },
            (_, None, None) => return Err(tool.missing()),
        };
        self.found.borrow_mut().insert(key, found.clone());
        Ok(found)
    }

    /// Starting Python takes longer than all else that a quick command does, so it is asked once.
    fn python(&self) -> Result<&Python> {
        if let Some(python) = self.python.get() {
            return Ok(python);
        }
        let python = Python::ask(&[DOWNWARD_PACKAGE, SYMK_PACKAGE, LAPKT_PACKAGE, ENHSP_PACKAGE])?;
        Ok(self.python.get_or_init(|| python))
    }
}

pub(crate) const DRIVER: &str = "fast-downward.py";
/// The build that the driver uses unless it is told otherwise.
pub(crate) const RELEASE: &str = "release";

// As Python imports them.
const DOWNWARD_PACKAGE: &str = "up_fast_downward";
const SYMK_PACKAGE: &str = "up_symk";
const LAPKT_PACKAGE: &str = "lapkt";
const ENHSP_PACKAGE: &str = "up_enhsp";

fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jar")
}

fn jar(file: PathBuf) -> Result<Installation> {
    let java = which::which("java")
        .map_err(|_| Error::Setup(format!("`{}` needs `java` on the PATH", file.display())))?;
    // The threads of other collectors would count as the planner's CPU time.
    let start = vec![java, "-XX:+UseSerialGC".into(), "-jar".into(), file.clone()];
    Ok(Installation { start, files: Some(vec![file]) })
}

/// A checkout of Fast Downward or of a fork, or else someone's wrapper around one.
fn driver(script: &Path, python: &Path, name: &str) -> Result<Installation> {
    let script = fs_err::canonicalize(script)?;
    // The driver also takes the path of the binaries in place of a name.
    let build = if name.starts_with('/') { name.to_owned() } else { format!("builds/{name}/bin") };
    let [driver, build] = ["driver", &build].map(|folder| script.with_file_name(folder));
    if !driver.is_dir() {
        return Ok(Installation { start: vec![script], files: None });
    }
    if !build.join("downward").is_file() {
        let script = script.display();
        return Err(Error::Setup(format!(
            "`{script}` has no {name} build\nhelp: `./build.py {name}` makes it"
        )));
    }
    Ok(Installation { start: vec![python.to_owned(), script], files: Some(vec![driver, build]) })
}
