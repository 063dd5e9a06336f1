//! Lab's `properties`: one JSON object from run name to attributes.
//!
//! A million runs are most of a gigabyte, and Python writes `NaN` and `Infinity`, which are not
//! JSON. So the file is cut into small objects of whole runs, in which those words become `null`.

use std::{borrow::Cow, collections::BTreeMap, fmt, io::BufRead, path::Path};

use bdl_runs::Outcome;
use bdl_source::Source;
use serde::{
    Deserialize,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;

use super::{
    ReadError, Reader,
    attribute::{Attribute, Number, Word, stands_for},
    record::Record,
    unreadable,
};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// Small enough to be parsed from the processor's cache.
const PIECE_BYTES: usize = 1 << 16;

pub(super) fn read(
    path: &Path,
    mut file: impl BufRead,
    reader: &mut Reader<'_>,
) -> Result<(), ReadError> {
    if file.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        file.consume(BYTE_ORDER_MARK.len());
    }
    let mut cutter = Cutter::default();
    let mut lines_before = 0;
    loop {
        let more = cutter.next_piece(&mut file).map_err(|error| unreadable(path, error))?;
        let text = Source::decode("", &cutter.piece).text;
        let mut json = serde_json::Deserializer::from_str(&text);
        let parsed = de::Deserializer::deserialize_map(&mut json, Runs(reader));
        if let Err(error) = parsed.and_then(|()| json.end()) {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            let cause = if error.is_eof() { "the file is cut off" } else { message };
            let line = lines_before + error.line();
            return Err(ReadError::Content(format!("{}:{line}: {cause}", path.display())));
        }
        if !more {
            return Ok(());
        }
        lines_before += cutter.piece.iter().filter(|&&byte| byte == b'\n').count();
        cutter.piece.clear();
        cutter.piece.push(b'{');
    }
}

/// Follows just enough of JSON to know where a run ends and what is inside a string.
#[derive(Default)]
struct Cutter {
    piece: Vec<u8>,
    depth: isize,
    place: Place,
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Between,
    InString,
    AfterBackslash,
    InNonFinite,
}

impl Cutter {
    /// Completes `piece`, and says whether another follows.
    fn next_piece(&mut self, file: &mut impl BufRead) -> std::io::Result<bool> {
        loop {
            let bytes = file.fill_buf()?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let cut = self.scan(bytes);
            let used = cut.unwrap_or(bytes.len());
            file.consume(used);
            if cut.is_some() {
                return Ok(true);
            }
        }
    }

    /// Copies bytes into the piece. If that completes it, says how many were used.
    fn scan(&mut self, bytes: &[u8]) -> Option<usize> {
        let (mut copied, mut at) = (0, 0);
        loop {
            let rest = bytes[at..].iter();
            let skipped = match self.place {
                Place::Between => rest.take_while(|byte| !is_structural(**byte)).count(),
                Place::InString => rest.take_while(|byte| !matches!(byte, b'"' | b'\\')).count(),
                Place::AfterBackslash => 0,
                Place::InNonFinite => {
                    let letters = rest.take_while(|byte| byte.is_ascii_alphabetic()).count();
                    copied = at + letters;
                    letters
                }
            };
            at += skipped;
            let Some(&byte) = bytes.get(at) else { break };
            match (self.place, byte) {
                (Place::InNonFinite, _) => {
                    self.place = Place::Between;
                    continue;
                }
                (Place::InString, b'"') => self.place = Place::Between,
                (Place::InString, _) => self.place = Place::AfterBackslash,
                (Place::AfterBackslash, _) | (_, b'"') => self.place = Place::InString,
                (_, b'{' | b'[') => self.depth += 1,
                (_, b'}' | b']') => self.depth -= 1,
                (_, b'N' | b'I') => {
                    self.piece.extend_from_slice(&bytes[copied..at]);
                    self.piece.pop_if(|last| *last == b'-');
                    self.piece.extend_from_slice(b"null");
                    self.place = Place::InNonFinite;
                    continue;
                }
                _ if self.depth == 1 && self.piece.len() + at - copied >= PIECE_BYTES => {
                    self.piece.extend_from_slice(&bytes[copied..at]);
                    self.piece.push(b'}');
                    return Some(at + 1);
                }
                _ => {}
            }
            at += 1;
        }
        self.piece.extend_from_slice(&bytes[copied..]);
        None
    }
}

fn is_structural(byte: u8) -> bool {
    matches!(byte, b'"' | b'{' | b'}' | b'[' | b']' | b',' | b'N' | b'I')
}

