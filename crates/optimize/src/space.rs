//! The configurations that a spec allows: drawing, changing and expanding them.

use std::{fmt, ops::RangeInclusive};

use bdl_spec::{Configuration, Parameters, Range, Setting, Slopes, Spec, Track};
use rand::{RngExt, seq::IndexedRandom};
use rand_distr::StandardNormal;

/// The one source of chance. Its stream is the same on every platform.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// So many sequences show which values the parameters take, and start the search.
const EXAMPLES: usize = 48;

/// A search for sequences ends after so many draws, however few the spec has allowed.
pub(crate) const MOST_DRAWS: usize = 5000;

/// The error that a spec's rules leave no sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoSequence(String);

impl fmt::Display for NoSequence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the spec excludes every sequence that was tried: {}", self.0)
    }
}

impl std::error::Error for NoSequence {}

/// A configuration that the spec allows, with its tasks.
#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub configuration: Configuration,
    pub tasks: Vec<Parameters>,
}

pub(crate) struct Space {
    pub spec: Spec,
    track: Track,
    pub length: usize,
    /// Never empty. It opens with the lowest sequence, and then the steepest if that is allowed.
    pub examples: Vec<Sequence>,
}

impl Space {
    pub(crate) fn new(
        spec: &Spec,
        track: Track,
        length: usize,
        random: &mut Random,
    ) -> Result<Self, NoSequence> {
        let (configuration, tasks) =
            spec.sample(track, length).map_err(|why| NoSequence(spec.explain(&why)))?;
        let space = Self { spec: spec.clone(), track, length, examples: Vec::new() };
        let mut steepest = configuration.clone();
        for line in space.lines(&mut steepest) {
            *line.slope = *line.slopes.hundredths.end();
        }
        let others = [steepest].into_iter().chain((0..MOST_DRAWS).map(|_| space.draw(random)));
        let examples = [Sequence { configuration, tasks }]
            .into_iter()
            .chain(others.filter_map(|configuration| space.expand(configuration)))
            .take(EXAMPLES)
            .collect();
        Ok(Self { examples, ..space })
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = &Range> {
        self.spec.attributes().iter().map(|attribute| &attribute.range)
    }

    /// For each parameter, whether it may change within a sequence.
    pub(crate) fn growing(&self) -> Vec<bool> {
        self.spec.params().iter().map(|param| param.grows).collect()
    }

    /// How many of the parameters that may grow are at most 1 in this task.
    pub(crate) fn switched_off(&self, task: &Parameters) -> usize {
        let growing = task.iter().zip(self.spec.params()).filter(|(_, param)| param.grows);
        growing.filter(|(value, _)| value.to_int().is_some_and(|count: i64| count <= 1)).count()
    }

    pub(crate) fn example_tasks(&self) -> Vec<Parameters> {
        self.examples.iter().flat_map(|example| example.tasks.iter().cloned()).collect()
    }

    pub(crate) fn expand(&self, configuration: Configuration) -> Option<Sequence> {
        let tasks = self.spec.sequence(&configuration, self.track, self.length).ok()?;
        Some(Sequence { configuration, tasks })
    }

    /// The gates are waived at the lowest bases that the spec allows, as no easier start exists.
    pub(crate) fn gates_are_waived(&self, configuration: &Configuration) -> bool {
        let lowest = &self.examples[0].configuration;
        configuration.0.iter().zip(&lowest.0).all(|(own, lowest)| base(own) <= base(lowest))
    }

    /// A random configuration. It leans to low bases, as a good sequence starts with easy tasks.
    pub(crate) fn draw(&self, random: &mut Random) -> Configuration {
        let mut configuration = self.spec.draw(random);
        for mut line in self.lines(&mut configuration) {
            *line.base = random.random_range(*line.bases.start()..=*line.base);
            line.stretch(-random.random::<f64>(), random);
        }
        configuration
    }

    /// A configuration near `parent`.
    pub(crate) fn vary(&self, parent: &Configuration, random: &mut Random) -> Configuration {
        let mut child = parent.clone();
        loop {
            // Small and large changes are both needed all along, so the size is drawn anew.
            let change = random.sample::<f64, _>(StandardNormal) * random.random::<f64>();
            let at = random.random_range(0..child.0.len());
            let mut lines = self.lines(&mut child);
            let line = random.random_range(0..lines.len());
            match MUTATIONS.choose(random).expect("there are some") {
                Mutation::Base => lines[line].move_base(change),
                Mutation::Slope => lines[line].scale_slope(change, random),
                Mutation::AllSlopes => lines.iter_mut().for_each(|it| it.stretch(change, random)),
                Mutation::Switch => lines[line].switch_slope(random),
                Mutation::Redraw => child.0[at] = self.draw(random).0[at],
                Mutation::Restart => return self.draw(random),
            }
            if random.random() {
                return child;
            }
        }
    }

    /// A configuration that has a sequence has at least one of these.
    fn lines<'a>(&'a self, configuration: &'a mut Configuration) -> Vec<Line<'a>> {
        let settings = configuration.0.iter_mut().zip(self.ranges());
        settings.filter_map(|(setting, range)| Line::new(setting, range)).collect()
    }
}

/// A way to change a configuration.
enum Mutation {
    Base,
    Slope,
    AllSlopes,
    /// Turns a slope off, or draws a new one.
    Switch,
    /// Draws one attribute anew.
    Redraw,
    /// Draws all of them anew.
    Restart,
}

/// The small changes are twice as likely as the others.
const MUTATIONS: &[Mutation] = {
    use Mutation::{AllSlopes, Base, Redraw, Restart, Slope, Switch};
    &[Base, Base, Slope, Slope, AllSlopes, Switch, Redraw, Restart]
};

fn base(setting: &Setting) -> Option<i64> {
    match *setting {
        Setting::Linear { base, .. } | Setting::Grid { base, .. } => Some(base),
        Setting::Choice(_) => None,
    }
}

/// A slope from the range. Gentle ones are likelier, as a step matters more among them.
fn draw_rise(slopes: &Slopes, random: &mut Random) -> i64 {
    let highest = random.random_range(slopes.hundredths.clone());
    random.random_range(*slopes.hundredths.start()..=highest)
}

/// The base and slope of a linear or grid attribute, with their ranges.
struct Line<'a> {
    base: &'a mut i64,
    slope: &'a mut i64,
    bases: &'a RangeInclusive<i64>,
    slopes: &'a Slopes,
}

