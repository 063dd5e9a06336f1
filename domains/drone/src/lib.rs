//! Drone: the battery lasts for a trip to the far corner of the box and back. Nothing is random.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("drone.bdl", "domain.pddl", draw);

/// The drone's coordinate, that of a location, and the moves that lower and raise the first.
const AXES: [(&str, &str, [&str; 2]); 3] = [
    ("x", "xl", ["decrease_x", "increase_x"]),
    ("y", "yl", ["decrease_y", "increase_y"]),
    ("z", "zl", ["decrease_z", "increase_z"]),
];

fn draw(&Params { x, y, z }: &Params, _: &mut Random, task: &mut Draft) -> Result {
    let battery = 2 * (x + y + z) + 1;
    check_size((x * y * z).saturating_mul(battery / 2 + 7))?;
    let points: Vec<[usize; 3]> =
        (0..x * y * z).map(|at| [at / (y * z), at / z % y, at % z]).collect();
    let locations =
        task.declare(points.iter().map(|[x, y, z]| format!("x{x}y{y}z{z}")), "location");
    task.value("battery-level", &[], battery);
    task.value("battery-level-full", &[], battery);
    for ((axis, ..), side) in AXES.into_iter().zip([x, y, z]) {
        task.value(axis, &[], 0);
        task.value(&format!("min_{axis}"), &[], 0);
        task.value(&format!("max_{axis}"), &[], side);
        task.condition(format_args!("(= ({axis}) 0)"), true);
    }
    // The witness makes a round trip to each point.
    for (location, point) in locations.into_iter().zip(points) {
        task.goal("visited", &[location]);
        for ((_, function, moves), coordinate) in AXES.into_iter().zip(point) {
            task.value(function, &[location], coordinate);
            task.count([0, coordinate], moves, &[]);
        }
        task.step("visit", &[location]);
        AXES.into_iter()
            .zip(point)
            .for_each(|((.., moves), coordinate)| task.count([coordinate, 0], moves, &[]));
        task.step("recharge", &[]);
    }
    Ok(())
}
