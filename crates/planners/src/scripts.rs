//! Shell scripts that are plain enough to tell all that they call.

use std::{io::Read, path::Path};

use crate::words;

const SHELLS: [&str; 3] = ["sh", "bash", "dash"];

pub(crate) fn is_shell(program: &Path) -> bool {
    SHELLS.iter().any(|shell| program.ends_with(shell))
}

/// The commands of a script whose every line calls a fixed program, with fixed words and the
/// script's own arguments. A script that is not given to a shell must ask for one.
pub(crate) fn plain_commands(script: &Path, is_given_to_shell: bool) -> Option<Vec<Vec<String>>> {
    /// A wrapper has a few lines.
    const LONGEST: usize = 1 << 14;
    let mut text = String::new();
    fs_err::File::open(script).ok()?.take(LONGEST as u64).read_to_string(&mut text).ok()?;
    let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    let asks_for_shell = first_line.is_some_and(|it| it.split(' ').any(|it| is_shell(it.as_ref())));
    (text.len() < LONGEST && (is_given_to_shell || asks_for_shell)).then(|| commands(&text))?
}

fn commands(script: &str) -> Option<Vec<Vec<String>>> {
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let script = lines.collect::<Vec<_>>().join("\n").replace("\\\n", "");
    let mut commands = Vec::new();
    for line in script.lines().filter(|line| !line.trim().is_empty()) {
        let is_argument = |rest: &str| rest.starts_with(|it: char| "123456789@".contains(it));
        if line.contains(['`', ';', '|', '&', '<', '>', '*', '?', '[', '{', '~'])
            || !line.split('$').skip(1).all(is_argument)
        {
            return None;
        }
        let mut words = words::split(line).ok()?;
        if words.first()? == "exec" {
            words.remove(0);
        }
        let is_chosen_path = |word: &String| word.contains('$') && word.contains('/');
        if words.first()?.contains(['$', '=']) || words.iter().any(is_chosen_path) {
            return None;
        }
        // Lines such as `set -euo pipefail` call nothing.
        let is_option = |it: &String| it == "pipefail" || it.starts_with('-') && it != "--";
        if words[0] != "set" || !words[1..].iter().all(is_option) {
            commands.push(words);
        }
    }
    Some(commands)
}

#[test]
fn a_script_is_plain_only_if_nothing_in_it_is_computed() {
    let script = "#!/bin/sh\nset -eu\n\n# a $(remark)\nexec /opt/plan \\\n  -h \"a($1)\" \"$@\"\n";
    assert_eq!(commands(script).unwrap(), [["/opt/plan", "-h", "a($1)", "$@"]]);
    for line in ["$1 a", "a $HOME", "a $(b)", "a `b`", "a; b", "a /m/$1", "a /m/*", "A=1 a", "exec"]
    {
        assert_eq!(commands(line), None, "{line}");
    }
}
