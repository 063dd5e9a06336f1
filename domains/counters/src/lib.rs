//! Counters: from random values to a strictly rising order.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("counters.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    draw_counters(params.counters, params.max_int, random, task, |_, _| {})
}

/// Draws the counters and the goal. The witness calls `prepare` on each counter, and then moves it
/// to its position in steps of 1.
pub fn draw_counters(
    count: usize,
    highest: usize,
    random: &mut Random,
    task: &mut Draft,
    prepare: fn(&mut Draft, Object),
) -> Result {
    check_size(count * (highest + 4))?;
    let counters = task.counter("c", count - 1, "counter");
    let values: Vec<usize> = (0..count).map(|_| random.between(0, highest)).collect();
    task.value("max_int", &[], highest);
    for (position, (&counter, &value)) in counters.iter().zip(&values).enumerate() {
        task.value("value", &[counter], value);
        prepare(task, counter);
        task.count([value, position], ["decrement", "increment"], &[counter]);
    }
    for (pair, values) in counters.windows(2).zip(values.windows(2)) {
        let [left, right] = [0, 1].map(|side| task.term("value", &[pair[side]]));
        task.condition(format_args!("(<= (+ {left} 1) {right})"), values[0] < values[1]);
    }
    Ok(())
}
