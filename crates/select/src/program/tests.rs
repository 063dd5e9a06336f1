use proptest::{collection::vec, prelude::*, sample::subsequence, test_runner::RngSeed};

use super::{progress::Progress, *};

fn problems(ranges: usize, longest: usize) -> impl Strategy<Value = Problem> {
    let sequences = ranges / 2;
    let range = (0..sequences, 0..4usize, 2..=longest, -5.0..20.0).prop_map(
        |(sequence, start, length, cost)| Range { sequence, steps: start..start + length, cost },
    );
    let strictness = prop_oneof![Just(Strictness::Hard), (0.5..3.0).prop_map(Strictness::Soft)];
    let width = prop_oneof![0..4usize, Just(1000)];
    let rule = (vec(0..5usize, ranges), 0..7usize, width, strictness).prop_map(
        |(amounts, least, width, strictness)| Rule {
            amounts,
            wanted: least..=least + width,
            strictness,
        },
    );
    let members = subsequence(Vec::from_iter(0..sequences), 2..=sequences);
    let group = (members, 0..5usize, 1..3usize).prop_map(|(members, start, length)| {
        let steps = |sequence| start + sequence % 2..start + sequence % 2 + length;
        Vec::from_iter(
            members.into_iter().map(|sequence| Subsequence { sequence, steps: steps(sequence) }),
        )
    });
    let conflicts =
        (vec(group, 0..5), 0.0..9.0, 0..4usize).prop_map(|(groups, clash_cost, most_clashes)| {
            Conflicts { groups, clash_cost, most_clashes }
        });
    (4..12usize, vec(range, ranges), vec(rule, 0..4), conflicts)
        .prop_map(|(tasks, ranges, rules, conflicts)| Problem { tasks, ranges, rules, conflicts })
}

/// The least cost of all choices that extend `chosen` with later ranges.
fn exhaustive(problem: &Problem, chosen: &mut Vec<usize>, tasks: usize) -> Option<f64> {
    if tasks >= problem.tasks {
        return problem.cost(chosen);
    }
    let next = chosen.last().map_or(0, |last| last + 1);
    let costs = (next..problem.ranges.len()).filter_map(|range| {
        chosen.push(range);
        let cost = exhaustive(problem, chosen, tasks + problem.ranges[range].steps.len());
        chosen.pop();
        cost
    });
    costs.min_by(f64::total_cmp)
}

fn assert_optimal(problem: &Problem, progress: Progress) {
    match (progress.into_choice(), exhaustive(problem, &mut Vec::new(), 0)) {
        (Ok(choice), Some(best)) => {
            assert!((choice.cost - best).abs() < 1e-6, "{choice:?} is not at {best}");
            assert!((problem.cost(&choice.ranges).unwrap() - best).abs() < 1e-6);
            assert_eq!(choice.gap, 0.0);
        }
        (answer, best) => assert_eq!((answer, best), (Err(Failure::Infeasible), None)),
    }
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn the_search_alone_finds_the_optimum(problem in problems(18, 5)) {
        assert_optimal(&problem, search::run(&problem, usize::MAX));
    }

    #[test]
    fn a_search_that_is_cut_short_claims_nothing_false(
        problem in problems(18, 5),
        effort in 0..2000usize,
    ) {
        let progress = search::run(&problem, effort);
        if let Some(best) = exhaustive(&problem, &mut Vec::new(), 0) {
            assert!(progress.bound.min(progress.cost) <= best + 1e-6);
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]
    #[test]
    fn cbc_finishes_what_the_search_leaves(problem in problems(18, 5), effort in 0..1000usize) {
        let mut progress = search::run(&problem, effort);
        integer::improve(&problem, &mut progress);
        assert_optimal(&problem, progress);
    }
}

proptest! {
    #![proptest_config(cases(10))]
    #[test]
    fn a_shortlist_loses_nothing(problem in problems(350, 7)) {
        let problem = Problem { tasks: 5, ..problem };
        let open = Vec::from_iter(0..problem.ranges.len());
        let mut progress = Progress { open, ..Progress::default() };
        integer::improve(&problem, &mut progress);
        assert_optimal(&problem, progress);
    }
}

#[test]
fn a_soft_rule_costs_the_square_of_its_miss_and_a_clash_its_price() {
    let range = |sequence, cost| Range { sequence, steps: 0..2, cost };
    let shared =
        |step: usize| [0, 1].map(|sequence| Subsequence { sequence, steps: step..step + 1 }).into();
    let problem = Problem {
        tasks: 4,
        ranges: vec![range(0, 1.0), range(1, 2.0)],
        rules: vec![Rule { amounts: vec![1, 0], wanted: 4..=9, strictness: Strictness::Soft(2.0) }],
        conflicts: Conflicts {
            groups: vec![shared(1), shared(2)],
            clash_cost: 100.0,
            most_clashes: 1,
        },
    };
    assert_eq!(problem.solve(), Ok(Choice { ranges: vec![0, 1], cost: 121.0, gap: 0.0 }));
}
