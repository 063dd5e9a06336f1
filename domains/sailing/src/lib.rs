//! Sailing: boats start near the origin, and people lie at random distances to its north and south.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("sailing.bdl", "domain.pddl", draw);

/// The side of the square in which a person can be saved.
const REACH: i64 = 25;
/// Boats start at most so far east or west.
const HARBOUR: usize = 10;
/// The moves that raise and lower only `y + x`, and those for `y - x`.
const TACKS: [[&str; 2]; 2] =
    [["go_north_east", "go_south_east"], ["go_north_west", "go_south_west"]];

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    draw_rescue(params.boats, params.people, params.distance, random, task).map(drop)
}

/// Draws a task, and returns its boats. In the witness the first saves everyone, from south to north.
pub fn draw_rescue(
    boats: usize,
    people: usize,
    distance: usize,
    random: &mut Random,
    task: &mut Draft,
) -> Result<Vec<Object>> {
    check_size(3 * (boats + people + distance))?;
    let mut around_zero = |most: usize| random.between(0, 2 * most) as i64 - most as i64;
    let boats = task.counter("b", boats - 1, "boat");
    let starts: Vec<i64> = boats.iter().map(|_| around_zero(HARBOUR)).collect();
    for (&boat, x) in boats.iter().zip(&starts) {
        task.value("x", &[boat], x);
        task.value("y", &[boat], 0);
    }
    let people = task.counter("p", people - 1, "person");
    let mut people: Vec<(Object, i64)> =
        people.into_iter().map(|it| (it, around_zero(distance))).collect();
    for &(person, corner) in &people {
        task.value("d", &[person], corner);
        task.goal("saved", &[person]);
    }

    people.sort_by_key(|&(_, corner)| corner);
    let mut position = [starts[0], -starts[0]];
    for (person, corner) in people {
        for (diagonal, [raise, lower]) in position.iter_mut().zip(TACKS) {
            while !(corner..=corner + REACH).contains(diagonal) {
                let (action, change) = if *diagonal < corner { (raise, 3) } else { (lower, -4) };
                task.step(action, &boats[..1]);
                *diagonal += change;
            }
        }
        task.step("save_person", &[boats[0], person]);
    }
    Ok(boats)
}
