//! Where a parameter is meant to fix what a plan costs, no planner finds a cheaper one.

use bdl_ground::{Limits, ground};
use bdl_pddl::{Domain, Problem};
use bdl_search::{Ending, Planner};

use crate::find;

/// A domain, its parameters, and the cost of an optimal plan for any seed.
const CASES: [(&str, &str, u32); 5] = [
    ("folding", "nodes=6 folds=4 clockwise=0.5", 4),
    ("ged", "genes=6 inversions=3", 3),
    ("ricochet-robots", "side=8 walls=12 moves=5", 5),
    ("rubiks-cube", "turns=3", 3),
    // Four walks, and two steps for each nut.
    ("spanner", "nuts=3 spanners=5 locations=3", 10),
];

#[test]
fn the_optimal_cost_follows_from_the_parameters() {
    for (name, arguments, expected) in CASES {
        let (generator, parameters) = find(name, arguments);
        let domain = Domain::parse(generator.domain()).unwrap();
        for seed in 0..3 {
            let text = generator.generate(&parameters, seed).unwrap().problem;
            let problem = Problem::parse(&domain, &text).unwrap();
            let task = ground(&domain, &problem, Limits::default()).unwrap();
            let ending = "blind".parse::<Planner>().unwrap().solve(&task, |_| true).0;
            let Ending::Solved(plan) = ending else { panic!("{name} ends as {ending:?}") };
            let cost: u32 = plan.iter().map(|&operator| task.costs[operator as usize]).sum();
            assert_eq!(cost, expected, "{name} {arguments} --seed {seed}");
        }
    }
}
