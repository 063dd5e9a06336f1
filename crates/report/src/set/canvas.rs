//! The frame that all plots of a set share: time from the bottom up, with the limit.
//!
//! Places are shares of the frame's width and height. So a plot fills whatever room it gets, while
//! its letters and marks keep their size.

use std::fmt::Write;

use itertools::Itertools;

use super::text::time;
use crate::render::Xml;

/// Times are drawn up to this multiple of the limit, by which a sequence should have ended. Beyond
/// it, a forecast says little more than that the task is out of reach.
pub(super) const HEADROOM: f64 = 100.0;
/// The labels that an axis of time may have, about a factor of ten apart.
const TICKS: [f64; 11] = [1e-3, 0.01, 0.1, 1.0, 10.0, 60.0, 600.0, 3600.0, 36e3, 36e4, 36e5];
pub(super) const GREY: &str = "#6e7781";

/// A share of the frame's width, and a time in seconds.
pub(super) type Point = (f64, f64);

/// How a measured run is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    Probe,
    StoppedProbe,
    Verified,
    StoppedVerified,
}

/// SVG elements, in the order of drawing.
pub(super) struct Canvas {
    shortest: f64,
    limit: f64,
    pub(super) svg: String,
}

impl Canvas {
    /// An empty frame that reaches down to `shortest`.
    pub(super) fn new(shortest: f64, limit: f64) -> Self {
        let shortest = shortest.min(limit / 100.0).max(TICKS[0]) / 1.5;
        let mut canvas = Self { shortest, limit, svg: String::new() };
        let at_limit = canvas.height(limit);
        canvas
            .add(format_args!("<rect width=\"100%\" height=\"{at_limit:.1}%\" fill=\"#f3f4f6\"/>"));
        for tick in TICKS.into_iter().filter(|tick| (shortest..=HEADROOM * limit).contains(tick)) {
            canvas.level(tick, "stroke=\"#e3e6ea\"");
            canvas.text(
                &time(tick),
                (0.0, canvas.height(tick)),
                "dx=\"-6\" dy=\"4\" text-anchor=\"end\"",
            );
        }
        canvas.level(limit, "stroke=\"#1c2128\"");
        let label = format!("time limit {}", time(limit));
        canvas.text(&label, (0.0, at_limit), "dx=\"5\" dy=\"-7\" fill=\"#1c2128\"");
        canvas.add(format_args!("<line x2=\"100%\" y1=\"100%\" y2=\"100%\" stroke=\"{GREY}\"/>"));
        canvas
    }

    /// A line through the points, or with `fill` the area that they enclose. It is cut at the frame.
    pub(super) fn path(&mut self, points: &[Point], style: &str) {
        let place = |&(x, seconds): &Point| format!("{:.1},{:.1}", 100.0 * x, self.height(seconds));
        let points = points.iter().map(place).join(" ");
        self.add(format_args!(
            "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><polyline points=\"{points}\" \
             vector-effect=\"non-scaling-stroke\" {style}/></svg>"
        ));
    }

    /// A mark, which shows `title` under the pointer.
    pub(super) fn mark(&mut self, (x, seconds): Point, symbol: Symbol, colour: &str, title: &str) {
        let (x, y) = (100.0 * x, self.height(seconds).clamp(0.0, 100.0));
        self.add(format_args!(
            "<svg x=\"{x:.1}%\" y=\"{y:.1}%\" overflow=\"visible\"><title>{}</title>{}</svg>",
            Xml(title),
            symbol.svg(colour)
        ));
    }

    /// A label of the horizontal axis.
    pub(super) fn tick(&mut self, x: f64, label: &str) {
        self.text(label, (100.0 * x, 100.0), "dy=\"15\" text-anchor=\"middle\"");
    }

    /// A bar under the horizontal axis, with its label if that fits into the narrowest frame.
    pub(super) fn bar(&mut self, (left, right): (f64, f64), colour: &str, label: &str) {
        const LETTERS_ACROSS: f64 = 38.0;
        let (x, width) = (100.0 * left, 100.0 * (right - left));
        self.add(format_args!(
            "<rect x=\"{x:.1}%\" y=\"100%\" width=\"{width:.1}%\" height=\"6\" fill=\"{colour}\" \
             transform=\"translate(0 21)\" stroke=\"#fff\"><title>{}</title></rect>",
            Xml(label)
        ));
        if label.chars().count() as f64 <= LETTERS_ACROSS * (right - left) {
            self.text(label, (x + width / 2.0, 100.0), "dy=\"40\" text-anchor=\"middle\"");
        }
    }

    /// The percentage of the frame that lies above a time.
    fn height(&self, seconds: f64) -> f64 {
        let top = HEADROOM * self.limit;
        100.0 * (top / seconds.max(self.shortest)).ln() / (top / self.shortest).ln()
    }

    fn level(&mut self, seconds: f64, style: &str) {
        let y = self.height(seconds);
        self.add(format_args!("<line x2=\"100%\" y1=\"{y:.1}%\" y2=\"{y:.1}%\" {style}/>"));
    }

    fn text(&mut self, words: &str, (x, y): (f64, f64), style: &str) {
        self.add(format_args!("<text x=\"{x:.1}%\" y=\"{y:.1}%\" {style}>{}</text>", Xml(words)));
    }

    fn add(&mut self, element: std::fmt::Arguments<'_>) {
        writeln!(self.svg, "{element}").expect("a string takes any write");
    }
}

impl Symbol {
    /// The symbol around the origin. That of a stopped run points up, to where its time would be.
    pub(super) fn svg(self, colour: &str) -> String {
        match self {
            Self::Probe => format!("<circle r=\"2.3\" fill=\"{colour}\" opacity=\".55\"/>"),
            Self::StoppedProbe => {
                format!(
                    "<path d=\"M-3 1.5l3-4l3 4\" fill=\"none\" stroke=\"{colour}\" opacity=\".8\"/>"
                )
            }
            Self::Verified => {
                format!(
                    "<path d=\"M0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z\" fill=\"{colour}\" stroke=\"#fff\"/>"
                )
            }
            Self::StoppedVerified => format!(
                "<path d=\"M-3.5 2.5l3.5-6.5l3.5 6.5z\" fill=\"#fff\" stroke=\"{colour}\" stroke-width=\"1.3\"/>"
            ),
        }
    }
}
