//! Reading a plan file.

use std::fmt;

use bdl_source::Diagnostic;

use super::{Expr, List, Tree};
use crate::show::list;

const A_STEP: &str = "a step such as `(move a b)`";

/// A step of a plan, in lower case. It displays as in a plan file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The name of the action.
    pub action: String,
    /// The names of its arguments.
    pub arguments: Vec<String>,
}

/// Reads the steps of a plan, without asking whether they fit a task.
pub fn read_plan(text: &str) -> Result<Vec<Step>, Diagnostic> {
    Ok(steps(&Tree::parse(text)?)?.iter().map(WrittenStep::to_step).collect())
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&list(&self.action, &self.arguments))
    }
}

/// A step that is still part of its text.
pub(crate) struct WrittenStep<'a> {
    pub(crate) name: Expr<'a>,
    pub(crate) arguments: List<'a>,
}

impl WrittenStep<'_> {
    pub(crate) fn to_step(&self) -> Step {
        let arguments = self.arguments.map(|word| word.text().into()).collect();
        Step { action: self.name.text().into(), arguments }
    }
}

/// As in the competitions' format, a step may have a time or number before it and a duration after
/// it: `0: (move a b) [1]`.
pub(crate) fn steps(tree: &Tree) -> Result<Vec<WrittenStep<'_>>, Diagnostic> {
    let mut steps = Vec::new();
    let mut latest = f64::NEG_INFINITY;
    let mut items = tree.top_level();
    while let Some(mut item) = items.next() {
        if let Ok(time) = item.text().trim_end_matches([':', '.']).parse::<f64>() {
            if time < latest {
                return Err(item.error("the steps are not in order of time"));
            }
            latest = time;
            items.next_if(|word| word == ":");
            item = items.item(A_STEP)?;
        }
        let mut list = item.list(A_STEP)?;
        let name = list.name("the action's name")?;
        { list }.try_for_each(|argument| argument.name("an object").map(drop))?;
        steps.push(WrittenStep { name, arguments: list });
        // The closing bracket may be lost in a comment, as in LPG's `[D:1.00; C:1.00]`.
        if items.next_if(|word| word.starts_with('[')).is_some_and(|word| word.text() == "[") {
            items.item("a duration")?;
        }
        items.next_if(|word| word == "]");
    }
    Ok(steps)
}
