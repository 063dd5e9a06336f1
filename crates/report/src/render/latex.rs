//! LaTeX, with tables in the style of booktabs: a whole article, or a fragment for a paper.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
    ops::Range,
};

use itertools::Itertools;

use super::{
    escape::{Tex, tex_name},
    pgfplots::Pictures,
    terminal::wrapped,
};
use crate::{Body, Cell, Document, Item, Table, Tone};

/// A longer table is broken into several, each of which fits a page under its header.
const ROWS_PER_PAGE: usize = 45;
/// A wider table is broken too, as it could not be read once it is shrunk to the page.
const PLANNERS_PER_PAGE: usize = 20;

/// For a table whose cells are broken into lines, of at most so many characters.
const PROSE_ROWS_PER_PAGE: usize = 6;
const PROSE_WIDTH: usize = 70;

const FRAGMENT: &str = r"% For \input in a document with \usepackage{booktabs,pgfplots}.";
const PREAMBLE: &str = r"\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx,pgfplots}
\pgfplotsset{compat=1.16}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\begin{document}
\raggedright";

pub(super) struct Article<'a>(pub(super) &'a Document);

impl Display for Article<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{PREAMBLE}\n\n\\section*{{{}}}", Tex(&self.0.title))?;
        if let Some(warning) = self.0.warning() {
            writeln!(out, "\n\\textbf{{{}}}", Tex(&warning))?;
        }
        for paragraph in &self.0.lead {
            writeln!(out, "\n{}", Tex(paragraph))?;
        }
        let names = &self.0.latex;
        for item in &self.0.items {
            let (title, note) = (Tex(&item.title), Tex(&item.note));
            writeln!(
                out,
                "\n% {}\n\\subsection*{{{title}}}\n{note}\\par\\nopagebreak",
                Tex(&item.name)
            )?;
            match &item.body {
                Body::Table(body) => pages(out, body, names)?,
                Body::Figure(body) => {
                    Pictures { figure: body, names, fills_line: false }.fmt(out)?
                }
            }
        }
        writeln!(out, "\n\\end{{document}}")
    }
}

/// A `tabular` or some pictures, and nothing that a paper would rather choose itself.
pub(super) struct Fragment<'a>(pub(super) &'a Document, pub(super) &'a Item);

impl Display for Fragment<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (document, Item { title, note, body, .. }) = (self.0, self.1);
        writeln!(out, "{FRAGMENT}")?;
        for line in wrapped(&format!("{title}. {note}"), 100) {
            writeln!(out, "% {}", Tex(&line))?;
        }
        if let Some(warning) = document.warning() {
            writeln!(out, "\\textbf{{{}}}\\par", Tex(&warning))?;
        }
        let names = &document.latex;
        match body {
            Body::Figure(figure) => Pictures { figure, names, fills_line: true }.fmt(out),
            Body::Table(table) => {
                let columns = (0..table.columns.len()).collect_vec();
                tabular(out, table, &columns, 0..table.rows.len(), names)?;
                writeln!(out, "%")
            }
        }
    }
}

fn pages(out: &mut Formatter<'_>, table: &Table, names: &BTreeMap<String, String>) -> fmt::Result {
    let first_planner = table.columns.len() - table.planner_columns;
    let planner_pages =
        (first_planner..table.columns.len().max(first_planner + 1)).step_by(PLANNERS_PER_PAGE);
    let rows =
        if table.prose_columns().contains(&true) { PROSE_ROWS_PER_PAGE } else { ROWS_PER_PAGE };
    for (left, top) in planner_pages.cartesian_product((0..table.rows.len()).step_by(rows)) {
        let planners = (left..table.columns.len()).take(PLANNERS_PER_PAGE);
        let columns = (0..first_planner).chain(planners).collect_vec();
        writeln!(
            out,
            r"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{\small"
        )?;
        tabular(out, table, &columns, top..table.rows.len().min(top + rows), names)?;
        writeln!(out, "}}\\par")?;
    }
    Ok(())
}

fn tabular(
    out: &mut Formatter<'_>,
    table: &Table,
    columns: &[usize],
    rows: Range<usize>,
    names: &BTreeMap<String, String>,
) -> fmt::Result {
    let labels = table.label_columns();
    let upright_from = table.crowded_from().unwrap_or(usize::MAX);
    let alignment = columns.iter().map(|&column| if labels[column] { 'l' } else { 'r' }).join("");
    let title = |&column: &usize| match tex_name(&table.columns[column], names) {
        title if column >= upright_from => format!("\\rotatebox{{90}}{{{title}}}"),
        title => title,
    };
    writeln!(out, "\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule")?;
    writeln!(out, "{} \\\\\n\\midrule", columns.iter().map(title).format(" & "))?;
    for index in rows {
        if table.begins_totals(index) {
            writeln!(out, "\\midrule")?;
        }
        let cells = columns.iter().map(|&column| cell(&table.rows[index][column], names));
        writeln!(out, "{} \\\\", cells.format(" & "))?;
    }
    write!(out, "\\bottomrule\n\\end{{tabular}}")
}

fn cell(cell: &Cell, names: &BTreeMap<String, String>) -> String {
    let text = if cell.is_prose {
        // Commands and paths have no places at which TeX would break them.
        let lines = wrapped(&cell.text, PROSE_WIDTH).into_iter().flat_map(|line| {
            line.chars().collect_vec().chunks(PROSE_WIDTH).map(String::from_iter).collect_vec()
        });
        let lines = lines.map(|line| Tex(&line).to_string()).join("\\\\");
        format!("\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{lines}\\end{{tabular}}")
    } else if cell.is_label {
        tex_name(&cell.text, names)
    } else if cell.text.contains(char::is_alphabetic) {
        Tex(&cell.text).to_string()
    } else {
        Tex(&cell.text).to_string().replace('-', "$-$")
    };
    match cell.tone {
        Tone::Plain => text,
        Tone::Strong => format!("\\textbf{{{text}}}"),
        Tone::Faint => format!("\\textcolor{{gray}}{{{text}}}"),
    }
}
