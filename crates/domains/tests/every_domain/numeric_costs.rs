//! The numeric planners agree with blind search and with the validator on small tasks.

use bdl_domains::ALL;
use bdl_ground::{Limits, ground_numeric};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;

use crate::{is_numeric, smallest};

#[test]
fn all_plans_are_valid_and_the_optimal_ones_cost_the_same() {
    let numeric: Vec<_> = ALL.iter().filter(|generator| is_numeric(generator)).collect();
    assert!(numeric.len() >= 12);
    for (generator, seed) in numeric.into_iter().flat_map(|it| (0..5).map(move |seed| (it, seed))) {
        let domain = Domain::parse(generator.domain()).unwrap();
        let text = generator.generate(&smallest(generator), seed).unwrap().problem;
        let problem = Problem::parse(&domain, &text).unwrap();
        let task = ground_numeric(&domain, &problem, Limits::default()).unwrap();
        let cost = |planner: &str| {
            let case = format!("{planner} on {} with seed {seed}", generator.name());
            let (ending, _) = planner
                .parse::<Planner>()
                .unwrap()
                .solve_numeric(&task, |it| it.expansions < 200_000);
            let Ending::Solved(plan) = ending else { panic!("{case}: {ending:?}") };
            let steps: String = plan.iter().map(|&it| task.show(it, &domain, &problem)).collect();
            match validate(&domain, &problem, &Source::new("plan", steps)) {
                Verdict::Valid { cost, .. } => cost,
                verdict => panic!("{case}: {verdict:?}"),
            }
        };
        let optimal = cost("blind");
        assert_eq!(cost("hmax"), optimal, "{} with seed {seed}", generator.name());
        for planner in [
            "numeric",
            "numeric(distance=false, lookahead=false)",
            "gbfs-ff",
            "gbfs(heuristic=hadd)",
        ] {
            assert!(cost(planner) >= optimal);
        }
    }
}
