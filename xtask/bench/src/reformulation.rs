//! What each encoding does to planners, on larger tasks than it was learned from.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use bdl::{
    analysis::{self, ReadOptions},
    domain::Registry,
    exec::Stop,
    experiment::{Experiment, Settings, suite_tasks},
    formats::suite,
    reformulation::{DomainFindings, Kind, Training},
    runs::{Outcome, Results},
};
use bdl_checkout::binary;
use itertools::Itertools;

/// A domain's tasks, by one number for their size.
struct Family {
    domain: &'static str,
    parameters: fn(usize) -> String,
    /// Each gets two training tasks.
    small: [usize; 4],
    /// From easy to about out of reach for the planners without an encoding.
    large: [usize; 5],
}

#[rustfmt::skip]
const FAMILIES: [Family; 9] = [
    Family {
        domain: "barman", small: [1, 2, 3, 4], large: [6, 9, 12, 16, 20],
        parameters: |n| format!("num_cocktails={n} num_shots={} num_ingredients=3", n + 1),
    },
    Family {
        domain: "blocksworld", small: [6, 7, 8, 9], large: [20, 30, 45, 65, 90],
        parameters: |n| format!("n={n}"),
    },
    Family {
        domain: "childsnack", small: [2, 3, 4, 5], large: [6, 8, 10, 13, 16],
        parameters: |n| format!("num_children={n} const_ratio=1.3 num_trays=2 gluten_factor=0.4"),
    },
    Family {
        domain: "depots", small: [4, 5, 6, 7], large: [12, 18, 25, 35, 50],
        parameters: |n| format!("depots=2 distributors=2 trucks=2 pallets=6 hoists=4 crates={n}"),
    },
    Family {
        domain: "driverlog", small: [4, 5, 6, 7], large: [15, 22, 30, 40, 50],
        parameters: |n| format!("drivers={0} trucks={0} packages={n} roadjunctions={1}", 2 + n / 10, 2 + n / 2),
    },
    Family {
        domain: "satellite", small: [4, 6, 8, 10], large: [30, 50, 70, 100, 130],
        parameters: |n| format!("satellites={} targets=5 modes=3 observations={n}", 2 + n / 20),
    },
    Family {
        domain: "tpp", small: [2, 3, 4, 5], large: [10, 15, 20, 30, 40],
        parameters: |n| format!("products={n} markets={} trucks=3 depots=2 goods=4", 2 + n / 3),
    },
    Family {
        domain: "transport", small: [3, 4, 5, 6], large: [10, 15, 20, 30, 40],
        parameters: |n| format!(
            "size=1000 mindistance=100 nodes={} packages={n} trucks=3 degree=4 generator=city-generator.py",
            n + 3
        ),
    },
    Family {
        domain: "zenotravel", small: [4, 5, 6, 7], large: [20, 35, 50, 75, 100],
        parameters: |n| format!("planes={} people={n} cities={}", 2 + n / 10, 4 + n / 5),
    },
];

