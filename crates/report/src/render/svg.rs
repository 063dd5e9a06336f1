//! A figure as SVG.

use std::{
    fmt::{self, Display, Formatter},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    escape::{Address, Xml},
    symbols::CORNERS,
    terminal::wrapped,
};
use crate::{
    Figure, Guide, Mark, Plot, Series,
    figure::{COLOURS, Caption, MOST_POINTS},
};

const DASHES: [&str; 3] = ["none", "7 3", "1.5 2.5"];
/// Of a symbol, in pixels.
const RADIUS: f64 = 2.8;
/// Pixels around a plot's frame, for its title, ticks and labels.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 18.0;
const TOP: f64 = 24.0;
const BOTTOM: f64 = 48.0;
/// A legend entry's height, the width of its sample, and a generous width of a letter.
const KEY_HEIGHT: f64 = 20.0;
const SAMPLE_WIDTH: f64 = 28.0;
const LETTER_WIDTH: f64 = 6.9;

type Pixel = (f64, f64);
/// On a page, the path from there to a log. A picture that stands alone has no links.
type Reach<'a> = Option<&'a dyn Fn(&Path) -> PathBuf>;

pub(super) struct Picture<'a> {
    pub(super) figure: &'a Figure,
    pub(super) title: &'a str,
    /// It stands above all else.
    pub(super) warning: Option<&'a str>,
    pub(super) reach: Reach<'a>,
}

impl Display for Picture<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (plots, columns) = (&self.figure.plots, self.figure.columns());
        let is_square = plots.iter().all(|plot| plot.guide == Some(Guide::Diagonal));
        let frame = match (columns, is_square) {
            (1 | 2, true) => (380.0, 380.0),
            (_, true) => (260.0, 260.0),
            (1, false) => (600.0, 380.0),
            (2, false) => (410.0, 270.0),
            (_, false) => (260.0, 170.0),
        };
        let cell = (LEFT + frame.0 + RIGHT, TOP + frame.1 + BOTTOM);
        let grid = (cell.0 * columns as f64, cell.1 * plots.len().div_ceil(columns) as f64);

        // The legend is in columns beside a single plot, and rows above several.
        let legend = self.figure.legend();
        let (mut at, mut corner) =
            if columns == 1 { ((grid.0, TOP), grid) } else { ((LEFT, 0.0), grid) };
        let mut keys = Vec::new();
        for series in legend {
            let width = SAMPLE_WIDTH + 24.0 + LETTER_WIDTH * series.label.chars().count() as f64;
            if columns > 1 && at.0 > LEFT && at.0 + width > grid.0 {
                at = (LEFT, at.1 + KEY_HEIGHT);
            } else if columns == 1 && at.1 + KEY_HEIGHT > grid.1 {
                at = (corner.0, TOP);
            }
            keys.push((series, (at.0, at.1 + KEY_HEIGHT / 2.0)));
            corner = (corner.0.max(at.0 + width), corner.1.max(at.1 + KEY_HEIGHT));
            at = if columns == 1 { (at.0, at.1 + KEY_HEIGHT) } else { (at.0 + width, at.1) };
        }
        let above = if columns > 1 && !keys.is_empty() { at.1 + KEY_HEIGHT + 4.0 } else { 0.0 };

        let letters = ((corner.0 - LEFT) / LETTER_WIDTH) as usize;
        let warning = self.warning.map(|warning| wrapped(warning, letters)).unwrap_or_default();
        let banner = KEY_HEIGHT * warning.len() as f64;
        let (width, height) = (corner.0.ceil(), corner.1 + above + banner);
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             font-size=\"13\" fill=\"#1c2128\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>",
            Xml(self.title)
        )?;
        for (line, number) in warning.iter().zip(1..) {
            text(out, line, (LEFT, KEY_HEIGHT * f64::from(number) - 4.0), "fill=\"#b34700\"")?;
        }
        for (index, each) in plots.iter().enumerate() {
            let x = LEFT + cell.0 * (index % columns) as f64;
            let y = banner + above + TOP + cell.1 * (index / columns) as f64;
            writeln!(out, "<g transform=\"translate({x} {y})\" text-anchor=\"middle\">")?;
            plot(out, each, frame, self.reach)?;
            writeln!(out, "</g>")?;
        }
        keys.into_iter().try_for_each(|(series, (x, y))| key(out, series, (x, y + banner)))?;
        writeln!(out, "</svg>")
    }
}

