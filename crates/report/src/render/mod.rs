//! The formats. Each takes any document, and keeps users' names from being read as its own syntax.

mod html;
mod latex;
mod pgfplots;
mod svg;
mod terminal;

use std::{collections::BTreeMap, iter::once};

use serde::Serialize;

use crate::{Body, Cell, Document, Figure, Table};

impl Document {
    /// Plain text.
    pub fn to_text(&self) -> String {
        terminal::Text(self).to_string()
    }

    /// A page that needs no other file and no script.
    pub fn to_html(&self) -> String {
        html::Page(self).to_string()
    }

    /// A whole document for pdflatex, from which each table and plot can be copied.
    pub fn to_latex(&self) -> String {
        latex::Article(self).to_string()
    }

    /// JSON with the items by name, and numbers unrounded.
    pub fn to_json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Captioned<'a, T> {
            title: &'a str,
            note: &'a str,
            #[serde(flatten)]
            body: &'a T,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            lead: &'a [String],
            tables: BTreeMap<&'a str, Captioned<'a, Table>>,
            figures: BTreeMap<&'a str, Captioned<'a, Figure>>,
        }

        let mut json = Json { lead: &self.lead, tables: BTreeMap::new(), figures: BTreeMap::new() };
        for item in &self.items {
            let (title, note) = (&*item.title, &*item.note);
            match &item.body {
                Body::Table(body) => {
                    json.tables.extend([(item.name, Captioned { title, note, body })])
                }
                Body::Figure(body) => {
                    json.figures.extend([(item.name, Captioned { title, note, body })])
                }
            }
        }
        json
    }
}

impl Table {
    /// CSV, with numbers unrounded.
    pub fn to_csv(&self) -> String {
        let cell =
            |cell: &Cell| cell.value.map_or_else(|| inert(&cell.text), |value| value.to_string());
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = self.columns.iter().map(|title| inert(title)).collect::<Vec<_>>();
        for row in
            [header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(cell).collect()))
        {
            writer.write_record(row).expect("rows are as long as the header");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }
}

impl Figure {
    /// The points of all series.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(["plot", "series", "mark", "x", "y"]);
        for plot in &self.plots {
            for series in &plot.series {
                let mark = format!("{:?}", series.mark).to_lowercase();
                // A series that the legend leaves out belongs to the one that is drawn like it.
                let mut alike = once(series).chain(&plot.series);
                let named = alike.find(|it| it.style == series.style && !it.label.is_empty());
                let label = &named.unwrap_or(series).label;
                for &(x, y) in &series.points {
                    let labels = [&plot.title, label, &mark].map(Cell::label);
                    table.push(labels.into_iter().chain([x, y].map(Cell::number)));
                }
            }
        }
        table
    }

    /// A picture that stands alone, on a white ground.
    pub fn to_svg(&self, title: &str) -> String {
        svg::Picture { figure: self, title }.to_string()
    }
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
