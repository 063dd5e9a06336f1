//! `bdl completions`.

use clap::Command;
use clap_complete::Shell;

use crate::{Answer, Result, terminal};

pub(crate) fn print(shell: Shell, command: &Command) -> Result<Answer> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut without_hidden(command), "bdl", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(Answer::Done)
}

/// The scripts would offer the commands that only other `bdl` processes call.
fn without_hidden(command: &Command) -> Command {
    let visible = command.get_subcommands().filter(|inner| !inner.is_hide_set());
    match command.has_subcommands() {
        true => Command::new(name(command))
            .about(command.get_about().cloned().unwrap_or_default())
            .subcommands(visible.map(without_hidden)),
        false => command.clone(),
    }
}

/// Clap takes only static names. These few live as long as the process anyway.
fn name(command: &Command) -> &'static str {
    command.get_name().to_owned().leak()
}
