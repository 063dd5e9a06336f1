//! Sets built with real planners: are they smooth on new seeds, and do they end where forecast?

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use bdl::runs::{Outcome, Results};
use bdl_formats::{
    results,
    set::{FILE_NAME, Set},
};
use bdl_scaling::{PerRole, Role, TimeScale, penalty};
use bdl_source::Source;
use itertools::Itertools;
use serde::Serialize;

use super::mean;
use crate::bench::command::bdl;

/// The published method gets twenty times the two time limits that ours tunes for.
const PUBLISHED_LIMITS: f64 = 40.0;

struct Case {
    name: &'static str,
    domain: &'static str,
    track: &'static str,
    seconds: f64,
    memory: &'static str,
    /// The baseline, the state of the art, and a planner that takes no part in the build.
    planners: [&'static str; 3],
    is_compared: bool,
}

const AGILE: Case = Case {
    name: "agile-barman",
    domain: "barman",
    track: "agile",
    seconds: 10.0,
    memory: "3584M",
    planners: ["gbfs-ff", "bfws", "lazy-ff"],
    is_compared: true,
};

const OPTIMAL: Case = Case {
    name: "optimal-blocksworld",
    domain: "blocksworld",
    track: "optimal",
    planners: ["blind", "lmcut", "hmax"],
    ..AGILE
};

const CASES: [Case; 8] = [
    AGILE,
    Case { name: "agile-blocksworld", domain: "blocksworld", ..AGILE },
    Case { name: "agile-visitall", domain: "visitall", ..AGILE },
    OPTIMAL,
    Case { name: "optimal-satellite", domain: "satellite", ..OPTIMAL },
    Case { name: "optimal-visitall", domain: "visitall", ..OPTIMAL },
    Case {
        name: "fast-downward",
        seconds: 30.0,
        planners: ["fd:blind", "fd:lmcut", "fd:ipdb"],
        is_compared: false,
        ..OPTIMAL
    },
    Case {
        name: "memory",
        memory: "64M",
        planners: ["blind", "blind", "lmcut"],
        is_compared: false,
        ..OPTIMAL
    },
];

/// Build sets with real planners and measure them. It takes about two CPU hours, and resumes.
#[derive(clap::Args)]
pub(crate) struct Live {
    /// Keeps the sets and all runs, so that the same command goes on where it stopped.
    #[arg(long, value_name = "DIR", default_value = "target/bench/live")]
    out: PathBuf,
    /// Only these cases.
    #[arg(long = "case", value_name = "NAME", value_parser = CASES.map(|case| case.name))]
    cases: Vec<String>,
    /// The penalty is the mean over so many new seeds for each task. With 0, neither it nor the
    /// published method is measured.
    #[arg(long, value_name = "N", default_value_t = 3)]
    draws: u64,
    /// Multiply each case's time limit by this.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    time_factor: f64,
    /// The seed of the builds.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Runs at a time.
    #[arg(long, value_name = "N", default_value_t = 1)]
    jobs: usize,
    /// Print one entry for each case.
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    case: &'static str,
    time_limit: f64,
    /// The role that the set is scaled to, which the next two figures are about.
    scaled_to: Role,
    forecast: f64,
    solved: usize,
    solved_by_outsider: usize,
    fresh_penalty: Option<f64>,
    published_fresh_penalty: Option<f64>,
}

/// One case being measured.
struct Trial<'a> {
    flags: &'a Live,
    bdl: &'a Path,
    case: &'a Case,
    limit: f64,
    folder: PathBuf,
}

impl Live {
    pub(crate) fn run(self) -> Result<()> {
        let bdl = bdl()?;
        let is_wanted =
            |case: &&Case| self.cases.is_empty() || self.cases.contains(&case.name.into());
        let measure = |case: &Case| {
            let limit = case.seconds * self.time_factor;
            let folder = self.out.join(format!("{}-{limit}s-seed-{}", case.name, self.seed));
            Trial { flags: &self, bdl: &bdl, case, limit, folder }.measure().context(case.name)
        };
        let entries: Vec<Entry> = CASES.iter().filter(is_wanted).map(measure).try_collect()?;
        if self.json {
            println!("{}", serde_json::to_string_pretty(&entries)?);
        } else {
            print(&entries);
        }
        Ok(())
    }
}

