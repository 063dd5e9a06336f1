//! Figures on public data that were also computed by other means.

use serde_json::Value;

use crate::sandbox::{Sandbox, reference_data};

/// A portfolio command on the selection benchmark of Ferber et al. (2019).
fn on_public_set(command: &str) -> Value {
    let data = reference_data("selection");
    let data = data.display();
    let flags = format!(
        "'{data}/data/ipc-image-data/runtimes.csv' --time-limit 30m --task-map '{data}/task-map.csv' \
         --planner '*simpless*' --planner seq-opt-symba-1 --json \
         --test '{data}/data/ipc-image-data/problems/problem-names-test.txt'"
    );
    Sandbox::new().bdl(&format!("portfolio {command} {flags}")).json()
}

#[test]
#[ignore = "needs the reference data"]
fn the_baselines_solve_what_they_are_known_to() {
    let found = on_public_set("evaluate --method greedy");
    let solved = ["single-best", "uniform", "greedy", "hindsight", "oracle"]
        .map(|name| found["methods"][name]["solved"].clone());
    assert_eq!(solved, [94, 116, 136, 140, 145]);
}

#[test]
#[ignore = "needs the reference data"]
fn the_optimal_schedules_are_those_that_highs_proves() {
    for (size, solved) in [(17, 2215), (3, 2198), (2, 2127)] {
        let trained = on_public_set(&format!("train --method optimal --size {size} --out p.json"));
        assert_eq!(
            (&trained["solved"], &trained["gap"]["bound"]),
            (&solved.into(), &f64::from(solved).into())
        );
    }
}
