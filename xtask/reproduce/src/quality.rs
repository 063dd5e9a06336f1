//! How well the IPC's sets and Autoscale's tell planners apart, through `bdl assess`.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context as _, Result};
use bdl::{
    analysis::{self, ReadOptions, Selection},
    report::{self, AssessedSet, Cell, Contents, Item, Table},
    runs::{Builder, Outcome, Run},
    stats::{Assessment, assess},
};
use bdl_checkout::data;
use itertools::Itertools;
use serde::Deserialize;

use super::{Check, Context, Findings, Part, Tolerance::Exact};

pub(super) const PART: Part = Part {
    name: "quality",
    about: "Coverage ranges and comparisons of the IPC's sets and Autoscale's",
    files: &["autoscale/data/slides-2020/", "autoscale/data/runs/"],
    run,
};

/// As the files call them.
const TRACKS: [&str; 2] = ["opt", "sat"];

/// The sets of the slides, and what their files call them.
const SLIDES_SETS: [(&str, &str); 3] = [("ipc", "ipc"), ("new14", "new2014"), ("new20", "new2020")];

/// The slides count the planners of IPC 2018, without the components of DecStar and Saarplan.
const COMPONENTS: [&str; 4] = ["-fork", "-star", "-grey", "-dec-fallback"];

/// The sets that all 14 planners ran on, and their files in each track.
const RUNS: [(&str, [&[&str]; 2]); 3] = [
    ("ipc", [&["2020-11-23-A", "2020-12-05-A"], &["2020-11-23-D", "2020-12-05-B"]]),
    ("new14", [&["2020-12-13-A"], &["2020-12-13-B"]]),
    ("21.11", [&["2022-03-03-A"], &["2022-03-03-B"]]),
];

const EXAMPLE_PLANNERS: [(&str, &str); 3] = [
    ("LAMA", "fd1906-lama-first"),
    ("DecStar", "ipc2018-agl-decstar-agl"),
    ("OLCFF", "ipc2018-agl-olcff"),
];

/// The tasks that the slides show them to solve.
const EXAMPLE: [(&str, &str, [u8; 3]); 6] = [
    ("ipc", "nomystery", [11, 20, 12]),
    ("ipc", "rovers", [40, 40, 40]),
    ("ipc", "woodworking", [50, 50, 50]),
    ("new2014", "nomystery", [25, 30, 24]),
    ("new2014", "rovers", [22, 18, 21]),
    ("new2014", "woodworking", [18, 27, 30]),
];

/// What was published about one domain of one set.
#[derive(Deserialize)]
pub(super) struct Row {
    pub(super) track: String,
    pub(super) set: String,
    domain: String,
    pub(super) tasks: usize,
    pub(super) min_coverage: usize,
    pub(super) max_coverage: usize,
    comparisons: usize,
}

/// The tasks solved, by domain and planner.
type Coverage = BTreeMap<String, BTreeMap<String, usize>>;

/// The rows of the slides' main table.
pub(super) fn published_slides() -> Result<Vec<Row>> {
    data::rows("quality/slides.csv")
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    example(context, findings)?;
    slides(context, findings)?;
    release(context, findings)
}

fn example(context: &Context, findings: &mut Findings) -> Result<()> {
    let mut checks = Vec::new();
    for (set, domain, published) in EXAMPLE {
        let coverage = read_coverage(context, "sat", set)?;
        for ((name, planner), published) in EXAMPLE_PLANNERS.into_iter().zip(published) {
            let (label, solved) = (format!("{set} {domain}: {name}"), coverage[domain][planner]);
            checks.push(Check::published(label, solved as f64, published.into(), Exact));
        }
    }
    findings.check(
        "quality-example",
        "Nomystery, Rovers and Woodworking",
        "Tasks solved, as in the slides of Torralba, Seipp and Sievers (2020), read from the counts \
         that they published. The IPC's Rovers and Woodworking show no difference between the \
         planners, and the new ones do.",
        checks,
    );
    Ok(())
}

fn slides(context: &Context, findings: &mut Findings) -> Result<()> {
    let published = published_slides()?;
    let mut checks = Vec::new();
    let mut cells: BTreeMap<(&str, &str), Vec<Cell>> = BTreeMap::new();
    for (track, (set, file)) in TRACKS.into_iter().cartesian_product(SLIDES_SETS) {
        let coverage = read_coverage(context, track, file)?;
        for row in published.iter().filter(|row| row.track == track && row.set == set) {
            let ours = assess_counts(&coverage[&row.domain], row.tasks)?;
            let [_, coverage @ ..] = row.compare(&ours, Check::published);
            checks.extend(coverage);
            let range = Cell::figure(format!("{} to {}", ours.min_coverage, ours.max_coverage));
            let line = cells.entry((track, &row.domain)).or_default();
            line.extend([range, Cell::count(ours.comparisons)]);
        }
    }
    let columns = ["IPC", "New'14", "New'20"].map(|set| [set.into(), format!("{set} comparisons")]);
    let mut table =
        Table::new([["Track", "Domain"].map(String::from)].into_iter().chain(columns).flatten());
    for ((track, domain), cells) in cells {
        table.push([track, domain].map(Cell::label).into_iter().chain(cells));
    }
    let note = "Coverage of the 8 planners of IPC 2018, from the worst to the best, and how many of \
                their 28 pairs it tells apart. It rests on the authors' counts of tasks solved.";
    findings.show("quality-slides", Item::new("The slides' table, recomputed", note, table));
    let note = "Each of its cells beside the printed one. A range is two figures.";
    findings.check("quality-slides-cells", "The slides' table, cell by cell", note, checks);
    Ok(())
}