impl Trial<'_> {
    fn measure(&self) -> Result<Entry> {
        let [baseline, state_of_the_art, outsider] = self.case.planners;
        let ours = self.build("model", &[])?;
        let planner = PerRole { baseline, state_of_the_art }[ours.scaled_to];
        let results = self.run("model", &[planner, outsider], self.limit)?;
        let solved = |planner| {
            let column = results.planner(planner).context("a planner has no runs")?;
            anyhow::Ok(
                results.column(results.all_tasks(), column).filter(|it| it.is_solved()).count(),
            )
        };
        let mut entry = Entry {
            case: self.case.name,
            time_limit: self.limit,
            scaled_to: ours.scaled_to,
            forecast: ours.expected_coverage(ours.scaled_to),
            solved: solved(planner)?,
            solved_by_outsider: solved(outsider)?,
            fresh_penalty: None,
            published_fresh_penalty: None,
        };
        if self.case.is_compared && self.flags.draws > 0 {
            let budget = format!("{}s", PUBLISHED_LIMITS * self.limit);
            let published = self.build("published", &["--budget", &budget])?;
            // Both sets are judged at the same floors.
            let quickest = |role| {
                let runs = ours.probes.iter().map(|probe| &probe.run);
                let solved = runs.filter(|run| run.role == role && run.outcome == Outcome::Solved);
                solved.map(|run| run.seconds).reduce(f64::min).unwrap_or(0.0)
            };
            let scale = TimeScale::new(self.limit, PerRole::from_fn(quickest));
            entry.fresh_penalty = Some(self.fresh_penalty("model", &ours, scale)?);
            entry.published_fresh_penalty =
                Some(self.fresh_penalty("published", &published, scale)?);
        }
        Ok(entry)
    }

    /// Builds a set into the subfolder that is named after the method.
    fn build(&self, method: &str, more: &[&str]) -> Result<Set> {
        let Case { domain, track, planners: [baseline, planner, _], .. } = self.case;
        let mut build = self.running("build", self.limit);
        build.args([domain, "--track", track, "--baseline", baseline, "--planner", planner]);
        build.args(["--method", method, "--seed", &self.flags.seed.to_string()]).args(more);
        finish(build.arg("--out").arg(self.folder.join(method)))?;
        Ok(Set::parse(&Source::read(self.folder.join(method).join(domain).join(FILE_NAME))?)?)
    }

    /// The mean penalty of the set's sequences, with their tasks drawn anew.
    fn fresh_penalty(&self, method: &str, set: &Set, scale: TimeScale) -> Result<f64> {
        let [baseline, state_of_the_art, _] = self.case.planners;
        let mut total = 0.0;
        for draw in 1..=self.flags.draws {
            let fresh = format!("{method}-draw-{draw}");
            let mut generate = Command::new(self.bdl);
            generate.args(["generate", "--seed", &(self.flags.seed + draw).to_string(), "--from"]);
            generate.arg(self.folder.join(method).join(&set.domain).join(FILE_NAME));
            finish(generate.arg("--out").arg(self.folder.join(&fresh)))?;
            let results = self.run(&fresh, &[baseline, state_of_the_art], scale.cut_off())?;
            ensure!(results.tasks().len() == set.tasks.len(), "{fresh} lacks tasks");
            for (role, planner) in Role::ALL.into_iter().zip([baseline, state_of_the_art]) {
                let column = results.planner(planner).context("a planner has no runs")?;
                let runs = results.column(results.all_tasks(), column);
                let times = set.tasks.iter().zip(runs).map(|(task, run)| (task.sequence, run.time));
                let by_sequence = times.into_group_map();
                total += mean(by_sequence.values().map(|times| penalty(times, scale.floor(role))));
            }
        }
        Ok(total / self.flags.draws as f64)
    }

    /// Runs planners on the set in a subfolder.
    fn run(&self, subfolder: &str, planners: &[&str], limit: f64) -> Result<Results> {
        let out = self.folder.join(format!("{subfolder}-runs"));
        let mut run = self.running("run", limit);
        run.arg(self.folder.join(subfolder)).arg("--out").arg(&out);
        finish(run.args(planners.iter().flat_map(|planner| ["--planner", planner])))?;
        Ok(results::read(&[out], &results::Options::default(), &|_| {})?)
    }

    /// A subcommand that runs planners.
    fn running(&self, subcommand: &str, limit: f64) -> Command {
        let mut command = Command::new(self.bdl);
        command.args([subcommand, "--time-limit", &format!("{limit}s")]);
        command.args(["--memory-limit", self.case.memory, "--jobs", &self.flags.jobs.to_string()]);
        command.arg("--store").arg(self.flags.out.join("store"));
        command
    }
}

fn finish(command: &mut Command) -> Result<()> {
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(())
}

fn print(entries: &[Entry]) {
    let penalty = |penalty: Option<f64>| penalty.map_or("-".to_owned(), |it| format!("{it:.2}"));
    println!(
        "measured             limit  forecast  solved  outsider  penalty  published  scaled to"
    );
    for entry in entries {
        let Entry { case, time_limit, forecast, solved, solved_by_outsider, scaled_to, .. } = entry;
        let [ours, published] = [entry.fresh_penalty, entry.published_fresh_penalty].map(penalty);
        print!("{case:<20} {time_limit:>4}s  {forecast:8.1}  {solved:6}  {solved_by_outsider:8}");
        println!("  {ours:>7}  {published:>9}  {scaled_to}");
    }
    let error = mean(entries.iter().map(|entry| (entry.forecast - entry.solved as f64).abs()));
    let of = |penalty: fn(&Entry) -> Option<f64>| {
        Some(mean(entries.iter().filter_map(penalty))).filter(|mean| mean.is_finite())
    };
    println!("mean error of the forecast: {error:.1} tasks");
    let [ours, published] =
        [of(|it| it.fresh_penalty), of(|it| it.published_fresh_penalty)].map(penalty);
    println!("mean penalty on new seeds: {ours}, published method: {published}");
}
