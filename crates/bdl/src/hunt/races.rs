//! Where each of two planners is the faster. The tasks were chosen to find that out, so this is a
//! diagnosis and no benchmark.

use bdl_report::{Axis, Cell, Document, Figure, Item, Mark, Plot, Series, Table};
use bdl_spec::{Parameters, Spec};
use itertools::Itertools;

use super::examiner::NOISE;

/// A planner wins a task if the other takes so many times as long.
const MARGIN: f64 = 2.0;

/// Both planners on one task.
pub(super) struct Race<'a> {
    pub(super) spec: &'a Spec,
    pub(super) parameters: Parameters,
    /// Beyond their start-up. A time-out counts as its limit, which understates the difference.
    pub(super) seconds: [f64; 2],
}

impl Race<'_> {
    fn ratio(&self) -> f64 {
        self.seconds[0].max(NOISE) / self.seconds[1].max(NOISE)
    }

    fn winner(&self) -> Option<usize> {
        [1.0 / self.ratio(), self.ratio()].iter().position(|&ratio| ratio >= MARGIN)
    }
}

pub(super) fn document(races: &[Race], names: [&str; 2]) -> Document {
    let mut table = Table::new([
        "Domain".into(),
        "Tasks".into(),
        format!("{} wins", names[0]),
        format!("{} wins", names[1]),
        "Where".to_owned(),
    ]);
    let mut plots = Vec::new();
    for (domain, races) in
        races.iter().into_group_map_by(|race| race.spec.name()).into_iter().sorted_by_key(|it| it.0)
    {
        let wins = [0, 1].map(|who| races.iter().filter(|race| race.winner() == Some(who)).count());
        let rules = [0, 1].map(|who| Rule::best(&races, who));
        let places = rules
            .iter()
            .zip(names)
            .filter_map(|(rule, name)| Some(rule.as_ref()?.describe(name, races[0].spec)));
        table.push([
            Cell::label(domain),
            Cell::count(races.len()),
            Cell::count(wins[0]),
            Cell::count(wins[1]),
            Cell::label({ places }.join("; ")),
        ]);
        plots.extend(
            rules
                .iter()
                .flatten()
                .max_by_key(|rule| rule.wins)
                .map(|rule| plot(&races, rule.param, names)),
        );
    }
    let note = format!(
        "A planner wins a task if the other takes {MARGIN} times as long, beyond start-up. Times under {NOISE} s count as that."
    );
    let mut items = vec![Item::new("Who wins where", note, table).named("wins")];
    let note = "Each domain against the parameter that says most. A time-out counts as its limit.";
    items.extend(
        Figure::of(plots)
            .map(|figure| Item::new("Ratio of the times", note, figure).named("ratios")),
    );
    let lead = vec!["These tasks were chosen to find differences. They show where to look, and say nothing of which planner is better.".into()];
    Document { title: names.join(" against "), lead, items, ..Document::default() }
}

/// The bound on one parameter that best tells a planner's wins from the other tasks.
struct Rule {
    param: usize,
    bound: f64,
    is_lower_bound: bool,
    wins: usize,
    tasks: usize,
}

impl Rule {
    fn best(races: &[&Race], who: usize) -> Option<Self> {
        let is_won = |race: &&&Race| race.winner() == Some(who);
        let all_wins = races.iter().filter(is_won).count();
        let bounds = races
            .iter()
            .filter(is_won)
            .flat_map(|race| race.parameters.iter().enumerate())
            .unique();
        let rules = bounds.cartesian_product([false, true]).filter_map(
            |((param, bound), is_lower_bound)| {
                let bound = bound.to_f64()?;
                let within = races.iter().filter(|race| {
                    race.parameters[param]
                        .to_f64()
                        .is_some_and(|it| it == bound || (it > bound) == is_lower_bound)
                });
                Some(Self {
                    param,
                    bound,
                    is_lower_bound,
                    wins: within.clone().filter(is_won).count(),
                    tasks: within.count(),
                })
            },
        );
        // The harmonic mean of precision and recall.
        let merit = |rule: &Self| rule.wins as f64 / (rule.tasks + all_wins) as f64;
        rules.max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    fn describe(&self, planner: &str, spec: &Spec) -> String {
        let (name, relation) =
            (&spec.params()[self.param].name, if self.is_lower_bound { ">=" } else { "<=" });
        format!(
            "{planner} wins {} of {} with {name} {relation} {}",
            self.wins, self.tasks, self.bound
        )
    }
}

fn plot(races: &[&Race], param: usize, names @ [own, other]: [&str; 2]) -> Plot {
    let point = |race: &&Race| (race.parameters[param].to_f64().unwrap_or_default(), race.ratio());
    let series = [Some(0), Some(1), None].into_iter().enumerate().map(|(style, winner)| {
        let label =
            winner.map_or("neither wins".into(), |who: usize| format!("{} wins", names[who]));
        Series::new(
            label,
            style,
            Mark::Dots,
            races.iter().filter(|race| race.winner() == winner).map(point).collect::<Vec<_>>(),
        )
    });
    let x =
        Axis::linear(&races[0].spec.params()[param].name, races.iter().map(|race| point(race).0));
    let y = Axis::logarithmic(
        format!("{own} over {other}"),
        races.iter().map(|race| race.ratio()).chain([1.0]),
    );
    Plot::new(
        races[0].spec.name(),
        x,
        y,
        series.filter(|series| !series.points.is_empty()).collect(),
    )
}
