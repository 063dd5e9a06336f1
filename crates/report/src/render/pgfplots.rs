//! A figure as pgfplots pictures, each with its data inside it.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use itertools::Itertools;

use super::{
    escape::{Tex, tex_name},
    symbols::CORNERS,
};
use crate::{
    Axis, Figure, Guide, Mark, Plot, Series,
    figure::{COLOURS, MOST_POINTS, STYLES},
};

/// TeX holds a whole page in its memory, which 30,000 marks exhaust.
const POINTS_PER_PAGE: usize = 7500;
const PLOTS_PER_PAGE: usize = 15;
const DASHES: [&str; 3] = ["solid", "densely dashed", "densely dotted"];

pub(super) struct Pictures<'a> {
    pub(super) figure: &'a Figure,
    /// The user's LaTeX for some names.
    pub(super) names: &'a BTreeMap<String, String>,
    /// Whether a single plot takes the whole line, as in a column of a paper.
    pub(super) fills_line: bool,
}

impl Display for Pictures<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let figure = self.figure;
        let all_series = || figure.plots.iter().flat_map(|plot| &plot.series);
        for colour in all_series().map(Series::colour).sorted().dedup() {
            writeln!(out, "\\definecolor{{bdl{colour}}}{{HTML}}{{{}}}%", COLOURS[colour])?;
        }
        let with_symbols = all_series().filter(|series| series.mark.has_symbols());
        with_symbols.map(Series::symbol).sorted().dedup().try_for_each(|it| declare(out, it))?;

        let legend = figure.legend();
        let width = match figure.columns() {
            1 if self.fills_line => 0.75,
            1 => 0.5,
            2 => 0.38,
            _ => 0.235,
        };
        if let [only] = &figure.plots[..]
            && !self.fills_line
            && legend.len() <= STYLES
        {
            return self.plot(out, only, width, &legend);
        }
        for row in figure.plots.chunks(figure.columns()) {
            row.iter().try_for_each(|each| self.plot(out, each, width, &[]))?;
            writeln!(out, "\\par")?;
        }
        let size = if legend.len() > STYLES { "scriptsize" } else { "small" };
        writeln!(out, "{{\\{size}\\raggedright")?;
        for series in legend {
            let sample = match series.mark {
                Mark::Band => "(0,-.1) rectangle (.6,.1)",
                mark if mark.has_line() => {
                    "plot[mark indices={2}] coordinates {(0,0) (.3,0) (.6,0)}"
                }
                _ => "plot coordinates {(0,0)}",
            };
            let (style, label) = (style(series), tex_name(&series.label, self.names));
            writeln!(
                out,
                "\\mbox{{\\tikz[baseline=-.5ex]\\draw[{style}] {sample};~{label}}}\\quad"
            )?;
        }
        writeln!(out, "\\par}}")
    }
}

