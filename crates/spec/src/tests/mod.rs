//! Tests of the language, from a spec's text to what it gives.

mod errors;
mod fuzz;
mod sequences;
mod tasks;

use bdl_source::Source;

use crate::Spec;

/// Uses every form of the language that goes with a generator.
const EVERYTHING: &str = r#"# A comment.
domain all-forms
pddl "domain.pddl"
command "python3 './my gen.py' {x}x{y} --cars={cars} {kind} {share} {seed} -o {problem} {plan}" within 9 solvable
deterministic

param (x, y) = grid(base 3..8, slope 0.1..3, skew 0..2)
let   extra  = linear(base -1..4, slope 0 or 0.1..2)
param cars   = max(2, x + extra, ceil(y / 3))  # trailing
param kind   = choice("ring", "two words")
param share  = choice(0.5, 1, 1 / 3)
param wide   = if kind != "ring" then not y > x else true
param board  = "empty-{x}x{y}"

require cars >= 1 and floor(share * x) * -1 <= 0, "a ferry needs a car"
restrict at 20: min(x, y) >= 3 or track == "optimal"
restrict base(extra) + step * slope(grid) < 10_000
quota 5 where extra > 2 and base(grid) == 3
size x * round(y ^ 1.5)
"#;

/// A spec of the domain `test` with these statements.
#[track_caller]
fn spec(statements: &str) -> Spec {
    parse(&format!("domain test\n{statements}")).unwrap_or_else(|error| panic!("{error}"))
}

fn parse(text: &str) -> Result<Spec, String> {
    Spec::parse(&Source::new("test.bdl", text)).map_err(|error| error.to_string())
}
