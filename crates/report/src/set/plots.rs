//! What the plots of a set show. Lines are forecasts, marks are measurements, and colours are planners.

use bdl_formats::set::{Probe, Role, Run, Set, TaskEntry, describe};
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    canvas::{Canvas, GREY, HEADROOM, Point, Symbol},
    text::time,
};
use crate::{Axis, figure::COLOURS};

/// More labels than these would touch in a narrow window.
const MOST_TICKS: usize = 8;
const FORECAST: &str = "fill=\"none\" stroke-width=\"2.5\" stroke-linecap=\"round\"";
const BASELINE: &str =
    "fill=\"none\" stroke=\"#8c959f\" stroke-width=\"1.5\" stroke-dasharray=\"4 3\"";
const BEYOND: &str =
    "fill=\"none\" stroke=\"#1c2128\" stroke-width=\"4\" stroke-dasharray=\"1.5 4\"";
const INTERVAL: &str = "fill=\"#1c2128\" opacity=\".08\"";
const UNSOLVED: &str = "#d0d7de";

/// The plots of one set, which share their axis of time and their colours.
pub(super) struct Plots<'a> {
    set: &'a Set,
    shortest: f64,
}

/// An entry of the legend.
pub(super) struct Key {
    /// SVG around the origin, up to 10 pixels to either side.
    pub(super) sample: String,
    pub(super) label: String,
}

impl<'a> Plots<'a> {
    pub(super) fn new(set: &'a Set) -> Self {
        let forecasts =
            set.tasks.iter().flat_map(|task| Role::ALL.map(|role| task.forecast(role).seconds));
        let measured = set.tasks.iter().flat_map(|task| &task.measured);
        let runs = set.probes.iter().map(|probe| &probe.run).chain(measured);
        let solved = runs.filter(|run| run.outcome == Outcome::Solved).map(|run| run.seconds);
        Self { set, shortest: forecasts.chain(solved).fold(f64::INFINITY, f64::min) }
    }

    /// The tasks of a sequence from left to right, and under them who solves each fastest.
    pub(super) fn sequence(&self, sequence: usize) -> String {
        let numbered = (1..).zip(&self.set.tasks).filter(|(_, task)| task.sequence == sequence);
        let (numbers, tasks): (Vec<usize>, Vec<_>) = numbered.unzip();
        let step = 1.0 / tasks.len() as f64;
        let placed = (0..).map(|at| (f64::from(at) + 0.5) * step).zip(tasks).collect_vec();
        let mut canvas = self.canvas();

        self.forecasts(&mut canvas, &placed);
        for probe in &self.set.probes {
            if let Some((x, _)) = placed.iter().find(|(_, task)| is_on(probe, task)) {
                let symbols = [Symbol::Probe, Symbol::StoppedProbe];
                self.mark(&mut canvas, *x, &probe.run, symbols, &describe(&probe.parameters));
            }
        }
        for (x, task) in &placed {
            for run in &task.measured {
                let symbols = [Symbol::Verified, Symbol::StoppedVerified];
                self.mark(&mut canvas, *x, run, symbols, &task.file);
            }
        }

        let stride = placed.len().div_ceil(MOST_TICKS).max(1);
        for ((x, _), number) in placed.iter().zip(numbers).step_by(stride) {
            canvas.tick(*x, &format!("p{number:02}"));
        }
        for ((colour, label), run) in &placed.iter().chunk_by(|(_, task)| self.verdict(task)) {
            let (left, right) = run.map(|(x, _)| *x).minmax().into_option().expect("it has a task");
            canvas.bar((left - step / 2.0, right + step / 2.0), &colour, label);
        }
        canvas.svg
    }

    /// All probes, by the size of their tasks.
    pub(super) fn probes(&self) -> String {
        let sizes = || self.set.probes.iter().map(|probe| probe.size);
        let axis = match sizes().all(|size| size > 0.0) {
            true => Axis::logarithmic("", sizes()),
            false => Axis::linear("", sizes()),
        };
        let mut canvas = self.canvas();
        axis.ticks.iter().for_each(|(size, label)| canvas.tick(axis.position(*size), label));
        for probe in &self.set.probes {
            let (x, symbols) = (axis.position(probe.size), [Symbol::Probe, Symbol::StoppedProbe]);
            self.mark(&mut canvas, x, &probe.run, symbols, &describe(&probe.parameters));
        }
        canvas.svg
    }

    /// What the lines and marks mean, and then the colours.
    pub(super) fn legend(&self) -> [Vec<Key>; 2] {
        let key = |sample: String, label: &str| Key { sample, label: label.to_owned() };
        let line = |style: &str| format!("<path d=\"M-9 0h18\" {style}/>");
        let request = &self.set.request;
        let ink = if request.planners.len() == 1 {
            self.colour(&request.planners[0])
        } else {
            "#1c2128".into()
        };
        let band = format!("<path d=\"M-10-6h20v12h-20z\" {INTERVAL}/>");
        let forecast = band + &line(&format!("{FORECAST} stroke=\"{ink}\""));
        let mut shapes = vec![
            key(forecast, "state of the art, forecast with 80% interval"),
            key(line(BASELINE), "baseline, forecast"),
        ];
        if self.set.tasks.iter().any(|task| task.state_of_the_art.seconds > self.top()) {
            shapes.push(key(line(BEYOND), &format!("forecast beyond {}", time(self.top()))));
        }
        if !self.set.probes.is_empty() {
            shapes.push(key(Symbol::Probe.svg(&ink), "probe"));
            shapes.push(key(Symbol::StoppedProbe.svg(&ink), "probe that was stopped"));
        }
        if self.set.tasks.iter().any(|task| !task.measured.is_empty()) {
            shapes.push(key(Symbol::Verified.svg(&ink), "run on this very task"));
            shapes.push(key(Symbol::StoppedVerified.svg(&ink), "one that hit a limit"));
        }
        let planners = request.planners.iter().chain([&request.baseline]).unique();
        let square =
            |name| format!("<path d=\"M-5-5h10v10h-10z\" fill=\"{}\"/>", self.colour(name));
        [shapes, planners.map(|name| key(square(name), name)).collect()]
    }

