//! The flags of the `live` part, and the plan for each track that follows from them.

use std::{num::NonZeroU16, path::PathBuf, str::FromStr, time::Duration};

use anyhow::{Result, ensure};
use bdl::spec::Track;
use bdl_simulate::released;
use itertools::Itertools;

const SHORT_LIMIT: Duration = Duration::from_secs(1);
const PAPERS_LIMIT: Duration = Duration::from_mins(30);

#[derive(clap::Args, Default)]
#[group(id = "live")]
#[command(next_help_heading = "The live part")]
pub(crate) struct Flags {
    /// Build sets at the paper's scale: its 27 domains, both tracks, 30 minutes.
    #[arg(long)]
    pub(crate) full: bool,
    /// Say the most that the planner runs can cost, and stop there.
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// The planner for which a track's sets start trivial, as in optimal:fd:blind.
    #[arg(long, value_name = "TRACK:PLANNER")]
    baseline: Vec<TrackPlanner>,
    /// A planner of the state of the art, to which a track's sets are tuned (repeatable).
    #[arg(long, value_name = "TRACK:PLANNER")]
    planner: Vec<TrackPlanner>,
    /// A planner that takes no part in tuning, and judges a track's sets (repeatable).
    #[arg(long, value_name = "TRACK:PLANNER")]
    outsider: Vec<TrackPlanner>,
    /// Build these domains in both tracks, in place of the usual ones (repeatable).
    #[arg(long, value_name = "DOMAIN")]
    domain: Vec<String>,
    /// The limit that the sets are made for [default: 1s, or 30m with --full].
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Runs at a time [default: the cores, as far as memory allows].
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<NonZeroU16>,
    /// Build and run the sets on Slurm.
    #[arg(long)]
    pub(super) slurm: bool,
    /// Read planners and Slurm settings from this file in place of ./bdl.toml.
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

#[derive(Clone)]
struct TrackPlanner(Track, String);

/// The sets of one track.
pub(super) struct Plan {
    pub(super) track: Track,
    pub(super) seconds: f64,
    pub(super) domains: Vec<String>,
    pub(super) baseline: String,
    pub(super) state_of_the_art: Vec<String>,
    pub(super) outsiders: Vec<String>,
}

impl Flags {
    pub(super) fn plans(&self) -> Result<[Plan; 2]> {
        let optimal = [&["satellite", "visitall"][..], &["blind"], &["lmcut"], &["hmax"]];
        let agile =
            [&["barman", "blocksworld"][..], &["gbfs-ff"], &["bfws"], &["lazy-ff", "width"]];
        Ok([self.plan(Track::Optimal, optimal)?, self.plan(Track::Agile, agile)?])
    }

    /// The lists apply where no flag does.
    fn plan(
        &self,
        track: Track,
        [domains, baseline, best, outsiders]: [&[&str]; 4],
    ) -> Result<Plan> {
        let or = |given: Vec<String>, usual: &[&str]| {
            if given.is_empty() {
                usual.iter().map(|&name| name.to_owned()).collect()
            } else {
                given
            }
        };
        let planners = |flags: &[TrackPlanner], usual| {
            let given = flags.iter().filter(|flag| flag.0 == track).map(|flag| flag.1.clone());
            or(given.unique().collect(), usual)
        };
        let all = released::domains()?;
        let all = all.iter().map(String::as_str).collect_vec();
        let (domains, limit) =
            if self.full { (&all[..], PAPERS_LIMIT) } else { (domains, SHORT_LIMIT) };
        let mut baselines = planners(&self.baseline, baseline);
        ensure!(baselines.len() == 1, "the {track} track can have only one --baseline");
        let plan = Plan {
            track,
            seconds: self.time_limit.unwrap_or(limit).as_secs_f64(),
            domains: or(self.domain.clone(), domains),
            baseline: baselines.remove(0),
            state_of_the_art: planners(&self.planner, best),
            outsiders: planners(&self.outsider, outsiders),
        };
        for outsider in &plan.outsiders {
            ensure!(
                *outsider != plan.baseline && !plan.state_of_the_art.contains(outsider),
                "`{outsider}` takes part in tuning the {track} sets, so it cannot judge them\n\
                 help: give another planner as --outsider {track}:PLANNER"
            );
        }
        Ok(plan)
    }
}

impl FromStr for TrackPlanner {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let split = text.split_once(':');
        split
            .and_then(|(track, planner)| Some(Self(track.parse().ok()?, planner.to_owned())))
            .ok_or("begin it with `optimal:` or `agile:`")
    }
}

#[cfg(test)]
mod tests {
    use bdl::domain::Registry;
    use clap::{Args, FromArgMatches};

    use super::*;

    fn plans(words: &str) -> Result<[Plan; 2]> {
        let command = Flags::augment_args(clap::Command::new("").no_binary_name(true));
        Flags::from_arg_matches(&command.try_get_matches_from(words.split(' '))?)?.plans()
    }

    #[test]
    fn the_full_scale_is_the_papers_with_the_users_planners() {
        let [optimal, agile] = plans("--full --planner optimal:fd:ipdb").unwrap();
        assert_eq!((optimal.domains.len(), agile.domains.len()), (27, 27));
        assert!(optimal.domains.iter().all(|it| Registry::built_in().find(it).is_ok()));
        assert_eq!(optimal.seconds, 1800.0);
        assert_eq!([optimal.state_of_the_art, agile.state_of_the_art], [["fd:ipdb"], ["bfws"]]);
    }

    #[test]
    fn a_planner_needs_a_track_and_cannot_judge_its_own_sets() {
        let error = |words| plans(words).err().unwrap().to_string();
        assert!(error("--planner fd:ipdb").contains("begin it with `optimal:` or `agile:`"));
        assert!(error("--planner agile:lazy-ff").contains("`lazy-ff` takes part in tuning"));
    }
}
