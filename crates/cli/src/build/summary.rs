//! What `bdl build` says before and after its work.

use std::{cmp::Reverse, path::Path};

use bdl::{
    domain::Domain,
    formats::set::{GeneratorFailure, Request, Role, Set, Solvable, describe, letter},
    observe::units::{self, seconds as time},
    runs::Outcome,
};
use itertools::Itertools;

/// The plot has a row for each factor of ten, from this far above the limit to this far below it.
const TENFOLDS_ABOVE: i32 = 2;
const TENFOLDS_BELOW: i32 = 4;
/// A cause may hold the seed, and so differ for every call.
const MOST_CAUSES: usize = 3;

/// What is about to be done, and the most that it can cost.
pub(super) fn intention(request: &Request, domains: &[&Domain], cost: f64, hanging: f64) -> String {
    let hangs =
        (hanging > 0.0).then(|| format!(", and {} more if a generator hangs", time(hanging)));
    format!(
        "building {} for the {} track at {} and {}, with {} as baseline and {} as state of the art\n\
         this costs at most {} of planner time{}",
        domains.iter().map(|domain| domain.name()).join(", "),
        request.track,
        time(request.time_limit),
        units::memory(request.memory_limit),
        request.baseline,
        request.planners.join(", "),
        time(cost),
        hangs.unwrap_or_default(),
    )
}

/// The chosen sequences, the difficulty of the tasks, and what the set has cost.
pub(super) fn of(set: &Set, folder: &Path) -> String {
    let mut lines =
        vec![format!("{}: {} tasks in {}", set.domain, set.tasks.len(), folder.display())];
    lines.push(String::new());
    for (index, sequence) in set.sequences.iter().enumerate() {
        let tasks = set.tasks.iter().filter(|task| task.sequence == index).count();
        lines.push(format!("  {}  {tasks:2} tasks  {}", letter(index), sequence.description));
    }
    lines.push(String::new());
    lines.extend(plot(set));
    lines.push(String::new());
    lines.extend([Role::StateOfTheArt, Role::Baseline].map(|role| coverage(set, role)));
    let (spent, probes) = (time(set.planner_seconds), set.probes.len());
    lines.push(format!("  planner time: {spent} measured, in {probes} probes"));
    lines.push(solvability(set));
    lines.extend(generator_failures(set));
    lines.extend(set.notes.iter().map(|note| format!("  note: {note}")));
    lines.join("\n") + "\n\n"
}

/// Each task as the letter of its sequence, at the height of its forecast.
fn plot(set: &Set) -> Vec<String> {
    let limit = set.request.time_limit;
    let height = |seconds: f64| {
        ((seconds / limit).log10().ceil() as i32).clamp(1 - TENFOLDS_BELOW, TENFOLDS_ABOVE + 1)
    };
    let gap = if set.tasks.len() <= 35 { " " } else { "" };
    let mut lines = vec![format!("  forecast for the {}:", set.scaled_to)];
    for row in (1 - TENFOLDS_BELOW..=TENFOLDS_ABOVE + 1).rev() {
        let label = if row > TENFOLDS_ABOVE {
            "more".into()
        } else {
            format!("≤ {}", time(limit * 10_f64.powi(row)))
        };
        let mut marks = set.tasks.iter().map(|task| {
            if height(task.estimated_seconds) == row { letter(task.sequence) } else { ' ' }
        });
        let marks = marks.join(gap);
        if row == 0 {
            lines.push(format!("  {:>9} ├{}", "limit", "╌".repeat(marks.len() + 1)));
        }
        lines.push(format!("  {label:>9} │ {marks}").trim_end().to_owned());
    }
    lines
}

fn coverage(set: &Set, role: Role) -> String {
    let expected = set.expected_coverage(role).round();
    let runs =
        set.tasks.iter().filter_map(|task| Some((task.measured(role)?, task.forecast(role))));
    let solved = runs.clone().filter(|(run, _)| run.outcome == Outcome::Solved);
    let mut line = format!("  {role}: forecast to solve {expected}");
    if runs.count() > 0 {
        line += &format!(", measured to solve {}", solved.clone().count());
    }
    let errors = solved.map(|(run, forecast)| (run.seconds / forecast.seconds).ln().abs());
    let errors = errors.sorted_by(f64::total_cmp).collect_vec();
    if let Some(median) = errors.get(errors.len() / 2) {
        line += &format!(" (times off by a factor of {:.1} at the median)", median.exp());
    }
    line
}

fn solvability(set: &Set) -> String {
    let with = |evidence| set.tasks.iter().filter(move |task| task.solvable == evidence);
    match (with(Solvable::Unknown).map(|task| &task.file).join(" "), with(Solvable::Spec).count()) {
        (unknown, _) if !unknown.is_empty() => format!("  not known to be solvable: {unknown}"),
        (_, 0) => "  every task has a validated plan".into(),
        (_, vouched) => format!("  {vouched} tasks are solvable by the spec's word alone"),
    }
}

/// An example for each of the commonest causes.
fn generator_failures(set: &Set) -> Vec<String> {
    if set.generator_failures.is_empty() {
        return Vec::new();
    }
    let calls = |all: &[&GeneratorFailure]| all.iter().map(|it| it.seeds.len()).sum::<usize>();
    let causes = set.generator_failures.iter().into_group_map_by(|failure| &failure.cause);
    let causes = causes.into_iter().sorted_by_key(|(cause, all)| (Reverse(calls(all)), *cause));
    let examples = causes.take(MOST_CAUSES).map(|(cause, all)| {
        let (parameters, seed) = (describe(&all[0].parameters), all[0].seeds[0]);
        format!("    {} such as {parameters} --seed {seed}: {cause}", calls(&all))
    });
    let all = set.failed_calls();
    let headline = format!("  {all} of the generator's calls failed; set.html lists them all");
    [headline].into_iter().chain(examples).collect()
}
