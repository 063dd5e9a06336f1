//! Reading a plan file.

use std::fmt;

use bdl_source::Diagnostic;

use crate::read::syntax::{Expr, List, Tree};

/// An action's name and arguments, as words.
pub(super) struct Step<'a> {
    pub(super) name: Expr<'a>,
    pub(super) arguments: List<'a>,
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}", self.name.text())?;
        { self.arguments }.try_for_each(|word| write!(formatter, " {}", word.text()))?;
        formatter.write_str(")")
    }
}

/// Reads `(action argument...)` steps. As in the competitions' format, a step may have a time before
/// it and a duration after it: `0: (move a b) [1]`.
pub(super) fn steps(tree: &Tree) -> Result<Vec<Step<'_>>, Diagnostic> {
    let mut steps = Vec::new();
    let mut latest = f64::NEG_INFINITY;
    for item in tree.top_level() {
        let text = item.text();
        if let Some(Ok(time)) = text.strip_suffix(':').map(str::parse::<f64>) {
            if time < latest {
                return Err(item.error("the steps are not in order of time"));
            }
            latest = time;
        } else if !(text.starts_with('[') && text.ends_with(']')) {
            let mut list = item.list("a step such as `(move a b)`")?;
            let name = list.name("the action's name")?;
            { list }.try_for_each(|argument| argument.name("an object").map(drop))?;
            steps.push(Step { name, arguments: list });
        }
    }
    Ok(steps)
}
