//! Expedition: all supplies lie at the start of one track. Nothing is random.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("expedition.bdl", "domain.pddl", draw);

/// What the competition's tasks have at the start. Ours have more where the witness needs it.
const SUPPLIES: usize = 1000;

fn draw(
    &Params { sleds, capacity, waypoints }: &Params,
    _: &mut Random,
    task: &mut Draft,
) -> Result {
    // What one sled needs at each waypoint to reach the end. Each round trip eats two units more.
    let mut needs = vec![0; waypoints];
    for at in (1..waypoints).rev() {
        needs[at - 1] = needs[at]
            + 1
            + 2 * usize::saturating_sub(needs[at], capacity - 1).div_ceil(capacity - 2);
    }
    check_size(needs.iter().sum::<usize>().saturating_mul(2 * sleds))?;
    let (sleds, track) =
        (task.counter("s", sleds - 1, "sled"), task.counter("wa", waypoints - 1, "waypoint"));
    task.chain("is_next", &track);
    task.value("waypoint_supplies", &track[..1], SUPPLIES.max(sleds.len() * needs[0]));
    track[1..].iter().for_each(|&waypoint| task.value("waypoint_supplies", &[waypoint], 0));

    for sled in sleds {
        task.fact("at", &[sled, track[0]]);
        task.value("sled_capacity", &[sled], capacity);
        task.value("sled_supplies", &[sled], 1);
        task.goal("at", &[sled, track[waypoints - 1]]);
        let mut load = 1;
        for (leg, &need) in track.windows(2).zip(&needs[1..]) {
            let (here, next, mut left) = (leg[0], leg[1], need);
            loop {
                let stored = left.saturating_sub(capacity - 1).min(capacity - 2);
                let wanted = if stored == 0 { left + 1 } else { stored + 2 };
                task.steps(wanted.saturating_sub(load), "retrieve_supplies", &[sled, here]);
                task.step("move_forwards", &[sled, here, next]);
                load = load.max(wanted) - 1;
                if stored == 0 {
                    break;
                }
                task.steps(stored, "store_supplies", &[sled, next]);
                task.step("move_backwards", &[sled, next, here]);
                (load, left) = (load - stored - 1, left - stored);
            }
        }
    }
    Ok(())
}
