//! What users read about their mistakes.

use itertools::Itertools;

use super::parse;

/// The errors of specs that each consist of a `domain` line and one of these texts.
fn errors(cases: &[&str]) -> String {
    let error = |case| parse(&format!("domain ferry\n{case}")).expect_err(case);
    cases.iter().map(|&case| format!("error: {}", error(case))).join("\n\n")
}

#[test]
fn syntax() {
    let errors = errors(&[
        "parm cars = 3",
        "cars = 3",
        "param cars = 3\nfoo bar",
        "param cars 3",
        "param num-cars = 3",
        "param if = 3",
        "param 2x = 3",
        "param cars =\nparam ports = 2",
        "param cars = 3 + # more\n",
        "param cars = (3 + 4\nparam ports = 2",
        "param cars = 3 4",
        "param cars = 3 param ports = 2",
        "param cars = 3 // three",
        "param cars = 3;",
        "param cars = .5",
        "param cars = min(1, )",
        "param cars = if true then 1",
        "param cars = linear(2..10, slope 1)",
        "param cars = linear(base 2...10, slope 1)",
        "param cars = linear(base 2..10 slope 1)",
        "param cars = linear(base 2..10, slope 0,5..4)",
        "param cars = linear(base=2..10, slope=1)",
        "param (x y) = grid(base 2, slope 1)",
        "param kind = \"ring",
        "param kind = 'ring'",
        "param größe = 3",
        "param cars = 3 − 1",
        "pddl “domain.pddl”",
        "pddl domain.pddl",
        "require cars = 3",
        "require cars > 3 && cars < 9",
        "require cars > 3 \"why\"",
        "restrict at 20 cars > 3",
        "quota 5 cars > 3",
        "tasks \"*.pddl\" solveable",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn names_and_types() {
    let errors = errors(&[
        "param cars = 3\nparam ports = crs + 1",
        "param ports = cars\nparam cars = 3",
        "param cars = cars + 1",
        "param cars = choice(1, 2)\nparam cars = choice(3, 4)",
        "param step = 3",
        "param cars = step",
        "let extra = 3\nrequire extra > 0",
        "let extra = 3\nsize extra",
        "param cars = 3\nrequire cars",
        "param cars = 3\nrequire 1 < cars < 9",
        "param cars = 3 + \"1\"",
        "param cars = if true then 1 else \"two\"",
        "param cars = flor(2.5)",
        "param cars = sqrt(2)",
        "param cars = floor(1, 2)",
        "param cars = 1 / (2 - 2)",
        "param cars = 9_000_000_000 * 9_000_000_000",
        "param cars = 123456789012345678901",
        "param board = \"{x}\"",
        "param board = \"a {b\"",
        "restrict track == \"satisficing\"",
        "param kind = choice(1, 2)\nparam n = linear(base 1, slope 1)\nrestrict base(kind) > 1",
        "param n = linear(base 1, slope 1)\nrequire slope(n) > 1",
        "restrict at 1.5: true",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn attributes() {
    let errors = errors(&[
        "param cars = linear(base 10..2, slope 1)",
        "param cars = linear(base 1.5..2, slope 1)",
        "param cars = linear(base 0 or 1..2, slope 1)",
        "param cars = linear(base 1..2)",
        "param cars = linear(base 1, slop 1)",
        "param cars = linear(base 1, base 2, slope 1)",
        "param cars = linear(base 1, slope 0.333)",
        "param cars = linear(base 1, slope -1..1)",
        "param cars = linear(base 1, slope 1 or 2..3)",
        "param cars = linear(base 1, slope 1) + choice(1, 2)",
        "require linear(base 1, slope 1) > 0",
        "param kind = choice(ring, line)",
        "param kind = choice(1, \"two\")",
        "param kind = choice(1, 2, 1.0)",
        "param n = 2\nparam kind = choice(1, n)",
        "param x = grid(base 1, slope 1)",
        "param (x, y) = 3",
        "param (x, y) = grid(base 0..3, slope 1)",
        "param (x, y) = grid(base 1, slope 1)\nlet (u, v) = grid(base 1, slope 1)",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn origins() {
    let errors = errors(&[
        "domain boat",
        "pddl \"domain.pddl\"",
        "command \"./generate\"",
        "command \"\"",
        "command \"./generate 'a\"",
        "command \"./generate > {problem}\"",
        "param cars = 3\ncommand \"./generate --cars={car}\"",
        "let extra = 3\ncommand \"./generate {extra}\"",
        "param seed = 3\ncommand \"./generate {seed}\"",
        "tasks \"*.pddl\"\nparam cars = 3",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn a_spec_must_name_its_domain() {
    for text in ["", "# nothing\n", "param cars = 3"] {
        assert!(parse(text).unwrap_err().starts_with("this spec does not name its domain"));
    }
    assert!(parse("domain\nparam a = 1").unwrap_err().starts_with("expected the domain's name"));
    assert!(parse("(define (domain a))").unwrap_err().starts_with("expected a statement"));
}

#[test]
fn depth_and_size_are_limited() {
    let nestings: [fn(usize) -> String; 5] = [
        |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("{}1{}", "floor(".repeat(depth), ")".repeat(depth)),
        |depth| format!("{}1", "if true then 1 else\n".repeat(depth)),
        |depth| format!("{}true", "not ".repeat(depth)),
        |depth| format!("n{}", " + n".repeat(depth)),
    ];
    for nesting in nestings {
        let nested = |depth| parse(&format!("domain a\nlet n = 1\nparam a = {}", nesting(depth)));
        assert_eq!(nested(200).unwrap().levels(0).unwrap().len(), 1);
        assert!(nested(201).unwrap_err().starts_with("this statement is too long"));
    }
    let huge = format!("domain a{}", "\n".repeat(70_000));
    assert!(parse(&huge).unwrap_err().starts_with("a spec may have at most 65536 bytes"));
    assert!(parse(&huge[..65_536]).is_ok());
}
