//! Numbers as spreadsheets write them, with either decimal mark and with thousands set apart.

/// The character before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    /// The mark that a cell must have been written with. `1,234` and `12` show none.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        if !cell.contains(['.', ',']) {
            return None;
        }
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    fn parse(self, cell: &str) -> Option<f64> {
        let (mark, separator) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let unsigned = cell.strip_prefix(['-', '−']);
        let digits = unsigned.unwrap_or(cell);
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
            return None;
        }
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let separators = [separator, ' ', '\u{a0}', '\u{202f}', '\''];
        let value: f64 = if whole.contains(separators) {
            let mut groups = whole.split(separators);
            let first = groups.next()?;
            if first.len() > 3 || first.starts_with('0') || groups.any(|group| group.len() != 3) {
                return None;
            }
            format!("{}.{fraction}", whole.replace(separators, "")).parse().ok()?
        } else if self == Self::Comma {
            digits.replace(',', ".").parse().ok()?
        } else {
            digits.parse().ok()?
        };
        Some(if unsigned.is_some() { -value } else { value })
    }
}

/// The number in a cell, in a table that uses `mark`, or that does not show which it uses.
pub(super) fn parse(cell: &str, mark: Option<DecimalMark>) -> Result<f64, String> {
    if let Some(value) = mark.and_then(|mark| mark.parse(cell)) {
        return Ok(value);
    }
    match (DecimalMark::Point.parse(cell), DecimalMark::Comma.parse(cell)) {
        (Some(a), Some(b)) if a != b => Err(format!(
            "`{cell}` may have decimals or thousands\n\
             help: say which with --decimal-mark point or --decimal-mark comma"
        )),
        (a, b) => a.or(b).ok_or_else(|| format!("`{cell}` is not a number")),
    }
}

#[test]
fn only_a_lone_group_of_three_digits_is_ambiguous() {
    for cell in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "1,2345E+03"] {
        assert_eq!(parse(cell, None), Ok(1234.5), "{cell}");
    }
    assert_eq!(parse("0,125", None), Ok(0.125));
    assert!(parse("1,234", None).unwrap_err().contains("decimals or thousands"));
    assert_eq!(parse("1.234", Some(DecimalMark::Comma)), Ok(1234.0));
    assert!(parse("1,23,4", None).unwrap_err().contains("not a number"));
}
