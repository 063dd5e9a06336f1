//! Well-known planners: where to find them, and how to call them.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Stdio,
};

use bdl_source::closest;
use itertools::Itertools;

use crate::{
    Config, Error, Result,
    checkout::Checkout,
    config::resolve,
    preset_readings,
    programs::find_program,
    python::Python,
    reading::Reading,
    recipe::{Origin, Recipe},
    words::{Slot, Word},
};

pub(crate) struct Preset {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) tool: Tool,
    pub(crate) optimal: Option<bool>,
    /// What follows the tool's name and a colon in the general form.
    argument: &'static str,
}

const MERGE_AND_SHRINK: &str = "astar(merge_and_shrink(\
    shrink_strategy=shrink_bisimulation(greedy=false),\
    merge_strategy=merge_sccs(order_of_sccs=topological,merge_selector=score_based_filtering(\
    scoring_functions=[goal_relevance(),dfp(),total_order()])),\
    label_reduction=exact(before_shrinking=true,before_merging=false),\
    max_states=50000,threshold_before_merge=1))";

#[rustfmt::skip]
pub(crate) const PRESETS: &[Preset] = {
    const fn preset(
        name: &'static str, tool: Tool, optimal: Option<bool>, argument: &'static str,
        description: &'static str,
    ) -> Preset {
        Preset { name, description, tool, optimal, argument }
    }
    use Tool::{Apptainer, Enhsp, Lapkt, FastDownward as Fd, Symk};
    let (optimal, satisficing, unknown) = (Some(true), Some(false), None);
    &[
        preset("fd:blind", Fd, optimal, "astar(blind())", "Fast Downward: A* without a heuristic"),
        preset("fd:lmcut", Fd, optimal, "astar(lmcut())", "Fast Downward: A* with LM-cut"),
        preset("fd:ipdb", Fd, optimal, "astar(ipdb())", "Fast Downward: A* with iPDB"),
        preset("fd:merge-and-shrink", Fd, optimal, MERGE_AND_SHRINK, "Fast Downward: A* with merge-and-shrink"),
        preset("fd:gbfs-ff", Fd, satisficing, "eager_greedy([ff()])", "Fast Downward: greedy search with FF"),
        preset("fd:lama-first", Fd, satisficing, "lama-first", "Fast Downward: LAMA up to its first plan"),
        preset("fd:lama", Fd, satisficing, "lama", "Fast Downward: LAMA, which keeps improving its plan"),
        preset("fd:SEARCH", Fd, unknown, "", "Fast Downward: any search string or alias"),
        preset("symk", Symk, optimal, "sym_bd()", "SymK: bidirectional symbolic search"),
        preset("symk:SEARCH", Symk, unknown, "", "SymK: any search string"),
        preset("lapkt:bfws", Lapkt, satisficing, "BFWS", "LAPKT: best-first width search"),
        preset("enhsp", Enhsp, satisficing, "sat-hmrphj", "ENHSP: greedy search for numeric tasks"),
        preset("enhsp:CONFIGURATION", Enhsp, unknown, "", "ENHSP: any configuration, such as sat-hadd or opt-hrmax"),
        preset("apptainer:IMAGE", Apptainer, unknown, "", "An image that follows the IPC convention"),
    ]
};

impl Preset {
    /// Whether the user gives the argument.
    fn is_general(&self) -> bool {
        self.argument.is_empty()
    }
}

/// A preset with its search string, alias or image.
#[derive(Clone, Copy)]
pub(crate) struct Configuration<'a> {
    pub(crate) preset: &'static Preset,
    pub(crate) argument: &'a str,
}

impl<'a> Configuration<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        if let Some(preset) = PRESETS.iter().find(|it| it.name == text && !it.is_general()) {
            return Some(Self { preset, argument: preset.argument });
        }
        let (key, argument) = text.split_once(':')?;
        let preset = PRESETS.iter().find(|it| it.is_general() && it.tool.key() == key)?;
        Some(Self { preset, argument })
    }

    /// Whether it is called through the driver of Fast Downward.
    pub(crate) fn has_driver(self) -> bool {
        matches!(self.preset.tool, Tool::FastDownward | Tool::Symk)
    }

    pub(crate) fn is_alias(self) -> bool {
        !self.argument.contains('(')
    }
}

/// What a table of `bdl.toml` says about Fast Downward or a fork, besides its search.
#[derive(Default)]
pub(crate) struct DownwardSettings<'a> {
    /// It takes the place of the installed one.
    pub(crate) checkout: Option<&'a Checkout>,
    pub(crate) driver: Vec<Word>,
    pub(crate) translate: Vec<Word>,
    pub(crate) search: Vec<Word>,
}

impl DownwardSettings<'_> {
    /// The build that the driver's options choose.
    fn build(&self) -> String {
        let words = self.driver.iter().map(Word::to_string).collect_vec();
        let mut words = words.iter().flat_map(|word| word.splitn(2, '='));
        let usual = if words.clone().any(|word| word == "--debug") { "debug" } else { RELEASE };
        words.find(|&word| word == "--build").and(words.next()).unwrap_or(usual).to_owned()
    }

    /// The words after the task.
    fn component_options(&self, search: Option<Word>) -> Vec<Word> {
        let mut words = self.search.clone();
        words.extend(search.into_iter().flat_map(|search| [Word::text("--search"), search]));
        if !self.translate.is_empty() {
            words.push(Word::text("--translate-options"));
            words.extend_from_slice(&self.translate);
        }
        words
    }
}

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
    fn key(self) -> &'static str {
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
    files: Option<Vec<PathBuf>>,
}

