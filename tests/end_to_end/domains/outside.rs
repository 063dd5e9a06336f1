//! Generators that are other programs.

use std::path::Path;

use bdl::domain::Registry;

use super::LAMPS;
use crate::sandbox::{BDL, Output, Sandbox, project};

/// Prints a task with the lamp that its first argument names.
const PRINT: &str =
    r#"echo "(define (problem p) (:domain lamps) (:objects l$1) (:init) (:goal (on l$1)))""#;

/// Writes the spec `specs/lamps.bdl`, which has this rest of a `command` line and a shell script.
fn lamps(script: &str, command: &str) -> Sandbox {
    let spec = format!(
        "domain lamps\npddl \"domain.pddl\"\nparam n = linear(base 1..5, slope 1)\ncommand {command}"
    );
    let sandbox = Sandbox::new();
    sandbox.write("specs/lamps.bdl", spec).write("specs/domain.pddl", LAMPS);
    sandbox.write("specs/lamps.sh", script);
    sandbox
}

fn check(script: &str, command: &str) -> Output {
    lamps(script, command).bdl("check specs/lamps.bdl --json")
}

#[test]
#[ignore = "needs Python"]
fn the_ferry_example_passes_its_check() {
    let output =
        Sandbox::new().bdl(&format!("check '{}'", project("examples/ferry/ferry.bdl").display()));
    assert_eq!(output.stderr, "");
    insta::assert_snapshot!(output.success());
}

