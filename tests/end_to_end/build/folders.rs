//! What is written, what is never overwritten, and making a set again.

use super::{FROM_RECORDS, column, contents, sound_set, with_records};
use crate::sandbox::{Output, Sandbox, project};

const SET: &str = "bench/blocksworld";

fn build(sandbox: &Sandbox, flags: &str) -> Output {
    sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench {flags}"))
}

#[test]
fn a_folder_that_holds_anything_but_the_same_set_is_refused() {
    let sandbox = with_records("blocksworld");
    build(&sandbox, "").success();
    sound_set(&sandbox, SET, 30);
    let set = contents(&sandbox, SET);

    let refusal = |flags| {
        let before = contents(&sandbox, SET);
        let error = build(&sandbox, flags).refusal();
        let error = &error[error.find("error").unwrap()..];
        assert_eq!(contents(&sandbox, SET), before);
        error.lines().next().unwrap().replace("error: will not replace `bench/blocksworld`: ", "")
    };
    assert_eq!(refusal("--track agile"), "it holds a finished set for the optimal track");
    assert_eq!(refusal("--seed 1"), "it holds a finished set with other options");
    assert!(refusal("--tasks 40").starts_with("it holds a finished set with other tasks"));
    sandbox.write(format!("{SET}/p07.pddl"), format!("; mine\n{}", set["p07.pddl"]));
    assert_eq!(refusal(""), "`p07.pddl` in it has been changed");
    sandbox.write(format!("{SET}/set.json"), "{}");
    assert_eq!(refusal(""), "it holds files that are no set of ours");
    assert_eq!(fs_err::read_dir(sandbox.path("bench")).unwrap().count(), 1);
}

#[test]
fn a_set_comes_out_again_byte_for_byte_or_on_new_seeds() {
    let sandbox = with_records("blocksworld");
    build(&sandbox, "").success();
    sandbox.bdl("generate --from bench/blocksworld/set.json --out same").success();
    assert_eq!(contents(&sandbox, "same/blocksworld"), contents(&sandbox, SET));

    // Even the seed of the build gives tasks that nobody has seen.
    sandbox.bdl("generate --from bench/blocksworld/set.json --out new --seed 0").success();
    let [old, new] = [SET, "new/blocksworld"].map(|folder| sound_set(&sandbox, folder, 30));
    assert_eq!(column(&old, "parameters"), column(&new, "parameters"));
    assert!(column(&new, "sha256").iter().all(|hash| !column(&old, "sha256").contains(hash)));

    let mut changed = old;
    changed["tasks"][3]["seed"] = 5.into();
    sandbox.write("changed.json", changed.to_string());
    for flags in ["", "--seed 1"] {
        let error =
            sandbox.bdl(&format!("generate --from changed.json --out other {flags}")).refusal();
        assert!(error.starts_with("error: `p04.pddl` no longer comes out as it did"), "{error}");
    }
    assert!(!sandbox.path("other").exists());
}

#[test]
fn format_1_opens_whole_and_a_newer_one_is_refused() {
    let sandbox = Sandbox::new();
    let stored = sandbox.read(project("tests/end_to_end/build/format-1.json"));
    sandbox.write("set.json", &stored).bdl("generate --from set.json --out bench").success();
    assert_eq!(sandbox.read("bench/blocksworld/set.json"), stored);

    sandbox.write("set.json", stored.replace("\"format\": 1", "\"format\": 99"));
    let error = sandbox.bdl("generate --from set.json --out bench").refusal();
    assert!(error.contains("this set has version 99, and this bdl reads 1"), "{error}");
}