fn release(context: &Context, findings: &mut Findings) -> Result<()> {
    let expected: Vec<Row> = data::rows("quality/release.csv")?;
    let mut checks = Vec::new();
    for (index, name) in ["quality-optimal", "quality-satisficing"].into_iter().enumerate() {
        let track = TRACKS[index];
        let assess = |(set, files): (&str, [&[&str]; 2])| {
            let paths = files[index].iter().flat_map(|file| context.files(file)).collect_vec();
            let domains = assess_runs(&paths)?;
            anyhow::Ok(AssessedSet { name: set.to_owned(), domains })
        };
        let mut sets: Vec<_> = RUNS.into_iter().map(assess).try_collect()?;
        for set in &mut sets {
            let rows = expected.iter().filter(|row| row.track == track && row.set == set.name);
            // The competitions' other domains are in none of the published tables.
            set.domains.retain(|ours| rows.clone().any(|row| row.domain == ours.domain));
            // The appendix of 21.11 has the other two sets.
            let source = if set.name == "new14" { Check::baseline } else { Check::published };
            for row in rows {
                let ours = set.domains.iter().find(|ours| ours.domain == row.domain);
                let ours = ours.with_context(|| format!("{} lacks {}", set.name, row.domain))?;
                checks.extend(row.compare(ours, source));
            }
        }
        let side_by_side = Contents::Named(vec!["side-by-side".into()]);
        for item in report::assessment(&sets, &side_by_side)?.items {
            findings.show(name, Item { title: format!("All 14 planners, {track} track"), ..item });
        }
    }
    findings.check(
        "quality-release-cells",
        "All 14 planners, cell by cell",
        "From the recorded runs on the IPC's tasks, on the paper's New'14 (not that of the slides) \
         and on the released set 21.11. New'14 is held to a separate count of the same runs.",
        checks,
    );
    Ok(())
}

fn read_coverage(context: &Context, track: &str, set: &str) -> Result<Coverage> {
    let file = context.file(&format!("{track}-evaluation-{set}-coverage"))?;
    Ok(serde_json::from_slice(&fs_err::read(file)?)?)
}

/// Range and comparisons depend only on how many tasks a planner solves, so it is given the first.
fn assess_counts(solved: &BTreeMap<String, usize>, tasks: usize) -> Result<Assessment> {
    let counts = |planner: &str| {
        planner.starts_with("ipc2018-") && !COMPONENTS.iter().any(|it| planner.ends_with(it))
    };
    let mut table = Builder::default();
    for (planner, &solved) in solved.iter().filter(|(planner, _)| counts(planner)) {
        let column = table.planner(planner).0;
        for task in 0..tasks.max(solved) {
            let run =
                if task < solved { Run::solved_in(1.0) } else { Run::new(Outcome::OutOfTime) };
            let row = table.task("domain", &task.to_string()).0;
            table.add(row, column, 0, run);
        }
    }
    assess(&table.finish()?).pop().context("no planner of IPC 2018 has a count")
}

fn assess_runs(paths: &[PathBuf]) -> Result<Vec<Assessment>> {
    let selection = Selection { ipc_domains: true, ..Selection::default() };
    let options = ReadOptions { selection, ..ReadOptions::default() };
    Ok(assess(&analysis::read(paths, &options, &|_| {})?))
}

impl Row {
    /// The number of tasks comes first.
    fn compare(
        &self,
        ours: &Assessment,
        check: fn(String, f64, f64, super::Tolerance) -> Check,
    ) -> [Check; 4] {
        let Self { track, set, domain, .. } = self;
        [
            ("tasks", ours.tasks as f64, self.tasks),
            ("least coverage", ours.min_coverage, self.min_coverage),
            ("most coverage", ours.max_coverage, self.max_coverage),
            ("comparisons", ours.comparisons as f64, self.comparisons),
        ]
        .map(|(what, ours, theirs)| {
            check(format!("{track} {set} {domain}: {what}"), ours, theirs as f64, Exact)
        })
    }
}
