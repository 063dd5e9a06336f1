//! Judging methods on tasks that they were not trained on.

mod contribution;
mod folds;
mod performance;
mod smallest_set;

use bdl_observe::Tally;
use bdl_runs::Run;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use self::performance::Sample;
pub use self::{
    contribution::{Contribution, contributions},
    folds::{Fold, Split},
    performance::{Kind, Performance},
    smallest_set::{SmallestSet, smallest_set},
};
use crate::{
    Dataset, Error, Goal, Recipe, Target,
    methods::{Fitted, best_schedule},
    training::Training,
};

/// The search for the best schedule in hindsight is only a yardstick, so it gets a few seconds.
const HINDSIGHT_EFFORT: u64 = 300;
/// With fewer domains than this, their spread cannot be told, and intervals are over tasks.
const FEWEST_DOMAINS: usize = 5;

/// Data, folds and a goal, under which methods can be compared.
pub struct Trial<'a> {
    /// The runs and features.
    pub data: &'a Dataset,
    /// Each is trained on afresh. A task that several test counts with its mean.
    pub folds: &'a [Fold],
    /// What is learned for, and scored.
    pub goal: Goal,
    /// Hears of each fold that a method is done with.
    pub progress: &'a Tally<'a>,
}

/// How some methods did, beside the yardsticks.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// What was scored.
    pub target: Target,
    /// The seconds for each task.
    pub time_limit: f64,
    /// The mean seconds that a tested task's features took, if that is known. The methods that go
    /// by features are charged each task's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature_seconds: Option<f64>,
    /// The number of tasks tested.
    pub tasks: usize,
    /// The number of their domains.
    pub domains: usize,
    /// The number of times that each method was trained.
    pub folds: usize,
    /// Whether intervals are for other domains, or only for other tasks.
    pub intervals_over_domains: bool,
    /// By name: those asked for, then `single-best`, `uniform`, `hindsight` and `oracle`.
    #[serde(serialize_with = "as_map")]
    pub methods: Vec<(String, Performance)>,
}

impl Trial<'_> {
    /// The baselines that [`Trial::evaluate`] trains besides the methods that it is given.
    pub const BASELINES: [&'static str; 2] = ["single-best", "uniform"];

    /// Compares methods, each under the name that is given with it.
    pub fn evaluate(&self, recipes: &[(String, Recipe)]) -> Result<Evaluation, Error> {
        let (data, tested) = (self.data, self.tested());
        for (_, recipe) in recipes {
            recipe.scope(data, &self.goal)?;
        }
        let mut samples = Vec::new();
        for (name, recipe) in recipes {
            samples.push((name.as_str(), self.sample(recipe)?));
        }
        let general = Self { goal: Goal { scope: None, ..self.goal }, ..*self };
        let [single_best, uniform] =
            Self::BASELINES.map(|name| Ok::<_, Error>((name, general.sample(&name.parse()?)?)));
        let single_best: (_, Sample) = single_best?;
        samples.extend([single_best.clone(), uniform?]);
        samples.extend([("hindsight", self.hindsight(&tested)), ("oracle", self.oracle(&tested))]);

        let (units, intervals_over_domains) = self.units(&tested);
        let performance = |(name, sample): (&str, Sample)| {
            (name.to_owned(), sample.performance(&units, Some(&single_best.1)))
        };
        let total_seconds: Option<f64> =
            tested.iter().map(|&task| data.features().seconds.get(task)).sum();
        Ok(Evaluation {
            target: self.goal.target,
            time_limit: data.time_limit(),
            feature_seconds: total_seconds.map(|total| total / tested.len() as f64),
            tasks: tested.len(),
            domains: tested.iter().map(|&task| data.domain(task)).dedup().count(),
            folds: self.folds.len(),
            intervals_over_domains,
            methods: samples.into_iter().unique_by(|(name, _)| *name).map(performance).collect(),
        })
    }

    /// How one method does, without yardsticks.
    pub fn performance(&self, recipe: &Recipe) -> Result<Performance, Error> {
        Ok(self.sample(recipe)?.performance(&self.units(&self.tested()).0, None))
    }

    /// The tasks that any fold tests, in order.
    pub fn tested(&self) -> Vec<usize> {
        self.folds.iter().flat_map(|fold| &fold.test).copied().sorted().dedup().collect()
    }

    fn sample(&self, recipe: &Recipe) -> Result<Sample, Error> {
        let Self { data, goal, .. } = self;
        let run_fold = |fold: &Fold| {
            let domains = fold.test.iter().map(|&task| data.domain(task)).dedup().collect_vec();
            let portfolio =
                recipe.learn_for(data, &fold.train, goal, &|name| domains.contains(&name))?;
            let run = |&task: &usize| {
                let (schedule, run) = data.run_of(&portfolio, task);
                ((task, run), schedule.slices.len() == 1)
            };
            let runs: Vec<_> = fold.test.par_iter().map(run).collect();
            self.progress.add_one()?;
            Ok(runs)
        };
        let folds = self.folds.par_iter().with_max_len(1).map(run_fold);
        let folds: Vec<_> = folds.collect::<Result<_, Error>>()?;
        let is_pick = folds.iter().flatten().all(|&(_, is_pick)| is_pick);
        let kind = if is_pick { Kind::SinglePick } else { Kind::Schedule };
        let runs = folds.into_iter().flatten().map(|(run, _)| run);
        Ok(Sample::new(recipe.to_string(), kind, runs, data, goal.target))
    }

    fn hindsight(&self, tested: &[usize]) -> Sample {
        let Self { data, goal, .. } = self;
        let training = Training::new(data, tested, goal, false);
        let Fitted { schedule, gap } = best_schedule(&training, HINDSIGHT_EFFORT);
        let schedule = schedule.named(data.planners());
        let runs =
            tested.iter().map(|&task| (task, data.simulate(&schedule, task, goal.target, 0.0)));
        let about = "the best static schedule for the test tasks themselves";
        Sample::new(about.into(), Kind::Bound, runs, data, goal.target).with_gap(gap)
    }

    fn oracle(&self, tested: &[usize]) -> Sample {
        let Self { data, goal, .. } = self;
        let best_run = |&task: &usize| {
            let runs = data.results().row(task);
            let scored = runs.iter().zip(goal.target.scores(runs, data.time_limit()));
            let time = |run: &Run| run.time.unwrap_or(f64::INFINITY);
            let best =
                scored.max_by(|a, b| a.1.total_cmp(&b.1).then(time(b.0).total_cmp(&time(a.0))));
            (task, *best.expect("there are planners").0)
        };
        let about = "the best planner for each task";
        Sample::new(about.into(), Kind::Bound, tested.iter().map(best_run), data, goal.target)
    }

    /// The sizes of the groups of tested tasks that count as independent, and whether they are domains.
    fn units(&self, tested: &[usize]) -> (Vec<usize>, bool) {
        let domains = tested.iter().map(|&task| self.data.domain(task)).dedup_with_count();
        let sizes = domains.map(|(size, _)| size).collect_vec();
        if sizes.len() >= FEWEST_DOMAINS { (sizes, true) } else { (vec![1; tested.len()], false) }
    }
}

fn as_map<S: Serializer>(
    pairs: &[(String, Performance)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, performance)| (name, performance)))
}
