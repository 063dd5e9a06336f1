//! Commands as users write them, for generators and for planners.

const SHELL_OPERATORS: [&str; 9] = [">", ">>", "<", "2>", "2>&1", "|", "&&", "||", ";"];

/// Why a command cannot be run without a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadCommand {
    /// What is wrong: lower case, no full stop.
    pub message: String,
    /// What to try.
    pub hint: &'static str,
}

/// Splits a command into words as a shell would, without expanding anything.
pub fn split_command(command: &str) -> Result<Vec<String>, BadCommand> {
    let refuse = |message: &str, hint| Err(BadCommand { message: message.into(), hint });
    // Text copied from a page often has them, and they would join two words unseen.
    if command.contains('\u{a0}') {
        return refuse("the command has a no-break space", "type its spaces again");
    }
    let Some(words) = shlex::split(command) else {
        let message = "the command has an unclosed quote or ends in a backslash";
        return refuse(message, "quote as in a shell");
    };
    let is_bare = |word: &str| command.split_whitespace().any(|bare| bare == word);
    match words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str()) && is_bare(word)) {
        Some(operator) => refuse(
            &format!("`{operator}` needs a shell, and commands are run without one"),
            "put the command in a script",
        ),
        None => Ok(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_shell_would_act_on_is_refused() {
        assert_eq!(split_command("solve '>' \"a b\" $x").unwrap(), ["solve", ">", "a b", "$x"]);
        let hint = |command| split_command(command).unwrap_err().hint;
        assert_eq!(hint("solve > plan"), "put the command in a script");
        assert_eq!(hint("solve\u{a0}task"), "type its spaces again");
        assert_eq!(hint("solve 'task"), "quote as in a shell");
    }
}
