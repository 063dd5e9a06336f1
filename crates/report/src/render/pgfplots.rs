//! A figure as pgfplots pictures, each with its data inside it.

use std::fmt::{self, Formatter};

use itertools::Itertools;

use super::escape::Tex;
use crate::{
    Axis, Figure, Guide, Mark, Plot, Series,
    figure::{COLOURS, MOST_POINTS},
};

/// TeX holds a whole page in its memory, which 30,000 marks exhaust.
const POINTS_PER_PAGE: usize = 7500;
const PLOTS_PER_PAGE: usize = 15;
const DASHES: [&str; 3] = ["solid", "densely dashed", "densely dotted"];
const SYMBOLS: [(&str, &str); 4] =
    [("*", "o"), ("triangle*", "triangle"), ("square*", "square"), ("diamond*", "diamond")];

pub(super) fn figure(out: &mut Formatter<'_>, figure: &Figure) -> fmt::Result {
    let all_series = figure.plots.iter().flat_map(|plot| &plot.series);
    for colour in all_series.map(Series::colour).sorted().dedup() {
        writeln!(out, "\\definecolor{{bdl{colour}}}{{HTML}}{{{}}}%", COLOURS[colour])?;
    }
    let legend = figure.legend();
    let most_points =
        MOST_POINTS.min(POINTS_PER_PAGE / figure.plots.len().clamp(1, PLOTS_PER_PAGE));
    if let [only] = &figure.plots[..] {
        return plot(out, only, 0.5, most_points, &legend);
    }
    for series in legend {
        let sample = match series.mark {
            Mark::Band => "(0,-.1) rectangle (.6,.1)",
            _ => "plot[mark indices={2}] coordinates {(0,0) (.3,0) (.6,0)}",
        };
        let (style, label) = (style(series), Tex(&series.label));
        writeln!(
            out,
            "\\mbox{{\\tikz[baseline=-.5ex]\\draw[{style}] {sample};~\\small {label}}}\\quad"
        )?;
    }
    let width = if figure.columns() == 2 { 0.38 } else { 0.235 };
    for row in figure.plots.chunks(figure.columns()) {
        writeln!(out, "\\par")?;
        row.iter().try_for_each(|each| plot(out, each, width, most_points, &[]))?;
    }
    Ok(())
}

/// `width` is the frame's share of the line.
fn plot(
    out: &mut Formatter<'_>,
    plot: &Plot,
    width: f64,
    most_points: usize,
    legend: &[&Series],
) -> fmt::Result {
    let height = if plot.guide == Some(Guide::Diagonal) { width } else { 0.75 * width };
    writeln!(
        out,
        "\\begin{{tikzpicture}}[baseline]\n\\begin{{axis}}[scale only axis, width={width}\\linewidth, \
         height={height:.3}\\linewidth, title={{{}}},\n  font=\\{}, grid=major, grid style={{black!10}}, \
         scaled ticks=false, title style={{yshift=-1ex}},\n  \
         legend pos=outer north east, legend cell align=left, legend style={{draw=none}},",
        Tex(&plot.title),
        if width < 0.3 { "scriptsize" } else { "footnotesize" },
    )?;
    axis(out, 'x', &plot.x)?;
    axis(out, 'y', &plot.y)?;
    writeln!(out, "]")?;
    for series in legend {
        let sample = if series.mark == Mark::Band { "area legend, " } else { "" };
        writeln!(out, "\\addlegendimage{{{sample}{}}}", style(series))?;
        writeln!(out, "\\addlegendentry{{{}}}", Tex(&series.label))?;
    }
    if let Some(ends) = plot.guide_line() {
        add_plot(out, "gray, dashed", &ends)?;
    }
    for series in plot.drawn(most_points).iter().rev().filter(|series| !series.points.is_empty()) {
        let steps = if series.mark == Mark::Steps { "const plot, " } else { "" };
        add_plot(out, &format!("{steps}{}", style(series)), &series.points)?;
    }
    writeln!(out, "\\end{{axis}}\n\\end{{tikzpicture}}")
}

fn axis(out: &mut Formatter<'_>, name: char, axis: &Axis) -> fmt::Result {
    writeln!(
        out,
        "  {name}label={{{}}}, {name}mode={}, {name}min={}, {name}max={},\n  \
         {name}tick={{{}}}, {name}ticklabels={{{}}},",
        Tex(&axis.label),
        if axis.logarithmic { "log" } else { "linear" },
        rounded(axis.range.0),
        rounded(axis.range.1),
        axis.ticks.iter().map(|tick| rounded(tick.0)).format(","),
        axis.ticks.iter().map(|tick| format!("{{{}}}", Tex(&tick.1))).format(","),
    )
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
    let (filled, hollow) = SYMBOLS[series.symbol()];
    let dashes = DASHES[series.dashes()];
    let look = match series.mark {
        Mark::Line | Mark::Steps => format!("thick, {dashes}"),
        Mark::DottedLine => {
            format!("thick, {dashes}, mark={filled}, mark size=1.4pt, mark options=solid")
        }
        Mark::Dots => format!("only marks, mark={filled}, mark size=1.4pt, fill opacity=0.6"),
        Mark::Bounds => format!("only marks, mark={hollow}, mark size=1.4pt"),
        Mark::Band => "fill, draw=none, fill opacity=0.16".to_owned(),
    };
    format!("bdl{}, {look}", series.colour())
}

/// With six significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
