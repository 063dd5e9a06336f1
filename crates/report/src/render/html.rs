//! One HTML page, with its style and pictures inside it.

use std::fmt::{self, Display, Formatter};

use super::{escape::Xml, svg::Picture};
use crate::{Body, Document, Table, Tone};

/// A longer table starts out folded, which also spares the browser its layout.
const MOST_OPEN_ROWS: usize = 100;

/// The page may neither run a script nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) struct Page<'a>(pub(super) &'a Document);

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Document { title, lead, items, .. } = self.0;
        let (title, style) = (Xml(title), include_str!("page.css"));
        // Without an icon, browsers ask for one.
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{style}</style>\n<nav>"
        )?;
        for item in items {
            writeln!(out, "<a href=\"#{}\">{}</a>", item.name, Xml(&item.title))?;
        }
        writeln!(out, "</nav>\n<main>\n<header>\n<h1>{title}</h1>")?;
        if let Some(warning) = self.0.warning() {
            writeln!(out, "<div role=\"alert\">{}</div>", Xml(&warning))?;
        }
        for paragraph in lead {
            writeln!(out, "<p>{}</p>", Xml(paragraph))?;
        }
        writeln!(out, "</header>")?;
        for item in items {
            let (title, note) = (Xml(&item.title), Xml(&item.note));
            writeln!(out, "<section id=\"{}\">\n<h2>{title}</h2>\n<p>{note}</p>", item.name)?;
            match &item.body {
                Body::Figure(figure) => {
                    Picture { figure, title: &item.title, warning: None }.fmt(out)?
                }
                Body::Table(body) if body.rows.len() > MOST_OPEN_ROWS => {
                    writeln!(out, "<details><summary>{} rows</summary>", body.rows.len())?;
                    table(out, body)?;
                    writeln!(out, "</details>")?;
                }
                Body::Table(body) => table(out, body)?,
            }
            writeln!(out, "</section>")?;
        }
        writeln!(out, "</main>\n</html>")
    }
}

fn table(out: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    let labels = table.label_columns();
    let slanted_from = table.crowded_from().unwrap_or(usize::MAX);
    let class = if table.crowded_from().is_some() { " class=\"crowded\"" } else { "" };
    write!(out, "<div class=\"scroll\"><table{class}>\n<thead><tr>")?;
    for (column, title) in table.columns.iter().enumerate() {
        let class = match labels[column] {
            _ if column >= slanted_from => " class=\"upright\"",
            true => " class=\"label\"",
            false => "",
        };
        write!(out, "<th{class}><span>{}</span>", Xml(title))?;
    }
    write!(out, "\n<tbody>")?;
    for (index, row) in table.rows.iter().enumerate() {
        out.write_str(if table.begins_totals(index) { "\n<tfoot><tr>" } else { "\n<tr>" })?;
        for (cell, &is_label) in row.iter().zip(&labels) {
            out.write_str(if is_label { "<td class=\"label\">" } else { "<td>" })?;
            let text = Xml(&cell.text);
            match cell.tone {
                Tone::Plain => text.fmt(out)?,
                Tone::Strong => write!(out, "<b>{text}</b>")?,
                Tone::Faint => write!(out, "<i>{text}</i>")?,
            }
        }
    }
    writeln!(out, "\n</table></div>")
}
