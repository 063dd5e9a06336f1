//! Making the simulators of `bench builds` from real runs of the embedded planners.

mod recording;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use bdl::{domain::Registry, experiment::Settings};
use bdl_checkout::binary;
use bdl_scaling::PerRole;
use bdl_simulate::{fit, simulator::Simulator};
use bdl_spec::Track::{self, Agile, Optimal};
use itertools::Itertools;
use recording::{TIME_LIMIT, record};

/// A limit at which memory runs out before time does, and the usual one.
const TIGHT: u64 = 64 << 20;
const AMPLE: u64 = Settings::DEFAULT_MEMORY_LIMIT;

/// A parameter, with the value above which a generator fails.
type Failure = Option<(&'static str, f64)>;

/// Our generators hardly ever fail, so those failures are planted. Every third case is held out.
const CASES: [(&str, Track, u64, Failure); 15] = [
    ("barman", Agile, AMPLE, Some(("num_ingredients", 5.0))),
    ("blocksworld", Optimal, AMPLE, None),
    ("childsnack", Agile, TIGHT, None),
    ("depots", Agile, AMPLE, Some(("crates", 60.0))),
    ("floortile", Agile, TIGHT, None),
    ("gripper", Optimal, TIGHT, None),
    ("logistics", Agile, AMPLE, None),
    ("miconic", Optimal, AMPLE, None),
    ("nomystery", Agile, AMPLE, Some(("locations", 12.0))),
    ("rovers", Optimal, AMPLE, Some(("cameras", 6.0))),
    ("satellite", Agile, AMPLE, None),
    ("storage", Optimal, AMPLE, None),
    ("tpp", Optimal, AMPLE, None),
    ("visitall", Optimal, TIGHT, None),
    ("woodworking", Optimal, AMPLE, Some(("num_machines", 2.0))),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Gets a JSON file for each case, and the store of the runs.
    #[arg(long, value_name = "DIR", default_value = "target/bench/fitted")]
    out: PathBuf,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        // Only CPU time counts, so a busy machine should not end a run.
        let (store, wall_limit) = (self.out.join("store"), Some(Duration::from_secs(600)));
        let settings =
            Settings { store, wall_limit, jobs: Some(1), ..Settings::new(binary::bdl()?) };
        for (number, (name, track, memory_limit, failure)) in (1..).zip(CASES) {
            // The baseline is first, and belongs to the state of the art too.
            let names: &[&str] = match track {
                Optimal => &["blind", "scp", "symbolic", "lmcut"],
                Agile => &["gbfs-ff", "lama", "bfws"],
            };
            let panel = (1..names.len()).chain([0]).collect();
            let domain = Registry::built_in().find(name)?;
            let runs = record(&domain, track, names, &settings)?;
            let growing = domain.spec().params().iter().map(|param| param.grows).collect_vec();
            let planner = |(at, planner): (usize, &&str)| {
                let own = runs.iter().filter(|run| run.planner == at).collect_vec();
                let fitted = fit::planner(planner, &own, &growing, TIME_LIMIT);
                let error = fit::median_error(&fitted, &own, TIME_LIMIT).unwrap_or(f64::NAN);
                println!(
                    "{name}, {planner}: {} runs, fitted to within {error:.2} doublings at the median",
                    own.len()
                );
                fitted
            };
            let planners = names.iter().enumerate().map(planner).collect_vec();
            let simulator = Simulator {
                domain: name.into(),
                track: track.to_string(),
                held_out: number % 3 == 0,
                spec: domain.spec().source().text.clone(),
                time_limit: TIME_LIMIT,
                memory_limit,
                fails_above: failure
                    .map(|(param, most)| (param.into(), most))
                    .into_iter()
                    .collect(),
                roles: PerRole { baseline: vec![0], state_of_the_art: panel },
                shared_luck: fit::shared_luck(&planners, &runs, TIME_LIMIT),
                planners,
            };
            fs_err::write(
                self.out.join(format!("{name}-{track}.json")),
                serde_json::to_string(&simulator)? + "\n",
            )?;
        }
        Ok(())
    }
}
