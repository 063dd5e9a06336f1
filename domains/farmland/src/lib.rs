//! Farmland: farms on a ladder, with nearly all workers on the poorest.

use bdl_generate::{Draft, Graph, Random, Result, check_size};

bdl_generate::generator!("farmland.bdl", "domain.pddl", draw);

/// Yields are in tenths per worker. The first farm has the lowest, and some other one a good one.
const POOREST: usize = 10;
const GOOD: usize = 17;
const RICHEST: usize = 20;
/// What the goal asks of each worker of the first farm, if that can be had.
const WANTED: usize = 14;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    draw_farms(params.farms, params.workers, random, task, |harvest| harvest)
}

/// Draws a task. `net` makes the left side of the goal from the harvest.
pub fn draw_farms(
    count: usize,
    workers: usize,
    random: &mut Random,
    task: &mut Draft,
    net: fn(String) -> String,
) -> Result {
    check_size(workers * (count / 2 + 1))?;
    let farms = task.counter("farm", count - 1, "farm");
    // The even farms are one side of the ladder.
    let nearer = |farm: usize| if farm % 2 == 1 { farm - 1 } else { farm - 2 };
    let mut ladder = Graph::new(count);
    (1..count).for_each(|farm| ladder.link(nearer(farm), farm));
    (3..count).step_by(2).for_each(|farm| ladder.link(farm - 2, farm));
    task.edges("adj", &ladder, &farms);
    task.value("cost", &[], 0);

    let mut yields: Vec<usize> = (0..count).map(|_| random.between(POOREST, RICHEST)).collect();
    let mut crews: Vec<usize> = (0..count).map(|_| random.below(2)).collect();
    let good = random.between(1, count - 1);
    (yields[0], yields[good], crews[0]) = (POOREST, random.between(GOOD, RICHEST), workers);
    for (&farm, &crew) in farms.iter().zip(&crews) {
        task.value("x", &[farm], crew);
        task.condition(format_args!("(>= {} 1)", task.term("x", &[farm])), crew >= 1);
    }

    let at_first: usize = yields.iter().zip(&crews).map(|(each, crew)| each * crew).sum();
    let empty: Vec<usize> = (1..count).filter(|&farm| crews[farm] == 0).collect();
    let mut harvest = at_first;
    for sent in 0..workers - 1 {
        let Some(&farm) = empty.get(sent).or((harvest < WANTED * workers).then_some(&good)) else {
            break;
        };
        let way: Vec<usize> =
            std::iter::successors(Some(farm), |&it| (it > 0).then(|| nearer(it))).collect();
        way.windows(2)
            .rev()
            .for_each(|pair| task.step("move-slow", &[farms[pair[1]], farms[pair[0]]]));
        harvest += yields[farm] - POOREST;
    }
    let tenths = |amount: usize| format!("{}.{}", amount / 10, amount % 10);
    let terms = farms
        .iter()
        .zip(&yields)
        .map(|(&farm, &each)| format!("(* {} {})", tenths(each), task.term("x", &[farm])));
    let (sum, wanted) = (binary_sum(&terms.collect::<Vec<_>>()), harvest.min(WANTED * workers));
    task.condition(format_args!("(>= {} {})", net(sum), tenths(wanted)), at_first >= wanted);
    Ok(())
}

/// Some planners add only two numbers at a time, and none takes deep nesting.
fn binary_sum(terms: &[String]) -> String {
    match terms.split_at(terms.len() / 2) {
        ([], only) => only.concat(),
        (left, right) => format!("(+ {} {})", binary_sum(left), binary_sum(right)),
    }
}
