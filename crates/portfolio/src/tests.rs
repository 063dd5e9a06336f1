//! What holds for every method, on a world in which the right answers are known.

use bdl_observe::Tally;
use bdl_runs::{Builder, Outcome, Run};
use bdl_source::Source;
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::*;

const LIMIT: f64 = 100.0;
const PLANNERS: [&str; 4] = ["narrow", "wide", "quick", "hopeless"];

#[derive(Clone)]
struct Row {
    runs: Vec<Run>,
    features: Vec<Option<f64>>,
}

/// Six domains of twenty tasks. `narrow` solves those of small width and `wide` the others, but
/// either may need most of the limit, so no static schedule solves all. `quick` makes dear plans.
fn world(seed: u64) -> Vec<Row> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut row = |task: usize| {
        let is_wide = task / 20 % 2 == 1;
        let (width, size) =
            (random.random_range(1.0..3.0) + 10.0 * f64::from(is_wide), task % 20 + 1);
        let time = size as f64 * random.random_range(3.5..4.0);
        let plan = |time, cost| Run { cost: Some(cost), ..Run::solved_in(time) };
        let runs = [
            (!is_wide).then(|| plan(time, 10.0)),
            is_wide.then(|| plan(time, 10.0)),
            (size <= 8).then(|| plan(0.1, 40.0)),
            None,
        ];
        let run = |run: Option<Run>| Run {
            time_limit: Some(LIMIT),
            ..run.unwrap_or(Run::new(Outcome::OutOfTime))
        };
        let noise = random.random_bool(0.9).then(|| random.random());
        Row { runs: runs.map(run).into(), features: vec![Some(width), Some(size as f64), noise] }
    };
    (0..120).map(&mut row).collect()
}

fn dataset(rows: &[Row]) -> Dataset {
    let mut table = Builder::default();
    for (index, row) in rows.iter().enumerate() {
        let task = table.task(&format!("d{}", index / 20), &format!("p{}", index % 20)).0;
        for (name, run) in PLANNERS.iter().zip(&row.runs) {
            let planner = table.planner(name).0;
            table.add(task, planner, 0, *run);
        }
    }
    let names = ["width", "size", "noise"].map(String::from).into();
    let features = Features {
        names,
        rows: rows.iter().map(|row| row.features.clone()).collect(),
        seconds: Vec::new(),
    };
    Dataset::new(table.finish().unwrap(), features, Target::Quality).unwrap()
}

fn recipes() -> Vec<Recipe> {
    let plain = METHODS
        .iter()
        .map(|method| if method.name == "mlp" { "mlp:batches=100" } else { method.name });
    let others =
        ["lasso:label=time,scale=raw,alpha=0", "tree:label=log-time,presolve=0.1,backups=1"];
    plain.chain(others).map(|text| text.parse().unwrap()).collect()
}

fn all(data: &Dataset) -> Vec<usize> {
    data.results().all_tasks().collect()
}

fn evaluate(names: &[&str], split: Split, goal: Goal) -> impl Fn(&str) -> Performance + use<> {
    let data = dataset(&world(0));
    let folds = split.folds(&data, &all(&data), 0).unwrap();
    let recipes = names.iter().map(|&name| (name.to_owned(), name.parse().unwrap())).collect_vec();
    let evaluation =
        Trial { data: &data, folds: &folds, goal, progress: &Tally::new(&|_| {}, 0, "trainings") }
            .evaluate(&recipes)
            .unwrap();
    move |name| evaluation.methods.iter().find(|method| method.0 == name).unwrap().1.clone()
}

