//! Planners as configurations of Fast Downward, which need not be installed for that.

use crate::{
    Config, Factors, Result,
    declared::Declaration,
    factors,
    installation::{DRIVER, Tool},
    notation::{split_encoding, split_inline},
    presets::Configuration,
    words,
};

/// The `--search` or `--alias` arguments of a planner that is a configuration of Fast Downward: a
/// preset, or a command that calls its driver, directly or under a name in `bdl.toml`.
pub fn downward_arguments(text: &str, config: &Config) -> Result<Option<Vec<String>>> {
    let definition = split_inline(text).map_or(text, |(_, definition)| definition);
    let declared = match Declaration::find(text, config)? {
        None => Declaration::find(definition, config)?,
        declared => declared,
    };
    match declared {
        // A portfolio for the driver has nothing but searches.
        Some((declaration, _)) if declaration.has_downward_options() => Ok(None),
        Some((declaration, combinations)) if combinations.len() == 1 => {
            of_definition(declaration.definition.get_ref(), &combinations[0].factors, config)
        }
        _ => of_definition(definition, &Factors::new(), config),
    }
}

fn of_definition(text: &str, factors: &Factors, config: &Config) -> Result<Option<Vec<String>>> {
    // Fast Downward's driver has its own word for the best cost so far.
    let fill = |text: &str| words::replace(&factors::fill(text, factors), "bound", "BOUND");
    if split_encoding(&fill(text), &config.folder).is_some() {
        return Ok(None);
    } else if let Some(call) = Configuration::parse(&fill(text)) {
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
        let config = Config::parse(Source::new("", text), "/bdl.toml".into()).unwrap();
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
        assert_eq!(["fd:lama+macros.json", "fd:astar(ff())+macros.json"].map(arguments), [""; 2]);
    }
}
