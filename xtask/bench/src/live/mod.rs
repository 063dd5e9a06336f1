//! Sets built with real planners: are they smooth on new seeds, and do they end where forecast?

mod cases;
mod flags;
mod trial;

use std::path::Path;

use anyhow::{Context, Result};
use bdl_checkout::binary::bdl;
use bdl_simulate::mean;
use cases::{CASES, Case};
use itertools::Itertools;
use trial::{Entry, SAMPLE, Trial};

pub(crate) use self::flags::Live;

impl Live {
    pub(crate) fn run(self) -> Result<()> {
        let bdl = bdl()?;
        self.pin_planners(&bdl)?;
        let is_wanted =
            |case: &&Case| self.cases.is_empty() || self.cases.contains(&case.name.into());
        let measure = |case: &Case| Trial::new(&self, &bdl, case).measure().context(case.name);
        let entries: Vec<Entry> = CASES.iter().filter(is_wanted).map(measure).try_collect()?;
        if self.json {
            println!("{}", serde_json::to_string_pretty(&entries)?);
        } else {
            print(&entries);
        }
        Ok(())
    }

    /// Gives the embedded planners' names to a copy of the first `bdl` that was measured. A change
    /// to the optimiser would otherwise make them new planners, all of whose runs are paid again.
    fn pin_planners(&self, bdl: &Path) -> Result<()> {
        if self.config().exists() {
            return Ok(());
        }
        fs_err::create_dir_all(&self.out)?;
        fs_err::copy(bdl, self.out.join("planners"))?;
        let names = CASES.iter().flat_map(|case| case.planners).unique();
        let mut tables = names.filter(|name| !name.starts_with("fd:")).map(|name| {
            let flags = format!("--planner {name} --plan {{plan}} --memory-limit=none");
            let command = format!("./planners plan {{domain}} {{problem}} {flags}");
            format!("[planners.{name}]\ncommand = \"{command}\"\nfiles = []\n")
        });
        Ok(fs_err::write(self.config(), tables.join("\n"))?)
    }
}

fn print(entries: &[Entry]) {
    println!("{:27}forecast  solved  outsider   penalty on new seeds   published", "");
    println!("{:27}{:16}  of {SAMPLE}       ours      published    solved of {SAMPLE}", "", "");
    for entry in entries {
        let Entry { case, time_limit, forecast, solved, sample_solved_by_outsider, .. } = entry;
        print!(
            "{case:<20} {time_limit:>4}s {forecast:8.1} {solved:7} {sample_solved_by_outsider:9}"
        );
        if let Some(it) = &entry.comparison {
            print!("   {}   {} {:8}", it.ours, it.published, it.published_sample_solved);
        }
        println!();
    }
    let error = mean(entries.iter().map(|entry| (entry.forecast - entry.solved as f64).abs()));
    println!("mean error of the forecast: {error:.1} tasks");
    let compared = entries.iter().filter_map(|entry| entry.comparison.as_ref()).collect_vec();
    if !compared.is_empty() {
        let ours = mean(compared.iter().map(|it| it.ours.mean));
        let published = mean(compared.iter().map(|it| it.published.mean));
        println!("mean penalty on new seeds: {ours:.2}, published method: {published:.2}");
    }
}
