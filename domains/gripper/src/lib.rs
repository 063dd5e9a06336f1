//! Gripper: all balls go from one room to the other. Nothing is random.

use bdl_generate::{Draft, Random, Result, UNTYPED, check_size};

bdl_generate::generator!("gripper.bdl", "domain.pddl", draw);

fn draw(params: &Params, _: &mut Random, task: &mut Draft) -> Result {
    check_size(6 * params.n)?;
    let [start, target] = task.named(["rooma", "roomb"], UNTYPED);
    let grippers = task.named(["left", "right"], UNTYPED);
    let balls = task.objects("ball", params.n, UNTYPED);

    task.each("room", &[start, target]);
    task.each("gripper", &grippers);
    task.each("free", &grippers);
    task.each("ball", &balls);
    task.fact("at-robby", &[start]);
    for &ball in &balls {
        task.fact("at", &[ball, start]);
        task.goal("at", &[ball, target]);
    }

    // The witness fills both grippers on every trip, which is optimal.
    for (trip, load) in balls.chunks(grippers.len()).enumerate() {
        if trip > 0 {
            task.step("move", &[target, start]);
        }
        for (&ball, gripper) in load.iter().zip(grippers) {
            task.step("pick", &[ball, start, gripper]);
        }
        task.step("move", &[start, target]);
        for (&ball, gripper) in load.iter().zip(grippers) {
            task.step("drop", &[ball, target, gripper]);
        }
    }
    Ok(())
}
