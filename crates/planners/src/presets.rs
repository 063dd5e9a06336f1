//! Well-known planners, and how to call them.

use std::path::Path;

use bdl_source::closest;
use itertools::Itertools;

use crate::{
    Config, Error, Result,
    checkout::Checkout,
    config::resolve,
    installation::{Installation, Installations, RELEASE, Tool},
    preset_readings,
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

/// The recipe of a preset, or `None` if the text is none. An image's path starts at `folder`.
pub(crate) fn recipe(
    installations: &Installations,
    text: &str,
    folder: &Path,
    config: &Config,
    settings: &DownwardSettings<'_>,
) -> Result<Option<Recipe>> {
    let Some(call @ Configuration { preset, argument }) = Configuration::parse(text) else {
        return Ok(None);
    };
    let installation = match settings.checkout {
        Some(checkout) => installations.in_checkout(checkout, &settings.build()),
        None => installations.find(preset.tool, config, &settings.build()),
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
                command.extend([word("--overall-time-limit"), Word::slot(Slot::DriverTimeLimit)]);
                command
                    .extend([word("--overall-memory-limit"), Word::slot(Slot::DriverMemoryLimit)]);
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

fn unknown_alias(alias: &str, aliases: &[String]) -> Error {
    let hint = match closest(alias, aliases.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("it has {}", aliases.join(", ")),
    };
    Error::Setup(format!("the driver has no alias `{alias}`\nhelp: {hint}"))
}
