//! Where a document goes, and in which format.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{self, Path, PathBuf},
    str::FromStr,
};

use bdl_formats::results::results_file;
use bdl_report::{Body, Contents, Detail, Document, Item};
use serde::Serialize;

use super::read::split_label;
use crate::{
    Error, Result,
    files::{self, Kind, Writer},
};

/// A format for documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    Text,
    /// One page that needs nothing else.
    Html,
    /// An article for pdflatex, or a folder of fragments.
    Latex,
    /// One table in each file.
    Csv,
    /// One figure in each file.
    Svg,
    /// For scripts.
    Json,
}

/// What the user wants to get.
#[derive(Clone)]
pub struct Output {
    format: Format,
    /// None for standard output.
    path: Option<PathBuf>,
    only: Vec<String>,
    writer: Writer,
}

impl FromStr for Format {
    type Err = String;

    /// From a name or a file extension.
    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match &*name.to_ascii_lowercase() {
            "text" | "txt" | "terminal" => Self::Text,
            "html" | "htm" => Self::Html,
            "latex" | "tex" => Self::Latex,
            "csv" => Self::Csv,
            "svg" => Self::Svg,
            "json" => Self::Json,
            _ => return Err("the formats are text, html, latex, csv, svg and json".to_owned()),
        })
    }
}

impl Format {
    fn kind(self) -> Kind {
        match self {
            Self::Text => Kind::Text,
            Self::Html => Kind::Html,
            Self::Latex => Kind::Latex,
            Self::Csv => Kind::Csv,
            Self::Svg => Kind::Svg,
            Self::Json => Kind::Json,
        }
    }
}

impl Output {
    /// The format follows from the path's extension unless it is given. `only` names the tables and
    /// figures, if not the usual ones. The writer's inputs may be results with labels.
    pub fn new(
        format: Option<Format>,
        path: Option<PathBuf>,
        only: Vec<String>,
        writer: Writer,
    ) -> Result<Self> {
        let by_extension = |path: &Path| {
            path.extension().and_then(|extension| extension.to_str()?.parse().ok()).ok_or_else(
                || {
                    Error::input(format_args!(
                        "cannot tell the format of {}\n\
                     help: end it in .html, .tex, .csv, .svg, .json or .txt, or give --format",
                        path.display()
                    ))
                },
            )
        };
        let format = match (format, &path) {
            (Some(format), _) => format,
            (None, Some(path)) => by_extension(path)?,
            (None, None) => Format::Text,
        };
        let file = |input: &PathBuf| results_file(split_label(input).1).ok();
        let writer = Writer { inputs: writer.inputs.iter().filter_map(file).collect(), ..writer };
        let output = Self { format, path, only, writer };
        match (output.folder(), &output.path) {
            (Some(folder), _) => files::check_folder(folder, folder)?,
            (None, Some(file)) => output.writer.check(file, format.kind())?,
            (None, None) => {}
        }
        Ok(output)
    }

    /// What the document should hold. A lone CSV file gets `table`, and a lone SVG file `figure`.
    pub fn contents(&self, table: &str, figure: &str) -> Contents {
        match self.format {
            _ if !self.only.is_empty() => Contents::Named(self.only.clone()),
            Format::Text => Contents::UpTo(Detail::Brief),
            Format::Latex => Contents::UpTo(Detail::Full),
            Format::Html | Format::Json => Contents::UpTo(Detail::Raw),
            Format::Csv | Format::Svg if self.folder().is_some() => Contents::UpTo(Detail::Scripts),
            Format::Csv => Contents::Named(vec![table.to_owned()]),
            Format::Svg => Contents::Named(vec![figure.to_owned()]),
        }
    }

    /// Writes the document to its files, and gives what belongs on standard output. `json` is the
    /// whole result for scripts; tables that were named are taken from the document instead.
    pub fn deliver(&self, document: &Document, json: &impl Serialize) -> Result<String> {
        if let Some(folder) = self.folder() {
            let extension = match self.format {
                Format::Csv => "csv",
                Format::Latex => "tex",
                _ => "svg",
            };
            let file = |item: &Item| {
                let name = format!("{}.{extension}", item.name.replace('/', "-"));
                Some((folder.join(name), self.render_item(document, item)?))
            };
            return self.write(document.items.iter().filter_map(file).collect());
        }
        let content = match (self.format, &document.items[..]) {
            (Format::Text, _) => document.to_text(),
            (Format::Html, _) => self.page(document),
            (Format::Latex, _) => document.to_latex(),
            (Format::Json, _) if self.only.is_empty() => pretty(&document.json_with(json))?,
            (Format::Json, _) => pretty(&document.json_with(document.to_json()))?,
            (Format::Csv | Format::Svg, [item]) => {
                self.render_item(document, item).ok_or_else(|| {
                    Error::input(format_args!("`{}` is a table, and SVG is for figures", item.name))
                })?
            }
            (Format::Csv | Format::Svg, _) => {
                return Err(Error::input(
                    "each table or figure needs its own file\nhelp: give --out FOLDER",
                ));
            }
        };
        match &self.path {
            Some(path) => self.write(vec![(path.clone(), content)]),
            None => Ok(content),
        }
    }

    /// The path, if it is for a file per item.
    fn folder(&self) -> Option<&Path> {
        let path = self.path.as_deref()?;
        let is_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
        match self.format {
            Format::Latex => is_folder,
            Format::Csv | Format::Svg => is_folder || path.extension().is_none() && !path.exists(),
            _ => false,
        }
        .then_some(path)
    }

    /// Its links to logs are relative, so they hold when the page is copied with the experiment.
    fn page(&self, document: &Document) -> String {
        let real = |folder: &Path| {
            let folder = path::absolute(Path::new(".").join(folder)).unwrap_or_default();
            let existing = folder.ancestors().find_map(|above| {
                Some(above.canonicalize().ok()?.join(folder.strip_prefix(above).ok()?))
            });
            existing.unwrap_or(folder)
        };
        let start = real(self.path.as_deref().and_then(Path::parent).unwrap_or("".as_ref()));
        let folders = RefCell::new(HashMap::new());
        document.to_html_with(&|log| {
            let (folder, name) = log.parent().zip(log.file_name()).unwrap_or((log, "".as_ref()));
            let mut folders = folders.borrow_mut();
            let way = folders.entry(folder.as_os_str().to_owned());
            way.or_insert_with(|| pathdiff::diff_paths(real(folder), &start).unwrap_or_default())
                .join(name)
        })
    }

    /// Nothing is left for standard output.
    fn write(&self, files: Vec<(PathBuf, String)>) -> Result<String> {
        let kind = self.format.kind();
        self.writer.write_all(files.into_iter().map(|(path, text)| (path, kind, text)))?;
        Ok(String::new())
    }

    fn render_item(&self, document: &Document, item: &Item) -> Option<String> {
        match (&item.body, self.format) {
            (_, Format::Latex) => Some(document.to_fragment(item)),
            (Body::Table(_), Format::Svg) => None,
            (Body::Figure(figure), Format::Svg) => Some(document.to_svg(figure, &item.title)),
            (Body::Table(table), _) => Some(document.to_csv(table)),
            (Body::Figure(figure), _) => Some(document.to_csv(&figure.to_table())),
        }
    }
}

fn pretty(json: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(json).map_err(Error::internal)? + "\n")
}
