//! Benchmarks of portfolios, on recorded runs.

pub mod grid;
pub(super) mod live;
mod public;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

pub use self::public::PublicSet;
use self::public::{methods, print_methods};

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// Learned portfolios of planners, on the selection benchmark of Ferber et al. (2019).
    Portfolio {
        part: Part,
        /// The reference data, whose `selection` folder has the runs and task lists.
        #[arg(long, env = "BDL_DATA")]
        data: PathBuf,
    },
}

#[derive(Clone, clap::ValueEnum)]
pub enum Part {
    /// The cross-validation that chose the default method, without the test tasks.
    Choice,
    /// Likewise for a selector that picks one planner.
    Pick,
    /// Coverage on the test tasks, on all families and on ASlib's IPC2018; quality on Hapori's runs.
    Scores,
    /// The grid of labels and models, for the reference features and for our own groups.
    Grid,
    /// CPU time to prove the optimal schedule, to evaluate the default, and to choose for a task.
    Speed,
}

const RIVALS: [&str; 8] = [
    "greedy",
    "greedy:weights=tasks",
    "stone-soup",
    "ibacop",
    "optimal",
    "bus",
    "ibacop2:trees=20",
    "forest:trees=20,backups=2",
];
/// The one that does best in `bench portfolio pick`.
pub const CHOSEN_PICK: &str = "forest:trees=20,label=log-time";

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        let Self::Portfolio { part, data } = self;
        let set = &mut PublicSet::new(&data)?;
        match part {
            Part::Choice => choice(set),
            Part::Pick => pick(set),
            Part::Scores => scores(set),
            Part::Grid => grid::run(set),
            Part::Speed => speed::run(set),
        }
    }
}

fn choice(set: &mut PublicSet) -> Result<()> {
    let (train, rivals) = (PublicSet::TRAIN, methods(RIVALS));
    print_methods(&set.public(&format!("evaluate {train} --leave-one-domain-out {rivals}"))?);
    let per_domain = methods(["pbp", "asap"]);
    print_methods(&set.public(&format!("evaluate {train} --folds 10 {rivals} {per_domain}"))?);
    Ok(())
}

fn pick(set: &mut PublicSet) -> Result<()> {
    let models = ["lasso:scale=raw,alpha=0", "tree:depth=3", "mlp:layers=3", "forest:trees=20"];
    let plain = models.iter().cartesian_product(["solved", "log-time", "time"]);
    let plain = plain.map(|(model, label)| format!("{model},label={label}"));
    // A penalty is in its label's unit.
    let units = [("solved", 1.0), ("log-time", 10.0), ("time", 10_000.0)];
    let penalised = units.iter().cartesian_product([1000.0, 100.0, 20.0]);
    let penalised =
        penalised.map(|((label, unit), part)| format!("lasso:label={label},alpha={}", unit / part));
    let (train, picks) = (PublicSet::TRAIN, methods(plain.chain(penalised)));
    print_methods(&set.public(&format!("evaluate {train} --leave-one-domain-out {picks}"))?);
    Ok(())
}

fn scores(set: &mut PublicSet) -> Result<()> {
    print_methods(&set.on_test_tasks(RIVALS.into_iter().chain([CHOSEN_PICK]))?);
    print_methods(&set.on_unseen_families()?);
    print_methods(&set.bdl("portfolio evaluate @data/aslib/IPC2018 --method greedy")?);
    print_methods(&set.on_hapori()?);
    Ok(())
}
