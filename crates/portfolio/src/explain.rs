//! What a portfolio has learned, and why it gives a task its schedule.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    Gap, Portfolio, Schedule, Scope, Target, TaskFeatures,
    models::{Condition, Model},
    policy::{Chooser, Policy, Ranking},
};

/// A portfolio, in terms that people can read.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    /// The method, with its settings.
    pub method: String,
    /// What it was learned for.
    pub target: Target,
    /// What each schedule is made for.
    pub scope: Scope,
    /// The seconds that each takes.
    pub time_limit: f64,
    /// The number of training tasks.
    pub tasks: usize,
    /// The number of their domains.
    pub domains: usize,
    /// How far it may be from the best on them.
    pub gap: Option<Gap>,
    /// The general schedule.
    pub schedule: Schedule,
    /// The schedule for each domain, or for each pick that does not run alone.
    pub schedules: BTreeMap<String, Schedule>,
    /// A decision tree's rules.
    pub rules: Vec<Rule>,
    /// For each planner, what one standard deviation of a feature adds in a linear model. The
    /// largest weights come first, and zeros are left out.
    pub weights: BTreeMap<String, Vec<Named>>,
    /// Each feature's share in what the model goes by, the largest first.
    pub importance: Vec<Named>,
}

/// One way through a decision tree.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// All of them hold.
    pub conditions: Vec<String>,
    /// The pick.
    pub planner: String,
}

/// A number for a planner, a feature or a domain.
#[derive(Clone, Debug, Serialize)]
pub struct Named {
    /// Whose it is.
    pub name: String,
    /// The number.
    pub value: f64,
}

/// A task's schedule, and the reasons for it.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// What runs.
    pub schedule: Schedule,
    /// Why, in a sentence.
    pub reason: String,
    /// In what way the task lies outside what the training saw.
    pub warnings: Vec<String>,
    /// What the `ratings` are.
    pub rated_by: Option<&'static str>,
    /// The planners, the best first.
    pub ratings: Vec<Named>,
    /// How much of the first planner's lead over the second would go, if a feature had its median.
    pub influences: Vec<Named>,
    /// The share of each domain among the similar training tasks.
    pub similar: Vec<Named>,
}

impl Portfolio {
    /// What it has learned.
    pub fn overview(&self) -> Overview {
        let chooser = self.policy.chooser();
        let schedules = match &self.policy {
            Policy::ByDomain(schedules) => schedules.clone(),
            Policy::Pick(pick) => {
                let all = self.planners.iter().cloned().zip(pick.schedules.iter().cloned());
                all.filter(|(_, schedule)| schedule.slices.len() > 1).collect()
            }
            _ => BTreeMap::new(),
        };
        let mut weights = BTreeMap::new();
        if let Some(Model::Linear(linear)) = chooser.and_then(Chooser::model) {
            for (planner, row) in self.planners.iter().zip(&linear.weights) {
                let effects =
                    row.iter().zip(&linear.deviations).map(|(weight, unit)| weight * unit);
                weights.insert(planner.clone(), largest_first(self.feature_names().zip(effects)));
            }
        }
        let importance =
            chooser.map_or_else(Vec::new, |chooser| chooser.importance(self.features.len()));
        let total: f64 = importance.iter().sum();
        let shares = importance.iter().map(|value| value / total);
        Overview {
            method: self.method.clone(),
            target: self.target,
            scope: self.scope(),
            time_limit: self.time_limit,
            tasks: self.trained_on.values().fold(0, |sum, &tasks| tasks.saturating_add(sum)),
            domains: self.trained_on.len(),
            gap: self.gap,
            schedule: self.schedule.clone(),
            schedules,
            rules: self.rules().iter().map(|(path, planner)| self.rule(path, *planner)).collect(),
            weights,
            importance: largest_first(self.feature_names().zip(shares)),
        }
    }

    /// What it chooses for a task, and why.
    pub fn explain(&self, task: TaskFeatures<'_>) -> Choice {
        let mut choice = Choice {
            schedule: self.choose(task),
            reason: String::new(),
            warnings: self.outliers(task).into_iter().collect(),
            rated_by: None,
            ratings: Vec::new(),
            influences: Vec::new(),
            similar: Vec::new(),
        };
        let domain = task.domain;
        if self.scope() != Scope::Task && !self.knows_domain(domain) {
            choice.warnings.push(format!("the training had no task of the domain `{domain}`"));
        }
        choice.reason = match (&self.policy, self.policy.chooser().zip(self.features_of(task))) {
            (Policy::Fixed, _) => "Every task gets this schedule.".into(),
            (Policy::ByDomain(schedules), _) if schedules.contains_key(domain) => {
                format!("This is the schedule for the domain `{domain}`.")
            }
            (Policy::ByDomain(_), _) => {
                format!("`{domain}` has no schedule of its own, so it gets the general one.")
            }
            (_, None) => {
                choice.warnings.push("none of the task's features is known".into());
                "Without features, a task gets the general schedule.".into()
            }
            (_, Some((chooser, features))) => {
                self.explain_by_features(chooser, &features, &mut choice)
            }
        };
        choice
    }

