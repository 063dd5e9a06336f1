//! Plain text.

use std::fmt::{self, Display, Formatter};

use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, TableStyle, Width};
use itertools::Itertools;

use crate::{Body, Document, Figure, Mark, Plot, Table, figure::MOST_POINTS};

const LINE_WIDTH: usize = 100;
/// Of a column that is broken into lines.
const PROSE_WIDTH: u16 = 40;
/// Columns and rows of characters inside a plot's frame.
const CANVAS: (usize, usize) = (72, 18);
const SYMBOLS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

pub(super) struct Text<'a>(pub(super) &'a Document);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let warning = self.0.warning();
        let lead = warning.iter().chain(&self.0.lead).collect_vec();
        for (index, lead) in lead.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            paragraph(out, lead)?;
        }
        for (index, item) in self.0.items.iter().enumerate() {
            if index > 0 || !lead.is_empty() {
                writeln!(out)?;
            }
            writeln!(out, "{}", printable(&item.title))?;
            match &item.body {
                Body::Table(body) => table(out, body)?,
                Body::Figure(body) => figure(out, body)?,
            }
            paragraph(out, &item.note)?;
        }
        if !self.0.others.is_empty() {
            writeln!(out)?;
            let others = self.0.others.join(", ");
            paragraph(
                out,
                &format!(
                    "More with --out FILE.html, or by --only NAME where they apply: {others}."
                ),
            )?;
        }
        Ok(())
    }
}

/// A name must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn paragraph(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    wrapped(text, LINE_WIDTH).into_iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// A text in lines of at most `width` characters, unless a word is longer.
pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    let lines = text.split_whitespace().map(str::to_owned).coalesce(|line, word| {
        let fits = line.chars().count() + word.chars().count() < width;
        if fits { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    });
    lines.collect()
}

fn table(out: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    let crowded = table.crowded_from().unwrap_or(table.columns.len());
    let (plain, planners) = table.columns.split_at(crowded);
    let numbers = (1..=planners.len()).map(|number| format!("[{number}]"));

    let mut text = comfy_table::Table::new();
    text.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    text.set_header(plain.iter().map(|title| printable(title)).chain(numbers.clone()));
    text.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| printable(&cell.text))));
    for (column, is_label) in text.column_iter_mut().zip(table.label_columns()) {
        column.set_padding((2, 0));
        column.set_cell_alignment(if is_label {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    for (column, _) in text.column_iter_mut().zip(table.prose_columns()).filter(|it| it.1) {
        column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(PROSE_WIDTH)));
    }
    writeln!(out, "{}", text.trim_fmt())?;
    paragraph(
        out,
        &numbers.zip(planners).map(|(number, name)| format!("{number}={name}")).join(" "),
    )
}

fn figure(out: &mut Formatter<'_>, figure: &Figure) -> fmt::Result {
    figure.plots.iter().try_for_each(|each| plot(out, each))?;
    let keys = figure.legend().into_iter().unique_by(|series| series.style);
    paragraph(out, &keys.map(|key| format!("{}={}", symbol(key.style), key.label)).join(" "))
}

fn symbol(style: usize) -> char {
    SYMBOLS[style % SYMBOLS.len()].into()
}

/// Each series is a letter, and a capital where it is no measurement.
fn plot(out: &mut Formatter<'_>, plot: &Plot) -> fmt::Result {
    let (width, height) = CANVAS;
    let mut canvas = vec![vec![' '; width]; height];
    let unit = |&(x, y): &(f64, f64)| (plot.x.position(x), plot.y.position(y));
    let mut draw = |from: (f64, f64), to: (f64, f64), symbol: char| {
        let steps =
            ((to.0 - from.0).abs().max((to.1 - from.1).abs()) * width as f64).ceil().max(1.0);
        for share in (0..=steps as usize).map(|step| step as f64 / steps) {
            let (x, y) = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
            if (0.0..1.0).contains(&x) && (0.0..1.0).contains(&y) {
                canvas[(y * height as f64) as usize][(x * width as f64) as usize] = symbol;
            }
        }
    };
    if let Some([from, to]) = plot.guide_line() {
        draw(unit(&from), unit(&to), '·');
    }
    for series in plot.drawn(MOST_POINTS).iter().rev().filter(|series| series.mark != Mark::Band) {
        let letter = symbol(series.style);
        let letter = if series.mark.is_hollow() { letter.to_ascii_uppercase() } else { letter };
        let points = series.points.iter().map(unit);
        points.clone().for_each(|point| draw(point, point, letter));
        for (from, to) in points.tuple_windows().filter(|_| series.mark.has_line()) {
            draw(from, if series.mark == Mark::Steps { (to.0, from.1) } else { to }, letter);
        }
    }

    writeln!(
        out,
        "{}",
        printable(&format!("{:8}{}  {}", "", plot.y.label, plot.title)).trim_end()
    )?;
    for (row, line) in canvas.iter().enumerate().rev() {
        let here =
            |tick: &&(f64, String)| (plot.y.position(tick.0) * height as f64) as usize == row;
        let tick = plot.y.ticks.iter().find(here).map_or("", |tick| &tick.1);
        writeln!(out, "{tick:>7} │{}", String::from_iter(line).trim_end())?;
    }
    let mut ticks = String::new();
    for (value, label) in &plot.x.ticks {
        let column = 9 + (plot.x.position(*value) * width as f64) as usize;
        ticks = format!("{ticks:<0$} {label}", column - 1);
    }
    writeln!(out, "{:8}└{}\n{}", "", "─".repeat(width), printable(&ticks))?;
    writeln!(out, "{:>1$}", printable(&plot.x.label), width + 9)
}
