//! Hydropower: the price follows a wave, with noise. The goal is a share of what the witness earns,
//! which fills the reservoir in each trough and empties it on each crest.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("hydropower.bdl", "domain.pddl", draw);

/// One period of the price, before the noise.
const WAVE: [usize; 12] = [4, 7, 10, 13, 16, 19, 22, 19, 16, 13, 10, 7];
const NOISE: usize = 2;
const HIGHEST_PRICE: usize = 24;

fn draw(
    &Params { slots, capacity, share }: &Params,
    random: &mut Random,
    task: &mut Draft,
) -> Result {
    check_size(slots * (3 + capacity / 2))?;
    let (times, levels) =
        (task.counter("t", slots - 1, "time"), task.counter("n", HIGHEST_PRICE, "turnvalue"));
    let prices: Vec<usize> =
        (0..slots).map(|at| WAVE[at % WAVE.len()] + random.between(0, NOISE)).collect();
    levels.iter().enumerate().for_each(|(price, &level)| task.value("value", &[level], price));
    task.fact("timenow", &times[..1]);
    task.chain("before", &times);
    let funds = 1000.max(2 * HIGHEST_PRICE * capacity);
    task.value("funds", &[], funds);
    task.value("stored_units", &[], 0);
    task.value("stored_capacity", &[], capacity);

    let (mut bought_at, mut cents) = (None, 0);
    for (at, &price) in prices.iter().enumerate() {
        let slot = [times[at], levels[price]];
        task.fact("demand", &slot);
        // The noise is smaller than a step of the wave, so two rises in a row pay for the pump.
        let rises_for = |steps: usize| prices.get(at..=at + steps).is_some_and(|it| it.is_sorted());
        match bought_at {
            None if rises_for(2) => {
                task.steps(capacity, "pump_water_up", &slot);
                bought_at = Some(price);
            }
            Some(paid) if !rises_for(1) => {
                task.steps(capacity, "generate", &slot);
                (bought_at, cents) = (None, cents + capacity * (100 * price - 105 * paid));
            }
            _ => {}
        }
        times
            .get(at + 1)
            .into_iter()
            .for_each(|&next| task.step("advance_time", &[times[at], next]));
    }
    let wanted = funds + share.floor_times(cents / 100).max(1);
    task.condition(format_args!("(>= (funds) {wanted})"), false);
    Ok(())
}
