//! Our method beside Autoscale's, which gets a hundred times the planner time of our tuning.

use anyhow::{Context, Result};
use bdl::{build::Options, domain::Registry, optimize::Method, runs::Outcome};
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_simulate::mean;
use bdl_spec::Track::{self, Agile, Optimal};
use itertools::Itertools;

use super::{
    judge::Judge,
    workshop::{self, Built, Workshop},
};

const CASES: [(&str, Track); 8] = [
    ("barman", Agile),
    ("blocksworld", Agile),
    ("logistics", Agile),
    ("visitall", Agile),
    ("blocksworld", Optimal),
    ("rovers", Optimal),
    ("satellite", Optimal),
    ("visitall", Optimal),
];

/// The published method's budget. Ours tunes for two time limits.
const PUBLISHED_LIMITS: u32 = 200;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Only this track's four cases.
    #[arg(long)]
    track: Option<Track>,
    /// Builds of ours for each case.
    #[arg(long, value_name = "N", default_value_t = 3)]
    builds: u64,
    /// The penalty is the mean over so many copies of a set on new seeds.
    #[arg(long, value_name = "N", default_value_t = 6)]
    draws: u64,
    #[command(flatten)]
    workshop: workshop::Flags,
}

/// The time limits spent, the fresh penalty, and the percentages of the pairs of outsiders that are
/// told apart and of their doublings that add a task.
type Scores = [f64; 4];

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let workshop = self.workshop.open()?;
        let mut judge =
            Judge::new(&workshop.settings, &format!("judging rivals {:?}", self.track))?;
        println!("Each cell has ours, and then the published method.\n");
        println!(
            "| Case | Time limits spent | Fresh penalty | Pairs told apart, % | Doublings that add a task, % |"
        );
        println!("|---|--:|--:|--:|--:|");
        let mut all = Vec::new();
        for (domain, track) in
            CASES.into_iter().filter(|it| self.track.is_none_or(|own| own == it.1))
        {
            let scores = self.compare(&workshop, &mut judge, domain, track).context(domain)?;
            print(&format!("{domain}, {track}"), scores);
            all.push(scores);
        }
        print(
            "**Mean**",
            [0, 1].map(|method| average(&all.iter().map(|it| it[method]).collect_vec())),
        );
        Ok(())
    }

    fn compare(
        &self,
        workshop: &Workshop,
        judge: &mut Judge,
        domain: &str,
        track: Track,
    ) -> Result<[Scores; 2]> {
        let (seed, limit) = (self.workshop.seed, workshop.settings.time_limit);
        let options = |seed| Options { track, seed, ..Options::new("") };
        let ours: Vec<Built> = (seed..seed + self.builds)
            .map(|seed| workshop.build(domain, options(seed)))
            .try_collect()?;
        let (method, budget) = (Method::Published, Some(PUBLISHED_LIMITS * limit));
        let published = workshop.build(domain, Options { method, budget, ..options(seed) })?;

        // All sets are judged at the same floors.
        let quickest = |role| {
            let runs =
                ours.iter().chain([&published]).flat_map(|it| &it.set.probes).map(|it| &it.run);
            let solved = runs.filter(|run| run.outcome == Outcome::Solved);
            let own = solved.filter(|run| {
                role == Role::StateOfTheArt || run.planner == published.set.request.baseline
            });
            own.map(|run| run.seconds).reduce(f64::min).unwrap_or(0.0)
        };
        let scale = TimeScale::new(limit.as_secs_f64(), PerRole::from_fn(quickest));
        let is_deterministic = Registry::built_in().find(domain)?.spec().is_deterministic();
        let mut score = |built: &Built| -> Result<Scores> {
            let penalties: Vec<f64> = match is_deterministic {
                true => vec![judge.penalty(built, scale)?],
                false => (1..=self.draws)
                    .map(|draw| judge.penalty(&workshop.copy(built, draw)?, scale))
                    .try_collect()?,
            };
            let verdict = judge.outsiders(built, &workshop.outsiders(domain, track)?)?;
            let [pairs, doublings] = verdict.map_or([f64::NAN; 2], |verdict| {
                let it = verdict.assessment;
                [it.comparisons as f64 / it.pairs as f64, it.doublings.unwrap_or(0.0)]
            });
            Ok([
                built.set.planner_seconds / scale.limit(),
                mean(penalties),
                100.0 * pairs,
                100.0 * doublings,
            ])
        };
        let ours: Vec<Scores> = ours.iter().map(&mut score).try_collect()?;
        Ok([average(&ours), score(&published)?])
    }
}

fn average(all: &[Scores]) -> Scores {
    std::array::from_fn(|at| mean(all.iter().map(|scores| scores[at])))
}

fn print(name: &str, [ours, published]: [Scores; 2]) {
    let cells = ours.iter().zip(published).map(|(ours, theirs)| format!("{ours:.1} : {theirs:.1}"));
    println!("| {name} | {} |", cells.format(" | "));
}
