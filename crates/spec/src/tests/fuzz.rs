//! A damaged spec gives an error or works. It never panics or hangs.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use super::{EVERYTHING, parse};
use crate::Track;

const INSERTS: [&str; 30] = [
    "",
    "",
    " ",
    "\n",
    "\r",
    "(",
    ")",
    ",",
    "\"",
    "{",
    "}",
    "..",
    ".",
    "-",
    "*",
    "/",
    "#",
    "=",
    "0",
    "99",
    "999999999",
    "x",
    "kind",
    "not ",
    " or ",
    "if ",
    "\nsize ",
    "\\",
    "é",
    "\0",
];

fn exercise(text: &str) {
    match parse(text) {
        Ok(spec) => {
            let configuration = spec.lowest();
            match spec.sequence(&configuration, Track::Agile, 10) {
                Ok(tasks) => {
                    let task = &tasks[1];
                    assert_eq!(spec.require(task), Ok(()));
                    assert_eq!(spec.from_json(&spec.to_json(task)).as_ref(), Ok(task));
                    for quota in 0..spec.quotas().len() {
                        spec.satisfies(quota, &configuration, task);
                    }
                }
                Err(excluded) => assert!(spec.explain(&excluded).contains("test.bdl:")),
            }
        }
        Err(error) => assert!(error.contains("test.bdl:"), "{error}"),
    }
}

#[test]
fn cut_off_specs() {
    (0..=EVERYTHING.len()).for_each(|end| exercise(&EVERYTHING[..end]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutated_specs(
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(&INSERTS[..])), 1..3)
    ) {
        let mut text = EVERYTHING.to_owned();
        for (place, removed, inserted) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary(start + removed), inserted);
        }
        exercise(&text);
    }
}
