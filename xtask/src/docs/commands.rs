//! The reference of commands, from the definitions that also give `--help`.

use std::collections::HashMap;

use clap::{Arg, Command};
use itertools::Itertools;

use super::markdown::table;

const INTRODUCTION: &str = "# Command reference

Results go to standard output, and progress and messages to standard error. TIME is like `10s`, `30m`,
`0.5h` or bare seconds. SIZE is like `3584M` or `8G`, in powers of 1024. With `--verbose`, a command
also says what it decided, and why.

| Exit code | Meaning |
|---|---|
| 0 | Done, whatever the planners of an experiment did |
| 1 | A negative answer: no plan, an invalid plan, or runs that Slurm lost for good |
| 2 | Bad usage or input |
| 3 | A failure on our side |
| 4 | A failure of the machine, such as a full disk; the same command may work later |
| 130 | Interrupted; the same command resumes |

";

pub(super) fn page() -> String {
    let mut program = bdl_cli::command();
    program.build();
    let commands = leaves(&program);
    let row = |command: &&Command| [link(command), sentence(command.get_about())];
    let mut page = INTRODUCTION.to_owned() + &table(["Command", "Job"], commands.iter().map(row));

    // Several commands share a group of flags, or the text after them. Each is printed once.
    let mut first_with = HashMap::new();
    for command in commands {
        let usage = command.clone().render_usage().to_string();
        let usage = usage.trim_start_matches("Usage:").lines().map(str::trim).join("\n");
        let about = sentence(command.get_long_about().or(command.get_about()));
        page += &format!("## {}\n\n{about}\n\n```text\n{usage}\n```\n\n", name(command));

        let after = command.get_after_long_help().or(command.get_after_help());
        let after = after.map(ToString::to_string).unwrap_or_default();
        let (details, examples) = after.split_once("Examples:\n").unwrap_or((&after, ""));
        let details = details
            .split_once(":\n")
            .map(|(title, _)| (Some(title), format!("```text\n{}\n```\n\n", details.trim_end())));
        for (title, text) in groups(command).chain(details) {
            let first = *first_with.entry(text.clone()).or_insert(command);
            match title {
                Some(title) if name(first) != name(command) => {
                    page += &format!("{title}: as for {}.\n\n", link(first));
                }
                _ => page += &text,
            }
        }
        page += &format!("```sh\n{}\n```\n\n", examples.lines().map(str::trim).join("\n"));
    }
    page
}

/// The commands that a user can run, in the order of the help.
fn leaves(command: &Command) -> Vec<&Command> {
    let inner = command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help");
    if command.has_subcommands() { inner.flat_map(leaves).collect() } else { vec![command] }
}

/// A table for the command's own arguments, and one for each heading.
fn groups(command: &Command) -> impl Iterator<Item = (Option<&str>, String)> {
    let is_common = |argument: &Arg| argument.is_global_set() || argument.get_id() == "help";
    let shown = command.get_arguments().filter(|it| !it.is_hide_set() && !is_common(it));
    let shown = shown.sorted_by_key(|argument| !argument.is_positional()).collect_vec();
    let headings = shown.iter().map(|argument| argument.get_help_heading());
    let headings = headings.unique().sorted_by_key(Option::is_some).collect_vec();
    headings.into_iter().map(move |heading| {
        let members = shown.iter().filter(|argument| argument.get_help_heading() == heading);
        let header = [heading.unwrap_or("Argument"), "Meaning", "Default"];
        (heading, table(header, members.map(|argument| row(argument))))
    })
}

fn row(argument: &Arg) -> [String; 3] {
    let short = argument.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    // A default that depends on other things is spelt out in the help.
    let (help, default) = match help.split_once(" [default: ") {
        Some((before, rest)) => {
            let (default, after) = rest.split_once(']').unwrap_or((rest, ""));
            (format!("{before}{after}"), default.to_owned())
        }
        None if !argument.get_action().takes_values() => (help, String::new()),
        None => {
            let values = argument.get_default_values().iter();
            (help, values.map(|value| format!("`{}`", value.display())).join(" "))
        }
    };
    let mut meaning = sentence(Some(help));
    let choices = argument.get_possible_values();
    if argument.get_action().takes_values() && !choices.is_empty() {
        let choices = choices.iter().map(|choice| format!("`{}`", choice.get_name())).join(", ");
        meaning += &format!(" One of {choices}.");
    }
    [format!("`{short}{argument}`"), meaning, default]
}

/// Clap drops the last full stop. Markdown would take `<domain>` for a tag.
fn sentence(text: Option<impl ToString>) -> String {
    let text = text.map(|text| text.to_string()).unwrap_or_default();
    let escape = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace('<', r"\<"),
        _ => part.to_owned(),
    };
    text.trim_end_matches('.').split('`').enumerate().map(escape).join("`") + "."
}

fn name(command: &Command) -> &str {
    command.get_bin_name().expect("the command is built")
}

fn link(command: &Command) -> String {
    format!("[`{}`](#{})", name(command), name(command).replace(' ', "-"))
}
