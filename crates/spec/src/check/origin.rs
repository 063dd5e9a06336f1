//! The statements that say where tasks come from: `command`, `pddl` and `tasks`.

use std::time::Duration;

use bdl_grammar::{Statement, StatementKind, Text};
use bdl_source::{Diagnostic, Span, split_command};

use super::{Checker, Result, whole};
use crate::{
    Command, Origin, Output, Pool,
    origin::Hole,
    template::{self, Piece},
};

const PLACEHOLDERS: [(&str, Hole); 4] = [
    ("seed", Hole::Seed),
    ("problem", Hole::Output(Output::Problem)),
    ("domain", Hole::Output(Output::Domain)),
    ("plan", Hole::Output(Output::Plan)),
];
/// Ample for a script that writes a large task, and short enough to wait for when it hangs.
const DEFAULT_SECONDS: i64 = 30;
const MAX_SECONDS: i64 = 24 * 60 * 60;

pub(super) fn check(checker: &Checker<'_>, statements: &[Statement<'_>]) -> Result<Origin> {
    let (mut command, mut pddl) = (None, None);
    for statement in statements {
        match &statement.kind {
            StatementKind::Command { words, seconds, solvable } => {
                command = Some((words, *seconds, *solvable))
            }
            StatementKind::Pddl(text) => pddl = Some(filled(text, "the domain file")?),
            StatementKind::Tasks { glob, solvable, group_by } => {
                refuse_generator(statements)?;
                return Ok(Origin::Pool(Pool {
                    glob: filled(glob, "the tasks' files")?.value.clone(),
                    solvable: *solvable,
                    group_by: group_by.as_ref().map(|text| text.value.clone()),
                    span: glob.span.start..group_by.as_ref().unwrap_or(glob).span.end,
                }));
            }
            _ => {}
        }
    }
    let Some((text, seconds, solvable)) = command else {
        return pddl.map_or(Ok(Origin::BuiltIn), |pddl| {
            Err(Diagnostic::new(pddl.span.clone(), "this domain file has no generator")
                .hint("add a line like `command \"python3 ./generate.py --seed {seed}\"`"))
        });
    };
    let seconds = seconds.map(|seconds| whole(seconds, "a time in seconds", 1, MAX_SECONDS));
    let command = Command {
        time_limit: Duration::from_secs(seconds.unwrap_or(Ok(DEFAULT_SECONDS))?.unsigned_abs()),
        pddl: pddl.map(|pddl| (pddl.value.clone(), pddl.span.clone())),
        solvable,
        span: text.span.clone(),
        words: words(checker, text)?,
    };
    if command.pddl.is_none() && !command.writes(Output::Domain) {
        return Err(Diagnostic::new(text.span.clone(), "this generator has no domain file")
            .hint("add a line like `pddl \"domain.pddl\"`, or let the command write `{domain}`"));
    }
    Ok(Origin::Command(command))
}

fn filled<'t>(text: &'t Text, what: &str) -> Result<&'t Text> {
    if text.value.trim().is_empty() {
        return Err(Diagnostic::new(text.span.clone(), format!("this must name {what}")));
    }
    Ok(text)
}

fn refuse_generator(statements: &[Statement<'_>]) -> Result<()> {
    let mut keywords = statements.iter().map(|statement| statement.keyword);
    match keywords.find(|keyword| !matches!(keyword.text, "domain" | "tasks" | "deterministic")) {
        Some(keyword) => {
            let message = format!("a spec with `tasks` cannot have `{}`", keyword.text);
            Err(Diagnostic::new(keyword.span(), message)
                .hint("a pool's tasks exist already, so it has no generator and no params"))
        }
        None => Ok(()),
    }
}

fn words(checker: &Checker<'_>, text: &Text) -> Result<Vec<Vec<Piece<Hole>>>> {
    let error = |message: &str| Diagnostic::new(text.span.clone(), message);
    let is_placeholder = |name: &str| PLACEHOLDERS.iter().any(|(known, _)| *known == name);
    if let Some(param) = checker.params.iter().find(|param| is_placeholder(&param.name)) {
        let message = format!("`{{{}}}` already has a meaning in a `command`", param.name);
        return Err(Diagnostic::new(param.span.clone(), message).hint("rename this param"));
    }
    let words = split_command(&text.value).map_err(|it| error(&it.message).hint(it.hint))?;
    if words.is_empty() {
        return Err(error("this must name a program"));
    }
    let word = |word: &str| {
        let resolve = |name: &str, span| hole(checker, name, span);
        let pieces = |part| template::parse(part, checker.text, &text.span, resolve);
        Ok(match split_at_folder(word) {
            Some((option, path)) => {
                [pieces(option)?, vec![Piece::Hole(Hole::Folder)], pieces(&path)?].concat()
            }
            None => pieces(word)?,
        })
    };
    words.iter().map(|it| word(it)).collect()
}

/// What stands before and after the spec's folder in `./a`, `../a` or `--option=./a`.
fn split_at_folder(word: &str) -> Option<(&str, String)> {
    [0].into_iter().chain(word.find('=').map(|at| at + 1)).find_map(|start| {
        let (option, path) = word.split_at(start);
        let inside = path.strip_prefix("./").or(path.starts_with("../").then_some(path))?;
        Some((option, format!("/{inside}")))
    })
}

fn hole(checker: &Checker<'_>, name: &str, span: Span) -> Result<Hole> {
    let params = checker.params.iter().enumerate();
    let holes = params.map(|(index, param)| (&*param.name, Hole::Param(index))).chain(PLACEHOLDERS);
    if let Some((_, hole)) = holes.clone().find(|(known, _)| *known == name) {
        return Ok(hole);
    }
    Err(if checker.all_names.contains(&name) {
        Diagnostic::new(span, format!("`{name}` is a `let`, which the generator does not receive"))
            .hint("declare it with `param`")
    } else {
        let mut error = Diagnostic::new(span, format!("unknown name `{name}`"))
            .label("not a param, nor `seed`, `problem`, `domain` or `plan`")
            .suggest(name, holes.map(|(known, _)| known));
        if error.hints.is_empty() {
            error = error.hint(format!("to keep the braces, write `{{{{{name}}}}}`"));
        }
        error
    })
}
