//! CSV as people save it: any common separator, titles above the header, empty rows and totals.

use std::collections::BTreeSet;

use bdl_source::{Diagnostic, Source};
use csv::StringRecord;
use itertools::Itertools;

use super::{
    attribute::{Attribute, Field, meaning},
    file::ReadError,
    numbers::{self, DecimalMark},
    options::Options,
    vocabulary::{is_any_of, is_blank},
};

/// Commas come last, as a table with another separator may be full of decimal commas.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// The header and the separator are found within this many rows.
const SAMPLE_ROWS: usize = 50;
/// The words of captions such as `Total time` or `Std. dev.`.
#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 31] = [
    "total", "totals", "subtotal", "overall", "sum", "summary", "coverage", "solved", "unsolved",
    "count", "min", "minimum", "max", "maximum", "mean", "average", "avg", "median", "geomean",
    "std", "stdev", "stddev", "dev", "deviation", "variance", "time", "score", "par10", "25%",
    "50%", "75%",
];
/// These may be part of a task's name too, so a caption has no other kind of word beside them.
#[rustfmt::skip]
const WEAK_SUMMARY_WORDS: [&str; 24] = [
    "all", "geo", "geom", "geometric", "gmean", "amean", "hmean", "arith", "sd", "se", "sem", "var",
    "iqr", "wins", "losses", "ties", "timeouts", "memouts", "failures", "errors", "crashes", "rank",
    "par2", "tasks",
];
/// Titles of columns that are only for people.
const REMARKS: [&str; 7] = ["", "note", "notes", "remark", "remarks", "comment", "comments"];
const SETTINGS: [(Attribute, &str); 3] =
    [(Attribute::Factor, "factor"), (Attribute::Parameter, "param"), (Attribute::Swept, "sweep")];

pub(super) struct Sheet<'a> {
    pub(super) source: &'a Source,
    pub(super) columns: Vec<Column>,
    header: StringRecord,
    separator: u8,
    decimal_mark: Option<DecimalMark>,
}

pub(super) struct Column {
    pub(super) title: String,
    pub(super) field: Option<Field>,
    /// Whether it is known to say nothing that we need.
    is_ignored: bool,
}

/// One row below the header.
pub(super) struct Row<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    cells: &'a StringRecord,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(source: &'a Source, options: &Options) -> Result<Self, ReadError> {
        let no_table = |why| ReadError::Content(format!("{} is no table: {why}", source.name));
        if source.text.starts_with("PK\u{3}\u{4}") {
            return Err(no_table("it is a workbook or an archive\nhelp: save the sheet as CSV"));
        }
        let sample = |separator| {
            let rows = records(&source.text, separator).into_records().map_while(Result::ok);
            let rows = rows.filter(|row| filled(row).next().is_some()).take(SAMPLE_ROWS);
            rows.filter(|row| filled(row).count() > 1).collect_vec()
        };
        let (separator, sample) = SEPARATORS
            .into_iter()
            .rev()
            .map(|separator| (separator, sample(separator)))
            .max_by_key(|(_, rows)| rows.iter().map(StringRecord::len).counts().into_values().max())
            .unwrap_or_default();
        let header = find_header(&sample, options).cloned();
        let header = header.ok_or_else(|| no_table("it has no row of column names"))?;
        let columns = header.iter().map(|title| Column::new(title.trim(), options)).collect();
        let mut sheet =
            Self { source, columns, header, separator, decimal_mark: options.decimal_mark };
        if sheet.decimal_mark.is_none() {
            sheet.decimal_mark = sheet.find_decimal_mark()?;
        }
        Ok(sheet)
    }

    /// The column of an attribute, by its usual name if there are several.
    pub(super) fn column(&self, attribute: Attribute) -> Option<usize> {
        let field = |it: usize| self.columns[it].field.filter(|it| it.attribute == attribute);
        self.unignored().filter_map(|it| Some((field(it)?.rank, it))).min().map(|best| best.1)
    }

    pub(super) fn has(&self, any_of: &[Attribute]) -> bool {
        any_of.iter().any(|&attribute| self.column(attribute).is_some())
    }

    pub(super) fn unignored(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().positions(|column| !column.is_ignored)
    }

    /// An error about the table's columns.
    pub(super) fn header_error(&self, message: impl Into<String>, hint: &str) -> ReadError {
        Row { sheet: self, cells: &self.header }.error(message.into() + "\nhelp: " + hint)
    }

    /// Visits the rows that hold data, and gives the captions of those that sum them up.
    pub(super) fn rows(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), ReadError>,
    ) -> Result<Vec<String>, ReadError> {
        let (domain, mut captions) = (self.column(Attribute::Domain), Vec::new());
        let problem = self.column(Attribute::Problem).unwrap_or(usize::from(domain == Some(0)));
        let start = |row: &StringRecord| row.position().map(csv::Position::byte);
        let width =
            self.columns.iter().rposition(|column| !column.title.is_empty()).unwrap_or(0) + 1;
        let mut reader = records(&self.source.text, self.separator);
        let mut cells = StringRecord::new();
        while reader.read_record(&mut cells).map_err(std::io::Error::from)? {
            let Some(first) = filled(&cells).next() else { continue };
            let is_remark = first.starts_with('#') && filled(&cells).count() < width;
            let is_rule =
                filled(&cells).all(|cell| cell.bytes().all(|byte| b"-=:`".contains(&byte)));
            let is_header = start(&cells) <= start(&self.header) || cells == self.header;
            if is_remark || is_rule || is_header {
                continue;
            }
            let row = Row { sheet: self, cells: &cells };
            // A domain may be called `sum` too, but then the task beside it has a name.
            let (task, domain) = (row.text(problem), domain.map_or("", |it| row.text(it)));
            let task = if task.is_empty() { first } else { task };
            let domain = if task.contains(char::is_alphabetic) { "" } else { domain };
            if let Some(caption) = [task, domain].into_iter().find(|cell| is_caption(cell)) {
                captions.push(caption.to_owned());
                continue;
            }
            if cells.len() < width || cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                let message = format!("the header has {width} cells, this row {}", cells.len());
                return Err(row.error(message));
            }
            visit(row)?;
        }
        Ok(captions)
    }

    /// The mark that the table's numbers show, or else that its separator implies.
    fn find_decimal_mark(&self) -> Result<Option<DecimalMark>, ReadError> {
        let (mut shown, mut any_comma) = (BTreeSet::new(), false);
        self.rows(|row| {
            for cell in filled(row.cells).filter(|cell| cell.as_bytes()[0].is_ascii_digit()) {
                any_comma |= cell.contains(',');
                shown.extend(DecimalMark::shown_by(cell));
            }
            Ok(())
        })?;
        Ok(match shown.into_iter().at_most_one() {
            Ok(None) if !any_comma => Some(DecimalMark::Point),
            Ok(None) if self.separator == b';' => Some(DecimalMark::Comma),
            mark => mark.ok().flatten(),
        })
    }
}

