//! A LaTeX article, with tables in the style of booktabs.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{escape::Tex, pgfplots};
use crate::{Body, Cell, Document, Table, Tone};

/// A longer table is broken into several, each of which fits a page under its header.
const ROWS_PER_PAGE: usize = 45;
/// A wider table is broken too, as it could not be read once it is shrunk to the page.
const PLANNERS_PER_PAGE: usize = 20;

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
        for item in &self.0.items {
            let (title, note) = (Tex(&item.title), Tex(&item.note));
            writeln!(out, "\n% {}\n\\subsection*{{{title}}}\n{note}\\par\\nopagebreak", item.name)?;
            match &item.body {
                Body::Table(body) => table(out, body)?,
                Body::Figure(body) => pgfplots::figure(out, body)?,
            }
        }
        writeln!(out, "\n\\end{{document}}")
    }
}

fn table(out: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    let labels = table.label_columns();
    let upright_from = table.crowded_from().unwrap_or(usize::MAX);
    let first_planner = table.columns.len() - table.planner_columns;
    let planner_pages =
        (first_planner..table.columns.len().max(first_planner + 1)).step_by(PLANNERS_PER_PAGE);
    for (left, top) in planner_pages.cartesian_product((0..table.rows.len()).step_by(ROWS_PER_PAGE))
    {
        let planners = (left..table.columns.len()).take(PLANNERS_PER_PAGE);
        let columns = (0..first_planner).chain(planners).collect_vec();
        let alignment =
            columns.iter().map(|&column| if labels[column] { 'l' } else { 'r' }).join("");
        let title = |&column: &usize| match Tex(&table.columns[column]) {
            title if column >= upright_from => format!("\\rotatebox{{90}}{{{title}}}"),
            title => title.to_string(),
        };
        writeln!(
            out,
            r"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{\small"
        )?;
        writeln!(out, "\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule")?;
        writeln!(out, "{} \\\\\n\\midrule", columns.iter().map(title).format(" & "))?;
        for (index, row) in table.rows.iter().enumerate().skip(top).take(ROWS_PER_PAGE) {
            if table.begins_totals(index) {
                writeln!(out, "\\midrule")?;
            }
            writeln!(
                out,
                "{} \\\\",
                columns.iter().map(|&column| cell(&row[column])).format(" & ")
            )?;
        }
        writeln!(out, "\\bottomrule\n\\end{{tabular}}}}\\par")?;
    }
    Ok(())
}

fn cell(cell: &Cell) -> String {
    let text = Tex(&cell.text).to_string();
    let text = if cell.is_label || cell.text.contains(char::is_alphabetic) {
        text
    } else {
        text.replace('-', "$-$")
    };
    match cell.tone {
        Tone::Plain => text,
        Tone::Strong => format!("\\textbf{{{text}}}"),
        Tone::Faint => format!("\\textcolor{{gray}}{{{text}}}"),
    }
}
