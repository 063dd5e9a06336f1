//! The formats. Each takes any document, and keeps users' names from being read as its own syntax.

mod escape;
mod html;
mod latex;
mod pgfplots;
mod svg;
mod symbols;
mod terminal;

use std::{
    collections::BTreeMap,
    iter::{once, repeat},
    path::{Path, PathBuf},
};

use bdl_runs::Contradiction;
use serde::Serialize;

pub(crate) use self::escape::Xml;
use crate::{Body, Cell, Document, Figure, Item, Table};

impl Document {
    /// Plain text.
    pub fn to_text(&self) -> String {
        terminal::Text(self).to_string()
    }

    /// A page that needs no other file, and is complete without its script.
    pub fn to_html(&self) -> String {
        self.to_html_with(&Path::to_owned)
    }

    /// The same for a page elsewhere than in the working folder. `reach` gives the path to a log from there.
    pub fn to_html_with(&self, reach: &dyn Fn(&Path) -> PathBuf) -> String {
        html::Page { document: self, reach }.to_string()
    }

    /// A whole document for pdflatex, from which each table and plot can be copied.
    pub fn to_latex(&self) -> String {
        latex::Article(self).to_string()
    }

    /// One table or figure in LaTeX, for `\input` in a paper.
    pub fn to_fragment(&self, item: &Item) -> String {
        latex::Fragment(self, item).to_string()
    }

    /// A table as CSV. A last column holds the warning, since a line above the header would
    /// keep programs from reading the file.
    pub fn to_csv(&self, table: &Table) -> String {
        let Some(warning) = self.warning() else { return table.to_csv() };
        let mut table = table.for_scripts();
        table.columns.push("Warning".to_owned());
        let cells = once(Cell::label(warning)).chain(repeat(Cell::default()));
        table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        table.to_csv()
    }

    /// A figure as SVG, under the warning.
    pub fn to_svg(&self, figure: &Figure, title: &str) -> String {
        svg::Picture { figure, title, warning: self.warning().as_deref(), reach: None }.to_string()
    }

    /// A JSON object that opens with the contradictions, if there are any, and then has all `fields`.
    pub fn json_with(&self, fields: impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a, T> {
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            contradictions: &'a [Contradiction],
            #[serde(flatten)]
            fields: T,
        }
        Json { contradictions: &self.contradictions, fields }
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
                    json.tables.extend([(&*item.name, Captioned { title, note, body })])
                }
                Body::Figure(body) => {
                    json.figures.extend([(&*item.name, Captioned { title, note, body })])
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
        let Self { columns, rows, .. } = self.for_scripts();
        let header = columns.iter().map(|title| inert(title)).collect::<Vec<_>>();
        for row in [header].into_iter().chain(rows.iter().map(|row| row.iter().map(cell).collect()))
        {
            writer.write_record(row).expect("rows are as long as the header");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }
}

impl Figure {
    /// The points of all series. A coordinate on a border is no value, and is left empty.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(["plot", "series", "mark", "x", "y", "task"]);
        for plot in &self.plots {
            for series in &plot.series {
                let mark = format!("{:?}", series.mark).to_lowercase();
                // A series that the legend leaves out belongs to the one that is drawn like it.
                let mut alike = once(series).chain(&plot.series);
                let named = alike.find(|it| it.style == series.style && !it.label.is_empty());
                let label = &named.unwrap_or(series).label;
                for (index, &(x, y)) in series.points.iter().enumerate() {
                    let labels = [&plot.title, label, &mark].map(Cell::label);
                    let values = [(x, plot.x.border), (y, plot.y.border)].map(|(at, border)| {
                        Cell::number(Some(at).filter(|&at| Some(at) != border))
                    });
                    let task = Cell::label(series.captions.get(index).map_or("", |it| &it.task));
                    table.push(labels.into_iter().chain(values).chain([task]));
                }
            }
        }
        if table.rows.iter().all(|row| row[5].text.is_empty()) {
            table.columns.pop();
            table.rows.iter_mut().for_each(|row| drop(row.pop()));
        }
        table
    }

    /// A picture that stands alone, on a white ground.
    pub fn to_svg(&self, title: &str) -> String {
        svg::Picture { figure: self, title, warning: None, reach: None }.to_string()
    }
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
