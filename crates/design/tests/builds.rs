//! Whole builds through the public interface, on planners that are formulas.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bdl_design::{
    Brief, Calibration, Choice, Constants, Designer, FailingPlanner, GoodSet, Objective,
    Observation, PoolDesigner, PoolEntry, Probe, Prober, Records, Refusal, Selection, Sequence,
    Shortlist, StartUp, StartUpTask, Unmet, Verification, Wishes,
};
use bdl_optimize::Method;
use bdl_runs::Outcome;
use bdl_scaling::{Panel, PerRole, Role};
use bdl_select::program::Subsequence;
use bdl_source::Source;
use bdl_spec::{Parameters, Spec, Track};
use itertools::Itertools;

const LIMIT: f64 = 100.0;
const START_UP: f64 = 0.01;

/// A planner's seconds after start-up, by the number of cars.
type Planner = fn(f64) -> f64;

const BASELINE: Planner = |cars| 0.01 * 1.9_f64.powf(cars);
const GOOD: Planner = |cars| 0.01 * 1.6_f64.powf(cars);
/// Far slower than the others up to the cut-off, and far ahead at the limit.
const LATE: Planner = |cars| 4.0 * 1.08_f64.powf(cars);
const POOR: Planner = |cars| 0.1 * 2_f64.powf(cars);

fn spec() -> Spec {
    let text = "domain ferry\nparam cars = linear(base 1..8, slope 0.5..3)";
    Spec::parse(&Source::new("ferry.bdl", text)).unwrap()
}

fn brief(panel: usize) -> Brief {
    let best = (1..=panel).map(|number| format!("best-{number}"));
    Brief {
        track: Track::Optimal,
        tasks: 30,
        time_limit: LIMIT,
        memory_limit: 1 << 30,
        budget: Brief::BUDGET_IN_LIMITS * LIMIT,
        seed: 0,
        method: Method::Model,
        planners: ["baseline".into()].into_iter().chain(best).collect(),
        roles: PerRole { baseline: vec![0], state_of_the_art: (1..=panel).collect() },
        objective: Arc::new(GoodSet::default()),
        constants: Constants::default(),
    }
}

fn calibration(brief: &Brief) -> Calibration {
    let panel =
        Panel { start_ups: vec![START_UP; brief.planners.len()], roles: brief.roles.clone() };
    Calibration { scale: panel.scale(LIMIT), panel, budget: brief.budget }
}

fn cars(task: &Parameters) -> f64 {
    task[0].to_f64().unwrap()
}

fn ended(outcome: Outcome, seconds: f64) -> Observation {
    Observation { outcome, seconds, charge: seconds, memory: None }
}

fn run<T>(probe: &Probe<T>, panel: &[Planner], cars: f64) -> Observation {
    let planner = probe.planner.checked_sub(1).map_or(BASELINE, |at| panel[at]);
    match START_UP + planner(cars) {
        seconds if seconds < probe.limit => ended(Outcome::Solved, seconds),
        _ => ended(Outcome::OutOfTime, probe.limit),
    }
}

/// Keeps up to `jobs` runs in flight and answers the latest first. Returns all runs.
fn serve<P: Prober>(
    prober: &mut P,
    jobs: usize,
    run: impl Fn(&Probe<P::Task>) -> Observation,
) -> Vec<(Probe<P::Task>, Observation)> {
    let (mut running, mut answered) = (Vec::new(), Vec::new());
    loop {
        running.extend(prober.ask(jobs - running.len()));
        assert!(running.len() <= jobs);
        let Some(probe) = running.pop() else { return answered };
        let observation = run(&probe);
        prober.tell(probe.id, observation);
        answered.push((probe, observation));
    }
}

/// The shortlist, what each of the panel's planners was paid, and the explanations.
fn design(brief: &Brief, panel: &[Planner], jobs: usize) -> (Shortlist, Vec<f64>, Vec<String>) {
    let spec = spec();
    let mut designer =
        Designer::new(&spec, brief, &calibration(brief), Records::default()).unwrap();
    let runs = serve(&mut designer, jobs, |probe| run(probe, panel, cars(&probe.task.parameters)));
    assert!(runs.iter().map(|(_, run)| run.charge).sum::<f64>() <= brief.budget);
    let paid = |planner| {
        runs.iter().filter(|(it, _)| it.planner == planner).map(|(_, run)| run.charge).sum()
    };
    let explanations = designer.explanations();
    (designer.finish(), (1..=panel.len()).map(paid).collect(), explanations)
}

