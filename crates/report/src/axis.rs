//! An axis: its range and its ticks, which all formats share.

use itertools::Itertools;
use serde::Serialize;

/// The share of the range that stays free at each end, so that no mark touches the frame.
const MARGIN: f64 = 0.03;
const MOST_TICKS: f64 = 6.0;

/// One side of a plot.
#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    pub(crate) label: String,
    pub(crate) logarithmic: bool,
    pub(crate) range: (f64, f64),
    /// The place, beyond all values, of the points that have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) border: Option<f64>,
    #[serde(skip)]
    pub(crate) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An evenly divided axis that holds all `values`.
    pub fn linear(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().collect_vec();
        let (low, high) = padded(values.iter().copied());
        let rough = (high - low) / MOST_TICKS;
        let decade = 10f64.powf(rough.log10().floor());
        let step =
            decade * [1.0, 2.0, 5.0].into_iter().find(|n| n * decade >= rough).unwrap_or(10.0);
        let step =
            if values.iter().all(|value| value.fract() == 0.0) { step.max(1.0) } else { step };
        let ticks =
            ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|n| n as f64 * step);
        Self::new(label.into(), false, (low, high), ticks)
    }

    /// A logarithmic axis that holds all `values`, which must be positive.
    pub fn logarithmic(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = padded(values.into_iter().map(f64::log10));
        // At least one decade, so that there are ticks.
        let lacking = (1.0 - (high - low)).max(0.0) / 2.0;
        let (low, high) = (low - lacking, high + lacking);
        let stride = ((high - low) / (MOST_TICKS + 1.0)).ceil() as i32;
        let multiples: &[f64] = if high - low < 2.2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let range = (10f64.powf(low), 10f64.powf(high));
        let ticks = (low.floor() as i32..=high.ceil() as i32)
            .filter(|exponent| exponent % stride == 0)
            .flat_map(|exponent| multiples.iter().map(move |n| n * 10f64.powi(exponent)))
            .filter(|tick| (range.0..=range.1).contains(tick));
        Self::new(label.into(), true, range, ticks)
    }

    /// An axis with a name at each of 0, 1, 2 and so on.
    pub fn names(label: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        let ticks = names.into_iter().enumerate().map(|(at, name)| (at as f64, name)).collect_vec();
        let range = (-0.5, ticks.len() as f64 - 0.5);
        Self { label: label.into(), logarithmic: false, range, border: None, ticks }
    }

    /// The axis with a border, which has a tick of its own.
    pub(crate) fn with_border(mut self, name: &str) -> Self {
        /// Shares of the range so far: the border, the new end, and the last tick that leaves room for its name.
        const PLACES: [f64; 3] = [1.05, 1.05 + MARGIN, 0.93];
        let (low, high) = self.range;
        let [border, end, last_tick] = PLACES.map(|share| match self.logarithmic {
            true => low * (high / low).powf(share),
            false => low + (high - low) * share,
        });
        self.ticks.retain(|tick| tick.0 <= last_tick);
        self.ticks.push((border, name.to_owned()));
        Self { range: (low, end), border: Some(border), ..self }
    }

    fn new(
        label: String,
        logarithmic: bool,
        range: (f64, f64),
        ticks: impl Iterator<Item = f64>,
    ) -> Self {
        let ticks = ticks.map(|tick| (tick, tick_label(tick))).collect();
        Self { label, logarithmic, range, border: None, ticks }
    }

    /// Where a value lies, from 0 to 1 if it is in the range.
    pub(crate) fn position(&self, value: f64) -> f64 {
        let [value, low, high] =
            [value, self.range.0, self.range.1].map(|x| if self.logarithmic { x.ln() } else { x });
        (value - low) / (high - low)
    }

    /// The value, or a nearer one if it is so far outside that TeX could not compute with it.
    pub(crate) fn within_reach(&self, value: f64) -> f64 {
        let (low, high) = self.range;
        match self.logarithmic {
            true => value.clamp(low * low / high, high * high / low),
            false => value.clamp(2.0 * low - high, 2.0 * high - low),
        }
    }
}

fn padded(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) =
        values.filter(|value| value.is_finite()).minmax().into_option().unwrap_or((0.0, 1.0));
    let margin = if low < high { MARGIN * (high - low) } else { 0.5f64.max(low.abs() * MARGIN) };
    (low - margin, high + margin)
}

fn tick_label(tick: f64) -> String {
    // Parsing the rounded number drops the noise that multiplying by a step leaves.
    let plain = |value: f64| format!("{value:.9e}").parse().unwrap_or(value) + 0.0;
    match tick.abs() {
        1e12.. | f64::MIN_POSITIVE..1e-3 => format!("{:e}", plain(tick)),
        1e9.. => format!("{}G", plain(tick / 1e9)),
        1e6.. => format!("{}M", plain(tick / 1e6)),
        1e4.. => format!("{}k", plain(tick / 1e3)),
        _ => plain(tick).to_string(),
    }
}

#[test]
fn ticks_are_round_and_every_range_has_some() {
    let ticks = |axis: Axis| axis.ticks.into_iter().map(|tick| tick.1).join(" ");
    assert_eq!(ticks(Axis::linear("", [0.0, 612.0])), "0 200 400 600");
    assert_eq!(ticks(Axis::linear("", [0.1, 0.35])), "0.1 0.15 0.2 0.25 0.3 0.35");
    assert_eq!(ticks(Axis::linear("", [0.0])), "0");
    assert_eq!(ticks(Axis::logarithmic("", [0.01, 1800.0])), "0.01 0.1 1 10 100 1000");
    assert_eq!(ticks(Axis::logarithmic("", [1.0, 1e9])), "1 100 10k 1M 100M");
    assert_eq!(ticks(Axis::logarithmic("", [3.0])), "1 2 5");
}
