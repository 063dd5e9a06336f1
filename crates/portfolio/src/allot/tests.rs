//! The search for the best allotment, against CBC and against trying everything.

use bdl_mip::Program;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const AMPLE: u64 = 1_000_000_000;

/// Each planner solves a part of the tasks, in multiples of `grain` steps.
fn random_demands(seed: u64, tasks: usize, planners: usize, grain: u32) -> Demands {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut offer = |_| {
        let steps =
            (random.random::<f64>().powi(2) * f64::from(STEPS / grain)) as u32 * grain + grain;
        let worth =
            if seed.is_multiple_of(2) { 1.0 } else { f64::from(random.random_range(1..=4)) / 4.0 };
        random.random_bool(0.4).then_some((steps, worth))
    };
    let offers = (0..tasks * planners).map(&mut offer).collect_vec();
    Demands::new(tasks, planners, |task, planner| offers[task * planners + planner])
}

/// The textbook program: a variable for each planner's reach, and one for each use of a run.
fn worth_by_cbc(demands: &Demands, size: usize) -> f64 {
    let mut program = Program::default();
    let (mut time, mut members) = (Vec::new(), Vec::new());
    let mut uses = vec![Vec::new(); demands.tasks];
    for demands in &demands.by_planner {
        let mut shorter = None;
        for demand in demands {
            let (reached, used) = (program.binary(0.0), program.real(-demand.worth, 1.0));
            program.constrain([(used, 1.0), (reached, -1.0)], ..=0.0);
            uses[demand.task as usize].push((used, 1.0));
            time.push((reached, f64::from(demand.steps - shorter.map_or(0, |(_, steps)| steps))));
            match shorter.replace((reached, demand.steps)) {
                Some((before, _)) => program.constrain([(reached, 1.0), (before, -1.0)], ..=0.0),
                None => members.push((reached, 1.0)),
            }
        }
    }
    uses.into_iter().for_each(|uses| program.constrain(uses, ..=1.0));
    program.constrain(time, ..=f64::from(STEPS));
    program.constrain(members, ..=size as f64);
    let solution = program.solve(100_000).unwrap();
    assert_eq!(solution.cost, solution.bound);
    -solution.cost
}

#[test]
fn the_optimum_is_the_one_that_cbc_proves() {
    let mut greedy_losses = 0;
    for seed in 0..12 {
        let (demands, size) = (random_demands(seed, 30, 5, 1), [5, 5, 2][seed as usize % 3]);
        let optimum = optimal(&demands, size, AMPLE);
        assert!((optimum.worth - worth_by_cbc(&demands, size)).abs() < 1e-6, "seed {seed}");
        assert_eq!(optimum.bound, optimum.worth);
        assert!(optimum.allotment.total() <= STEPS && optimum.allotment.members().count() <= size);
        let greedy = greedy(&demands, Allotment::none(5), STEPS);
        greedy_losses += usize::from(demands.worth(&greedy) < optimum.worth);
    }
    assert!(greedy_losses > 0, "these cases must need the search");
}

#[test]
fn no_allotment_is_better_or_shorter() {
    const GRAIN: u32 = 200;
    let all = (0..4).map(|_| (0..=STEPS).step_by(GRAIN as usize)).multi_cartesian_product();
    let all = all.map(Allotment).filter(|allotment| allotment.total() <= STEPS).collect_vec();
    for seed in 0..300 {
        let (demands, size) =
            (random_demands(seed, 3 + seed as usize % 20, 4, GRAIN), 1 + seed as usize % 5);
        let allowed = all.iter().filter(|allotment| allotment.members().count() <= size);
        let optimum = optimal(&demands, size, AMPLE);
        let most = allowed.clone().map(|allotment| demands.worth(allotment)).fold(0.0, f64::max);
        assert_eq!((optimum.worth, optimum.bound), (most, most), "seed {seed}");

        let earned = demands.earnings(&optimum.allotment);
        let fewest =
            allowed.filter(|other| demands.earnings(other) == earned).map(Allotment::total).min();
        let short = shortest(&demands, optimum.allotment, size, AMPLE);
        assert_eq!(
            (Some(short.total()), demands.earnings(&short)),
            (fewest, earned),
            "seed {seed}"
        );
    }
}

#[test]
fn a_search_that_is_cut_off_brackets_the_optimum() {
    let demands = random_demands(2, 300, 12, 1);
    let (hasty, full) = (optimal(&demands, 12, 1), optimal(&demands, 12, AMPLE));
    assert!(hasty.worth <= full.worth && full.worth <= hasty.bound && hasty.worth < hasty.bound);
}