#[test]
fn training_does_not_change_when_the_test_tasks_labels_and_features_do() {
    let rows = world(0);
    let (test, train): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|task| task % 3 == 0);
    let mut strangers = test.iter().map(|&task| rows[task].clone()).collect_vec();
    strangers.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    let mut shuffled = rows.clone();
    for (&task, mut stranger) in test.iter().zip(strangers) {
        stranger.runs.rotate_left(1);
        stranger.features.iter_mut().flatten().for_each(|value| *value *= -1e3);
        shuffled[task] = stranger;
    }
    let (honest, shuffled) = (dataset(&rows), dataset(&shuffled));
    for (recipe, target) in recipes().iter().cartesian_product([Target::Coverage, Target::Quality])
    {
        let learn =
            |data, tasks: &[usize]| recipe.learn(data, tasks, &Goal { target, ..Goal::default() });
        assert_eq!(learn(&honest, &train), learn(&shuffled, &train), "{recipe}");
    }
    let greedy = |data| "greedy".parse::<Recipe>().unwrap().learn(data, &test, &Goal::default());
    assert_ne!(greedy(&honest), greedy(&shuffled), "the shuffle must be one that a method can see");
}

#[test]
fn schedules_fill_the_limit_keep_the_size_and_survive_their_file() {
    let data = dataset(&world(0));
    let goals = [(Target::Coverage, None), (Target::Time, Some(2)), (Target::Quality, Some(1))];
    for (recipe, (target, size)) in recipes().iter().cartesian_product(goals) {
        // All tasks, and then one that only one planner solves.
        for tasks in [all(&data), vec![19]] {
            let portfolio =
                recipe.learn(&data, &tasks, &Goal { target, size, ..Goal::default() }).unwrap();
            let read = Portfolio::parse(&Source::new("p.json", portfolio.to_json()));
            assert_eq!(read.as_ref(), Ok(&portfolio), "{recipe}");
            portfolio.overview();
            for task in all(&data).into_iter().step_by(7) {
                let schedule = portfolio.explain(data.task(task)).schedule;
                assert!((schedule.seconds() - LIMIT).abs() < 1e-6, "{recipe}: {schedule:?}");
                assert!(
                    schedule.merged().slices.len() <= size.unwrap_or(4),
                    "{recipe}: {schedule:?}"
                );
            }
        }
    }
}

#[test]
fn every_method_copes_with_training_tasks_that_nobody_solves() {
    let mut rows = world(0);
    rows[..5].iter_mut().for_each(|row| row.runs = vec![row.runs[3]; 4]);
    let data = dataset(&rows);
    for recipe in recipes() {
        let portfolio = recipe.learn(&data, &[0, 1, 2, 3, 4], &Goal::default()).unwrap();
        assert!((portfolio.choose(data.task(50)).seconds() - LIMIT).abs() < 1e-6, "{recipe}");
    }
}

#[test]
fn methods_that_see_the_task_or_its_domain_beat_every_static_schedule() {
    let seeing = [
        "neighbours",
        "forest",
        "lasso",
        "mlp:batches=200",
        "tree:depth=4",
        "ibacop2:planners=1",
        "pbp",
    ];
    let of = evaluate(
        &[&seeing[..], &["greedy", "stone-soup", "optimal"]].concat(),
        Split::Tasks(4),
        Goal::default(),
    );
    assert_eq!((of("oracle").solved, of("oracle").kind), (120.0, Kind::Bound));
    assert_eq!((of("single-best").kind, of("uniform").kind), (Kind::SinglePick, Kind::Schedule));
    let hindsight = of("hindsight").solved;
    for name in seeing {
        assert!(
            of(name).solved >= hindsight + 15.0,
            "{name}: {} against {hindsight}",
            of(name).solved
        );
    }
    for name in ["greedy", "stone-soup", "optimal"] {
        assert!((of("single-best").solved + 10.0..=hindsight).contains(&of(name).solved), "{name}");
    }
}

#[test]
fn the_target_decides_what_is_learned() {
    let under = |target| evaluate(&["greedy"], Split::Tasks(4), Goal { target, ..Goal::default() });
    let (time, quality) = (under(Target::Time), under(Target::Quality));
    assert!(time("greedy").score > time("uniform").score);
    assert!(quality("greedy").score > quality("single-best").score);
    assert!(quality("greedy").score < quality("greedy").solved && quality("oracle").score == 120.0);
}

