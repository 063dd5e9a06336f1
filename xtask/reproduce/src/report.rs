//! From what the parts found to the page, the CSV files and the exit code.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use bdl::{
    analysis::{Format, Output},
    report::{Cell, Document, Item, Table, Tone, words::count},
};
use itertools::Itertools;

use super::{
    Findings, Part,
    check::{self, Check, Verdict},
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
    Reproduced = 0,
    OutOfTolerance = 1,
    BadInput = 2,
    Broken = 3,
}

impl Report<'_> {
    pub(super) fn status(&self) -> Status {
        let of_part = |(_, ending): &(_, Ending)| match ending {
            Ending::Ran(_) if ending.count(Verdict::Fails) == 0 => Status::Reproduced,
            Ending::Ran(_) => Status::OutOfTolerance,
            Ending::LacksData { .. } => Status::BadInput,
            Ending::Waiting | Ending::Broke(_) => Status::Broken,
        };
        self.parts.iter().map(of_part).max().unwrap_or(Status::Reproduced)
    }

    /// Writes the page, and a CSV file for each of its tables and plots.
    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let mut document = self.overview(usize::MAX);
        document.items.extend(self.missing_files());
        for (_, ending) in &self.parts {
            if let Ending::Ran(findings) = ending {
                document.items.extend(findings.items.iter().cloned());
            }
        }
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
        let total = |verdict| self.parts.iter().map(|(_, it)| it.count(verdict)).sum::<usize>();
        let [held, known, failed] = VERDICTS.map(total);
        let mut line = format!(
            "Of {}: {held} within tolerance, {known} known to miss it, {failed} failed.",
            count(held + known + failed, "figure")
        );
        let absent = self.parts.iter().filter(|(_, ending)| !matches!(ending, Ending::Ran(_)));
        let absent = absent.map(|(part, _)| part.name).join(", ");
        if !absent.is_empty() {
            line += &format!(" Incomplete: there are no figures for {absent}.");
        }
        line
    }

    fn summary(&self) -> Item {
        let mut table = Table::new(["Part", "Result", "Hold", "Known misses", "Fail", "Shows"]);
        for (part, ending) in &self.parts {
            let (result, tone) = match ending {
                Ending::Waiting => ("not run yet", Tone::Faint),
                Ending::Ran(_) if ending.count(Verdict::Fails) > 0 => ("FAILS", Tone::Strong),
                Ending::Ran(_) if ending.count(Verdict::KnownMiss) > 0 => {
                    ("as recorded", Tone::Plain)
                }
                Ending::Ran(_) => ("holds", Tone::Plain),
                Ending::LacksData { .. } => ("NO DATA", Tone::Strong),
                Ending::Broke(_) => ("BROKE OFF", Tone::Strong),
            };
            let counts = VERDICTS.map(|verdict| Cell::count(ending.count(verdict)));
            let first = [Cell::label(part.name), Cell::label(result).tone(tone)];
            table.push(first.into_iter().chain(counts).chain([Cell::label(part.about)]));
        }
        let note = "A reference is published by a paper's authors, recorded earlier by us, or a \
                    target. A known miss is outside its tolerance, and was so when we recorded it.";
        Item::new("Parts", note, table).named("summary-parts")
    }

    fn misses(&self, most: usize) -> Option<Item> {
        let with = |verdict| {
            let all = self.parts.iter().flat_map(|(_, ending)| ending.checks());
            all.filter(move |(_, check)| check.verdict() == verdict)
        };
        let misses = with(Verdict::Fails).chain(with(Verdict::KnownMiss));
        let misses = misses.map(|(table, check)| check.within(table)).collect_vec();
        let shown = &misses[..most.min(misses.len())];
        let note = format!("{} of {}, failures first.", shown.len(), misses.len());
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

const VERDICTS: [Verdict; 3] = [Verdict::Holds, Verdict::KnownMiss, Verdict::Fails];

impl Ending {
    fn checks(&self) -> &[(&'static str, Check)] {
        match self {
            Self::Ran(findings) => &findings.checks,
            _ => &[],
        }
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.checks().iter().filter(|(_, check)| check.verdict() == verdict).count()
    }
}
