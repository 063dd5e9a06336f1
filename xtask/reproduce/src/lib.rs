//! The papers' results from one command, each figure beside its published or recorded value.

mod check;
mod downloads;
mod files;
mod frontier;
mod live;
mod optimizer;
mod part;
mod portfolios;
mod quality;
mod report;
mod saved;
mod selection;
mod statistics;
#[cfg(test)]
mod tests;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use itertools::Itertools;

use self::{
    check::{Check, Tolerance},
    downloads::{Download, Shelf},
    part::{Context, Findings, Part},
    report::{Ending, PAGE, Report, Status},
    saved::Saved,
};

/// In the order in which they run.
const PARTS: &[Part] = &[
    quality::PART,
    selection::PART,
    optimizer::PART,
    frontier::PART,
    statistics::PART,
    portfolios::PART,
    live::PART,
];

/// What to reproduce, and where.
#[derive(clap::Args)]
pub struct Flags {
    /// Run only these parts.
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part_names())]
    only: Vec<String>,
    /// A folder that holds the public files. Nothing is downloaded then.
    #[arg(long, value_name = "DIR", env = "BDL_DATA")]
    data: Option<PathBuf>,
    /// For the report, and for what the same command needs to resume.
    #[arg(long, value_name = "DIR", default_value = "target/reproduce")]
    out: PathBuf,
    /// Where downloaded files are kept.
    #[arg(long, value_name = "DIR", default_value = "target/downloads")]
    cache: PathBuf,
    /// Download each file from its path under this address.
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    #[command(flatten)]
    live: live::Flags,
}

impl Flags {
    /// Computes the parts and writes the report. Returns the exit code.
    pub fn run(self) -> i32 {
        let status = self.try_run().unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            Status::BadInput
        });
        status as i32
    }

    fn try_run(self) -> Result<Status> {
        let is_wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|it| it == name);
        if is_wanted(live::PART.name) {
            eprintln!("{}", live::cost(&self.live, &self.out)?);
        } else {
            ensure!(!self.live.full, "--full is for the part `live`, which --only leaves out");
        }
        if self.live.dry_run {
            return Ok(Status::NoNewMiss);
        }
        let shelf = match self.data {
            Some(folder) => Shelf::given(folder),
            None => Shelf::cache(self.cache, ureq::Proxy::try_from_env()),
        };
        let parts = PARTS.iter().filter(|part| is_wanted(part.name)).collect_vec();
        let downloads = Download::all(self.mirror.as_deref())?;
        let report = reproduce(&parts, &downloads, &shelf, &self.out, &self.live)?;
        println!("{}\nThe report is {}", report.to_text(), self.out.join(PAGE).display());
        Ok(report.status())
    }
}

/// Runs each part whose files can be had. The report on disk is up to date after each.
fn reproduce<'a>(
    parts: &[&'a Part],
    downloads: &[Download],
    shelf: &Shelf,
    out: &Path,
    live: &live::Flags,
) -> Result<Report<'a>> {
    let mut report = Report { parts: parts.iter().map(|&part| (part, Ending::Waiting)).collect() };
    report.write(out)?;
    let saved = Saved::new(&out.join("saved"))?;
    for (index, part) in parts.iter().enumerate() {
        eprintln!("[{}/{}] {}: {}", index + 1, parts.len(), part.name, part.about);
        let started = Instant::now();
        let is_needed = |file: &&Download| part.files.iter().any(|it| file.path.starts_with(it));
        let downloads = &downloads.iter().filter(is_needed).collect_vec();
        let context = Context { data: &shelf.folder, downloads, saved: &saved, out, live };
        let ending = attempt(part, shelf, &context);
        match &ending {
            Ending::LacksData { why, .. } | Ending::Broke(why) => eprintln!("  error: {why:#}"),
            _ => eprintln!("  done in {:.0} s", started.elapsed().as_secs_f64()),
        }
        report.parts[index].1 = ending;
        report.write(out)?;
    }
    Ok(report)
}

fn attempt(part: &Part, shelf: &Shelf, context: &Context) -> Ending {
    // After one failure the other files are not tried: without a network, each would keep us waiting.
    if let Err(why) = context.downloads.iter().try_for_each(|file| shelf.provide(file)) {
        let missing = context.downloads.iter().filter(|file| !shelf.has(file));
        return Ending::LacksData { why, files: missing.copied().cloned().collect() };
    }
    let mut findings = Findings::default();
    match (part.run)(context, &mut findings) {
        Ok(()) => Ending::Ran(findings),
        Err(why) => Ending::Broke(why),
    }
}

fn part_names() -> PossibleValuesParser {
    PARTS.iter().map(|part| PossibleValue::new(part.name).help(part.about)).into()
}
