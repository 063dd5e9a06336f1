//! From what the parts found to the page, the CSV files and the exit code.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use bdl::{
    analysis::{Format, Output},
    report::{Cell, Document, Item, Table, Tone},
};
use itertools::Itertools;

use super::{
    Findings, Part,
    check::{self, Check, Kind},
    downloads::Download,
};

pub(super) const PAGE: &str = "report.html";

/// The terminal shows no more of the figures that miss.
const MOST_PRINTED: usize = 20;

/// How the parts that were asked for have ended.
pub(super) struct Report<'a> {
    pub(super) parts: Vec<(&'a Part, Ending)>,
}

pub(super) enum Ending {
    /// The run has not come so far.
    Waiting,
    Ran(Findings),
    LacksData {
        why: Error,
        files: Vec<Download>,
    },
    Broke(Error),
}

/// The exit codes, which are those of `bdl`. The highest that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    NoNewMiss = 0,
    NewMiss = 1,
    BadInput = 2,
    Broken = 3,
}

impl Report<'_> {
    pub(super) fn status(&self) -> Status {
        let of_part = |(_, ending): &(_, Ending)| match ending {
            Ending::Ran(_) if ending.checks().any(Check::is_new_miss) => Status::NewMiss,
            Ending::Ran(_) => Status::NoNewMiss,
            Ending::LacksData { .. } => Status::BadInput,
            Ending::Waiting | Ending::Broke(_) => Status::Broken,
        };
        self.parts.iter().map(of_part).max().unwrap_or(Status::NoNewMiss)
    }

    /// Writes the page, and a CSV file for each of its tables and plots.
    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let mut document = self.overview(usize::MAX);
        document.items.extend(self.missing_files());
        let findings = self.parts.iter().filter_map(|(_, ending)| ending.findings());
        document.items.extend(findings.clone().flat_map(|it| &it.items).cloned());
        document.items.extend(findings.flat_map(|it| &it.baselines).cloned());
        let tables = out.join("csv");
        fs_err::create_dir_all(&tables)?;
        self.remove_old_tables(&tables)?;
        for (format, path) in [(Format::Html, out.join(PAGE)), (Format::Csv, tables)] {
            Output::new(Some(format), Some(path), Vec::new(), Default::default())?
                .deliver(&document, &())?;
        }
        Ok(())
    }

    /// What belongs on a terminal.
    pub(super) fn to_text(&self) -> String {
        self.overview(MOST_PRINTED).to_text()
    }

    /// An earlier run's table must not pass for one of a part that has now failed.
    fn remove_old_tables(&self, tables: &Path) -> Result<()> {
        let owners = self.parts.iter().map(|(part, _)| part.name).chain(["summary"]).collect_vec();
        let files: Vec<PathBuf> = fs_err::read_dir(tables)?.map_ok(|it| it.path()).try_collect()?;
        for file in files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if name.ends_with(".csv") && owners.iter().any(|it| name.starts_with(&format!("{it}-")))
            {
                fs_err::remove_file(&file)?;
            }
        }
        Ok(())
    }

    fn overview(&self, most_misses: usize) -> Document {
        let mut lead = vec![self.headline()];
        for (Part { name, .. }, ending) in &self.parts {
            match ending {
                Ending::LacksData { why, .. } => {
                    lead.push(format!("`{name}` did not run: {why:#}"))
                }
                Ending::Broke(why) => lead.push(format!("`{name}` broke off: {why:#}")),
                Ending::Waiting | Ending::Ran(_) => {}
            }
        }
        if self.missing_files().is_some() {
            lead.push(
                "The report and csv/summary-missing-files.csv list the missing files. Fetch each \
                 from its address, save it under its path in a folder DIR, and give --data DIR."
                    .to_owned(),
            );
        }
        let items =
            [Some(self.summary()), self.misses(most_misses)].into_iter().flatten().collect();
        Document { title: "Reproduction".to_owned(), lead, items, ..Document::default() }
    }

    fn headline(&self) -> String {
        let sentence = |kind: Kind| {
            let [held, missed] = tally(self.parts.iter().flat_map(|(_, it)| it.checks()), kind);
            let [if_held, if_missed] = kind.verdicts();
            format!("{}: {held} {if_held}, {missed} {if_missed}.", kind.title())
        };
        let mut line = Kind::ALL.map(sentence).join(" ");
        let absent = self.parts.iter().filter(|(_, ending)| !matches!(ending, Ending::Ran(_)));
        let absent = absent.map(|(part, _)| part.name).join(", ");
        if !absent.is_empty() {
            line += &format!(" Incomplete: there are no figures for {absent}.");
        }
        line
    }

    fn summary(&self) -> Item {
        let counts = Kind::ALL.map(|kind| format!("{} {}", kind.title(), kind.verdicts()[0]));
        let counts = counts.iter().map(String::as_str);
        let mut table = Table::new(["Part", "Result"].into_iter().chain(counts).chain(["Shows"]));
        for (part, ending) in &self.parts {
            let counts = Kind::ALL.map(|kind| match tally(ending.checks(), kind) {
                [0, 0] => Cell::default(),
                [held, missed] => Cell::figure(format!("{held} of {}", held + missed)),
            });
            let first = [Cell::label(part.name), ending.result()];
            table.push(first.into_iter().chain(counts).chain([Cell::label(part.about)]));
        }
        let note = "A part is reproduced if all its published figures are. Theory, a peer's result \
                    or our own promise demands a target. A baseline is an earlier measurement of \
                    ours, and shows only that nothing has changed.";
        Item::new("Parts", note, table).named("summary-parts")
    }

    fn misses(&self, most: usize) -> Option<Item> {
        let all = self.parts.iter().filter_map(|(_, it)| it.findings()).flat_map(|it| &it.checks);
        let misses = all.filter(|(_, check)| !check.holds()).map(|(table, it)| it.within(table));
        let misses = misses.sorted_by_key(|check| !check.is_new_miss()).collect_vec();
        let shown = &misses[..most.min(misses.len())];
        let note = format!("{} of {}, new misses first.", shown.len(), misses.len());
        let item = Item::new("Figures that miss their reference", note, check::table(shown));
        (!misses.is_empty()).then_some(item.named("summary-misses"))
    }

    fn missing_files(&self) -> Option<Item> {
        let missing = self.parts.iter().flat_map(|(_, ending)| match ending {
            Ending::LacksData { files, .. } => &files[..],
            _ => &[],
        });
        let mut table = Table::new(["Path", "Address", "SHA-256"]);
        for Download { path, url, sha256 } in missing.unique_by(|file| &file.path) {
            table.push([path, url, sha256].map(Cell::label));
        }
        (!table.rows.is_empty()).then(|| {
            Item::new("Missing files", "They are absent, or have another checksum.", table)
                .named("summary-missing-files")
        })
    }
}

impl Ending {
    fn findings(&self) -> Option<&Findings> {
        match self {
            Self::Ran(findings) => Some(findings),
            _ => None,
        }
    }

    fn checks(&self) -> impl Iterator<Item = &Check> {
        self.findings().into_iter().flat_map(|it| &it.checks).map(|(_, check)| check)
    }

    fn result(&self) -> Cell {
        let (result, tone) = match self {
            Self::Waiting => ("not run yet", Tone::Faint),
            Self::LacksData { .. } => ("NO DATA", Tone::Strong),
            Self::Broke(_) => ("BROKE OFF", Tone::Strong),
            Self::Ran(_) => match tally(self.checks(), Kind::Published) {
                [0, 0] => ("nothing published to reproduce", Tone::Faint),
                [_, 0] => ("reproduced", Tone::Plain),
                _ => ("not reproduced", Tone::Strong),
            },
        };
        Cell::label(result).tone(tone)
    }
}

/// How many checks of a kind hold, and how many do not.
fn tally<'a>(checks: impl Iterator<Item = &'a Check>, kind: Kind) -> [usize; 2] {
    let mut counts = [0, 0];
    checks.filter(|it| it.kind == kind).for_each(|it| counts[usize::from(!it.holds())] += 1);
    counts
}