    fn explain_by_features(
        &self,
        chooser: &dyn Chooser,
        features: &[f64],
        choice: &mut Choice,
    ) -> String {
        if let Policy::Neighbours(neighbours) = &self.policy {
            if !neighbours.is_familiar(features) {
                choice.warnings.push(
                    "the task is further from the training tasks than they are from each other"
                        .into(),
                );
                return "No training task is like this one, so it gets the general schedule."
                    .into();
            }
            let by_domain = neighbours.similar(features).into_grouping_map().sum();
            choice.similar =
                largest_first(by_domain.into_iter().sorted_by_key(|&(domain, _)| domain));
        }
        let Ranking { meaning, planners } = chooser.ranking(features);
        let rating = |&(planner, value): &(usize, f64)| Named {
            name: self.planners[planner].clone(),
            value,
        };
        (choice.rated_by, choice.ratings) = (Some(meaning), planners.iter().map(rating).collect());
        if let [first, second, ..] = planners[..] {
            let lead = |features: &[f64]| {
                let ranking = chooser.ranking(features).planners;
                let value = |wanted| {
                    ranking.iter().find(|(planner, _)| *planner == wanted).map_or(0.0, |it| it.1)
                };
                (value(first.0) - value(second.0)) * (first.1 - second.1).signum()
            };
            let unusual =
                self.features.iter().enumerate().filter(|(at, seen)| features[*at] != seen.median);
            choice.influences = largest_first(unusual.map(|(at, seen)| {
                let mut usual = features.to_vec();
                usual[at] = seen.median;
                (seen.name.as_str(), (first.1 - second.1).abs() - lead(&usual))
            }));
        }
        let rules = self.rules();
        let rule = rules.iter().find(|(path, _)| path.iter().all(|test| test.holds(features)));
        match rule.filter(|(path, _)| !path.is_empty()) {
            Some((path, planner)) => {
                let Rule { conditions, planner } = self.rule(path, *planner);
                format!("The tree picks `{planner}`, since {}.", conditions.join(" and "))
            }
            None if choice.similar.is_empty() => {
                format!("`{}` has the best {meaning}.", choice.ratings[0].name)
            }
            None => {
                "This is the greedy schedule for the training tasks that are like this one.".into()
            }
        }
    }

    /// Names the features whose values no training task reached.
    fn outliers(&self, task: TaskFeatures<'_>) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let known = self
            .features
            .iter()
            .zip(task.features)
            .filter_map(|(seen, value)| Some((seen, (*value)?)));
        // A table may have held a feature with fewer digits than it is computed with.
        let beyond = |high: f64, low: f64| high - low > 1e-6 * high.abs();
        let outside =
            known.filter(|&(seen, value)| beyond(seen.least, value) || beyond(value, seen.most));
        let mut outside = outside
            .map(|(seen, value)| {
                format!("{} is {value} (seen: {} to {})", seen.name, seen.least, seen.most)
            })
            .collect_vec();
        if outside.len() > MOST_NAMED {
            let more = outside.split_off(MOST_NAMED).len();
            outside.push(format!("and {more} more"));
        }
        let list = outside.join(", ");
        (!outside.is_empty())
            .then(|| format!("the task lies outside what the training saw: {list}"))
    }

    /// The way to each leaf of a single tree, and its pick.
    fn rules(&self) -> Vec<(Vec<Condition>, usize)> {
        let Some(Model::Tree { tree, .. }) = self.policy.chooser().and_then(Chooser::model) else {
            return Vec::new();
        };
        let pick =
            |votes: &[f32]| Ranking::new("", votes.iter().map(|&vote| vote.into())).planners[0].0;
        let mut rules: Vec<(Vec<Condition>, usize)> = Vec::new();
        for (mut path, votes) in tree.rules() {
            let planner = pick(votes);
            // A question whose answers lead to the same pick need not be asked.
            while path.last().is_some_and(|test| test.is_above)
                && rules
                    .pop_if(|(other, same)| other.len() == path.len() && *same == planner)
                    .is_some()
            {
                path.pop();
            }
            rules.push((path, planner));
        }
        rules
    }

    fn rule(&self, path: &[Condition], planner: usize) -> Rule {
        // Of two bounds on the same side of a feature, the later is the tighter.
        let needed =
            path.iter().rev().unique_by(|test| (test.feature, test.is_above)).collect_vec();
        let words = |test: &&Condition| {
            let sign = if test.is_above { ">" } else { "<=" };
            format!("{} {sign} {}", self.features[test.feature].name, test.threshold as f32)
        };
        Rule {
            conditions: needed.iter().rev().map(words).collect(),
            planner: self.planners[planner].clone(),
        }
    }
}

/// Sorts by magnitude, and leaves out what has none.
fn largest_first<'a>(values: impl Iterator<Item = (&'a str, f64)>) -> Vec<Named> {
    let values = values.filter(|(_, value)| value.abs() > 1e-12);
    let sorted = values.sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    sorted.map(|(name, value)| Named { name: name.into(), value }).collect()
}