const TRAINING_SEEDS: u64 = 0;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Repeat it for more.
    #[arg(long = "planner", default_values = ["lazy-ff", "fd:lama-first"])]
    planners: Vec<String>,
    /// Only this domain. Repeat it for more.
    #[arg(long = "domain")]
    domains: Vec<String>,
    /// CPU seconds for one run.
    #[arg(long, default_value_t = 2)]
    seconds: u64,
    /// The first seed of the large tasks. Those of the training tasks start at 0.
    #[arg(long, default_value_t = 1000)]
    seed: u64,
    /// For the tasks, the encodings, the experiment and the store.
    #[arg(long, value_name = "DIR", default_value = "target/bench-reformulation")]
    out: PathBuf,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let settings = Settings {
            time_limit: Duration::from_secs(self.seconds),
            // Only CPU time is compared, so a busy machine should not end a run.
            wall_limit: Some(Duration::from_secs(600)),
            jobs: Some(1),
            store: self.out.join("store"),
            stop: Stop::on_signals()?,
            ..Settings::new(binary::bdl()?)
        };
        println!("Solved, and beside the original the ratios of CPU time and of plan cost.\n");
        println!("| Domain | Planner | Original | Macros | Entanglements | Both |");
        println!("|---|---|---|---|---|---|");
        let is_wanted = |it: &&Family| self.domains.iter().any(|name| name == it.domain);
        for family in FAMILIES.iter().filter(|it| self.domains.is_empty() || is_wanted(it)) {
            self.measure(family, &settings)?;
        }
        Ok(())
    }

    fn measure(&self, family: &Family, settings: &Settings) -> Result<()> {
        let home = self.out.join(family.domain);
        let twice = family.small.iter().flat_map(|&size| [size; 2]);
        let small = family.generate(twice, TRAINING_SEEDS, &home.join("small"))?;
        let large = family.generate(family.large, self.seed, &home.join("large"))?;
        let training = Training::new(settings.planner("bfws")?, suite::find(&[small])?, &home);
        let by_domain = training.run(settings, &|_| {})?;

        let encoded = |planner: &str, kind: Kind| {
            let file = home.join(kind.file_name());
            is_new(&by_domain[0], kind).then(|| format!("{planner}+{}", file.display()))
        };
        let columns = |planner| training.kinds().iter().map(move |&kind| encoded(planner, kind));
        let names = self.planners.iter().flat_map(|planner| columns(planner).flatten());
        let experiment = Experiment {
            title: format!("encodings of {}", family.domain),
            planners: settings
                .planners(&self.planners.iter().cloned().chain(names).collect_vec())?,
            tasks: suite_tasks(&[large], settings)?,
            repetitions: 1,
            out: home.join("experiment"),
        };
        experiment.run(settings, &|_| {})?;

        let results = analysis::read(&[experiment.out], &ReadOptions::default(), &|_| {})?;
        let find = |name: &str| results.planner(name).with_context(|| format!("no runs of {name}"));
        for planner in &self.planners {
            let original = find(planner)?;
            let mut cells = vec![solved(&results, original).to_string()];
            for name in columns(planner) {
                cells.push(match name {
                    Some(name) => effect(&results, original, find(&name)?, self.seconds as f64),
                    None => "–".into(),
                });
            }
            println!("| {} | `{planner}` | {} |", family.domain, cells.join(" | "));
        }
        Ok(())
    }
}

impl Family {
    /// Writes a task for each size, and returns their folder.
    fn generate(
        &self,
        sizes: impl IntoIterator<Item = usize>,
        first_seed: u64,
        parent: &Path,
    ) -> Result<String> {
        let (domain, folder) = (Registry::built_in().find(self.domain)?, parent.join(self.domain));
        fs_err::create_dir_all(&folder)?;
        for (index, size) in (0..).zip(sizes) {
            let text = (self.parameters)(size);
            let pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
            let task = domain.generate(&domain.spec().from_pairs(pairs)?, first_seed + index)?;
            fs_err::write(folder.join("domain.pddl"), task.domain)?;
            fs_err::write(folder.join(format!("p{index}.pddl")), task.problem)?;
        }
        Ok(folder.display().to_string())
    }
}

/// Whether an encoding differs from the original and from the other encodings.
fn is_new(learned: &DomainFindings, kind: Kind) -> bool {
    learned.accepts_any(kind) && (kind != Kind::Both || learned.accepts_any(Kind::Entanglements))
}

fn solved(results: &Results, planner: usize) -> usize {
    results.column(results.all_tasks(), planner).filter(|run| run.is_solved()).count()
}

/// The time is over the tasks that either solves, with a failure as the limit. The cost is over
/// those that both solve. Both are geometric means.
fn effect(results: &Results, original: usize, encoded: usize, limit: f64) -> String {
    let tasks = results.all_tasks();
    let pairs = tasks.map(|task| [encoded, original].map(|it| results.run(task, it))).collect_vec();
    let times = pairs.iter().filter(|runs| runs.iter().any(|run| run.is_solved()));
    let times = times.map(|[a, b]| a.time.unwrap_or(limit) / b.time.unwrap_or(limit));
    let costs = pairs.iter().filter_map(|[a, b]| Some(a.cost? / b.cost?));
    let lost = pairs.iter().filter(|[run, _]| run.outcome == Outcome::GaveUp).count();
    let lost = if lost > 0 { format!(", {lost} without a plan") } else { String::new() };
    format!("{} ({}, {}){lost}", solved(results, encoded), mean(times), mean(costs))
}

fn mean(ratios: impl Iterator<Item = f64>) -> String {
    let logarithms = ratios.map(f64::ln).collect_vec();
    match logarithms.len() {
        0 => "–".into(),
        count => format!("{:.2}", (logarithms.iter().sum::<f64>() / count as f64).exp()),
    }
}
