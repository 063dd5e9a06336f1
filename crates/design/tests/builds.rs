//! Whole builds through the public interface, on planners that are formulas.

use std::sync::Arc;

use bdl_design::{
    Brief, Calibration, Choice, Constants, Designer, FailingPlanner, GoodSet, Objective,
    Observation, PoolDesigner, PoolEntry, Probe, Prober, Records, Refusal, Selection, Sequence,
    Shortlist, StartUp, StartUpTask, Unmet, Verification, Wishes,
};
use bdl_optimize::Method;
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};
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
const POOR: Planner = |cars| 0.1 * 2_f64.powf(cars);

fn spec() -> Spec {
    let text = "domain ferry\nparam cars = linear(base 1..8, slope 0.5..3)";
    Spec::parse(&Source::new("ferry.bdl", text)).unwrap()
}

fn brief(panel: usize) -> Brief {
    let state_of_the_art = (1..=panel).map(|number| format!("best-{number}")).collect();
    Brief {
        track: Track::Optimal,
        tasks: 30,
        time_limit: LIMIT,
        memory_limit: 1 << 30,
        budget: Brief::BUDGET_IN_LIMITS * LIMIT,
        seed: 0,
        method: Method::Model,
        planners: PerRole { baseline: vec!["baseline".into()], state_of_the_art },
        objective: Arc::new(GoodSet::default()),
        constants: Constants::default(),
    }
}

fn calibration(brief: &Brief) -> Calibration {
    let planners = PerRole::from_fn(|role| (0..brief.planners[role].len()).collect());
    Calibration {
        scale: TimeScale::new(LIMIT, PerRole::from_fn(|_| START_UP)),
        planners,
        budget: brief.budget,
    }
}

fn cars(task: &Parameters) -> f64 {
    task[0].to_f64().unwrap()
}

fn ended(outcome: Outcome, seconds: f64) -> Observation {
    Observation { outcome, seconds, charge: seconds, memory: None }
}

fn run<T>(probe: &Probe<T>, panel: &[Planner], cars: f64) -> Observation {
    let planner = if probe.role == Role::Baseline { BASELINE } else { panel[probe.planner] };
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
        let own =
            runs.iter().filter(|(it, _)| (it.role, it.planner) == (Role::StateOfTheArt, planner));
        own.map(|(_, run)| run.charge).sum()
    };
    let explanations = designer.explanations();
    (designer.finish(), (0..panel.len()).map(paid).collect(), explanations)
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
    assert!(paid[0] < 0.25 * paid[1], "{paid:?}");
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
            (StartUpTask::Smallest, 0) => ended(Outcome::Solved, 3.0),
            (StartUpTask::Smallest, _) => ended(outcome, 0.0),
        });
        start_up.finish()
    };
    let calibration = finish(Outcome::Unsupported).unwrap();
    assert_eq!(calibration.planners.state_of_the_art, [0]);
    assert_eq!(calibration.scale.start_up(Role::Baseline), 0.5);
    assert_eq!(calibration.notes(&brief)[0], "`best-2` cannot handle this domain.");
    assert_eq!(
        finish(Outcome::Crashed).unwrap_err(),
        FailingPlanner { role: Role::StateOfTheArt, planner: 1 }
    );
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
fn verification_runs_even_a_planner_that_always_loses() {
    let mut verification = Verification::new(20, &calibration(&brief(2)));
    let runs = serve(&mut verification, 3, |probe| run(probe, &[GOOD, POOR], probe.task as f64));
    assert_eq!(runs.len(), 20 * 3);
}
