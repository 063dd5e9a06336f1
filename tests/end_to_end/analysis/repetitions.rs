//! No count of repetitions favours a planner.

use bdl::{
    runs::{Builder, Outcome, Run},
    stats::{Clock, Duel, Verdict},
};
use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::with_runs;

/// On each of 30 tasks, A takes the same time twice, and B's runs take these multiples of it.
fn against(multiples: &[Option<f64>]) -> String {
    let of_a = [Some(1.0); 2].into_iter().map(|it| ("A", it)).enumerate();
    let runs = of_a.chain(multiples.iter().map(|&it| ("B", it)).enumerate()).collect_vec();
    let row = |(task, &(repetition, (planner, multiple))): (u32, &(usize, (&str, Option<f64>)))| {
        let run =
            multiple.map_or("timeout,".into(), |it| format!("solved,{}", it * f64::from(task)));
        format!("p{task},{planner},{repetition},1800,{run}\n")
    };
    "problem,planner,repetition,time_limit,outcome,time\n".to_owned()
        + &iproduct!(1..=30, &runs).map(row).join("")
}

#[test]
fn of_two_repetitions_both_count() {
    let sandbox = with_runs(&against(&[Some(0.2), Some(1.25)]));
    let speed = sandbox.bdl("compare runs.csv --json").json()["speed"].take();
    assert_eq!((&speed["verdict"], &speed["measured"]), (&json!("b"), &json!(30)));
    assert!((speed["b_over_a"]["value"].as_f64().unwrap() - 0.5).abs() < 1e-12);
    let text = sandbox.bdl("compare runs.csv").success();
    assert!(text.contains("Repetitions: A has 2 runs on a task and B 2 runs."), "{text}");
}

#[test]
fn coverage_is_the_mean_over_repetitions_everywhere() {
    let sandbox = with_runs(&against(&[Some(1.0), None, None, None]));
    let last_row = |command: &str| {
        sandbox.bdl(&format!("{command} --format csv")).success().lines().last().unwrap().to_owned()
    };
    assert_eq!(last_row("report runs.csv"), "Total,30,30,7.5");
    assert_eq!(last_row("report runs.csv --planner B --rename B=C"), "Total,30,7.5");
    assert_eq!(last_row("report runs.csv --group all=A,B"), "Total,30,15");
    assert_eq!(last_row("report runs.csv --cut-off 10s"), "Total,30,10,2.5");
    assert_eq!(last_row("report runs.csv --only outcomes"), "B,7.5,22.5");
    assert_eq!(last_row("report runs.csv --only wins"), "B,0,22.5,,");
    assert_eq!(last_row("report runs.csv --only cut-off"), "B,0.25,4.5,7.5,7.5,7.5");
    assert_eq!(last_row("report runs.csv --only cactus"), ",B (7.5),steps,1800,7.5");
    assert_eq!(last_row("assess runs.csv"), "tasks,30,2,7.5,30,1");
    let coverage = sandbox.bdl("compare runs.csv --json").json()["coverage"].take();
    assert_eq!([&coverage["verdict"], &coverage["only_a"]], [&json!("a"), &json!(22.5)]);
}

/// `cargo xtask bench repetitions` does the same more often, in more settings and for scaling too.
#[test]
fn identical_planners_seldom_get_a_winner() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for counts in [[1, 2], [2, 2], [2, 5], [4, 3]] {
        let mut duel = || {
            let mut table = Builder::default();
            for (task, planner) in iproduct!(0..30, 0..2) {
                let (row, column) =
                    (table.task("d", &task.to_string()).0, table.planner(["a", "b"][planner]).0);
                for repetition in 0..counts[planner] {
                    let seconds = (f64::from(task) / 3.0 + random.random_range(-3.0..3.0)).exp2();
                    let solved = Run {
                        cost: Some(random.random_range(10.0..20.0)),
                        ..Run::solved_in(seconds)
                    };
                    let run = if seconds < 200.0 { solved } else { Run::new(Outcome::OutOfTime) };
                    table.add(row, column, repetition, Run { time_limit: Some(200.0), ..run });
                }
            }
            let results = table.finish().unwrap();
            let duel = Duel::new(&results, &Clock::of(&results), results.all_tasks(), [0, 1]);
            [duel.coverage.verdict, duel.speed.verdict, duel.cost.verdict]
        };
        let verdicts = (0..300).map(|_| duel()).collect_vec();
        let wrong =
            [0, 1, 2].map(|i| verdicts.iter().filter(|it| it[i] != Verdict::CannotTell).count());
        assert!(wrong.iter().all(|&wrong| wrong <= 24), "{counts:?}: {wrong:?} of 300");
    }
}
