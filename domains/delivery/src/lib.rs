//! Delivery: items of random weights go between random rooms. The witness carries one at a time.

use bdl_generate::{Draft, Graph, Random, Result, check_size};

bdl_generate::generator!("delivery.bdl", "domain.pddl", draw);

const HEAVIEST: usize = 3;
const LOAD_LIMIT: usize = 6;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    // The ways in a random tree are logarithmic in its size.
    let steps_per_item = 4 * params.rooms.ilog2() as usize + 5;
    check_size(params.items * steps_per_item + 3 * params.rooms + 7 * params.robots)?;
    let rooms = task.objects("room", params.rooms, "room");
    let doors = Graph::tree_with_chords(rooms.len(), rooms.len() - 1 + rooms.len() / 4, random);
    task.edges("door", &doors, &rooms);
    task.minimize("cost");
    let bots = task.objects("bot", params.robots, "bot");
    let [left, right] = ["left", "right"].map(|side| task.objects(side, bots.len(), "arm"));
    for (at, &bot) in bots.iter().enumerate() {
        task.fact("at-bot", &[bot, rooms[0]]);
        task.value("current_load", &[bot], 0);
        task.value("load_limit", &[bot], LOAD_LIMIT);
        for arm in [left[at], right[at]] {
            task.fact("mount", &[arm, bot]);
            task.fact("free", &[arm]);
        }
    }
    let (tree, mut here) = (doors.spanning_tree(0), 0);
    for item in task.objects("item", params.items, "item") {
        let (start, target) = random.distinct_pair(rooms.len());
        task.fact("at", &[item, rooms[start]]);
        task.value("weight", &[item], random.between(1, HEAVIEST));
        task.goal("at", &[item, rooms[target]]);
        for (room, action) in [(start, "pick"), (target, "drop")] {
            for (from, to) in tree.travel(&mut here, room) {
                task.step("move", &[bots[0], rooms[from], rooms[to]]);
            }
            task.step(action, &[item, rooms[room], left[0], bots[0]]);
        }
    }
    Ok(())
}
