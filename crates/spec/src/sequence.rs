//! From a configuration to its sequence of tasks.

use std::hash::BuildHasher;

use bdl_source::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::{
    ArithmeticError, Configuration, Parameters, Range, Real, Setting, Spec, Track, Value,
    evaluate::{Expression, Fault, Frame},
    grid::Rectangles,
    rules::Rule,
    space::UNIT_SLOPE,
};

/// Far above any benchmark set. With the checker's bounds, it keeps every step within `i64`.
const MAX_LENGTH: usize = 10_000;
/// The params have stopped growing when the attributes change this often without a new task.
const PATIENCE: usize = 1000;
/// A sequence that skips steps ends here, so that its values stay within `i64`.
const LAST_SKIPPING_STEP: i64 = 1_000_000;
/// [`Spec::levels`] looks at no more combinations of choices than this.
const MAX_COMBINATIONS: usize = 10_000;

/// Why a configuration has no sequence. [`Spec::explain`] puts it into words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Excluded {
    /// It breaks the `restrict` at this place.
    Restrict(Span),
    /// One of its tasks breaks the `require` at this place.
    Require(Span),
    /// One of its tasks breaks the `require` at this place of the [rescaled](Spec::rescale) spec.
    OriginalRequire(Span),
    /// The calculation at this place has no result.
    Arithmetic(Span, ArithmeticError),
    /// All its steps have the same parameters.
    NeverGrows,
    /// Its settings are not within the spec's ranges.
    OutOfRange,
}

impl From<Fault> for Excluded {
    fn from(Fault(span, error): Fault) -> Self {
        Self::Arithmetic(span, error)
    }
}

impl Spec {
    /// The first `length` distinct tasks of a configuration, up to 10,000. There are fewer if the
    /// params stop growing, as under a `min`.
    pub fn sequence(
        &self,
        configuration: &Configuration,
        track: Track,
        length: usize,
    ) -> Result<Vec<Parameters>, Excluded> {
        if !self.allows(configuration) {
            return Err(Excluded::OutOfRange);
        }
        if !self.rules.at_step.is_empty() {
            let mut walk = Walk::new(self, configuration, track)?;
            for (step, rule) in &self.rules.at_step {
                walk.go_to(*step)?;
                walk.enforce(rule, Excluded::Restrict)?;
            }
        }

        // It takes a second task to show that the sequence grows.
        let wanted = length.clamp(2, MAX_LENGTH);
        let mut tasks = Tasks::with_capacity(wanted);
        let mut walk = Walk::new(self, configuration, track)?;
        while tasks.list.len() < wanted && walk.add_task(&mut tasks)? {
            for rule in &self.rules.requires {
                walk.enforce(rule, Excluded::Require)?;
            }
            for rule in &self.rules.for_every_task {
                walk.enforce(rule, Excluded::Restrict)?;
            }
            if let Some(rule) = self.original.as_ref().and_then(|it| it.broken_rule(&walk.slots)) {
                return Err(Excluded::OriginalRequire(rule.span.clone()));
            }
        }
        if tasks.list.len() < 2 {
            return Err(Excluded::NeverGrows);
        }
        tasks.list.truncate(length);
        Ok(tasks.list)
    }

    /// The task at which each `linear` and `grid` has advanced by its offset, whatever its slope.
    /// It serves to follow sequences that another tool has rounded, so no rule is checked.
    pub fn task_at(
        &self,
        configuration: &Configuration,
        offsets: &[u16],
    ) -> Result<Parameters, Excluded> {
        if !self.allows(configuration) {
            return Err(Excluded::OutOfRange);
        }
        let mut walk = Walk::new(self, configuration, Track::default())?;
        for (line, &offset) in walk.lines.iter_mut().zip(offsets) {
            line.advance_to(offset.into(), &mut walk.slots);
        }
        walk.compute(&self.program.each_step)?;
        Ok(Parameters(walk.slots[..self.params.len()].into()))
    }

    /// The reason for an exclusion, with the line of the spec that causes it.
    pub fn explain(&self, excluded: &Excluded) -> String {
        let diagnostic = match excluded.clone() {
            Excluded::Restrict(span) => Diagnostic::new(span, "the sequence breaks a `restrict`"),
            Excluded::Require(span) | Excluded::OriginalRequire(span) => {
                Diagnostic::new(span, "a task of the sequence breaks a `require`")
            }
            Excluded::Arithmetic(span, error) => Fault(span, error).into(),
            Excluded::NeverGrows => Diagnostic::new(self.name_span(), "the sequence never grows")
                .hint("a param must depend on a `linear` or a `grid` whose slope is not 0"),
            Excluded::OutOfRange => {
                Diagnostic::new(self.name_span(), "the settings are outside this spec's ranges")
            }
        };
        let spec = match (excluded, &self.original) {
            (Excluded::OriginalRequire(_), Some(original)) => &original.spec,
            _ => self,
        };
        diagnostic.locate(&spec.source).to_string()
    }

    /// The distinct values of the param at this position, in the order of the choices that it
    /// depends on, or `None` if it grows.
    pub fn levels(&self, param: usize) -> Option<Vec<Value>> {
        if self.params[param].grows {
            return None;
        }
        let options = self.lowest().0.into_iter().enumerate().map(|(index, lowest)| {
            match &self.attributes[index].range {
                Range::Choice(values) if self.params[param].attributes.contains(&index) => {
                    (0..values.len()).map(Setting::Choice).collect()
                }
                _ => vec![lowest],
            }
        });
        let level = |settings| {
            let configuration = Configuration(settings);
            let walk = Walk::new(self, &configuration, Track::default()).ok()?;
            Some(walk.slots[param].clone())
        };
        let combinations = options.multi_cartesian_product().take(MAX_COMBINATIONS);
        Some(combinations.filter_map(level).unique().collect())
    }

