//! Plant watering: a tap, plants and agents in random cells. In the witness one agent does all.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("ext-plant-watering.bdl", "domain.pddl", draw);

const CAN: usize = 5;
/// By the sign of the change in y, and then in x.
const MOVES: [[&str; 3]; 3] = [
    ["move_down_left", "move_down", "move_down_right"],
    ["move_left", "", "move_right"],
    ["move_up_left", "move_up", "move_up_right"],
];

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { side, thirst, .. } = *params;
    check_size(params.plants * (2 * thirst + 2 * side * thirst.div_ceil(CAN)) + 4 * params.agents)?;
    let mut place = |prefix: &str, count: usize, task: &mut Draft| {
        let things = task.objects(prefix, count, prefix).into_iter();
        let placed = things.map(|thing| {
            let cell = ["x", "y"].map(|axis| (axis, random.between(1, side)));
            cell.iter().for_each(|(axis, coordinate)| task.value(axis, &[thing], coordinate));
            (thing, cell.map(|(_, coordinate)| coordinate))
        });
        placed.collect::<Vec<_>>()
    };
    let (tap, well) = place("tap", 1, task)[0];
    let (plants, agents) =
        (place("plant", params.plants, task), place("agent", params.agents, task));
    for &(agent, _) in &agents {
        task.value("carrying", &[agent], 0);
        task.value("max_carry", &[agent], CAN);
    }

    let ((agent, mut here), mut total) = (agents[0], 0);
    for (plant, bed) in plants {
        let need = random.between(1, thirst);
        total += need;
        task.value("poured", &[plant], 0);
        task.condition(format_args!("(= {} {need})", task.term("poured", &[plant])), false);
        for given in (0..need).step_by(CAN) {
            for (cell, action, thing) in [(well, "load", tap), (bed, "pour", plant)] {
                walk(agent, &mut here, cell, task);
                task.steps(CAN.min(need - given), action, &[agent, thing]);
            }
        }
    }
    task.condition("(= (total_poured) (total_loaded))", true);
    let reserve = total + total / 10;
    for (function, value) in [
        ("minx", 1),
        ("maxx", side),
        ("miny", 1),
        ("maxy", side),
        ("water_reserve", reserve),
        ("total_loaded", 0),
        ("total_poured", 0),
    ] {
        task.value(function, &[], value);
    }
    Ok(())
}

fn walk(agent: Object, here: &mut [usize; 2], target: [usize; 2], task: &mut Draft) {
    while *here != target {
        let [x, y] = [0, 1].map(|axis| (target[axis].cmp(&here[axis]) as isize + 1) as usize);
        task.step(MOVES[y][x], &[agent]);
        *here = [here[0] + x - 1, here[1] + y - 1];
    }
}
