//! Figures: plots of series, with one legend.

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use crate::Axis;

/// Okabe and Ito's colours, which all common kinds of colour blindness tell apart. Their yellow is
/// too pale for a line.
pub(crate) const COLOURS: [&str; 7] =
    ["0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000"];
/// Each round of the colours has its own dashes.
pub(crate) const STYLES: usize = 3 * COLOURS.len();
/// The shapes of marks. No number divides both this and the number of colours.
pub(crate) const SYMBOLS: usize = 10;
/// So many styles differ in the colour or the shape of their marks.
pub(crate) const MARKS: usize = SYMBOLS * COLOURS.len();
/// More marks than these in one plot hide each other.
pub(crate) const MOST_POINTS: usize = 2500;

/// One or more plots.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    /// They are laid out in rows.
    pub plots: Vec<Plot>,
}

/// Series between two axes.
#[derive(Clone, Debug, Serialize)]
pub struct Plot {
    pub(crate) title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
    #[serde(skip)]
    pub(crate) guide: Option<Guide>,
}

/// Points that are drawn alike.
#[derive(Clone, Debug, Serialize)]
pub struct Series {
    /// Its entry in the legend. It has none if this is empty.
    pub label: String,
    /// Picks its colour, dashes and symbol.
    #[serde(skip)]
    pub style: usize,
    /// How the points are drawn.
    pub mark: Mark,
    /// In the axes' units.
    pub points: Vec<(f64, f64)>,
    /// One for each point, or none.
    #[serde(rename = "tasks", skip_serializing_if = "Vec::is_empty")]
    pub(crate) captions: Vec<Caption>,
}

/// What a reader learns by pointing at a mark. Scripts get only the task.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub(crate) struct Caption {
    /// As `domain:problem`.
    pub(crate) task: String,
    #[serde(skip)]
    pub(crate) text: String,
    #[serde(skip)]
    pub(crate) log: Option<PathBuf>,
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// A line through the points.
    Line,
    /// A level line from each point to the next, where it jumps.
    Steps,
    /// A line with a symbol at each point.
    DottedLine,
    /// A filled symbol at each point: a measurement.
    Dots,
    /// A hollow symbol at each point: a bound.
    Bounds,
    /// A hollow symbol at each point, which lies on an axis's border for want of a value.
    Unsolved,
    /// The pale area that the points enclose.
    Band,
}

/// A line to read the data against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guide {
    /// Where both axes are equal. The plot is then square.
    Diagonal,
    /// The time limit, on the vertical axis.
    Limit(f64),
}

impl Figure {
    /// The figure, if there is any plot.
    pub fn of(plots: impl IntoIterator<Item = Plot>) -> Option<Self> {
        Some(Self { plots: plots.into_iter().collect() }).filter(|figure| !figure.plots.is_empty())
    }

    /// A series for each label, in order of appearance.
    pub(crate) fn legend(&self) -> Vec<&Series> {
        let series = self.plots.iter().flat_map(|plot| &plot.series);
        series.filter(|series| !series.label.is_empty()).unique_by(|series| &series.label).collect()
    }

    /// How many plots stand side by side.
    pub(crate) fn columns(&self) -> usize {
        if self.plots.len() == 4 { 2 } else { self.plots.len().clamp(1, 3) }
    }
}

impl Plot {
    /// A plot without a guide.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { title: title.into(), x, y, series, guide: None }
    }

    /// The series as a picture shows them. Of more than `most_points`, it keeps one for each cell of
    /// an ever coarser grid.
    pub(crate) fn drawn(&self, most_points: usize) -> Vec<Series> {
        let (Self { x, y, .. }, mut series) = (self, self.series.clone());
        for point in series.iter_mut().flat_map(|series| &mut series.points) {
            *point = (x.within_reach(point.0), y.within_reach(point.1));
        }
        let mut cells = 512.0;
        while cells > 8.0
            && series.iter().map(|series| series.points.len()).sum::<usize>() > most_points
        {
            let cell = |point: &(f64, f64)| {
                [x.position(point.0), y.position(point.1)].map(|at| (at * cells).floor() as i32)
            };
            for series in &mut series {
                let Series { points, captions, .. } = series;
                let last = points.len().checked_sub(1);
                let kept = (0..last.unwrap_or(0)).unique_by(|&index| cell(&points[index]));
                let kept = kept.chain(last).collect_vec();
                *points = kept.iter().map(|&index| points[index]).collect();
                *captions = kept.iter().filter_map(|&index| captions.get(index).cloned()).collect();
            }
            cells *= 0.8;
        }
        series
    }

    /// The plot with a guide.
    #[must_use]
    pub fn guide(self, guide: impl Into<Option<Guide>>) -> Self {
        Self { guide: guide.into(), ..self }
    }

    /// The ends of the guide.
    pub(crate) fn guide_line(&self) -> Option<[(f64, f64); 2]> {
        let (left, right) = self.x.range;
        Some(match self.guide? {
            Guide::Diagonal => [(left, left), (right, right)],
            Guide::Limit(limit) => [(left, limit), (right, limit)],
        })
    }
}

impl Series {
    /// A series.
    pub fn new(
        label: impl Into<String>,
        style: usize,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self {
            label: label.into(),
            style,
            mark,
            points: points.into_iter().collect(),
            captions: Vec::new(),
        }
    }

    /// Adds a point to a series in which each has a caption.
    pub(crate) fn push(&mut self, point: (f64, f64), caption: Caption) {
        self.points.push(point);
        self.captions.push(caption);
    }

    /// An index into [`COLOURS`].
    pub(crate) fn colour(&self) -> usize {
        self.style % COLOURS.len()
    }

    /// Solid, dashed or dotted.
    pub(crate) fn dashes(&self) -> usize {
        self.style % STYLES / COLOURS.len()
    }

    /// One of the [`SYMBOLS`].
    pub(crate) fn symbol(&self) -> usize {
        self.style % SYMBOLS
    }
}

impl Mark {
    pub(crate) fn has_line(self) -> bool {
        matches!(self, Self::Line | Self::Steps | Self::DottedLine)
    }

    pub(crate) fn has_symbols(self) -> bool {
        matches!(self, Self::DottedLine | Self::Dots) || self.is_hollow()
    }

    pub(crate) fn is_hollow(self) -> bool {
        matches!(self, Self::Bounds | Self::Unsolved)
    }
}