impl<'a> Line<'a> {
    fn new(setting: &'a mut Setting, range: &'a Range) -> Option<Self> {
        match (setting, range) {
            (Setting::Linear { base, slope }, Range::Linear { base: bases, slope: slopes })
            | (Setting::Grid { base, slope, .. }, Range::Grid { base: bases, slope: slopes, .. }) => {
                Some(Self { base, slope, bases, slopes })
            }
            _ => None,
        }
    }

    fn add_to_base(&mut self, amount: f64) {
        let moved = self.base.saturating_add(amount.round() as i64);
        *self.base = moved.clamp(*self.bases.start(), *self.bases.end());
    }

    fn move_base(&mut self, change: f64) {
        let width = *self.bases.end() as f64 - *self.bases.start() as f64;
        self.add_to_base(0.5 * (change.signum() + change * width));
    }

    fn scale_slope(&mut self, change: f64, random: &mut Random) {
        if *self.slope == 0 { self.switch_slope(random) } else { self.stretch(change, random) }
    }

    /// Multiplies a slope that is not off by `exp(change)`.
    fn stretch(&mut self, change: f64, random: &mut Random) {
        if *self.slope != 0 {
            let scaled = *self.slope as f64 * change.exp() + random.random::<f64>();
            let range = &self.slopes.hundredths;
            *self.slope = (scaled.floor() as i64).clamp(*range.start(), *range.end());
        }
    }

    fn switch_slope(&mut self, random: &mut Random) {
        let turn_off = *self.slope != 0 && self.slopes.may_be_off;
        *self.slope = if turn_off { 0 } else { draw_rise(self.slopes, random) };
    }
}