impl Pictures<'_> {
    /// `width` is the frame's share of the line.
    fn plot(
        &self,
        out: &mut Formatter<'_>,
        plot: &Plot,
        width: f64,
        legend: &[&Series],
    ) -> fmt::Result {
        let height = if plot.guide == Some(Guide::Diagonal) { width } else { 0.75 * width };
        writeln!(
            out,
            "\\begin{{tikzpicture}}[baseline]\n\\begin{{axis}}[scale only axis, width={width}\\linewidth, \
             height={height:.3}\\linewidth, title={{{}}},\n  font=\\{}, grid=major, grid style={{black!10}}, \
             scaled ticks=false, title style={{yshift=-1ex}},\n  \
             legend pos=outer north east, legend cell align=left, legend style={{draw=none}},",
            tex_name(&plot.title, self.names),
            if width < 0.3 { "scriptsize" } else { "footnotesize" },
        )?;
        self.axis(out, 'x', &plot.x)?;
        self.axis(out, 'y', &plot.y)?;
        writeln!(out, "]")?;
        for series in legend {
            let sample = if series.mark == Mark::Band { "area legend, " } else { "" };
            writeln!(out, "\\addlegendimage{{{sample}{}}}", style(series))?;
            writeln!(out, "\\addlegendentry{{{}}}", tex_name(&series.label, self.names))?;
        }
        if let Some(ends) = plot.guide_line() {
            add_plot(out, "gray, dashed", &ends)?;
        }
        let plots = self.figure.plots.len().clamp(1, PLOTS_PER_PAGE);
        let drawn = plot.drawn(MOST_POINTS.min(POINTS_PER_PAGE / plots));
        for series in drawn.iter().rev().filter(|series| !series.points.is_empty()) {
            let steps = if series.mark == Mark::Steps { "const plot, " } else { "" };
            add_plot(out, &format!("{steps}{}", style(series)), &series.points)?;
        }
        writeln!(out, "\\end{{axis}}\n\\end{{tikzpicture}}")
    }

    fn axis(&self, out: &mut Formatter<'_>, name: char, axis: &Axis) -> fmt::Result {
        // Written out, the border's name would take a fifth of a small plot's width.
        let tick = |(at, label): &(f64, String)| match Some(*at) == axis.border {
            true => format!("{{{}.}}", Tex(&label[..label.floor_char_boundary(3)])),
            false => format!("{{{}}}", Tex(label)),
        };
        writeln!(
            out,
            "  {name}label={{{}}}, {name}mode={}, {name}min={}, {name}max={},\n  \
             {name}tick={{{}}}, {name}ticklabels={{{}}}, {name}label near ticks,",
            tex_name(&axis.label, self.names),
            if axis.logarithmic { "log" } else { "linear" },
            rounded(axis.range.0),
            rounded(axis.range.1),
            axis.ticks.iter().map(|tick| rounded(tick.0)).format(","),
            axis.ticks.iter().map(tick).format(","),
        )
    }
}

/// Defines the mark `bdlN`.
fn declare(out: &mut Formatter<'_>, symbol: usize) -> fmt::Result {
    write!(out, "\\pgfdeclareplotmark{{bdl{symbol}}}{{")?;
    if CORNERS[symbol].is_empty() {
        write!(out, "\\pgfpathcircle{{\\pgfpointorigin}}{{\\pgfplotmarksize}}")?;
    }
    for (index, (x, y)) in CORNERS[symbol].iter().enumerate() {
        let step = if index == 0 { "move" } else { "line" };
        write!(
            out,
            "\\pgfpath{step}to{{\\pgfqpoint{{{x}\\pgfplotmarksize}}{{{y}\\pgfplotmarksize}}}}"
        )?;
    }
    writeln!(out, "\\pgfpathclose\\pgfusepathqfillstroke}}%")
}

fn add_plot(out: &mut Formatter<'_>, style: &str, points: &[(f64, f64)]) -> fmt::Result {
    writeln!(out, "\\addplot[{style}, forget plot] coordinates {{")?;
    for line in points.chunks(6) {
        let line = line.iter().map(|&(x, y)| format!("({},{})", rounded(x), rounded(y)));
        writeln!(out, "  {}", line.format(" "))?;
    }
    writeln!(out, "}};")
}

fn style(series: &Series) -> String {
    let mark = format!("mark=bdl{}, mark size=1.4pt", series.symbol());
    let dashes = DASHES[series.dashes()];
    let look = match series.mark {
        Mark::Line | Mark::Steps => format!("thick, {dashes}"),
        Mark::DottedLine => {
            format!("thick, {dashes}, {mark}, mark options=solid")
        }
        Mark::Dots => format!("only marks, {mark}, fill opacity=0.6"),
        Mark::Bounds | Mark::Unsolved => format!("only marks, {mark}, fill opacity=0"),
        Mark::Band => "fill, draw=none, fill opacity=0.16".to_owned(),
    };
    format!("bdl{}, {look}", series.colour())
}

/// With six significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
