//! All optimal planners, with all their switches, agree with blind search on small tasks.

use std::collections::HashMap;

use bdl_abstraction::OnlineScp;
use bdl_generate::{
    Generator,
    spec::{Parameters, Value},
};
use bdl_ground::{Cost, Fact, Limits, Lists, Operator, Task, ground};
use bdl_pddl::{Domain, Problem};
use bdl_search::{Ending, NAMED_PLANNERS, Planner};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{classical, describe, smallest, with_value};

const TASKS_PER_DOMAIN: usize = 2;
const MAX_STATES: usize = 1500;

/// A planner with options gets one in this many tasks, which leaves it some of every domain.
const TURNS: usize = 4;

#[test]
fn optimal_planners_agree_with_blind_search() {
    let planners = planners();
    for name in ["blind", "lmcut", "scp", "lmcut(symmetries=true)", "lazy-ff(stubborn=true)"] {
        assert!(planners.iter().any(|planner| planner.to_string() == name), "{name} is not found");
    }
    let (mut proofs, mut turn) = (0, 0_usize);
    for_each_task(|task, case| {
        let optimal = solve(&"blind".parse().unwrap(), task, case);
        proofs += usize::from(optimal.is_none());
        turn += 1;
        for (index, planner) in planners.iter().enumerate() {
            if planner.to_string().contains('(') && !(index + turn).is_multiple_of(TURNS) {
                continue;
            }
            let cost = solve(planner, task, case);
            assert_eq!(cost.is_some(), optimal.is_some(), "{planner} on {case}");
            assert!(!planner.is_optimal() || cost == optimal, "{planner} on {case}: {cost:?}");
        }
    });
    assert!(proofs >= classical().count() / 2, "only {proofs} tasks are unsolvable");
}

/// A search of a small task ends before its heuristic has grown, so here it is given far more steps.
#[test]
fn cost_partitionings_never_overestimate() {
    let (mut estimated, mut real) = (0, 0);
    for_each_task(|task, case| {
        let states = goal_distances(task).expect("the task is small");
        let mut heuristic = OnlineScp::new(task, task.costs.iter().copied());
        for (turn, (state, _)) in (0..200).zip(states.iter().cycle().step_by(37)) {
            heuristic.refine(state, turn * 25_000);
        }
        for (state, distance) in &states {
            let Some(distance) = *distance else { continue };
            let estimate = heuristic.estimate(state);
            assert!(estimate.is_some_and(|it| it <= distance), "{case}: {estimate:?} > {distance}");
            estimated += usize::from(estimate == Some(distance));
            real += 1;
        }
    });
    assert!(estimated > real / 2, "only {estimated} of {real} estimates are exact");
}

/// Each named planner and each admissible heuristic, with each switch flipped and with all of them on.
/// Switches that only steer a search, like `helpful`, are no exception.
fn planners() -> Vec<Planner> {
    let parse = |text: String| text.parse::<Planner>().ok();
    let name = |(call, _): (String, &str)| call.split('(').next().unwrap().to_owned();
    let named = NAMED_PLANNERS.iter().map(|named| (named.name.to_owned(), String::new()));
    let searches = Planner::searches().map(name).map(|search| (search, String::new()));
    let heuristics = Planner::heuristics().map(name);
    let heuristics = heuristics.map(|it| ("astar".to_owned(), format!("heuristic={it},")));
    let is_optimal = |(name, options): &(String, String)| {
        parse(format!("{name}({options})")).is_some_and(|planner| planner.is_optimal())
    };
    let mut planners = Vec::new();
    for (name, given) in named.chain(searches.chain(heuristics).filter(is_optimal)) {
        let with = |options: &str| parse(format!("{name}({given}{options})"));
        let set = |value| {
            let options = Planner::options().map(move |(option, _)| format!("{option}={value}"));
            options.filter(|option| with(option).is_some())
        };
        planners.extend(if given.is_empty() { parse(name.clone()) } else { with("") });
        planners.extend(with("partial=1"));
        planners.extend(set(true).filter_map(|option| with(&option)));
        for value in [true, false] {
            planners.extend(with(&set(value).collect::<Vec<_>>().join(",")));
        }
    }
    planners
}

/// The cost of a planner's plan, which is checked, or `None` if it proves that there is none.
fn solve(planner: &Planner, task: &Task, case: &str) -> Option<Cost> {
    let plan = match planner.solve(task, |_| true).0 {
        Ending::Solved(plan) => plan,
        Ending::Unsolvable => return None,
        ending => panic!("{planner} on {case}: {ending:?}"),
    };
    let apply = |state: Vec<Fact>, &operator: &Operator| successor(task, &state, operator);
    let end = plan.iter().try_fold(task.initial.clone(), apply);
    assert!(end.is_some_and(|state| is_goal(task, &state)), "{planner} on {case}: invalid plan");
    Some(plan.iter().map(|&operator| task.costs[operator as usize]).sum())
}

