//! Scanalyzer: every inbound belt forms a cycle with every outbound belt. Nothing is random.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("scanalyzer.bdl", "domain.pddl", draw);

fn draw(params: &Params, _: &mut Random, task: &mut Draft) -> Result {
    let belts = params.size;
    check_size(2 * belts * (belts + 16))?;
    let halves: &[&str] = if params.segment_type == "ab" { &["a", "b"] } else { &[""] };
    let mut names = Vec::new();
    for side in ["in", "out"] {
        for belt in 1..=belts {
            names.extend(halves.iter().map(|half| format!("{side}-{belt}{half}")));
        }
    }
    let cars = task.declare(names.iter().map(|name| format!("car-{name}")), "car");
    let segments = task.declare(names.iter().map(|name| format!("seg-{name}")), "segment");
    let mut plant = Plant { belts, belt_length: halves.len(), segments, cars };

    task.minimize_cost();
    let cycle = format!("cycle-{}", 2 * plant.belt_length);
    let analysing_cycle = format!("{cycle}-with-analysis");
    for inbound in 0..belts {
        for outbound in 0..belts {
            let segments: Vec<_> =
                plant.cycle(inbound, outbound).map(|i| plant.segments[i]).collect();
            task.fact(&cycle, &segments);
            let has_chamber = match params.inout.as_str() {
                "none" => inbound == 0 && outbound == 0,
                "in" => outbound == 0,
                _ => true,
            };
            if has_chamber {
                task.fact(&analysing_cycle, &segments);
            }
        }
    }
    for (&car, &segment) in plant.cars.iter().zip(&plant.segments) {
        task.fact("on", &[car, segment]);
        task.goal("analyzed", &[car]);
    }

    // The witness swaps each belt's cars into the first cycle, analyses them and swaps them back.
    let (half_turn, full_turn) = (plant.belt_length, 2 * plant.belt_length);
    plant.turn(task, "analyze", (0, 0), full_turn);
    for cycle in (1..belts).flat_map(|belt| [(belt, 0), (0, belt)]) {
        plant.turn(task, "rotate", cycle, half_turn);
        plant.turn(task, "analyze", (0, 0), full_turn);
        plant.turn(task, "rotate", cycle, half_turn);
    }
    // Cars on split belts end one segment further on, in a cycle with the mirrored belt.
    if plant.belt_length > 1 {
        for belt in 0..belts {
            plant.turn(task, "rotate", (belt, (belts - belt) % belts), 1);
        }
    }
    for (&car, &segment) in plant.cars.iter().zip(&plant.segments) {
        task.goal("on", &[car, segment]);
    }
    Ok(())
}

struct Plant {
    belts: usize,
    belt_length: usize,
    /// The segments of the inbound belts, and then of the outbound ones.
    segments: Vec<Object>,
    /// The car on each segment.
    cars: Vec<Object>,
}

impl Plant {
    fn cycle(&self, inbound: usize, outbound: usize) -> impl Iterator<Item = usize> {
        let segments = |belt| belt * self.belt_length..(belt + 1) * self.belt_length;
        segments(inbound).chain(segments(self.belts + outbound))
    }

    fn turn(&mut self, task: &mut Draft, verb: &str, belts: (usize, usize), times: usize) {
        let cycle: Vec<_> = self.cycle(belts.0, belts.1).collect();
        let action = format!("{verb}-{}", cycle.len());
        for _ in 0..times {
            let segments = cycle.iter().map(|&index| self.segments[index]);
            let arguments: Vec<_> =
                segments.chain(cycle.iter().map(|&index| self.cars[index])).collect();
            task.step(&action, &arguments);
            for &[a, b] in cycle.array_windows() {
                self.cars.swap(a, b);
            }
        }
    }
}