fn sizes(shortlist: &Shortlist, choice: &Choice) -> Vec<f64> {
    choice.steps().iter().map(|(_, step)| cars(shortlist.parameters(step))).collect()
}

#[test]
fn a_set_runs_from_trivial_to_out_of_reach_with_any_number_of_runs_in_flight() {
    for jobs in [1, 2, 64] {
        let (shortlist, ..) = design(&brief(1), &[GOOD], jobs);
        let choice = shortlist.choose().unwrap();
        let sizes = sizes(&shortlist, &choice);
        assert_eq!(sizes.len(), 30);
        assert!(BASELINE(sizes[0]) < LIMIT / 60.0 && GOOD(sizes[29]) > 5.0 * LIMIT, "{sizes:?}");
        let solved = sizes.iter().filter(|&&cars| GOOD(cars) < LIMIT).count() as f64;
        assert!((choice.expected_coverage(Role::StateOfTheArt) - solved).abs() < 1.0, "{sizes:?}");
    }
}

#[test]
fn the_same_answers_give_the_same_set() {
    let [one, other] = [(); 2].map(|()| design(&brief(1), &[GOOD], 4).0.choose().unwrap().parts);
    assert_eq!(one, other);
}

#[test]
fn a_planner_that_never_wins_gets_little_of_the_budget() {
    let (_, paid, _) = design(&brief(2), &[POOR, GOOD], 2);
    assert!(paid[0] < paid[1] / 3.0, "{paid:?}");
}

#[test]
fn a_planner_that_is_slow_on_small_tasks_and_scales_better_sets_the_end() {
    let (shortlist, ..) = design(&brief(2), &[GOOD, LATE], 2);
    let choice = shortlist.choose().unwrap();
    let sizes = sizes(&shortlist, &choice);
    assert!(LATE(sizes[29]) > 3.0 * LIMIT, "{sizes:?}");
    let solved = sizes.iter().filter(|&&cars| LATE(cars) < LIMIT).count() as f64;
    assert!((choice.expected_coverage(Role::StateOfTheArt) - solved).abs() < 1.0, "{sizes:?}");
    assert_eq!([0, 29].map(|at| choice.steps()[at].1.fastest), [Some(1), Some(2)]);
}

#[test]
fn the_published_method_spends_its_budget_on_the_whole_panel() {
    let brief = Brief { method: Method::Published, budget: 200.0 * LIMIT, ..brief(2) };
    let (spec, mut seeds) = (spec(), HashMap::<_, HashSet<_>>::new());
    let mut designer =
        Designer::new(&spec, &brief, &calibration(&brief), Records::default()).unwrap();
    let runs =
        serve(&mut designer, 2, |probe| run(probe, &[GOOD, POOR], cars(&probe.task.parameters)));
    assert!(runs.iter().map(|(_, run)| run.charge).sum::<f64>() > 0.99 * brief.budget);
    for (probe, _) in runs {
        seeds
            .entry((probe.planner, cars(&probe.task.parameters) as u32))
            .or_default()
            .insert(probe.task.seed);
    }
    assert!((0..3).all(|planner| seeds[&(planner, 8)].len() >= 3));
}

#[test]
fn a_set_names_its_gap_and_its_ceiling() {
    let notes = |planner: Planner| {
        let choice = design(&brief(1), &[planner], 1).0.choose().unwrap();
        choice.notes(&spec(), calibration(&brief(1)).scale).join("\n")
    };
    assert!(notes(|cars| 1e-7 * 30_f64.powf(cars)).contains("The set has a gap"));
    assert!(notes(|cars| 0.02 * cars * cars).contains("The set has a ceiling"));
    assert_eq!(notes(GOOD), "");
}

#[test]
fn the_explanations_follow_the_build() {
    let (_, _, explanations) = design(&brief(1), &[GOOD], 1);
    let steps = explanations.iter().filter(|line| !line.starts_with(' '));
    let openings = steps.map(|line| line.split(' ').take(2).join(" ")).collect_vec();
    assert_eq!(openings, ["Tuning looks", "It shortlists", "Round 1", "Round 2", "Round 3"]);
    assert!(explanations.iter().any(|line| line.starts_with("  `best-1` on cars=")));
}

