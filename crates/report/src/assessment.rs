//! The assessment of benchmark sets, alone or side by side.

use std::iter::once;

use bdl_runs::natural_order;
use bdl_stats::{Assessment, Flaw};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Axis, Cell, Contents,
    Detail::{Brief, Full, Scripts},
    Document, Item, Mark, NoSuchItem, Plot, Series, Table, Tone,
    plots::first_plots,
    table::mark_best,
    words::{amount, count},
};

const FLAWS: [(Flaw, &str); 4] = [
    (Flaw::TooEasy, "too easy"),
    (Flaw::TooHard, "too hard"),
    (Flaw::Gap, "gap"),
    (Flaw::Duplicates, "duplicates"),
];
const TERMS: &str = "Coverage: from the worst planner's to the best's. Comparisons: pairs of planners whose \
    coverage differs. Too easy: a planner solves all. Too hard: half the planners solve nothing, or none \
    solves a tenth. Gap: the best times jump more than tenfold between neighbouring tasks.";

/// One benchmark set's domains.
#[derive(Clone, Debug, Serialize)]
pub struct AssessedSet {
    /// What tables call it.
    pub name: String,
    /// In natural order.
    pub domains: Vec<Assessment>,
}

/// Says how well each set tells its planners apart.
pub fn assessment(sets: &[AssessedSet], contents: &Contents) -> Result<Document, NoSuchItem> {
    let several = sets.len() > 1;
    Document::assemble(
        "Assessment",
        sets.iter().map(|set| set.sentence(several)).collect(),
        &[
            ("side-by-side", Brief, &|| several.then(|| side_by_side(sets))),
            ("domains", if several { Full } else { Brief }, &|| Some(domains(sets))),
            ("duplicates", Brief, &|| duplicates(sets)),
            ("smoothness", Full, &|| smoothness(sets)),
            ("quality", Scripts, &|| Some(quality(sets))),
        ],
        contents,
    )
}

impl AssessedSet {
    fn sentence(&self, named: bool) -> String {
        let sum = |figure: fn(&Assessment) -> usize| self.domains.iter().map(figure).sum::<usize>();
        let flawed = FLAWS.into_iter().filter_map(|(flaw, name)| {
            let domains =
                self.domains.iter().filter(|domain| domain.diagnosis.contains(&flaw)).count();
            (domains > 0).then(|| format!("{name} {domains}"))
        });
        let mut sentence = format!(
            "{}Coverage tells {} of {} of planners apart, summed over {}.",
            if named { format!("{}: ", self.name) } else { String::new() },
            sum(|domain| domain.comparisons),
            count(sum(|domain| domain.pairs), "pair"),
            count(self.domains.len(), "domain"),
        );
        match flawed.collect_vec().join(", ") {
            none if none.is_empty() => sentence += " No domain has a flaw.",
            flaws => sentence += &format!(" Domains with a flaw: {flaws}."),
        }
        match sum(|domain| domain.missing) {
            0 => sentence,
            missing => {
                format!("{sentence} Left out: {} with missing runs.", count(missing, "task"))
            }
        }
    }

    fn domain(&self, name: &str) -> Option<&Assessment> {
        let index = self.domains.binary_search_by(|domain| natural_order(&domain.domain, name));
        index.ok().map(|index| &self.domains[index])
    }
}

fn all_domains(sets: &[AssessedSet]) -> Vec<&str> {
    let names = sets.iter().flat_map(|set| &set.domains).map(|domain| &*domain.domain);
    names.sorted_by(|a, b| natural_order(a, b)).dedup().collect()
}

/// A table with a row for each domain of each set. It names the set only if there are several.
fn by_domain<const N: usize>(
    sets: &[AssessedSet],
    [set, domain]: [&str; 2],
    columns: [&str; N],
    cells: impl Fn(&Assessment) -> [Cell; N],
) -> Table {
    let several = sets.len() > 1;
    let mut table = Table::new(several.then_some(set).into_iter().chain([domain]).chain(columns));
    for set in sets {
        for domain in &set.domains {
            let names = several.then_some(&set.name).into_iter().chain([&domain.domain]);
            table.push(names.map(Cell::label).chain(cells(domain)));
        }
    }
    table
}