/// Serde borrows a `Cow` only as a field.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Runs<'a, 'b>(&'a mut Reader<'b>);

impl<'de> Visitor<'de> for Runs<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object of runs")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut runs: M) -> Result<(), M::Error> {
        while let Some(Key(name)) = runs.next_key()? {
            let record = runs.next_value_seed(Attributes(self.0))?;
            self.0.add(record).map_err(|cause| de::Error::custom(format!("`{name}`: {cause}")))?;
        }
        Ok(())
    }
}

struct Attributes<'a, 'b>(&'a Reader<'b>);

impl<'de> DeserializeSeed<'de> for Attributes<'_, '_> {
    type Value = Record;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Record, D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Attributes<'_, '_> {
    type Value = Record;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the attributes of a run, as in Lab's `properties`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut attributes: M) -> Result<Record, M::Error> {
        let mut record = Record::default();
        let mut rejected = false;
        let (mut costs, mut times) = (Value::Null, Value::Null);
        while let Some(Key(name)) = attributes.next_key()? {
            let attribute = Attribute::named(&name, self.0.options);
            let is_taken = |&attribute: &_| record.has(attribute) && stands_for(&name).is_some();
            match (attribute.filter(|attribute| !is_taken(attribute)), &*name) {
                (Some(attribute), _) => set(&mut record, attribute, attributes.next_value()?)
                    .map_err(|value| de::Error::custom(format!("`{name}` cannot be {value}")))?,
                (None, "factors") => record.factors = settings(attributes.next_value()?),
                (None, "parameters") => record.parameters = settings(attributes.next_value()?),
                (None, "cost:all") => costs = attributes.next_value()?,
                (None, "times:all") => times = attributes.next_value()?,
                (None, "unexplained_errors") => rejected = val_failed(&attributes.next_value()?),
                (None, _) => drop(attributes.next_value::<IgnoredAny>()?),
            }
        }
        if record.word(Word::Domain).is_none() {
            return Err(de::Error::custom("the run has no `domain`"));
        }
        if let Some(cost) = self.0.options.plans_until.and_then(|it| best_by(it, &costs, &times)) {
            record.set_number(Attribute::Number(Number::Cost), cost);
        }
        if rejected {
            record.set_word(Word::Outcome, Outcome::InvalidPlan.to_string());
        }
        Ok(record)
    }
}

/// Gives back a value that the attribute cannot have.
fn set(record: &mut Record, attribute: Attribute, value: Value) -> Result<(), Value> {
    match (attribute, value) {
        (_, Value::Null) => {}
        (Attribute::Word(word), value) => record.set_word(word, text(value)),
        (_, value) => {
            let number = match &value {
                Value::Bool(flag) => Some(f64::from(*flag)),
                Value::String(digits) => digits.trim().parse().ok(),
                other => other.as_f64(),
            };
            record.set_number(attribute, number.ok_or(value)?);
        }
    }
    Ok(())
}

/// The cost of the cheapest plan that an anytime planner had after some seconds.
fn best_by(seconds: f64, costs: &Value, times: &Value) -> Option<f64> {
    let plans = costs.as_array()?.iter().zip(times.as_array()?);
    let in_time = plans.filter(|(_, time)| time.as_f64().is_some_and(|time| time <= seconds));
    in_time.filter_map(|(cost, _)| cost.as_f64()).reduce(f64::min)
}

fn settings(value: Value) -> BTreeMap<String, String> {
    let Value::Object(settings) = value else { return BTreeMap::new() };
    settings.into_iter().map(|(name, value)| (name, text(value))).collect()
}

fn text(value: Value) -> String {
    match value {
        Value::String(text) if text.trim().len() == text.len() => text,
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// Lab counts a run as solved once its log states a cost. If VAL then refuses the plan, the only
/// trace is the Python exception among the run's errors.
fn val_failed(errors: &Value) -> bool {
    let mut lines = errors.as_array().into_iter().flatten().filter_map(Value::as_str);
    lines.any(|line| line.contains("validate'") && line.contains("returned non-zero exit status"))
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn non_finite_words_become_null_wherever_a_buffer_ends() {
        let json = br#"{"NaN \" I\\": [NaN, -Infinity, -1E3], "b": Infinity}"#;
        for capacity in 1..json.len() {
            let mut cutter = Cutter::default();
            assert!(
                !cutter.next_piece(&mut BufReader::with_capacity(capacity, &json[..])).unwrap()
            );
            assert_eq!(cutter.piece, br#"{"NaN \" I\\": [null, null, -1E3], "b": null}"#);
        }
    }
}