#[test]
fn a_stranger_gets_the_general_schedule_and_a_warning() {
    let data = dataset(&world(0));
    let portfolio = Recipe::default_for(&data, &Goal::default())
        .learn(&data, &all(&data), &Goal::default())
        .unwrap();
    let familiar = portfolio.explain(data.task(39));
    assert_eq!((&*familiar.ratings[0].name, &*familiar.influences[0].name), ("wide", "width"));
    assert!(familiar.warnings.is_empty() && data.solved_by(&portfolio, &[18, 38]) == 2);
    let stranger = portfolio
        .explain(TaskFeatures { domain: "new", features: &[Some(900.0), Some(5.0), None] });
    assert_eq!(stranger.schedule, portfolio.schedule);
    assert!(stranger.warnings[0].contains("width is 900"), "{:?}", stranger.warnings);
}

#[test]
fn folds_test_each_task_once_and_keep_domains_whole() {
    let data = dataset(&world(0));
    for (split, domains_tested) in
        [(Split::Tasks(7), 6), (Split::Domains(3), 2), (Split::EachDomain, 1)]
    {
        let folds = split.folds(&data, &all(&data), 5).unwrap();
        assert_eq!(
            folds.iter().flat_map(|fold| fold.test.clone()).sorted().collect_vec(),
            all(&data)
        );
        for Fold { train, test } in folds {
            assert_eq!(train.iter().chain(&test).copied().sorted().collect_vec(), all(&data));
            assert_eq!(test.iter().map(|&task| data.domain(task)).dedup().count(), domains_tested);
        }
    }
    assert!(Split::Domains(7).folds(&data, &all(&data), 0).is_err());
}

#[test]
fn contributions_share_out_the_oracle() {
    let data = dataset(&world(0));
    let parts = contributions(&data, &all(&data), Target::Coverage);
    let parts = parts.iter().map(|part| (&*part.planner, part.alone, part.marginal, part.shapley));
    let expected =
        [("narrow", 60.0, 36.0, 48.0), ("wide", 60.0, 36.0, 48.0), ("quick", 48.0, 0.0, 24.0)];
    assert_eq!(parts.take(3).collect_vec(), expected);
}

#[test]
fn the_smallest_set_teaches_the_same_schedule() {
    let data = dataset(&world(0));
    let set = smallest_set(&data, &all(&data));
    let mut few = all(&data);
    few.retain(|&task| set.tasks.contains(&data.task_name(task)));
    let optimal: Recipe = "optimal".parse().unwrap();
    let learn = |tasks: &[usize]| optimal.learn(&data, tasks, &Goal::default()).unwrap().schedule;
    assert_eq!(learn(&few), learn(&all(&data)));
    // One task sets the length of each slice.
    assert_eq!((few.len(), set.at_least), (learn(&few).slices.len(), few.len()));
}

#[test]
fn a_damaged_file_is_refused_or_still_gives_schedules() {
    let data = dataset(&world(0));
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for name in
        ["neighbours:trees=2", "tree", "bus", "mlp:batches=1,layers=1", "ibacop2:trees=1", "pbp"]
    {
        let portfolio =
            name.parse::<Recipe>().unwrap().learn(&data, &[0, 9, 19, 20, 29, 39], &Goal::default());
        let text = portfolio.unwrap().to_json();
        let digits = text.match_indices(|letter: char| letter.is_ascii_digit()).collect_vec();
        for _ in 0..300 {
            let at = digits[random.random_range(0..digits.len())].0;
            let mut damaged = text.clone();
            damaged.replace_range(
                at..=at,
                ["0", "7", "99", "1,1", "-1", "1e300", ""][random.random_range(0..7)],
            );
            if let Ok(portfolio) = Portfolio::parse(&Source::new("p.json", damaged)) {
                portfolio.overview();
                assert!(!portfolio.explain(data.task(9)).schedule.slices.is_empty());
            }
        }
    }
}