fn plot(
    out: &mut Formatter<'_>,
    plot: &Plot,
    (width, height): Pixel,
    reach: Reach<'_>,
) -> fmt::Result {
    let pixel =
        |&(x, y): &(f64, f64)| (width * plot.x.position(x), height * (1.0 - plot.y.position(y)));
    let mut grid = String::new();
    for (value, label) in &plot.x.ticks {
        let x = width * plot.x.position(*value);
        grid += &format!("M{x:.1} 0V{height}");
        text(out, label, (x, height + 17.0), "font-size=\"12\"")?;
    }
    for (value, label) in &plot.y.ticks {
        let y = height * (1.0 - plot.y.position(*value));
        grid += &format!("M0 {y:.1}H{width}");
        text(out, label, (-6.0, y + 4.0), "font-size=\"12\" text-anchor=\"end\"")?;
    }
    text(out, &plot.title, (width / 2.0, -8.0), "font-weight=\"bold\"")?;
    text(out, &plot.x.label, (width / 2.0, height + 35.0), "")?;
    text(out, &plot.y.label, (-height / 2.0, -44.0), "transform=\"rotate(-90)\"")?;
    writeln!(out, "<path d=\"{grid}\" stroke=\"#e6e8eb\"/>")?;

    // An inner picture clips what leaves the frame.
    writeln!(out, "<svg width=\"{width}\" height=\"{height}\">")?;
    if let Some(ends) = plot.guide_line() {
        let [from, to] = ends.map(|end| pixel(&end));
        writeln!(
            out,
            "<path d=\"{}\" stroke=\"#57606a\" stroke-dasharray=\"4 3\"/>",
            line(&[from, to])
        )?;
        if plot.guide != Some(Guide::Diagonal) {
            let style = "font-size=\"11\" text-anchor=\"start\" fill=\"#57606a\"";
            text(out, "time limit", (5.0, from.1 + 13.0), style)?;
        }
    }
    // Bands lie at the bottom, and the first series on top.
    for series in
        plot.drawn(MOST_POINTS).iter().rev().sorted_by_key(|series| series.mark != Mark::Band)
    {
        let mut points = series.points.iter().map(pixel).collect_vec();
        if series.mark == Mark::Steps {
            let corners = points.iter().tuple_windows().map(|(from, to)| (to.0, from.1));
            points = points.iter().copied().interleave(corners).collect();
        }
        writeln!(out, "<g data-style=\"{}\">", series.style)?;
        outline(out, series, &points)?;
        symbols(out, series, &points, &series.captions, reach)?;
        writeln!(out, "</g>")?;
    }
    writeln!(
        out,
        "</svg>\n<rect width=\"{width}\" height=\"{height}\" fill=\"none\" stroke=\"#57606a\"/>"
    )
}

fn key(out: &mut Formatter<'_>, series: &Series, (x, y): Pixel) -> fmt::Result {
    let right = x + SAMPLE_WIDTH;
    let sample = match series.mark {
        Mark::Band => vec![(x, y - 6.0), (right, y - 6.0), (right, y + 6.0), (x, y + 6.0)],
        _ => vec![(x, y), (right, y)],
    };
    writeln!(out, "<g class=\"key\" data-style=\"{}\">", series.style)?;
    outline(out, series, &sample)?;
    symbols(out, series, &[(x + SAMPLE_WIDTH / 2.0, y)], &[], None)?;
    text(out, &series.label, (right + 6.0, y + 4.5), "")?;
    writeln!(out, "</g>")
}

fn outline(out: &mut Formatter<'_>, series: &Series, outline: &[Pixel]) -> fmt::Result {
    let colour = COLOURS[series.colour()];
    if outline.is_empty() {
        return Ok(());
    }
    if series.mark == Mark::Band {
        writeln!(out, "<path d=\"{}z\" fill=\"#{colour}\" fill-opacity=\".16\"/>", line(outline))?;
    }
    if series.mark.has_line() {
        writeln!(
            out,
            "<path d=\"{}\" fill=\"none\" stroke=\"#{colour}\" stroke-width=\"1.8\" \
             stroke-linejoin=\"round\" stroke-dasharray=\"{}\"/>",
            line(outline),
            DASHES[series.dashes()]
        )?;
    }
    Ok(())
}

fn symbols(
    out: &mut Formatter<'_>,
    series: &Series,
    centres: &[Pixel],
    captions: &[Caption],
    reach: Reach<'_>,
) -> fmt::Result {
    if !series.mark.has_symbols() || centres.is_empty() {
        return Ok(());
    }
    let (colour, symbol) = (COLOURS[series.colour()], symbol(series));
    let opacity = match series.mark {
        Mark::Dots => ".6",
        mark if mark.is_hollow() => "0",
        _ => "1",
    };
    writeln!(out, "<g fill=\"#{colour}\" fill-opacity=\"{opacity}\" stroke=\"#{colour}\">")?;
    let path = |(x, y): &Pixel| format!("M{x:.1} {y:.1}{symbol}");
    if captions.is_empty() {
        writeln!(out, "<path d=\"{}\"/>", centres.iter().map(path).format(""))?;
    }
    for (centre, Caption { task, text, log }) in centres.iter().zip(captions) {
        let link = reach.zip(log.as_ref()).map(|(reach, log)| reach(log));
        if let Some(link) = &link {
            write!(out, "<a href=\"{}\">", Address(link))?;
        }
        let (path, lines) = (path(centre), text.lines().map(Xml).format("\n"));
        write!(
            out,
            "<path class=\"mark\" d=\"{path}\"><title>{}\n{lines}</title></path>",
            Xml(task)
        )?;
        writeln!(out, "{}", if link.is_some() { "</a>" } else { "" })?;
    }
    writeln!(out, "</g>")
}

/// A path that starts from the symbol's centre.
fn symbol(series: &Series) -> String {
    let (corners, across) = (CORNERS[series.symbol()], 2.0 * RADIUS);
    if corners.is_empty() {
        return format!("m-{RADIUS} 0a1 1 0 0 0 {across} 0a1 1 0 0 0-{across} 0");
    }
    let steps = [&(0.0, 0.0)].into_iter().chain(corners).tuple_windows().map(|(from, to)| {
        format!("{:.1} {:.1}", RADIUS * (to.0 - from.0), RADIUS * (from.1 - to.1))
    });
    format!("m{}z", steps.format(" "))
}

fn line(points: &[Pixel]) -> String {
    format!("M{}", points.iter().format_with(" ", |(x, y), f| f(&format_args!("{x:.1},{y:.1}"))))
}

fn text(out: &mut Formatter<'_>, words: &str, (x, y): Pixel, style: &str) -> fmt::Result {
    writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>", Xml(words))
}
