//! Satellite: instruments get random modes and targets, and every mode is supported somewhere.

use bdl_generate::{Draft, Journey, Object, Random, Result, check_size, hop};

bdl_generate::generator!("satellite.bdl", "domain.pddl", draw);

const MOST_INSTRUMENTS: usize = 3;
const MOST_MODES: usize = 3;
/// The chance that the goal says where a satellite points.
const POINTING_GOAL_CHANCE: f64 = 0.4;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { targets, observations, .. } = *params;
    check_size(
        params.satellites * (12 + targets / 3) + (observations / 2 + 6) * (params.modes + 6),
    )?;
    let names = task.objects("satellite", params.satellites, "satellite");
    let counts: Vec<_> = names.iter().map(|_| random.between(1, MOST_INSTRUMENTS)).collect();
    let mut devices = task.objects("instrument", counts.iter().sum(), "instrument").into_iter();
    let modes = task.objects("mode", params.modes, "mode");
    let mut directions = task.objects("beacon", targets, "direction");
    directions.extend(task.objects("planet", observations, "direction"));

    task.each("power_avail", &names);
    let mut satellites = Journey::draw_some(&names, &directions, POINTING_GOAL_CHANCE, random);
    task.journeys("pointing", &satellites, &directions);
    let mut payloads = vec![Vec::new(); names.len()];
    let mut supporters = vec![None; modes.len()];
    for (satellite, count) in counts.into_iter().enumerate() {
        for name in devices.by_ref().take(count) {
            task.fact("on_board", &[name, names[satellite]]);
            let own_targets = up_to_a_third(targets, random);
            for &target in &own_targets {
                task.fact("calibration_target", &[name, directions[target]]);
            }
            let instrument = Instrument { name, satellite, target: own_targets[0] };
            let mode_count = random.between(1, MOST_MODES).min(modes.len());
            for mode in random.sample(mode_count, modes.len()) {
                task.fact("supports", &[name, modes[mode]]);
                supporters[mode] = Some(instrument);
            }
            payloads[satellite].push(instrument);
        }
    }
    let mut wanted = vec![Vec::new(); modes.len()];
    for (direction, &subject) in directions.iter().enumerate().skip(targets) {
        for mode in up_to_a_third(modes.len(), random) {
            task.goal("have_image", &[subject, modes[mode]]);
            wanted[mode].push(direction);
        }
    }

    // The witness takes the images of one mode after the other, and makes the final turns last.
    let turn = |task: &mut Draft, satellite: &mut Journey, direction| {
        if let Some(old) = hop(&mut satellite.position, direction) {
            task.step("turn_to", &[satellite.traveller, directions[direction], directions[old]]);
        }
    };
    for ((&mode, supporter), subjects) in modes.iter().zip(supporters).zip(wanted) {
        let Instrument { name, satellite, target } = supporter.unwrap_or_else(|| {
            let satellite = random.below(names.len());
            let instrument = random.pick(&payloads[satellite]);
            task.fact("supports", &[instrument.name, mode]);
            instrument
        });
        task.step("switch_on", &[name, names[satellite]]);
        turn(task, &mut satellites[satellite], target);
        task.step("calibrate", &[names[satellite], name, directions[target]]);
        for subject in subjects {
            turn(task, &mut satellites[satellite], subject);
            task.step("take_image", &[names[satellite], directions[subject], name, mode]);
        }
        task.step("switch_off", &[name, names[satellite]]);
    }
    for satellite in &mut satellites {
        if let Some(direction) = satellite.destination {
            turn(task, satellite, direction);
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Instrument {
    name: Object,
    satellite: usize,
    /// One of its calibration targets.
    target: usize,
}

/// At least one and at most a third of the numbers below `count`.
fn up_to_a_third(count: usize, random: &mut Random) -> Vec<usize> {
    let amount = random.between(1, (count / 3).max(1));
    random.sample(amount, count)
}
