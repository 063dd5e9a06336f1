//! Planners as configurations of Fast Downward, which need not be installed for that.

use super::{
    catalog::{declarations, split_inline},
    factors,
    presets::{Call, DRIVER, Tool},
    words,
};
use crate::{Config, Result};

/// The `--search` or `--alias` arguments of a planner that is a configuration of Fast Downward: a
/// preset, or a command that calls its driver, directly or under a name in `bdl.toml`.
pub fn downward_arguments(text: &str, config: &Config) -> Result<Option<Vec<String>>> {
    let definition = split_inline(text).map_or(text, |(_, definition)| definition);
    let mut declared = declarations(text, config)?;
    if declared.is_empty() {
        declared = declarations(definition, config)?;
    }
    let [declared] = &declared[..] else { return of_definition(definition, str::to_owned) };
    let fill =
        |text: &str| words::substitute(text, |name| declared.factors.get(name).map(factors::text));
    match declared.table.command.as_ref().or(declared.table.planner.as_ref()) {
        Some(written) => of_definition(written.get_ref(), fill),
        None => Ok(None),
    }
}

fn of_definition(text: &str, fill: impl Fn(&str) -> String) -> Result<Option<Vec<String>>> {
    if let Some(call) = Call::parse(&fill(text)) {
        let flag = if call.is_alias() { "--alias" } else { "--search" };
        return Ok((call.preset.tool == Tool::FastDownward)
            .then(|| vec![flag.into(), call.argument.into()]));
    }
    let words: Vec<String> = words::split(text)?.iter().map(|word| fill(word)).collect();
    if !words.iter().any(|word| word.ends_with(DRIVER)) {
        return Ok(None);
    }
    let alias = words.windows(2).find(|pair| pair[0] == "--alias");
    let search =
        words.iter().position(|word| word == "{problem}").map(|problem| &words[problem + 1..]);
    Ok(alias.or(search).filter(|words| !words.is_empty()).map(<[_]>::to_vec))
}

#[cfg(test)]
mod tests {
    use bdl_source::Source;

    use super::*;

    #[test]
    fn configurations_are_found_behind_any_name() {
        let text = "planners.w = { planner = 'fd:eager_wastar([ff()], w={w})', options.w = [2, 3] }
            planners.own.command = 'python3 x/fast-downward.py {domain} {problem} --search astar(hmax())'";
        let config = Config::parse(Source::new("", text), "/".into()).unwrap();
        let arguments =
            |name| downward_arguments(name, &config).unwrap().unwrap_or_default().join(" ");
        assert_eq!(
            ["fd:lmcut", "a=fd:lama", "w:w=3", "own"].map(arguments),
            [
                "--search astar(lmcut())",
                "--alias lama",
                "--search eager_wastar([ff()], w=3)",
                "--search astar(hmax())"
            ]
        );
        assert_eq!(["symk", "lmcut", "w", "a=./solve {problem} -x"].map(arguments), [""; 4]);
    }
}
