//! One HTML page, with its style, its pictures and its script inside it.

use std::{
    fmt::{self, Display, Formatter},
    path::{Path, PathBuf},
};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::{
    escape::{Address, Xml},
    svg::Picture,
};
use crate::{Body, Cell, Document, Table, Tone, table::Link};

/// A longer table starts out folded, which also spares the browser its layout.
const MOST_OPEN_ROWS: usize = 100;
/// So does a longer list of links in a cell.
const MOST_OPEN_LINKS: usize = 10;

const SCRIPT: &str = include_str!("page.js");
/// The page may fetch nothing, and run no script but the one whose hash follows.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src";

pub(super) struct Page<'a> {
    pub(super) document: &'a Document,
    /// The path to a log from the page.
    pub(super) reach: &'a dyn Fn(&Path) -> PathBuf,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Document { title, lead, items, .. } = self.document;
        let (title, style) = (Xml(title), include_str!("page.css"));
        let hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
        // Without an icon, browsers ask for one.
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY} 'sha256-{hash}'\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{style}</style>\n<nav>"
        )?;
        for item in items {
            writeln!(out, "<a href=\"#{}\">{}</a>", Xml(&item.name), Xml(&item.title))?;
        }
        writeln!(out, "</nav>\n<main>\n<header>\n<h1>{title}</h1>")?;
        if let Some(warning) = self.document.warning() {
            writeln!(out, "<div role=\"alert\">{}</div>", Xml(&warning))?;
        }
        for paragraph in lead {
            writeln!(out, "<p>{}</p>", Xml(paragraph))?;
        }
        writeln!(out, "</header>")?;
        for item in items {
            let (title, note) = (Xml(&item.title), Xml(&item.note));
            writeln!(out, "<section id=\"{}\">\n<h2>{title}</h2>\n<p>{note}</p>", Xml(&item.name))?;
            match &item.body {
                Body::Figure(figure) => {
                    Picture { figure, title: &item.title, warning: None, reach: Some(self.reach) }
                        .fmt(out)?
                }
                Body::Table(body) if body.rows.len() > MOST_OPEN_ROWS => {
                    writeln!(out, "<details><summary>{} rows</summary>", body.rows.len())?;
                    self.table(out, body)?;
                    writeln!(out, "</details>")?;
                }
                Body::Table(body) => self.table(out, body)?,
            }
            writeln!(out, "</section>")?;
        }
        writeln!(out, "</main>\n<script>{SCRIPT}</script>\n</html>")
    }
}

impl Page<'_> {
    fn table(&self, out: &mut Formatter<'_>, table: &Table) -> fmt::Result {
        let (labels, prose) = (table.label_columns(), table.prose_columns());
        let class = |column: usize| match (prose[column], labels[column]) {
            (true, _) => " class=\"label prose\"",
            (_, true) => " class=\"label\"",
            _ => "",
        };
        let upright_from = table.crowded_from().unwrap_or(usize::MAX);
        out.write_str("<div class=\"scroll\"><table")?;
        if table.crowded_from().is_some() {
            out.write_str(" class=\"crowded\"")?;
        }
        if let Some(item) =
            self.document.items.iter().find(|it| Some(&it.name) == table.opens.as_ref())
        {
            write!(
                out,
                " data-opens=\"{}\" data-planners=\"{}\"",
                Xml(&item.name),
                table.planner_columns
            )?;
        }
        out.write_str(">\n<thead><tr>")?;
        for (column, title) in table.columns.iter().enumerate() {
            let class = if column >= upright_from { " class=\"upright\"" } else { class(column) };
            write!(out, "<th{class}><span>{}</span></th>", Xml(title))?;
        }
        out.write_str("\n<tbody>")?;
        for (index, row) in table.rows.iter().enumerate() {
            out.write_str(if table.begins_totals(index) { "\n<tfoot><tr>" } else { "\n<tr>" })?;
            for (column, cell) in row.iter().enumerate() {
                write!(out, "<td{}>", class(column))?;
                self.cell(out, cell)?;
            }
        }
        writeln!(out, "\n</table></div>")
    }

    fn cell(&self, out: &mut Formatter<'_>, cell: &Cell) -> fmt::Result {
        let (open, close) = match cell.tone {
            _ if cell.links.len() > MOST_OPEN_LINKS => {
                write!(out, "<details><summary>{}</summary>", Xml(&cell.text))?;
                ("", "</details>")
            }
            Tone::Plain => ("", ""),
            Tone::Strong => ("<b>", "</b>"),
            Tone::Faint => ("<i>", "</i>"),
        };
        out.write_str(open)?;
        if cell.links.is_empty() {
            Xml(&cell.text).fmt(out)?;
        }
        for (index, Link { text, log }) in cell.links.iter().enumerate() {
            out.write_str(if index > 0 { ", " } else { "" })?;
            match log {
                Some(log) => {
                    write!(out, "<a href=\"{}\">{}</a>", Address(&(self.reach)(log)), Xml(text))?
                }
                None => Xml(text).fmt(out)?,
            }
        }
        out.write_str(close)
    }
}
