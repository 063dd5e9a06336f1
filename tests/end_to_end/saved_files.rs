//! Files as people's editors save them give the clean file's result.

use crate::sandbox::Sandbox;

const SPEC: &str = "domain lamps
pddl \"domain.pddl\"
command \"sh lamps.sh {n}\"
param n = linear(base 1..5,
  slope 1)
";
const GENERATOR: &str =
    r#"echo "(define (problem p) (:domain lamps) (:objects l$1) (:init) (:goal (on l$1)))""#;
const DOMAIN: &str = "(define (domain lamps) (:predicates (on ?l))
  (:action switch :parameters (?l) :effect (on ?l)))
";
const PROBLEM: &str = "(define (problem p) (:domain lamps)
  (:objects a b) (:init) (:goal (and (on a) (on b))))
";
const PLAN: &str = "(switch a)\n  (switch b)\n";
const SETTINGS: &str = "[planners.mine]
  command = '''cp ./p.plan
    {plan}'''
";
const TABLE: &str = "domain,problem,algorithm,coverage,time
lämpchen,p1,mine,1,0.5
lämpchen,p1,thé,0,
";

/// Turns a clean text into bytes. It gets the character that begins a comment, if there is one.
type Editor = fn(&str, Option<char>) -> Vec<u8>;

const EDITORS: [(&str, Editor); 7] = [
    ("CRLF", |text, _| text.replace('\n', "\r\n").into()),
    ("a byte order mark", |text, _| format!("\u{feff}{text}").into()),
    ("UTF-16", |text, _| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("tabs", |text, _| text.replace("  ", "\t").into()),
    ("no final newline", |text, _| text.trim_end().into()),
    ("accents in a comment", |text, mark| commented(text, mark, "Álvaro's größte".as_bytes())),
    ("Latin-1 in a comment", |text, mark| commented(text, mark, b"\xc1lvaro")),
];

fn commented(text: &str, mark: Option<char>, comment: &[u8]) -> Vec<u8> {
    let line = mark.map(|mark| [&[mark as u8], comment, b"\n"].concat());
    [line.unwrap_or_default(), text.into()].concat()
}

/// What each command that reads such files prints. They lie in a folder with an awkward name.
fn results(save: Editor) -> Vec<String> {
    let sandbox = Sandbox::new();
    for (name, text, mark) in [
        ("lamps.bdl", SPEC, Some('#')),
        ("bdl.toml", SETTINGS, Some('#')),
        ("domain.pddl", DOMAIN, Some(';')),
        ("tâche.pddl", PROBLEM, Some(';')),
        ("p.plan", PLAN, Some(';')),
        ("runs.csv", TABLE, None),
    ] {
        sandbox.write(format!("mon été/{name}"), save(text, mark));
    }
    sandbox.write("mon été/lamps.sh", GENERATOR);
    let run = |command: &str| sandbox.bdl(&command.replace('@', "'mon été'/")).success();
    run("run @ --config @bdl.toml --planner mine --planner lmcut --out exp");
    let commands = [
        "generate @lamps.bdl n=2",
        "plan @domain.pddl @tâche.pddl --planner blind",
        "validate @domain.pddl @tâche.pddl @p.plan",
        "features @ --groups counts",
        "report exp --only cost --format csv",
        "report @runs.csv --only coverage --format csv",
    ];
    commands.map(run).into()
}

#[test]
fn every_way_of_saving_gives_the_same_results() {
    let clean = results(|text, _| text.into());
    assert_eq!(clean[2], "valid: cost 2, length 2\n");
    assert!(clean[4].contains("mon été,1,2,2"), "{}", clean[4]);
    assert!(clean[5].contains("mine,thé") && clean[5].contains("lämpchen,1,1,0"), "{}", clean[5]);
    for (name, editor) in EDITORS {
        assert_eq!(results(editor), clean, "{name}");
    }
}

#[test]
fn a_misspelt_setting_gets_a_suggestion() {
    for (settings, meant) in [
        ("[planner.mine]\ncommand = 'true'", "planners"),
        ("[planners.mine]\ncomand = 'true'", "command"),
        ("[planners.mine]\ncommand = 'true'\nplan_file = 'out'", "plan-file"),
        ("[planners.mine]\ncommand = 'true'\nexit-codes.unsolveable = [11]", "unsolvable"),
        ("[slurm]\npartiton = 'short'", "partition"),
        ("[presets]\nsymK = 'symk'", "symk"),
    ] {
        let refusal = Sandbox::new().write("bdl.toml", settings).bdl("planners").refusal();
        assert!(refusal.contains(&format!("did you mean `{meant}`?")), "{refusal}");
    }
}