    /// The values of all names at the step where a task first appears in a sequence.
    pub(crate) fn slots_of(
        &self,
        configuration: &Configuration,
        task: &Parameters,
    ) -> Option<Vec<Value>> {
        let mut tasks = Tasks::default();
        let mut walk = Walk::new(self, configuration, Track::default()).ok()?;
        while tasks.list.len() < MAX_LENGTH && walk.add_task(&mut tasks).ok()? {
            if tasks.list.last() == Some(task) {
                return Some(walk.slots);
            }
        }
        None
    }
}

/// The values of one configuration, at steps that only go forward.
struct Walk<'a> {
    spec: &'a Spec,
    settings: &'a [Setting],
    track: Track,
    step: i64,
    slots: Vec<Value>,
    lines: Vec<Line>,
    /// After a step, this share of the steps so far is skipped.
    acceleration: Real,
    /// The first step that is neither seen nor skipped, and has other attribute values than this one.
    next_change: Option<i64>,
}

/// A `linear` or a `grid`.
struct Line {
    slot: usize,
    base: i64,
    slope: i64,
    rectangles: Option<Rectangles>,
    next_change: Option<i64>,
}

impl<'a> Walk<'a> {
    /// Computes what never changes. The spec must allow the configuration.
    fn new(spec: &'a Spec, configuration: &'a Configuration, track: Track) -> Result<Self, Fault> {
        let settings = &configuration.0;
        let mut slots = vec![Value::Int(0); spec.program.slots];
        let mut lines = Vec::with_capacity(settings.len());
        for ((attribute, &slot), &setting) in
            spec.attributes.iter().zip(&spec.program.inputs).zip(settings)
        {
            if let Some(value) = attribute.range.value(setting) {
                slots[slot] = value.clone();
                continue;
            }
            let (base, slope) = setting.line();
            let rectangles = match setting {
                Setting::Grid { skew, .. } => Some(Rectangles::new(base, skew)),
                _ => None,
            };
            lines.push(Line { slot, base, slope, rectangles, next_change: Some(0) });
        }
        let (acceleration, next_change) = (Real::from(0), Some(0));
        let mut walk =
            Self { spec, settings, track, step: 0, slots, lines, acceleration, next_change };
        walk.compute(&spec.program.once)?;
        if let Some(share) = &spec.program.acceleration {
            walk.acceleration = walk.frame().number(share)?.clamp(0.into(), 1.into());
        }
        Ok(walk)
    }

    /// Goes on to the next step whose task is new, and adds that. False if there is none.
    fn add_task(&mut self, tasks: &mut Tasks) -> Result<bool, Fault> {
        for _ in 0..PATIENCE {
            let Some(step) = self.next_change else { break };
            self.go_to(step)?;
            if tasks.insert(&self.slots[..self.spec.params.len()]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn go_to(&mut self, step: i64) -> Result<(), Fault> {
        self.step = step;
        for line in &mut self.lines {
            if line.next_change.is_some_and(|change| change <= step) {
                line.go_to(step, &mut self.slots);
            }
        }
        let change = self.lines.iter().filter_map(|line| line.next_change).min();
        self.next_change = match self.acceleration.floor_times(step as usize) as i64 {
            0 => change,
            skipped => change
                .map(|change| change.max(step + 1 + skipped))
                .filter(|&next| next <= LAST_SKIPPING_STEP),
        };
        self.compute(&self.spec.program.each_step)
    }

    fn compute(&mut self, declarations: &[(usize, Expression)]) -> Result<(), Fault> {
        for (slot, expression) in declarations {
            self.slots[*slot] = self.frame().value(expression)?;
        }
        Ok(())
    }

    fn enforce(&self, rule: &Rule, broken: fn(Span) -> Excluded) -> Result<(), Excluded> {
        if self.frame().holds(&rule.condition)? { Ok(()) } else { Err(broken(rule.span.clone())) }
    }

    fn frame(&self) -> Frame<'_> {
        let Self { settings, step, track, .. } = *self;
        Frame { slots: &self.slots, settings, step, track, rounds: false }
    }
}

impl Line {
    fn go_to(&mut self, step: i64, slots: &mut [Value]) {
        let offset = step * self.slope / UNIT_SLOPE;
        self.next_change = match self.slope {
            0 => None,
            UNIT_SLOPE.. => Some(step + 1),
            gentle => Some(((offset + 1) * UNIT_SLOPE + gentle - 1) / gentle),
        };
        self.advance_to(offset, slots);
    }

    fn advance_to(&mut self, offset: i64, slots: &mut [Value]) {
        if let Some(rectangles) = &mut self.rectangles {
            let (x, y) = rectangles.advance_to(offset);
            slots[self.slot] = Value::Int(x);
            slots[self.slot + 1] = Value::Int(y);
        } else {
            slots[self.slot] = Value::Int(self.base + offset);
        }
    }
}

/// Distinct tasks in order. For a few dozen, scanning their hashes beats a hash table.
#[derive(Default)]
struct Tasks {
    list: Vec<Parameters>,
    hashes: Vec<u64>,
}

impl Tasks {
    fn with_capacity(capacity: usize) -> Self {
        Self { list: Vec::with_capacity(capacity), hashes: Vec::with_capacity(capacity) }
    }

    fn insert(&mut self, values: &[Value]) -> bool {
        let hash = FxBuildHasher.hash_one(values);
        let is_known =
            self.hashes.contains(&hash) && self.list.iter().rev().any(|task| **task == *values);
        if !is_known {
            self.list.push(Parameters(values.into()));
            self.hashes.push(hash);
        }
        !is_known
    }
}
