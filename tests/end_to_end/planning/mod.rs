//! `bdl plan`, `bdl validate` and `bdl features`.

mod features;
mod plan;
mod validate;

use crate::sandbox::{Sandbox, project, reference_data};

/// Three cars that cross in a shortest plan of 11 steps.
const PROBLEM: &str = "\
(define (problem crossing) (:domain ferry)
  (:objects red green blue - car east west - port)
  (:init (moored east) (deck-clear) (parked red east) (parked green east) (parked blue east))
  (:goal (and (parked red west) (parked green west) (parked blue west))))
";

/// A folder with `ferry/domain.pddl` and `ferry/p1.pddl`.
fn ferry() -> Sandbox {
    let sandbox = Sandbox::new();
    let domain = fs_err::read(project("examples/ferry/domain.pddl")).unwrap();
    sandbox.write("ferry/domain.pddl", domain).write("ferry/p1.pddl", PROBLEM);
    sandbox
}

/// The same, with a replacement in both files.
fn ferry_with(old: &str, new: &str) -> Sandbox {
    let sandbox = ferry();
    for file in TASK.split(' ') {
        sandbox.write(file, sandbox.read(file).replace(old, new));
    }
    sandbox
}

const TASK: &str = "ferry/domain.pddl ferry/p1.pddl";

/// A folder with an archive of the reference data unpacked in it.
fn unpacked(archive: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(sandbox.command("tar").arg("-xf").arg(reference_data(archive))).success();
    sandbox
}