impl Column {
    fn new(title: &str, options: &Options) -> Self {
        let setting = title.split_once(':').and_then(|(kind, _)| meaning(kind, &SETTINGS));
        let field = options.field(title).filter(|it| setting.is_none() || it.name.is_none());
        let field = field.or(setting.map(Field::of));
        let is_ignored = options.ignores(title) || (field.is_none() && is_any_of(title, &REMARKS));
        Self { title: title.to_owned(), field, is_ignored }
    }
}

impl Row<'_> {
    pub(super) fn text(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        // A space after the separator hides the quotes from the CSV parser.
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
    }

    /// Whether the cell says nothing: it is empty, `NA` or the like.
    pub(super) fn is_blank(&self, column: usize) -> bool {
        is_blank(self.text(column))
    }

    pub(super) fn number(&self, column: usize) -> Result<f64, ReadError> {
        self.read(column, |parse| parse(self.text(column)))
    }

    /// Lends the table's way to parse numbers, and puts an error under the column.
    pub(super) fn read<T>(
        &self,
        column: usize,
        read: impl FnOnce(&dyn Fn(&str) -> Result<f64, String>) -> Result<T, String>,
    ) -> Result<T, ReadError> {
        let value = read(&|digits| numbers::parse(digits, self.sheet.decimal_mark));
        value
            .map_err(|it| self.error(format!("under `{}`, {it}", self.sheet.columns[column].title)))
    }

    /// An error in this row. Its message may end in a line of help.
    pub(super) fn error(&self, message: impl AsRef<str>) -> ReadError {
        let mut parts = message.as_ref().split("\nhelp: ");
        let diagnostic = Diagnostic::new(self.line(), parts.next().unwrap_or_default());
        parts.fold(diagnostic, Diagnostic::hint).locate(self.sheet.source).into()
    }

    fn line(&self) -> bdl_source::Span {
        let text = &self.sheet.source.text;
        let after_previous = self.cells.position().map_or(0, |at| at.byte() as usize);
        let rest = text[after_previous..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        start..start + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }
}

/// Whether a cell is a caption, as `Total:` and `IPC score (30)` are, and no task's name.
fn is_caption(cell: &str) -> bool {
    let text = cell.split('(').next().unwrap_or(cell).trim_end_matches([' ', ':']);
    let sums_up = |word| is_any_of(word, &SUMMARY_WORDS);
    let mut words = text.split([' ', '_', '-', '.']).filter(|word| !word.is_empty());
    match text.contains(' ') {
        _ if text.contains([':', '/']) || words.clone().next().is_none() => false,
        true if words.clone().any(sums_up) => true,
        _ => words.all(|word| sums_up(word) || is_any_of(word, &WEAK_SUMMARY_WORDS)),
    }
}

/// The first row that names several attributes, or else the first that spans the whole table.
fn find_header<'a>(sample: &'a [StringRecord], options: &Options) -> Option<&'a StringRecord> {
    let known = |row| filled(row).filter_map(|title| Column::new(title, options).field).count();
    let widths = sample.iter().map(|row| filled(row).count()).sorted().collect_vec();
    let usual_width = *widths.get(widths.len() / 2)?;
    // The corner above the task names may be empty.
    let width = |row: &StringRecord| filled(row).count() + usize::from(row[0].trim().is_empty());
    let by_names = sample.iter().find(|row| known(row) > 2);
    by_names.or_else(|| sample.iter().find(|row| width(row) >= usual_width))
}

fn filled(row: &StringRecord) -> impl Iterator<Item = &str> {
    row.iter().map(str::trim).filter(|cell| !cell.is_empty())
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}
