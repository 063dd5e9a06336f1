//! Block grouping: blocks start in random cells, and the goal has a condition for each pair of them.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("block-grouping.bdl", "domain.pddl", draw);

const AXES: [(&str, [&str; 2]); 2] =
    [("x", ["move_block_left", "move_block_right"]), ("y", ["move_block_down", "move_block_up"])];

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { side, colours, blocks: count } = *params;
    check_size(count * (count + 2 * side))?;
    let blocks = task.objects("b", count, "block");
    let mut colour_of = random.covering(count, colours);
    random.shuffle(&mut colour_of);
    let cell = |number: usize| [number % side + 1, number / side + 1];
    let starts: Vec<[usize; 2]> = (0..count).map(|_| cell(random.below(side * side))).collect();
    let meeting_places = random.sample(colours, side * side);

    for (axis, (name, moves)) in AXES.into_iter().enumerate() {
        task.value(&format!("min_{name}"), &[], 1);
        task.value(&format!("max_{name}"), &[], side);
        for (at, &block) in blocks.iter().enumerate() {
            task.value(name, &[block], starts[at][axis]);
            task.count(
                [starts[at][axis], cell(meeting_places[colour_of[at]])[axis]],
                moves,
                &[block],
            );
        }
    }
    for a in 0..count {
        for b in a + 1..count {
            let [x, y] = AXES.map(|(name, _)| {
                format!("(= {} {})", task.term(name, &[blocks[a]]), task.term(name, &[blocks[b]]))
            });
            if colour_of[a] == colour_of[b] {
                task.condition(x, starts[a][0] == starts[b][0]);
                task.condition(y, starts[a][1] == starts[b][1]);
            } else {
                task.condition(format_args!("(or (not {x}) (not {y}))"), starts[a] != starts[b]);
            }
        }
    }
    Ok(())
}