impl Installation {
    /// The aliases of a driver, if it tells them.
    fn aliases(&self) -> Option<Vec<String>> {
        let [python, driver] = &self.start[..] else { return None };
        let arguments = [driver.as_os_str(), "--show-aliases".as_ref()];
        let listing = bdl_process::ask_tool(python, arguments, Stdio::null()).ok()?;
        Some(listing.lines().map(str::to_owned).collect_vec()).filter(|it| !it.is_empty())
    }

    /// Whether an alias of a driver stands for a portfolio. A wrapper hides the driver's files, so
    /// there we go by the names that Fast Downward itself has.
    fn has_portfolio(&self, alias: &str) -> bool {
        let [_, driver] = &self.start[..] else {
            return alias.contains("fdss") || alias == "seq-opt-merge-and-shrink";
        };
        let files = fs_err::read_dir(driver.with_file_name("driver/portfolios"));
        let mut names = files.into_iter().flatten().flatten().map(|file| file.file_name());
        names.any(|name| name.to_string_lossy().replace('_', "-") == format!("{alias}.py"))
    }
}

fn unknown_alias(alias: &str, aliases: &[String]) -> Error {
    let hint = match closest(alias, aliases.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("it has {}", aliases.join(", ")),
    };
    Error::Setup(format!("the driver has no alias `{alias}`\nhelp: {hint}"))
}

/// Makes recipes from the names of presets. It looks for each tool once.
#[derive(Default)]
pub(crate) struct Presets {
    found: RefCell<BTreeMap<(Tool, String), Installation>>,
    python: OnceCell<Python>,
}

impl Presets {
    /// `None` if the text is no preset. An image's path starts at `folder`.
    pub(crate) fn recipe(
        &self,
        text: &str,
        folder: &Path,
        config: &Config,
        settings: &DownwardSettings<'_>,
    ) -> Result<Option<Recipe>> {
        let Some(call @ Configuration { preset, argument }) = Configuration::parse(text) else {
            return Ok(None);
        };
        let installation = match settings.checkout {
            Some(checkout) => self.in_checkout(checkout, &settings.build()),
            None => self.find(preset.tool, config, &settings.build()),
        };
        let is_free_alias = preset.is_general() && call.has_driver() && call.is_alias();
        if is_free_alias {
            let aliases = installation.as_ref().ok().and_then(Installation::aliases);
            let is_listed = aliases.iter().flatten().any(|alias| alias == argument);
            let is_slip = || closest(text, PRESETS.iter().map(|preset| preset.name)).is_some();
            match aliases {
                _ if is_listed => {}
                _ if argument.is_empty() || is_slip() => return Ok(None),
                Some(aliases) => return Err(unknown_alias(argument, &aliases)),
                None => {}
            }
        }
        let installation = installation?;
        let is_portfolio = is_free_alias && installation.has_portfolio(argument);
        let Installation { start, mut files } = installation;
        let [domain, problem, plan] = [Slot::Domain, Slot::Problem, Slot::Plan].map(Word::slot);
        let word = Word::text;
        let mut command: Vec<Word> = start.iter().map(|path| Word::path(path)).collect();
        let reading = match preset.tool {
            Tool::FastDownward | Tool::Symk => {
                command.extend([word("--plan-file"), plan]);
                if is_portfolio {
                    command
                        .extend([word("--overall-time-limit"), Word::slot(Slot::DriverTimeLimit)]);
                    command.extend([
                        word("--overall-memory-limit"),
                        Word::slot(Slot::DriverMemoryLimit),
                    ]);
                }
                command.extend_from_slice(&settings.driver);
                if call.is_alias() {
                    command.extend([word("--alias"), word(argument)]);
                }
                let search = (!call.is_alias()).then(|| Word::parse(argument)).transpose()?;
                command.extend([domain, problem]);
                command.extend(settings.component_options(search));
                match preset.tool {
                    Tool::Symk => preset_readings::symk(argument, !preset.is_general()),
                    _ => preset_readings::downward(!preset.is_general()),
                }
            }
            Tool::Lapkt => {
                command.extend([word(argument), word("-d"), domain, word("-p"), problem]);
                command.extend([word("--plan_file"), plan]);
                preset_readings::lapkt()
            }
            Tool::Enhsp => {
                command.extend([word("-o"), domain, word("-f"), problem, word("-sp"), plan]);
                command.extend([word("-planner"), word(argument)]);
                preset_readings::enhsp()
            }
            Tool::Apptainer => {
                let image = resolve(folder, argument);
                if argument.is_empty() || !image.exists() {
                    return Err(Error::Setup(format!("cannot find the image `{argument}`")));
                }
                command.extend([word("run"), word("-C"), word("-H"), Word::slot(Slot::Folder)]);
                command.extend([Word::path(&image), domain, problem, plan]);
                files = Some(vec![image]);
                Reading::default()
            }
        };
        // Where its parts are unknown, the tool is like any script that a user names.
        let origin = if files.is_some() { Origin::Preset } else { Origin::User(folder.to_owned()) };
        let by_name = (preset.tool == Tool::Enhsp).then(|| argument.starts_with("opt-"));
        Ok(Some(Recipe {
            optimal: preset.optimal.or(by_name),
            files,
            reading,
            ..Recipe::new(command, origin)
        }))
    }

    fn in_checkout(&self, checkout: &Checkout, build: &str) -> Result<Installation> {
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
        let key = (tool, build.to_owned());
        if let Some(found) = self.found.borrow().get(&key) {
            return Ok(found.clone());
        }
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
        let program = match configured.as_deref().map(|path| (path, resolve(&config.folder, path)))
        {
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