#[test]
fn another_objective_decides_both_the_probes_and_the_set() {
    struct FirstTasks;
    impl Objective for FirstTasks {
        fn select(&self, _: &[Sequence], _: &Wishes) -> Result<Selection, Unmet> {
            let parts = vec![Subsequence { sequence: 0, steps: 0..3 }];
            Ok(Selection { parts, misses: Vec::new(), reasons: Vec::new() })
        }
    }
    let (shortlist, _, explanations) =
        design(&Brief { objective: Arc::new(FirstTasks), ..brief(1) }, &[GOOD], 1);
    assert_eq!(shortlist.choose().unwrap().steps().len(), 3);
    assert!(explanations.iter().any(|line| line.contains("the best draft: 3 tasks of S1")));
}

#[test]
fn the_next_choice_stays_below_a_task_that_the_generator_refused() {
    let (mut shortlist, ..) = design(&brief(1), &[GOOD], 1);
    let choice = shortlist.choose().unwrap();
    let (_, hardest) = choice.steps()[29];
    let refused = cars(shortlist.parameters(hardest));
    shortlist.refuse(&choice, hardest, Refusal::Failed);
    assert!(sizes(&shortlist, &shortlist.choose().unwrap()).iter().all(|&cars| cars < refused));
}

#[test]
fn only_limits_on_cpu_time_and_memory_make_a_task_hard() {
    let says_hard = |outcome: &Outcome| ended(*outcome, 1.0).ending().seconds().is_some();
    assert!([Outcome::OutOfTime, Outcome::OutOfMemory].iter().all(says_hard));
    assert!(![Outcome::OutOfWallTime, Outcome::Crashed, Outcome::Missing].iter().any(says_hard));
}

#[test]
fn start_up_leaves_out_a_planner_without_support_and_names_one_that_fails() {
    let brief = brief(2);
    let finish = |outcome| {
        let mut start_up = StartUp::new(&brief);
        serve(&mut start_up, 2, |probe| match (probe.task, probe.planner) {
            (StartUpTask::Tiny, _) => ended(Outcome::Solved, 0.25),
            (StartUpTask::Smallest, 0 | 1) => ended(Outcome::Solved, 3.0),
            (StartUpTask::Smallest, _) => ended(outcome, 0.0),
        });
        start_up.finish()
    };
    let calibration = finish(Outcome::Unsupported).unwrap();
    assert_eq!(calibration.panel.roles.state_of_the_art, [1]);
    assert_eq!(calibration.scale.start_up(Role::Baseline), 0.5);
    assert_eq!(calibration.notes(&brief)[0], "`best-2` cannot handle this domain.");
    assert_eq!(finish(Outcome::Crashed).unwrap_err(), FailingPlanner(2));
}

#[test]
fn a_pool_is_measured_within_the_budget_and_ordered_by_difficulty() {
    let entries =
        (0..60).map(|rank| PoolEntry { bytes: 1000 + 100 * rank, group: None, rank }).collect_vec();
    let (brief, cars) = (brief(1), |task: usize| 0.5 * task as f64);
    let mut designer = PoolDesigner::new(&entries, &brief, &calibration(&brief));
    let runs = serve(&mut designer, 8, |probe| run(probe, &[GOOD], cars(probe.task)));
    assert!(runs.iter().map(|(_, run)| run.charge).sum::<f64>() <= brief.budget);
    let (choice, _) = designer.finish(&spec(), &(0..60).collect_vec()).unwrap();
    let tasks = choice.steps().iter().map(|(_, step)| step.task).collect_vec();
    assert!(tasks.len() == 30 && tasks.iter().all_unique(), "{tasks:?}");
    assert!(GOOD(cars(tasks[0])) < 1.0 && GOOD(cars(tasks[29])) > LIMIT, "{tasks:?}");
}

#[test]
fn verification_runs_every_planner_and_refutes_only_a_wrong_forecast() {
    let (shortlist, ..) = design(&brief(2), &[GOOD, POOR], 2);
    let choice = shortlist.choose().unwrap();
    let sizes = sizes(&shortlist, &choice);
    let refutation = |best: Planner| {
        let mut verification = Verification::new(&choice, &calibration(&brief(2)));
        let runs =
            serve(&mut verification, 3, |probe| run(probe, &[best, POOR], sizes[probe.task]));
        assert_eq!(runs.len(), 30 * 3);
        verification.refutation()
    };
    assert_eq!(refutation(GOOD), None);
    let refuted = refutation(|_| 0.04).unwrap();
    assert!(refuted.contains("solves 30 tasks") && refuted.contains("took 0.05s"), "{refuted}");
}