    fn top(&self) -> f64 {
        HEADROOM * self.set.request.time_limit
    }

    fn canvas(&self) -> Canvas {
        Canvas::new(self.shortest, self.set.request.time_limit)
    }

    fn forecasts(&self, canvas: &mut Canvas, placed: &[(f64, &TaskEntry)]) {
        // Beyond the limit an interval soon spans the whole plot, so the band ends where it gets there.
        let is_within =
            |task: &TaskEntry| task.state_of_the_art.seconds <= self.set.request.time_limit;
        let banded = placed.iter().take_while_inclusive(|(_, task)| is_within(task));
        let (lower, upper): (Vec<_>, Vec<_>) = banded
            .map(|&(x, task)| {
                let (low, high) = task.state_of_the_art.interval;
                ((x, low), (x, high))
            })
            .unzip();
        canvas.path(&lower.into_iter().chain(upper.into_iter().rev()).collect_vec(), INTERVAL);

        let curve =
            |role| placed.iter().map(|&(x, task)| (x, task.forecast(role).seconds)).collect_vec();
        canvas.path(&curve(Role::Baseline), BASELINE);
        // The line changes its colour halfway between two tasks.
        let best = curve(Role::StateOfTheArt);
        let halfway = |a: Point, b: Point| ((a.0 + b.0) / 2.0, (a.1 * b.1).sqrt());
        for (planner, run) in &(0..best.len()).chunk_by(|&at| fastest(self.set, placed[at].1)) {
            let (first, last) = run.minmax().into_option().expect("it has a task");
            let from = halfway(best[first.saturating_sub(1)], best[first]);
            let to = halfway(best[last], best[(last + 1).min(best.len() - 1)]);
            let colour = planner.map_or("#1c2128".into(), |planner| self.colour(planner));
            let points = match best[..] {
                [(_, seconds)] => vec![(0.4, seconds), (0.6, seconds)],
                _ => [&[from], &best[first..=last], &[to]].concat(),
            };
            canvas.path(&points, &format!("{FORECAST} stroke=\"{colour}\""));
        }
        let margin = 0.5 / best.len() as f64;
        for run in best.split(|point| point.1 <= self.top()) {
            if let Some((first, last)) = run.first().zip(run.last()) {
                canvas.path(&[first.0 - margin, last.0 + margin].map(|x| (x, self.top())), BEYOND);
            }
        }
    }

    /// A run that ended for another cause than a plan or a limit has no time to draw.
    fn mark(
        &self,
        canvas: &mut Canvas,
        x: f64,
        run: &Run,
        [solved, stopped]: [Symbol; 2],
        task: &str,
    ) {
        let symbol = match run.outcome {
            Outcome::Solved => solved,
            outcome if outcome.hit_a_limit() => stopped,
            _ => return,
        };
        let title = format!("{}: {} after {}. {task}", run.planner, run.outcome, time(run.seconds));
        canvas.mark((x, run.seconds), symbol, &self.colour(&run.planner), title.trim_end());
    }

    /// The colour and the label of the bar under a task.
    fn verdict(&self, task: &'a TaskEntry) -> (String, &'a str) {
        let (forecast, request) = (task.state_of_the_art, &self.set.request);
        let is_too_large = forecast.memory.is_some_and(|bytes| bytes > request.memory_limit as f64);
        if is_too_large && forecast.seconds <= request.time_limit {
            return (GREY.into(), "out of memory");
        } else if forecast.chance_solved < 0.5 {
            return (UNSOLVED.into(), "out of reach");
        }
        fastest(self.set, task).map_or(("#1c2128".into(), "solved"), |it| (self.colour(it), it))
    }

    /// The baseline is grey, like its line, also where it is part of the state of the art.
    fn colour(&self, planner: &str) -> String {
        let request = &self.set.request;
        let mut others = request.planners.iter().filter(|name| **name != request.baseline);
        let position = others.position(|name| name == planner);
        position.map_or("#8c959f".into(), |at| format!("#{}", COLOURS[at % COLOURS.len()]))
    }
}

/// The planner that is expected to win on a task. Where the set does not say, that is the one which
/// was quickest on the probes that are nearest to the task in size.
pub(super) fn fastest<'a>(set: &'a Set, task: &'a TaskEntry) -> Option<&'a str> {
    let by_probes = || {
        let has_won = |run: &Run| run.role == Role::StateOfTheArt && run.outcome == Outcome::Solved;
        let rank = |probe: &Probe| ((probe.size - task.size).abs(), probe.run.seconds);
        let solved = set.probes.iter().filter(|probe| has_won(&probe.run));
        let nearest = solved.min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("JSON has no NaN"));
        nearest.map(|probe| &probe.run.planner)
    };
    let only = set.request.planners.iter().exactly_one().ok();
    task.fastest.as_ref().or(only).or_else(by_probes).map(String::as_str)
}

/// Whether a probe had the task's parameters, or in a pool was made on the task itself.
fn is_on(probe: &Probe, task: &TaskEntry) -> bool {
    probe.parameters == task.parameters && probe.pool_file == task.pool_file
}
