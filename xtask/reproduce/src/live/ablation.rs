//! Hoffmann and Nebel's interpolation between FF and HSP, as `examples/ablation` makes it.

use std::{
    cmp::Ordering,
    ops::Range,
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use bdl::{
    report::{Cell, Item, Table},
    runs::Results,
    stats::{Clock, Duel},
};
use itertools::Itertools;

use super::laboratory::{Laboratory, STUDY_SECONDS, read, reported};
use crate::{
    Check, Findings,
    Tolerance::{AtLeast, Exact},
};

const SIZES: [u8; 9] = [4, 6, 8, 10, 12, 14, 16, 18, 20];
pub(super) const RUNS: usize = SIZES.len() * PUBLISHED.len() * (1 << FEATURES.len());

/// FF's ideas, each with its letter in the paper and its setting in the example.
const FEATURES: [(char, &str, &str); 3] =
    [('H', "helpful", "on"), ('E', "search", "ehc"), ('F', "heuristic", "ff")];

/// The columns of the paper's table: an idea that is added, and those that are there already.
const CHANGES: [(char, &str); 12] = [
    ('F', ""),
    ('F', "E"),
    ('F', "H"),
    ('F', "HE"),
    ('E', ""),
    ('E', "F"),
    ('E', "H"),
    ('E', "HF"),
    ('H', ""),
    ('H', "F"),
    ('H', "E"),
    ('H', "EF"),
];

/// Whether each change is a significant gain or loss, from Hoffmann's "Evaluating Planning
/// Algorithms" (2011).
const PUBLISHED: [(&str, &str); 3] =
    [("blocksworld", " +  ---  -++"), ("gripper", "++++-+++++++"), ("miconic", "++++ +++++++")];

/// How many of those we see. Changes of a few percent in time come out either way.
const RECORDED_AGREEMENTS: f64 = 24.0;
const UNSTEADY_EFFECTS: f64 = 4.0;

pub(super) fn run(laboratory: &Laboratory, findings: &mut Findings) -> Result<()> {
    eprintln!("  the ablation");
    let folder = laboratory.folder.join("ablation");
    fs_err::create_dir_all(&folder)?;
    let mut example = Command::new(bdl_checkout::workspace().join("examples/ablation/run.sh"));
    example.env("BDL", &laboratory.bdl).env("SIZES", SIZES.iter().join(" "));
    example.env("LIMIT", format!("{STUDY_SECONDS}s")).args(laboratory.local_flags());
    bdl_checkout::run(example.current_dir(&folder).stdout(Stdio::null()))?;
    let results = &read(folder.join("exp"))?;

    let mut table = Table::new(["Domain", "Added", "To", "Published", "Ours", "Tasks", "Speed-up"]);
    let (mut effects, mut agreements) = (0.0, 0.0);
    for (name, signs) in PUBLISHED {
        let domain = results.domains().iter().find(|domain| domain.name == name);
        let tasks = &domain.with_context(|| format!("the ablation lacks {name}"))?.tasks;
        for ((added, before), published) in CHANGES.into_iter().zip(signs.chars()) {
            let duel = duel(results, tasks.clone(), [&format!("{added}{before}"), before])?;
            let ours = sign(&duel);
            effects += f64::from(published != ' ');
            agreements += f64::from(published != ' ' && published == ours);
            let base = if before.is_empty() { "HSP".into() } else { format!("HSP with {before}") };
            let words = [name, &added.to_string(), &base, word(published), word(ours)];
            let gained = duel.coverage.only_a - duel.coverage.only_b;
            let numbers = [Some(gained), speed_up(&duel)].map(Cell::number);
            table.push(words.map(Cell::label).into_iter().chain(numbers));
        }
    }

    let faster = |label, planners| {
        let speed_up = speed_up(&duel(results, results.all_tasks(), planners)?);
        let check = Check::published(label, speed_up.unwrap_or(f64::NAN), 1.0, AtLeast(0.0));
        anyhow::Ok(check.decimals(2))
    };
    let seen = "Published effects whose direction we see";
    let checks = [
        faster("FF's speed-up over HSP", ["HEF", ""])?,
        faster("FF's speed-up over FF without helpful actions", ["HEF", "EF"])?,
        Check::published(seen, agreements, effects, Exact).known_to_miss(true),
        Check::baseline(seen, agreements, RECORDED_AGREEMENTS, AtLeast(UNSTEADY_EFFECTS)),
    ];
    let note = "Hoffmann and Nebel (2001) found FF faster than HSP, and that helpful actions are a \
                reason. Here the planners are bdl's embedded ones and the tasks are generated anew, \
                so only the direction of an effect can be compared.";
    findings.check("live-ablation", "From HSP to FF (real planners)", note, checks);
    let note = "F is FF's heuristic, E enforced hill-climbing and H helpful actions. Published \
                effects are significant ones. Ours is the direction in tasks solved or, if that is \
                level, in speed, however small.";
    findings.show("live-ablation-effects", Item::new("From HSP to FF: each effect", note, table));
    let factors = reported(results, "factors")?;
    let title = "From HSP to FF: all domains together".to_owned();
    findings.show("live-ablation-factors", Item { title, ..factors });
    Ok(())
}

/// Each of the two planners is given by the letters of its ideas.
fn duel(results: &Results, tasks: Range<usize>, planners: [&str; 2]) -> Result<Duel> {
    let [a, b] = planners.map(|ideas| {
        let found = results.planners().iter().position(|planner| {
            FEATURES.iter().all(|&(letter, factor, on)| {
                planner.factors.get(factor).is_some_and(|it| (it == on) == ideas.contains(letter))
            })
        });
        found.with_context(|| format!("the ablation lacks the planner `{ideas}`"))
    });
    Ok(Duel::new(results, &Clock::of(results), tasks, [a?, b?]))
}

fn speed_up(duel: &Duel) -> Option<f64> {
    duel.speed.ratio.map(|ratio| ratio.b_over_a.value)
}

fn sign(duel: &Duel) -> char {
    let by_speed = speed_up(duel).map_or(Ordering::Equal, |ratio| ratio.total_cmp(&1.0));
    match duel.coverage.only_a.total_cmp(&duel.coverage.only_b).then(by_speed) {
        Ordering::Greater => '+',
        Ordering::Less => '-',
        Ordering::Equal => ' ',
    }
}

fn word(sign: char) -> &'static str {
    match sign {
        '+' => "gain",
        '-' => "loss",
        _ => "",
    }
}
