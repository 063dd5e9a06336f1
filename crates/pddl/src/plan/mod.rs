//! Reading a plan, in any of the forms in which planners print one.
//!
//! A planner's log or an assistant's answer may surround the steps. Nothing that could be a step is
//! passed over, since the verdict would then be about another plan: other text must come before or
//! after all steps, and must not call an action.

mod scanner;

use std::fmt;

use bdl_source::{Diagnostic, Span};
pub(crate) use scanner::WrittenStep;
use scanner::{Item, Scanner};

use crate::{read::check_size, show::list};

/// FF and its heirs compile a disjunctive goal into an action of this name, and print it.
const GOAL_ACTION: &str = "reach-goal";

/// A step of a plan, in lower case. It displays as in a plan file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The name of the action.
    pub action: String,
    /// The names of its arguments.
    pub arguments: Vec<String>,
}

/// Reads the steps of a plan in order of time, without asking whether they fit a task. Only the
/// names of the actions tell a step without parentheses from other text.
pub fn read_plan(text: &str, is_action: impl Fn(&str) -> bool) -> Result<Vec<Step>, Diagnostic> {
    let text = text.to_ascii_lowercase();
    Ok(steps(&text, &is_action)?.iter().map(WrittenStep::to_step).collect())
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&list(&self.action, &self.arguments))
    }
}

impl WrittenStep<'_> {
    pub(crate) fn to_step(&self) -> Step {
        let arguments = self.arguments.iter().map(|&word| word.into()).collect();
        Step { action: self.action.into(), arguments }
    }
}

/// The steps of a text in lower case, in order of time.
pub(crate) fn steps<'a>(
    text: &'a str,
    is_action: &dyn Fn(&str) -> bool,
) -> Result<Vec<WrittenStep<'a>>, Diagnostic> {
    check_size(text)?;
    let no_step = |span| Diagnostic::new(span, "expected a step such as `(move a b)`");
    let mut scanner = Scanner::new(text, code_block(text)?, is_action);
    let mut steps = Vec::new();
    let (mut other_text, mut untimed) = (None, 0.0);
    while let Some(item) = scanner.next_item()? {
        match item {
            Item::Step(step) => match other_text.take() {
                Some(span) if !steps.is_empty() => {
                    let hint = "between steps, a remark must begin with `;`";
                    return Err(no_step(span).hint(hint).hint("a file holds one plan"));
                }
                _ => {
                    // VAL counts the steps without a time, and so gives them one.
                    untimed += f64::from(step.stated_time.is_none());
                    let time = step.stated_time.unwrap_or(untimed);
                    steps.push(WrittenStep { number: steps.len() + 1, time, ..step });
                }
            },
            Item::Text(span) if calls_action(&text[span.clone()], is_action) => {
                return Err(no_step(span).label("this names an action, but is no whole step"));
            }
            Item::Text(span) => other_text = other_text.or(Some(span)),
            Item::Heading => {}
        }
    }
    if let Some(span) = other_text.filter(|_| steps.is_empty()) {
        return Err(no_step(span).label("no step stands here or further on"));
    }
    steps.pop_if(|last| last.action == GOAL_ACTION && !is_action(GOAL_ACTION));
    steps.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(steps)
}

/// The inside of the text's block of code in Markdown, or all of a text that has none.
fn code_block(text: &str) -> Result<Span, Diagnostic> {
    let mut end = 0;
    let mut fences = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let language = line.trim().strip_prefix("```")?.trim_start_matches('`').trim();
        language.chars().all(char::is_alphanumeric).then_some(end - line.len()..end)
    });
    match [fences.next(), fences.next(), fences.next()] {
        [.., Some(third)] => {
            Err(Diagnostic::new(third.start..third.start + 3, "a second block of code")
                .hint("keep only the one with the plan"))
        }
        [Some(open), Some(close), None] => Ok(open.end..close.start),
        _ => Ok(0..text.len()),
    }
}

/// Whether a line has an action's name as its first word after any label, or next to an opening parenthesis.
fn calls_action(line: &str, is_action: &dyn Fn(&str) -> bool) -> bool {
    let is_gap = |character: char| character.is_whitespace() || "):,".contains(character);
    let mut words = line.split(is_gap).filter(|word| word.starts_with(char::is_alphabetic));
    let first = words.find(|&word| word != "step");
    let pieces = line.split('(');
    let after = pieces.clone().skip(1).filter_map(|piece| piece.trim_start().split(is_gap).next());
    let before = pieces.rev().skip(1).filter_map(|piece| piece.rsplit(is_gap).next());
    first.into_iter().chain(after).chain(before).any(is_action)
}
