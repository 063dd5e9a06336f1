//! Values, and what a spec does with the parameters of one task.

use std::path::Path;

use itertools::Itertools;

use super::{EVERYTHING, parse, spec};
use crate::{Call, Origin, Parameters, Real, Spec};

fn read(spec: &Spec, pairs: &str) -> Result<Parameters, String> {
    let pairs = pairs.split(',').map(|pair| pair.split_once('=').unwrap());
    spec.from_pairs(pairs).map_err(|error| error.to_string())
}

#[test]
fn expressions_have_exact_values_and_types() {
    for (expression, expected) in [
        ("1 + 2 * 3 - 4 - 5", "int -2"),
        ("-2 * -(3 + 1)", "int 8"),
        ("6 / 3", "real 2"),
        ("1 / 3 * 3 == 1", "bool true"),
        ("0.1 + 0.2", "real 0.3"),
        ("floor(0.29 * 100)", "int 29"),
        ("floor(-1 / 2) * 10 + ceil(-3 / 2)", "int -11"),
        ("round(2.5) * 100 + round(-2.5) * 10 + round(4 / 3)", "int 271"),
        ("2 ^ 3 ^ n + -n ^ 2 * 3", "int 500"),
        ("3 ^ 39", "int 4052555153018976267"),
        ("(2 / 3) ^ -n", "real 2.25"),
        ("n ^ 0.5", "real 1.41421356"),
        ("floor(1000 ^ (1 / 3))", "int 10"),
        ("round(1_000_000 * 1.1 ^ 17) + round(5 * 1.1 ^ 100)", "int 5123373"),
        ("max(1, 2.5, 3)", "real 3"),
        ("min(3, 1, 2)", "int 1"),
        ("not 1 > 2 and false or 2 <= 2", "bool true"),
        ("true or false and false", "bool true"),
        ("1 < 2 == 3 >= 4", "bool false"),
        ("if n != 2 then 1 else 2 + 0.5", "real 2.5"),
        ("if n == 2 then 0 else 1 / (n - 2)", "real 0"),
        ("n == 2 or 1 / (n - 2) > 0", "bool true"),
        (r##""{{{n}}} \"#\d\\""##, r##"text {2} "#\d\"##),
    ] {
        let spec = spec(&format!("let n = 2\nparam it = {expression}"));
        let value = &spec.levels(0).unwrap()[0];
        assert_eq!(format!("{} {value}", spec.params()[0].ty), expected, "{expression}");
    }
}

#[test]
fn a_power_without_a_value_is_an_error() {
    for (expression, message) in [
        ("2 ^ 63", "too large"),
        ("1.5 ^ 1_000_000_000_000", "too large"),
        ("2 ^ -1", "needs a real base"),
        ("0.0 ^ -1", "division by zero"),
        ("(-4) ^ 0.5", "has no root"),
        ("2 ** 3", "a power is written `a ^ b`"),
    ] {
        let error = parse(&format!("domain test\nparam it = {expression}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_command_may_be_called_solvable_before_or_after_its_limit() {
    let is_solvable =
        |end| spec(&format!("command \"make {{domain}}\" {end}")).origin().is_solvable();
    let ends = ["", "within 3", "solvable", "within 3 solvable", "solvable within 3"];
    assert_eq!(ends.map(is_solvable), [false, false, true, true, true]);
}

#[test]
fn declarations_are_kept_whole() {
    let spec =
        spec("let   b = 2\nparam a  = b +\r\n\t linear(base 1, slope 1) # why\naccelerate 0.1");
    let expected = ["let b = 2", "param a = b +\n    linear(base 1, slope 1)", "accelerate 0.1"];
    assert_eq!(spec.declarations(), expected);
}

#[test]
fn reals_are_read_and_scaled_exactly() {
    let real = |text: &str| text.parse::<Real>();
    assert_eq!(real("0.29").unwrap().floor_times(100), 29);
    assert_eq!(real("0.07").unwrap().ceil_times(100), 7);
    assert_eq!(real("-0.50"), real("-1/2"));
    for text in ["", ".", "-", "1e3", "1,5", "1/0", "1.-5", ".-5", "nan", "0.1234567890123456789"] {
        assert!(real(text).is_err(), "{text}");
    }
}

#[test]
fn layout_does_not_matter() {
    let tasks = |text: &str| {
        let spec = parse(text).unwrap_or_else(|error| panic!("{error}"));
        spec.sequence(&spec.lowest(), crate::Track::Agile, 5).unwrap()
    };
    for (plain, fancy) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n \t"),
        (" = ", "\u{a0}=\n  # why\n  "),
        (", slope", ",\n slope"),
        (" or ", "\n or "),
    ] {
        assert_eq!(tasks(&EVERYTHING.replace(plain, fancy)), tasks(EVERYTHING), "{fancy:?}");
    }
}

#[test]
fn keywords_of_statements_can_be_names() {
    let spec =
        spec("param size = 2\nparam grid = size\nlet at = 1\nrestrict at > 0\nsize size * grid");
    assert_eq!(spec.size(&read(&spec, "size=3,grid=4").unwrap()), Ok(Some(12.0)));
}

#[test]
fn parameters_go_through_json_and_into_a_command() {
    let spec = parse(EVERYTHING).unwrap();
    let task = read(&spec, "y=4,x=3.0,cars=2,kind=a b; c,share=1/3,wide=True,board=./b").unwrap();
    let json = spec.to_json(&task);
    assert_eq!(spec.from_json(&json).as_ref(), Ok(&task));
    insta::assert_snapshot!(
        serde_json::Value::from(json),
        @r#"{"x":3,"y":4,"cars":2,"kind":"a b; c","share":"1/3","wide":true,"board":"./b"}"#
    );
    insta::assert_snapshot!(
        spec.describe(&task),
        @"x=3 y=4 cars=2 kind='a b; c' share=1/3 wide=true board=./b"
    );

    let Origin::Command(command) = spec.origin() else { panic!("it has a command") };
    let (spec_folder, output_folder) = (Path::new("/my specs"), Path::new("/out"));
    let words = command.fill(Call { parameters: &task, seed: 7, spec_folder, output_folder });
    insta::assert_snapshot!(
        words.iter().map(|word| word.display()).join("|"),
        @"python3|/my specs/my gen.py|3x4|--cars=2|a b; c|0.3333333333333333|7|-o|/out/problem.pddl|/out/witness.plan"
    );
}

#[test]
fn bad_parameters_are_explained() {
    let spec = spec(
        "param cars = 1\nparam share = 0.5
require cars > 0, \"a ferry needs a car\"
require cars * share <= 9
size 1 / share",
    );
    let error = |pairs| {
        let task = read(&spec, pairs)?;
        spec.require(&task).and_then(|()| spec.size(&task)).map_err(|error| error.to_string())
    };
    let cases = [
        "crs=1",
        "cars=1.5",
        "cars=1,cars=2",
        "cars=1",
        "cars=0,share=1",
        "cars=20,share=0.5",
        "cars=9000000000000000000,share=2",
        "cars=1,share=0",
        "cars=1,share=-1",
    ];
    insta::assert_snapshot!(cases.map(|pairs| error(pairs).unwrap_err()).join("\n\n"));
    assert!(spec.require(&Parameters::from_iter([])).is_err());
}

#[test]
fn requires_show_which_params_are_never_negative() {
    let spec = spec(
        "param a = 1\nparam b = 1\nparam c = 1\nparam d = 1\nparam e = 1\nparam f = 1
         require b > a * 2 and max(0, d) + 1 == c
         require 0 <= a
         require d >= a - 1 and e <= 5
         require f >= 1 or a == 0",
    );
    assert_eq!(spec.never_negative(), [0, 1, 2].into());
}

#[test]
fn a_pool_has_a_glob_and_a_pattern() {
    let spec = spec(r#"tasks "ipc/p*.pddl" solvable by "p\d+-(\w+)""#);
    let Origin::Pool(pool) = spec.origin() else { panic!("it has tasks") };
    assert_eq!((&*pool.glob, pool.solvable), ("ipc/p*.pddl", true));
    assert_eq!(pool.group_by.as_deref(), Some(r"p\d+-(\w+)"));
}
