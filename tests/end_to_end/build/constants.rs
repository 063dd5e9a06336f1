//! The method between a spec and its set stays small enough to reason about.

use std::path::Path;

use regex::Regex;

use crate::sandbox::project;

const FOLDERS: [&str; 7] = [
    "scaling/src",
    "model/src",
    "forecast/src",
    "optimize/src",
    "select/src",
    "design/src",
    "bdl/src/build",
];

/// Counts each `const` and each default of a field that has a number other than 0 and 1, and each
/// further number in the code but 0, ½, 1 and 2. A range or a list under one name counts once.
#[test]
fn at_most_a_hundred_constants_lie_between_spec_and_set() {
    let words = Regex::new(r#"//.*|"(?s:[^"\\]|\\.)*""#).unwrap();
    let named =
        Regex::new(r"(?s)\bconst [A-Z_]+: .*?= (.*?);\n|fn default\(\) -> Self \{(.*?)\n    \}")
            .unwrap();
    let number = Regex::new(r"(?:[^\w.]|\.\.|^)(\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)").unwrap();
    let numbers = |code: &str| -> Vec<f64> {
        number.captures_iter(code).map(|it| it[1].replace('_', "").parse().unwrap()).collect()
    };
    let mut counts = Vec::new();
    for folder in FOLDERS {
        let mut count = 0;
        for source in sources(&project("crates").join(folder)) {
            let code =
                words.replace_all(source.split("#[cfg(test)]\nmod tests {").next().unwrap(), "");
            for found in named.captures_iter(&code) {
                let numbers = numbers(found.get(1).map_or_else(|| &found[2], |it| it.as_str()));
                let chosen = numbers.iter().filter(|it| ![0.0, 1.0].contains(it)).count();
                count += if found.get(1).is_some() { chosen.min(1) } else { chosen };
            }
            let inline = numbers(&named.replace_all(&code, ""));
            count += inline.iter().filter(|it| ![0.0, 0.5, 1.0, 2.0].contains(it)).count();
        }
        counts.push((folder, count));
    }
    println!("{counts:?}");
    assert!(counts.iter().all(|(_, count)| *count > 0), "{counts:?}");
    assert!(counts.iter().map(|(_, count)| count).sum::<usize>() <= 100, "{counts:?}");
}

fn sources(path: &Path) -> Vec<String> {
    if path.is_dir() {
        fs_err::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs") {
        vec![fs_err::read_to_string(path).unwrap()]
    } else {
        Vec::new()
    }
}