/// Small tasks of every domain, each also with other costs and with random goals, which often cannot
/// be reached together.
fn for_each_task(mut check: impl FnMut(&Task, &str)) {
    for generator in classical() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for (mut task, case) in small_tasks(generator, &mut random) {
            check(&task, &case);
            let scale = *[1, 100, 100_000].choose(&mut random).unwrap();
            task.costs.fill_with(|| random.random_range(0..4) * scale);
            check(&task, &format!("{case}, with random costs"));
            for _ in 0..3 {
                let facts = task.variables.choose(&mut random).unwrap();
                task.goal.retain(|goal| !facts.contains(goal));
                task.goal.push(random.random_range(facts.clone()));
            }
            task.goal.sort_unstable();
            check(&task, &format!("{case}, with random goals"));
        }
    }
}

/// Lowers the parameters as far as they go, and raises them again until a task has too many states.
/// Returns the last few tasks.
fn small_tasks(generator: &Generator, random: &mut ChaCha8Rng) -> Vec<(Task, String)> {
    let mut parameters = smallest(generator);
    let mut change = |parameters: &mut Parameters, by: i64| {
        let index = random.random_range(0..parameters.len());
        if let Value::Int(old) = parameters[index] {
            let changed = with_value(parameters, index, Value::Int(1.max(old + by)));
            if generator.generate(&changed, 0).is_ok() {
                *parameters = changed;
            }
        }
    };
    (0..50 * parameters.len()).for_each(|_| change(&mut parameters, -1));
    let mut tasks = Vec::new();
    for seed in 0..20 {
        let Ok(text) = generator.generate(&parameters, seed) else { continue };
        let domain = Domain::parse(text.domain.as_deref().unwrap_or(generator.domain())).unwrap();
        let problem = Problem::parse(&domain, &text.problem).unwrap();
        let task = ground(&domain, &problem, Limits::default()).unwrap();
        let is_small = explore(&task).is_some();
        tasks.push((task, format!("{} --seed {seed}", describe(generator, &parameters))));
        if is_small {
            change(&mut parameters, 1);
        } else if tasks.len() >= TASKS_PER_DOMAIN {
            break;
        }
    }
    // Conditional effects belong to operators by their numbers, so such a task cannot be thinned out.
    tasks.retain(|(task, _)| task.conditional.is_empty() || explore(task).is_some());
    let mut tasks = tasks.split_off(tasks.len().saturating_sub(TASKS_PER_DOMAIN));
    tasks.iter_mut().for_each(|(task, _)| thin_out(task, random));
    tasks
}

/// Removes operators until a task has few enough states. It stays solvable: those of one plan go last,
/// and only once the initial state has moved past them.
fn thin_out(task: &mut Task, random: &mut ChaCha8Rng) {
    let whole = task.clone();
    let ending = "bfws".parse::<Planner>().unwrap().solve(task, |_| true).0;
    let Ending::Solved(plan) = ending else { panic!("a generated task ends as {ending:?}") };
    let mut kept: Vec<_> = (0..task.costs.len() as Operator).collect();
    let mut plan = &plan[..];
    while explore(task).is_none() {
        if kept.len() <= plan.len() {
            task.initial = successor(&whole, &task.initial, plan[0]).unwrap();
            plan = &plan[1..];
        }
        kept.retain(|operator| plan.contains(operator) || random.random_bool(0.8));
        let select = |all: &Lists| kept.iter().map(|&it| all[it].iter().copied()).collect();
        task.operators.conditions = select(&whole.operators.conditions);
        task.operators.effects = select(&whole.operators.effects);
        task.costs = kept.iter().map(|&it| whole.costs[it as usize]).collect();
    }
}

/// A source, an operator and a target.
type Transition = (usize, Operator, usize);

/// All reachable states and their transitions, unless there are too many.
fn explore(task: &Task) -> Option<(Vec<Vec<Fact>>, Vec<Transition>)> {
    let (mut states, mut transitions) = (vec![task.initial.clone()], Vec::new());
    let mut numbers = HashMap::from([(task.initial.clone(), 0)]);
    for source in 0..=MAX_STATES {
        let Some(state) = states.get(source).cloned() else { return Some((states, transitions)) };
        for operator in 0..task.costs.len() as Operator {
            let Some(next) = successor(task, &state, operator) else { continue };
            let target = *numbers.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                states.len() - 1
            });
            transitions.push((source, operator, target));
        }
        if states.len() > MAX_STATES {
            break;
        }
    }
    None
}

fn goal_distances(task: &Task) -> Option<Vec<(Vec<Fact>, Option<Cost>)>> {
    let (states, transitions) = explore(task)?;
    let mut distances: Vec<_> = states.iter().map(|it| is_goal(task, it).then_some(0)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(source, operator, target) in transitions.iter().rev() {
            let Some(rest) = distances[target] else { continue };
            let distance = rest + task.costs[operator as usize];
            if distances[source].is_none_or(|old| distance < old) {
                (distances[source], has_changed) = (Some(distance), true);
            }
        }
    }
    Some(states.into_iter().zip(distances).collect())
}

fn successor(task: &Task, state: &[Fact], operator: Operator) -> Option<Vec<Fact>> {
    task.operators.conditions[operator].iter().all(|&fact| task.holds(state, fact)).then(|| {
        let mut successor = Vec::new();
        task.apply(state, operator, &mut successor);
        successor
    })
}

fn is_goal(task: &Task, state: &[Fact]) -> bool {
    task.goal.iter().all(|&fact| task.holds(state, fact))
}
