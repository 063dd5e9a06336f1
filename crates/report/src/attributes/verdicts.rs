//! Which of two planners has the better values of an attribute.

use bdl_stats::{Better, Contrast, Contrasts, Verdict};
use itertools::Itertools;

use super::measure::Measure;
use crate::{
    Cell, Item, Table,
    view::View,
    words::{self, count},
};

pub(super) fn table(
    view: &View<'_>,
    measure: &Measure,
    pair: [usize; 2],
    contrasts: &Contrasts,
) -> Option<Item> {
    let overall = Some(&contrasts.overall).filter(|overall| overall.tasks > 0)?;
    let ([a, b], key) = words::short_names(pair.map(|planner| view.name(planner)));
    let (effect, ends, meaning) = match overall.b_minus_a {
        Some(_) => (
            "Difference",
            ["Difference low", "Difference high"],
            format!("the mean of {b} less {a}"),
        ),
        None => {
            ("Factor", ["Factor low", "Factor high"], format!("the geometric mean of {b} over {a}"))
        }
    };
    let best = if contrasts.better == Better::Neither { "Lower" } else { "Better" };
    let mut table = Table::new(["Domain", "Tasks", best, "Lower/higher", effect, "95% interval"]);
    table.totals = usize::from(contrasts.domains.len() > 1);
    for contrast in contrasts.domains.iter().chain([overall].into_iter().take(table.totals)) {
        let estimate = contrast.b_over_a.or(contrast.b_minus_a);
        let [lower, higher] = contrast.lower;
        table.push([
            Cell::label(contrast.domain.as_deref().unwrap_or("Overall")),
            Cell::count(contrast.tasks),
            Cell::winner(contrast.verdict, [a, b]),
            Cell::numbers(
                format!("{lower}/{higher}"),
                [("Lower on", lower as f64), ("Higher on", higher as f64)],
            ),
            Cell::number(estimate.map(|estimate| estimate.value)),
            estimate.map(|it| Cell::interval(words::interval(it), it, ends)).unwrap_or_default(),
        ]);
    }
    let mut note = format!(
        "{key}Over the {} on which both have a value. Lower/higher: on how many {a} has the lower \
         value, and the higher. {effect}: {meaning}.",
        count(overall.tasks, "task")
    );
    if table.totals > 0 {
        note += " Verdicts allow for the number of domains (Holm); intervals do not.";
    }
    Some(Item::new(format!("{}, verdicts", measure.title), note, table))
}

/// The overall verdict in words.
pub(crate) fn sentence(title: &str, [a, b]: [&str; 2], contrasts: &Contrasts) -> String {
    let Contrast { verdict, tasks, lower, unpaired, b_over_a, b_minus_a, .. } = contrasts.overall;
    let effect = match (b_over_a, b_minus_a) {
        (Some(ratio), _) if ratio.value >= 1.0 => {
            format!("{b} typically has {} as much as {a}", words::with_interval(ratio, " times"))
        }
        (Some(ratio), _) => {
            format!(
                "{a} typically has {} as much as {b}",
                words::with_interval(ratio.map(f64::recip), " times")
            )
        }
        (_, Some(more)) if more.value >= 0.0 => {
            format!("{b} has on average {} more than {a}", words::with_interval(more, ""))
        }
        (_, Some(less)) => {
            format!(
                "{a} has on average {} more than {b}",
                words::with_interval(less.map(|it| -it), "")
            )
        }
        (None, None) => {
            return format!("{title}: cannot tell. Fewer than two tasks have both values.");
        }
    };
    let finding = match (verdict, contrasts.better) {
        (Verdict::CannotTell, _) => "cannot tell. ".to_owned(),
        (_, Better::Neither) => String::new(),
        (_, _) => format!("{} does better. ", if verdict == Verdict::A { a } else { b }),
    };
    let alone = unpaired.into_iter().zip([a, b]).filter(|side| side.0 > 0);
    let alone =
        alone.map(|(tasks, name)| format!("{} on which only {name} has one", count(tasks, "task")));
    let alone = words::list(&alone.collect_vec());
    format!(
        "{title}: {finding}{effect}, going by {} on which both have a value. It is lower for {a} on {} and \
         for {b} on {}.{}",
        count(tasks, "task"),
        lower[0],
        lower[1],
        if alone.is_empty() { alone } else { format!(" Left out: {alone}.") }
    )
}