#[test]
fn a_generator_may_write_its_problem_domain_and_witness() {
    let script = format!(
        "{PRINT} > \"$2\"; echo '; edited' >> \"$3\"; echo \"(switch l$1)\" > \"$4\"; echo chatter; touch junk"
    );
    let sandbox = lamps(&script, r#""sh ./lamps.sh {n}-{seed} {problem} {domain} {plan}""#);
    let output = sandbox.bdl("generate specs/lamps.bdl n=3 --seed 9 --plan plan --domain-file d");
    assert_eq!(
        output.success(),
        "(define (problem p) (:domain lamps) (:objects l3-9) (:init) (:goal (on l3-9)))\n"
    );
    assert_eq!(sandbox.read("plan"), "(switch l3-9)\n");
    assert_eq!(sandbox.read("d"), format!("{LAMPS}; edited\n"));
    assert!(!sandbox.path("junk").exists() && !sandbox.path("specs/junk").exists());
}

#[test]
fn a_value_stays_one_word() {
    let script = format!("echo \"; $# $2\"; {PRINT}");
    let sandbox = lamps(&script, "\"sh ./lamps.sh {n} {label}\"\nparam label = \"a\"");
    let problem = sandbox.bdl("generate specs/lamps.bdl n=1 'label=a b; $(c) {n} ./d'").success();
    assert!(problem.starts_with("; 2 a b; $(c) {n} ./d\n"), "{problem}");
}

#[test]
fn check_says_what_becomes_of_the_seed() {
    let in_name_only = PRINT.replace("problem p", "problem p$2");
    let by_process = format!("echo \"; $$\"; {PRINT}");
    let by_clock = format!("set -- $(date +%s); {PRINT}");
    for (script, command, randomness, warning) in [
        (PRINT, r#""sh ./lamps.sh {n}{seed}""#, "seeded", ""),
        (PRINT, "\"sh ./lamps.sh {n}\"\ndeterministic", "deterministic", ""),
        (PRINT, "\"sh ./lamps.sh {n}{seed}\"\ndeterministic", "seeded", "says `deterministic`"),
        (PRINT, r#""sh ./lamps.sh {seed}""#, "seeded", "never receives `n`"),
        (PRINT, r#""sh ./lamps.sh {n}""#, "seed-ignored", "this has no `{seed}`"),
        (&in_name_only, r#""sh ./lamps.sh {n} {seed}""#, "seed-ignored", "ignores the seed"),
        (&by_process, r#""sh ./lamps.sh {n}{seed}""#, "not-reproducible", "not reproducible"),
        (&by_clock, r#""sh ./lamps.sh {n} {seed}""#, "not-reproducible", "not reproducible"),
    ] {
        let output = check(script, command);
        assert!(output.stderr.contains(warning), "{}", output.stderr);
        assert_eq!(output.stderr.is_empty(), warning.is_empty(), "{}", output.stderr);
        assert_eq!(output.json()[0]["randomness"], randomness, "{script} {command}");
    }
}

#[test]
fn a_faulty_generator_gets_one_error() {
    let usual = r#""sh ./lamps.sh {n} {seed}""#;
    let cases = [
        ("echo 'too few lamps' >&2; exit 3", usual),
        ("echo 'bad usage'; exit 1", usual),
        ("kill -SEGV $$", usual),
        ("sleep 600", r#""sh ./lamps.sh {n}" within 1"#),
        ("", usual),
        ("", r#""./missing {n}""#),
        ("", r#""sh ./lamps.sh {problem}""#),
        ("echo 'usage: lamps N'", usual),
        (&PRINT.replace("(on l$1)", "(on m$1)"), usual),
        (&format!("{PRINT}; echo '(switch l1) (break l1)' > $2"), r#""sh ./lamps.sh {n} {plan}""#),
    ];
    let refusals = cases.map(|(script, command)| check(script, command).refusal()).join("\n");
    insta::assert_snapshot!(refusals);
}

#[test]
fn a_script_is_found_beside_the_spec_and_other_files_need_a_path() {
    check(PRINT, r#""sh -e lamps.sh {n}{seed}""#).success();
    let refusal = check(PRINT, r#""cat domain.pddl""#).refusal();
    assert!(refusal.contains("it runs in an empty folder, so write `./domain.pddl`"), "{refusal}");
}

#[test]
fn endless_output_is_cut_off() {
    assert!(check("", r#""yes {n}""#).refusal().contains("wrote too much output"));
}

#[test]
fn a_missing_domain_file_or_witness_is_refused() {
    let sandbox = lamps(PRINT, r#""sh ./lamps.sh {n}""#);
    let output = sandbox.bdl("generate specs/lamps.bdl n=1 --plan plan --domain-file d");
    assert_eq!(output.stdout, "");
    assert!(output.refusal().contains("gave no plan"));
    assert!(!sandbox.path("plan").exists() && !sandbox.path("d").exists());

    fs_err::remove_file(sandbox.path("specs/domain.pddl")).unwrap();
    assert!(sandbox.bdl("check specs/lamps.bdl").refusal().contains("--> specs/lamps.bdl:2:6"));
}

#[test]
fn the_identity_follows_the_files_of_the_generator() {
    let command = "\"sh ./lamps.sh {n} --style=./{style}.txt\"\nparam style = choice(\"a\", \"b\")";
    let sandbox = lamps(PRINT, command);
    sandbox.write("specs/a.txt", "").write("specs/b.txt", "");
    let find =
        || Registry::default().find(sandbox.path("specs/lamps.bdl").to_str().unwrap()).unwrap();
    for (file, matters) in
        [("lamps.sh", true), ("b.txt", true), ("notes", false), ("domain.pddl", true)]
    {
        let before = find().identity().unwrap();
        let file = format!("specs/{file}");
        sandbox
            .write(&file, fs_err::read_to_string(sandbox.path(&file)).unwrap_or_default() + "\n");
        assert_eq!(find().identity().unwrap() != before, matters, "{file}");
    }

    let domain = find();
    let again =
        Registry::default().restore(domain.spec().source().clone(), domain.folder()).unwrap();
    assert_eq!(again.identity().unwrap(), domain.identity().unwrap());
    let parameters = again.spec().from_pairs([("n", "2"), ("style", "a")]).unwrap();
    let again = again.supervised(Path::new(BDL), &Default::default());
    assert_eq!(again.generate_checked(&parameters, 1).unwrap().objects, 1);
}
