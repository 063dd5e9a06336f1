//! In a factorial experiment, the effect of changing one factor while all others stay.

use bdl_stats::{Duel, Verdict};
use itertools::Itertools;

use crate::{Cell, Item, Table, Tone, comparison::verdicts::main_cause, view::View};

/// Two planners that differ in one factor.
struct Change<'a> {
    factor: &'a str,
    from: &'a str,
    to: &'a str,
    /// The other factors' settings.
    context: String,
    /// The planner after the change, and the one before.
    planners: [usize; 2],
}

pub(super) fn effects(view: &View<'_>) -> Option<Item> {
    let changes = changes(view);
    changes.first()?;
    let duel = |planners| Duel::new(view.results, &view.clock, view.results.all_tasks(), planners);
    let mut overall = changes.iter().map(|change| duel(change.planners)).collect_vec();
    Duel::correct(&mut overall);

    let mut table = Table::new([
        "Factor",
        "Change",
        "Other factors",
        "Tasks",
        "Speed-up",
        "95% interval",
        "Domains",
        "Effect",
    ]);
    for (change, overall) in changes.iter().zip(overall) {
        let domains = Duel::by_domain(view.results, &view.clock, change.planners);
        let only = |verdict, other| {
            let verdicts = domains.iter().map(|duel| [duel.coverage.verdict, duel.speed.verdict]);
            verdicts.filter(|both| both.contains(&verdict) && !both.contains(&other)).count() as f64
        };
        let [speed_up, interval] =
            Cell::ratio(overall.speed.ratio, ["Speed-up low", "Speed-up high"]);
        table.push([
            Cell::label(change.factor),
            Cell::label(format!("{} to {}", change.from, change.to)),
            Cell::label(&change.context),
            Cell::balance(
                overall.coverage.only_a,
                overall.coverage.only_b,
                ["Tasks gained", "Tasks lost"],
            ),
            speed_up,
            interval,
            Cell::balance(
                only(Verdict::A, Verdict::B),
                only(Verdict::B, Verdict::A),
                ["Domains better", "Domains worse"],
            ),
            effect(&overall),
        ]);
    }
    let note = "Each change of one factor, at every setting of the others: tasks gained and lost, how many \
                times faster it makes the planner, and in how many domains it is significantly better and \
                worse in coverage or speed. Effects are corrected for the number of rows.";
    Some(Item::new("Effect of each factor", note, table.without_empty_columns()))
}

fn changes<'a>(view: &View<'a>) -> Vec<Change<'a>> {
    let planners = view.results.planners();
    let change = |(before, after): (usize, usize)| {
        let (old, new) = (&planners[before].factors, &planners[after].factors);
        old.keys().eq(new.keys()).then_some(())?;
        let differences = old.iter().zip(new.values()).filter(|((_, from), to)| from != to);
        let ((factor, from), to) = differences.exactly_one().ok()?;
        let others = old.iter().filter(|(name, _)| *name != factor);
        let context = others.map(|(name, value)| format!("{name}={value}")).join(" ");
        Some(Change { factor, from, to, context, planners: [after, before] })
    };
    let pairs = view.planners().flat_map(|after| (0..after).map(move |before| (before, after)));
    pairs
        .filter_map(change)
        .sorted_by_key(|change| (change.factor, change.from, change.to))
        .collect()
}

fn effect(duel: &Duel) -> Cell {
    let fewer = main_cause(&duel.coverage).map(|cause| format!("solves fewer ({cause})"));
    let effects = [
        (duel.coverage.verdict, "solves more", fewer.as_deref().unwrap_or("solves fewer")),
        (duel.speed.verdict, "faster", "slower"),
        (duel.cost.verdict, "cheaper plans", "dearer plans"),
    ];
    let found = effects.into_iter().filter_map(|(verdict, better, worse)| match verdict {
        Verdict::A => Some(better),
        Verdict::B => Some(worse),
        Verdict::CannotTell => None,
    });
    match found.collect_vec().join(", ") {
        none if none.is_empty() => Cell::label("cannot tell").tone(Tone::Faint),
        found => Cell::label(found).tone(Tone::Strong),
    }
}
