//! CSV as people save it: any common separator, titles above the header, empty rows and totals.

use bdl_source::{Diagnostic, Source};
use csv::StringRecord;
use itertools::Itertools;

use super::{
    Options, ReadError,
    attribute::{Attribute, stands_for},
    numbers::{self, DecimalMark, NumberError},
};

/// Commas come last, as a table with another separator may be full of decimal commas.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// The header and the separator are found within this many rows.
const SAMPLE_ROWS: usize = 50;
#[rustfmt::skip]
const SUMMARY_ROWS: [&str; 17] = [
    "total", "totals", "grand total", "overall", "sum", "coverage", "solved", "count", "min", "max",
    "mean", "average", "avg", "median", "arithmetic mean", "geometric mean", "geomean",
];
const BLANKS: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "?"];

pub(super) struct Sheet<'a> {
    pub(super) source: &'a Source,
    pub(super) columns: Vec<Column>,
    header: StringRecord,
    separator: u8,
    decimal_mark: Option<DecimalMark>,
}

pub(super) struct Column {
    pub(super) title: String,
    pub(super) attribute: Option<Attribute>,
    /// Whether the title is not the attribute's usual name.
    is_stand_in: bool,
}

/// One row below the header.
pub(super) struct Row<'a> {
    sheet: &'a Sheet<'a>,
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
        let mut sheet = Self { source, columns, header, separator, decimal_mark: None };
        sheet.decimal_mark = match options.decimal_mark {
            None => sheet.find_decimal_mark()?,
            given => given,
        };
        Ok(sheet)
    }

    /// The column of an attribute, by its usual name if there are several.
    pub(super) fn column(&self, attribute: Attribute) -> Option<usize> {
        let columns = self.columns.iter().positions(|column| column.attribute == Some(attribute));
        columns.min_by_key(|&index| self.columns[index].is_stand_in)
    }

    /// An error about the table's columns.
    pub(super) fn header_error(&self, message: impl Into<String>, hint: &str) -> ReadError {
        let span = Row { sheet: self, cells: &self.header }.line();
        Diagnostic::new(span, message).hint(hint).locate(self.source).into()
    }

    /// Visits the rows that hold data.
    pub(super) fn rows(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let start = |row: &StringRecord| row.position().map(csv::Position::byte);
        let width =
            self.columns.iter().rposition(|column| !column.title.is_empty()).unwrap_or(0) + 1;
        let mut reader = records(&self.source.text, self.separator);
        let mut cells = StringRecord::new();
        while reader.read_record(&mut cells).map_err(std::io::Error::from)? {
            let Some(first) = filled(&cells).next() else { continue };
            let is_remark = first.starts_with('#') && filled(&cells).count() < width;
            // As in `Total:` or `Sum (30)`. A domain may have such a name too, but a name follows it.
            let caption = first.split('(').next().unwrap_or(first).trim_end_matches([' ', ':']);
            let is_summary = is_any_of(caption, &SUMMARY_ROWS)
                && !filled(&cells).nth(1).is_some_and(|next| next.contains(char::is_alphabetic));
            let is_rule =
                filled(&cells).all(|cell| cell.bytes().all(|byte| b"-=:`".contains(&byte)));
            let is_header = start(&cells) <= start(&self.header) || cells == self.header;
            if is_remark || is_summary || is_rule || is_header {
                continue;
            }
            let row = Row { sheet: self, cells: &cells };
            if cells.len() < width || cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                let message = format!("the header has {width} cells, this row {}", cells.len());
                return Err(row.error(message));
            }
            visit(row)?;
        }
        Ok(())
    }

    /// The mark that the table's numbers show, or else that its separator implies.
    fn find_decimal_mark(&self) -> Result<Option<DecimalMark>, ReadError> {
        let (mut points, mut commas, mut any_comma) = (false, false, false);
        self.rows(|row| {
            for cell in filled(row.cells).filter(|cell| cell.as_bytes()[0].is_ascii_digit()) {
                any_comma |= cell.contains(',');
                match DecimalMark::shown_by(cell) {
                    Some(DecimalMark::Point) => points = true,
                    Some(DecimalMark::Comma) => commas = true,
                    None => {}
                }
            }
            Ok(())
        })?;
        Ok(match (points, commas) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            (false, false) if !any_comma => Some(DecimalMark::Point),
            (false, false) if self.separator == b';' => Some(DecimalMark::Comma),
            _ => None,
        })
    }
}

impl Column {
    fn new(title: &str, options: &Options) -> Self {
        let lower = title.to_lowercase();
        let units = ["(s)", "[s]", "(sec)", "(seconds)", "_s", "_seconds", " name", "_name"];
        let bare = units.iter().find_map(|unit| lower.strip_suffix(unit)).unwrap_or(&lower);
        let name = bare.trim().replace([' ', '-'], "_");
        let attribute = Attribute::named(title, options).or(Attribute::named(&name, options));
        Self { title: title.to_owned(), attribute, is_stand_in: stands_for(&name).is_some() }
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
        is_any_of(self.text(column), &BLANKS)
    }

    /// The number in a cell, which may be followed by `s` for seconds.
    pub(super) fn number(&self, column: usize) -> Result<f64, ReadError> {
        let cell = self.text(column);
        let digits = cell.strip_suffix('s').unwrap_or(cell).trim_end();
        numbers::parse(digits, self.sheet.decimal_mark).map_err(|error| {
            let title = &self.sheet.columns[column].title;
            self.cell_error(column, |span| match error {
                NumberError::NotANumber => {
                    Diagnostic::new(span, format!("expected a number under `{title}`"))
                }
                NumberError::Ambiguous => {
                    Diagnostic::new(span, format!("`{cell}` may have decimals or thousands"))
                        .hint("say which with --decimal-mark point or --decimal-mark comma")
                }
            })
        })
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ReadError {
        Diagnostic::new(self.line(), message).locate(self.sheet.source).into()
    }

    fn cell_error(
        &self,
        column: usize,
        diagnostic: impl FnOnce(bdl_source::Span) -> Diagnostic,
    ) -> ReadError {
        let (text, line) = (&self.sheet.source.text, self.line());
        let earlier: usize = self.cells.iter().take(column).map(|cell| cell.len() + 1).sum();
        let from = text.ceil_char_boundary((line.start + earlier).min(line.end));
        let cell = self.text(column);
        let found = text[from..line.end].find(cell).map(|at| from + at..from + at + cell.len());
        diagnostic(found.unwrap_or(line)).locate(self.sheet.source).into()
    }

    fn line(&self) -> bdl_source::Span {
        let text = &self.sheet.source.text;
        let after_previous = self.cells.position().map_or(0, |at| at.byte() as usize);
        let rest = text[after_previous..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        start..start + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }
}

pub(super) fn is_any_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The first row that names several attributes, or else the first that spans the whole table.
fn find_header<'a>(sample: &'a [StringRecord], options: &Options) -> Option<&'a StringRecord> {
    let known = |row| filled(row).filter_map(|title| Column::new(title, options).attribute).count();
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
