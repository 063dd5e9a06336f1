//! Where the live benchmarks build their sets and keep their runs.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use bdl::{
    build::{Build, Options, Regeneration},
    domain::Registry,
    exec::Stop,
    experiment::Settings,
};
use bdl_checkout::binary;
use bdl_formats::set::{FILE_NAME, Set};
use bdl_spec::Track;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Flags {
    /// Keeps the sets and all runs, so that the same command goes on where it stopped.
    #[arg(long, value_name = "DIR", default_value = "target/bench/live")]
    out: PathBuf,
    /// The time limit for which the sets are built, and under which they are judged.
    #[arg(long, default_value_t = 3)]
    seconds: u64,
    /// The seed of the first build.
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub(super) seed: u64,
    /// One more classical outsider for the optimal track, as for `bdl run --planner`, such as Scorpion.
    #[arg(long, value_name = "PLANNER")]
    optimal_outsider: Vec<String>,
    /// The same for the agile track, such as NOLAN.
    #[arg(long, value_name = "PLANNER")]
    agile_outsider: Vec<String>,
    /// Run the panel alone.
    #[arg(long)]
    no_outsiders: bool,
}

/// A set, and the folder that holds its tasks.
pub(super) struct Built {
    pub set: Set,
    pub folder: PathBuf,
}

pub(super) struct Workshop<'a> {
    flags: &'a Flags,
    pub settings: Settings,
}

impl Flags {
    pub(super) fn open(&self) -> Result<Workshop<'_>> {
        let settings = Settings {
            time_limit: Duration::from_secs(self.seconds),
            // Only CPU time counts, so a busy machine should not end a run.
            wall_limit: Some(Duration::from_secs(3600)),
            jobs: Some(1),
            store: self.out.join("store"),
            stop: Stop::on_signals()?,
            reuse: vec!["all".into()],
            ..Settings::new(binary::bdl()?)
        };
        Ok(Workshop { flags: self, settings })
    }
}

impl Workshop<'_> {
    /// The planners that take no part in a build.
    pub(super) fn outsiders(&self, domain: &str, track: Track) -> Result<Vec<String>> {
        let is_numeric = Registry::built_in().find(domain)?.is_numeric();
        let (presets, given): (&[&str], &[String]) = match track {
            _ if self.flags.no_outsiders => (&[], &[]),
            Track::Optimal if is_numeric => (&["enhsp:opt-hrmax", "enhsp:opt-blind"], &[]),
            Track::Agile if is_numeric => (&["enhsp:sat-hmrphj", "enhsp:sat-hadd"], &[]),
            Track::Optimal => (
                &["symk", "fd:lmcut", "fd:ipdb", "fd:merge-and-shrink", "fd:blind"],
                &self.flags.optimal_outsider,
            ),
            Track::Agile => {
                (&["fd:lama-first", "fd:gbfs-ff", "lapkt:bfws"], &self.flags.agile_outsider)
            }
        };
        Ok(presets.iter().map(|&name| name.into()).chain(given.iter().cloned()).collect())
    }

    /// The set that these options give, apart from their `out`. An earlier call may have built it.
    pub(super) fn build(&self, domain: &str, options: Options) -> Result<Built> {
        let Options { track, method, seed, .. } = options;
        let name = format!("{track}-{}s-{method:?}-seed-{seed}", self.flags.seconds).to_lowercase();
        let out = self.flags.out.join(name);
        Built::in_folder(&out.join(domain), || {
            eprintln!("building {}", out.join(domain).display());
            let build = Build::new(Options { out: out.clone(), ..options }, self.settings.clone())?;
            build.run(&Registry::built_in().find(domain)?, &|_| {}).map(drop)
        })
    }

    /// A set with the same parameters on new seeds.
    pub(super) fn copy(&self, original: &Built, seed: u64) -> Result<Built> {
        let out = original.folder.with_file_name(format!(".copy-{seed}"));
        Built::in_folder(&out.join(&original.set.domain), || {
            let (from, out) = (original.folder.clone(), out.clone());
            let copy = Regeneration {
                from,
                out,
                seed: Some(seed),
                spec_folder: None,
                trust: false,
                witnesses: false,
            };
            copy.run(&Registry::built_in(), &self.settings).map(drop)
        })
    }
}

impl Built {
    fn in_folder(folder: &Path, make: impl FnOnce() -> bdl::Result<()>) -> Result<Self> {
        let file = folder.join(FILE_NAME);
        if !file.exists() {
            make()?;
        }
        Ok(Self { set: Set::read(&file)?, folder: folder.into() })
    }
}
