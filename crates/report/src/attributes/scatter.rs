//! One planner's runs against another's, with a kind of mark for each domain.

use bdl_stats::{Better, Scale, paired_tasks};
use itertools::Itertools;

use super::measure::Measure;
use crate::{
    Axis, Figure, Guide, Item, Mark, Plot, Series,
    figure::{Caption, MARKS},
    view::View,
    words,
};

const UNSOLVED: &str = "unsolved";

/// The plot of one attribute.
pub(super) fn of_measure(view: &View<'_>, measure: &Measure, pair: [usize; 2]) -> Option<Item> {
    let scatter = Scatter::of(view, measure, pair);
    let side = match measure.attribute.rules.better {
        Better::Higher => format!("{} does better", view.name(pair[1])),
        Better::Lower => format!("{} does better", view.name(pair[0])),
        Better::Neither => format!("{} has the lower value", view.name(pair[0])),
    };
    let note = format!(
        "Above the diagonal, {side}. {}{}",
        scatter.note(),
        view.if_repeated(" Values are means over repetitions.")
    );
    Some(Item::new(format!("{}, scatter plot", measure.title), note, Figure::of(scatter.plot())?))
}

/// Time, and cost and expansions where they say something.
pub(crate) fn usual_plots(view: &View<'_>, pair: [usize; 2]) -> Option<Item> {
    let measure = |name| Measure::standard(name, view.results);
    let (time, others) = (measure("time"), ["cost", "expansions"].map(measure));
    let time = time.as_ref().map(|time| {
        let times = |task| view.clock.matched(view.results, task, pair).map(|it| it.measured());
        Scatter { title: view.time_label(), ..Scatter::new(view, time, pair, times) }
    });
    let others = others.iter().flatten().map(|measure| {
        let title = measure.source.as_ref().unwrap_or(&measure.title).clone();
        Scatter { title, ..Scatter::of(view, measure, pair) }
    });
    let differs = |it: &Scatter<'_>| {
        it.tasks.iter().any(|(_, [a, b])| a.zip(*b).is_some_and(|it| it.0 != it.1))
    };
    let scatters = time.into_iter().chain(others.filter(differs)).collect_vec();
    let note = format!(
        "Above the diagonal, {} needs less. {}{}",
        view.name(pair[0]),
        scatters.first()?.note(),
        view.if_repeated(" Times are medians of equally many repetitions.")
    );
    Some(Item::new("Scatter plot", note, Figure::of(scatters.iter().filter_map(Scatter::plot))?))
}

struct Scatter<'a> {
    view: &'a View<'a>,
    measure: &'a Measure,
    pair: [usize; 2],
    title: String,
    /// Those that are drawn, with their values. A run without one is unsolved.
    tasks: Vec<(usize, [Option<f64>; 2])>,
}

impl<'a> Scatter<'a> {
    fn of(view: &'a View<'a>, measure: &'a Measure, pair: [usize; 2]) -> Self {
        let values =
            |task| pair.map(|planner| measure.attribute.value(view.results, task, planner));
        Self::new(view, measure, pair, values)
    }

    fn new(
        view: &'a View<'a>,
        measure: &'a Measure,
        pair: [usize; 2],
        values: impl Fn(usize) -> [Option<f64>; 2],
    ) -> Self {
        let results = view.results;
        let fails = |task, side: usize| {
            results.repetitions(task, pair[side]).iter().any(|run| !run.is_solved())
        };
        let tasks =
            paired_tasks(results, results.all_tasks(), pair).map(|task| (task, values(task)));
        let tasks = tasks.filter(|&(task, values)| match values {
            [None, None] => false,
            [None, _] => fails(task, 0),
            [_, None] => fails(task, 1),
            _ => true,
        });
        Self { view, measure, pair, title: measure.heading.clone(), tasks: tasks.collect() }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.tasks.iter().flat_map(|(_, values)| values.iter().flatten().copied())
    }

    fn is_log(&self) -> bool {
        self.measure.attribute.rules.scale == Scale::Log
    }

    fn note(&self) -> String {
        let both =
            self.tasks.iter().filter(|(_, values)| values.iter().all(Option::is_some)).count();
        let results = self.view.results;
        let mut note = format!(
            "Of {}, both have a value on {both}, and {} lie on the border because one does not solve \
             them. The rest are not drawn.",
            words::count(results.tasks().len(), "task"),
            self.tasks.len() - both,
        );
        if self.is_log() && self.values().contains(&0.0) {
            note += " Values of 0 are drawn as small ones.";
        }
        if results.domains().len() > MARKS {
            note += &format!(" Marks repeat after {MARKS} domains; --group joins some.");
        }
        note
    }

    fn plot(&self) -> Option<Plot> {
        self.tasks.first()?;
        let least = self.measure.attribute.rules.zero / 2.0;
        let shown = |value: f64| if self.is_log() { value.max(least) } else { value };
        let has_border = self.tasks.iter().any(|(_, values)| values.contains(&None));
        let [x, y] = self.pair.map(|planner| {
            let (name, values) = (self.view.name(planner), self.values().map(shown));
            let axis = if self.is_log() {
                Axis::logarithmic(name, values)
            } else {
                Axis::linear(name, values)
            };
            if has_border { axis.with_border(UNSOLVED) } else { axis }
        });
        let mut series = Vec::new();
        let tasks = self.view.results.tasks();
        for of_domain in self.tasks.chunk_by(|a, b| tasks[a.0].domain == tasks[b.0].domain) {
            let domain = tasks[of_domain[0].0].domain;
            let mut inside =
                Series::new(&self.view.results.domains()[domain].name, domain, Mark::Dots, []);
            let mut on_border = Series::new("", domain, Mark::Unsolved, []);
            for &(task, values) in of_domain {
                let [a, b] = values.map(|value| value.map(shown).or(x.border).unwrap_or_default());
                let series = if values.contains(&None) { &mut on_border } else { &mut inside };
                series.push((a, b), self.caption(task, values));
            }
            series.push(inside);
            series.extend((!on_border.points.is_empty()).then_some(on_border));
        }
        Some(Plot::new(&self.title, x, y, series).guide(Guide::Diagonal))
    }

    /// It leads to the log of the run that did worse, which is the one that raises questions.
    fn caption(&self, task: usize, values: [Option<f64>; 2]) -> Caption {
        let worse = match values {
            [Some(a), Some(b)] if self.measure.attribute.rules.better == Better::Higher => {
                usize::from(b <= a)
            }
            [Some(a), Some(b)] => usize::from(b >= a),
            [a, _] => usize::from(a.is_some()),
        };
        self.view.caption(task, &self.pair.into_iter().zip(values).collect_vec(), self.pair[worse])
    }
}