fn domains(sets: &[AssessedSet]) -> Item {
    let columns = [
        "Tasks",
        "Coverage",
        "Comparisons",
        "Of",
        "Doublings",
        "Typical step",
        "Largest step",
        "Diagnosis",
    ];
    let table = by_domain(sets, ["Set", "Domain"], columns, |domain| {
        [
            Cell::count(domain.tasks),
            Cell::numbers(
                range(domain),
                [("{} least", domain.min_coverage), ("{} most", domain.max_coverage)],
            ),
            Cell::count(domain.comparisons),
            Cell::count(domain.pairs),
            Cell::number(domain.doublings),
            Cell::number(domain.typical_step),
            Cell::number(domain.largest_step),
            diagnosis(domain),
        ]
    });
    let steps = "Doublings: the share of the last five doublings of the time limit that give a planner another \
                 task. A step is the factor from one task's best time to the next; 1.5 to 2 is ideal.";
    Item::new("Domains", format!("{TERMS} {steps}"), table)
}

fn quality(sets: &[AssessedSet]) -> Item {
    let columns = ["tasks", "planners", "min_coverage", "max_coverage", "comparisons"];
    let table = by_domain(sets, ["set", "domain"], columns, |d| {
        [d.tasks as f64, d.planners as f64, d.min_coverage, d.max_coverage, d.comparisons as f64]
            .map(Cell::amount)
    });
    Item::new("Quality", "", table)
}

fn side_by_side(sets: &[AssessedSet]) -> Item {
    let per_set = (1..=sets.len())
        .flat_map(|n| ["Coverage", "Comparisons", "Diagnosis"].map(|what| format!("{what} {n}")));
    let mut table = Table::new(once("Domain".to_owned()).chain(per_set));
    for name in all_domains(sets) {
        let found = sets.iter().map(|set| set.domain(name)).collect_vec();
        let comparisons =
            found.iter().map(|domain| domain.map(|domain| Cell::count(domain.comparisons)));
        let mut comparisons = comparisons.map(Option::unwrap_or_default).collect_vec();
        mark_best(&mut comparisons, f64::max);
        let cells = found.into_iter().zip(comparisons).flat_map(|(domain, comparisons)| {
            let Some(domain) = domain else { return Default::default() };
            let numbers = [
                ("{} least", domain.min_coverage),
                ("{} most", domain.max_coverage),
                ("{} tasks", domain.tasks as f64),
            ];
            [
                Cell::numbers(format!("{} of {}", range(domain), domain.tasks), numbers),
                comparisons,
                diagnosis(domain),
            ]
        });
        table.push(once(Cell::label(name)).chain(cells));
    }
    let key =
        sets.iter().zip(1..).map(|(set, number)| format!("{number} is {}", set.name)).join(", ");
    Item::new("Sets side by side", format!("Set {key}. {TERMS}"), table)
}

fn range(domain: &Assessment) -> String {
    format!("{} to {}", amount(domain.min_coverage), amount(domain.max_coverage))
}

fn diagnosis(domain: &Assessment) -> Cell {
    let flaws = FLAWS.iter().filter(|(flaw, _)| domain.diagnosis.contains(flaw));
    match flaws.map(|flaw| flaw.1).join(", ") {
        _ if domain.tasks == 0 => Cell::label("runs missing").tone(Tone::Faint),
        none if none.is_empty() => Cell::label("fine").tone(Tone::Faint),
        flaws => Cell::label(flaws),
    }
}

fn duplicates(sets: &[AssessedSet]) -> Option<Item> {
    let mut table = by_domain(sets, ["Set", "Domain"], ["Equal tasks"], |domain| {
        [Cell::label(domain.duplicates.iter().map(|group| group.join(" = ")).join("; "))]
    });
    table.rows.retain(|row| row.last().is_some_and(|cell| !cell.text.is_empty()));
    let note = "Tasks with the same content or, where that is not known, the same expansions by every planner.";
    (!table.rows.is_empty()).then(|| Item::new("Duplicates", note, table))
}

fn smoothness(sets: &[AssessedSet]) -> Option<Item> {
    let plot = |name: &str| {
        let found = || {
            sets.iter().enumerate().filter_map(|(style, set)| Some((style, set, set.domain(name)?)))
        };
        let times = || found().flat_map(|(_, _, domain)| domain.best_times.iter().copied());
        times().next()?;
        let series = found().map(|(style, set, domain)| {
            let points = (1..).map(f64::from).zip(domain.best_times.iter().copied());
            Series::new(
                if sets.len() > 1 { &set.name } else { "" },
                style,
                Mark::DottedLine,
                points,
            )
        });
        let x = Axis::linear(
            "Tasks, easiest first",
            found().map(|found| found.2.tasks as f64).chain([1.0]),
        );
        Some(Plot::new(name, x, Axis::logarithmic("Best time (s)", times()), series.collect()))
    };
    let note = "The best time of any planner on each task. A good set rises evenly and runs out of solved \
                tasks before its end.";
    first_plots("Smoothness", note.to_owned(), all_domains(sets).into_iter().filter_map(plot))
}
