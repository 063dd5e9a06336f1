//! Lab's `properties`: one JSON object from run name to attributes.
//!
//! A million runs are most of a gigabyte, and Python writes `NaN` and `Infinity`, which are not
//! JSON. So the file is cut into small objects of whole runs, in which those words become `""`.

use std::{borrow::Cow, collections::BTreeMap, fmt, io::BufRead, iter::repeat, path::Path};

use bdl_runs::{Forecast, Outcome};
use bdl_source::Source;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{
    Deserialize,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;

use super::{
    arff,
    attribute::{Attribute, Field},
    file::{ReadError, unreadable},
    logs::Logs,
    options::Options,
    reader::Reader,
    record::Record,
    unread::{is_about_validity, rejects_plan},
};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const IGNORE: &str = "help: --ignore-column NAME leaves an attribute unread";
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
    let (mut piece, mut lines_before) = (Vec::new(), 0);
    let (options, keys) = (reader.options, FxHashMap::default());
    let logs = Logs::of(path).filter(|_| options.wants_details);
    let mut attributes = Attributes { options, logs, keys };
    loop {
        let more = fill(&mut piece, &mut file).map_err(|error| unreadable(path, error))?;
        let text = Source::decode("", &piece).text;
        let mut json = serde_json::Deserializer::from_str(&text);
        let parsed = de::Deserializer::deserialize_map(&mut json, Runs(reader, &mut attributes));
        if let Err(error) = parsed.and_then(|()| json.end()) {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            let cause = if error.is_eof() { "the file is cut off" } else { message };
            let line = lines_before + error.line();
            return Err(ReadError::Content(format!("{}:{line}: {cause}", path.display())));
        }
        if !more {
            reader.found.titles.extend(attributes.keys.into_keys());
            return Ok(());
        }
        lines_before += piece.iter().filter(|&&byte| byte == b'\n').count();
        piece.clear();
        piece.push(b'{');
    }
}

/// Completes a piece, and says whether another follows. It follows just enough of JSON to know
/// where a run ends and what is inside a string.
fn fill(piece: &mut Vec<u8>, file: &mut impl BufRead) -> std::io::Result<bool> {
    let (mut at, mut depth, mut in_string) = (0, 0, false);
    let is_mark = |byte: &u8| matches!(byte, b'"' | b'\\' | b'{' | b'}' | b'N' | b'I');
    // Runs end in `},`, and no word does, so none is cut in half.
    while file.read_until(b'}', piece)? + file.read_until(b',', piece)? > 0 {
        while let Some(skipped) = piece[at..].iter().position(is_mark) {
            at += skipped;
            match piece[at] {
                b'"' => in_string = !in_string,
                b'\\' => at += usize::from(at + 1 < piece.len()),
                _ if in_string => {}
                b'{' => depth += 1,
                b'}' => depth -= 1,
                b'N' | b'I' => {
                    let letters = piece[at..].iter().take_while(|it| it.is_ascii_alphabetic());
                    let word = at - usize::from(piece[at - 1] == b'-')..at + letters.count();
                    let blank = b"\"\"".iter().chain(repeat(&b' '));
                    at = word.end - 1;
                    piece[word].iter_mut().zip(blank).for_each(|(old, new)| *old = *new);
                }
                _ => {}
            }
            at += 1;
        }
        at = piece.len();
        if depth == 1 && !in_string && at >= PIECE_BYTES && piece.pop_if(|it| *it == b',').is_some()
        {
            piece.push(b'}');
            return Ok(true);
        }
    }
    Ok(false)
}

/// Serde borrows a `Cow` only as a field.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Runs<'a, 'b>(&'a mut Reader<'b>, &'a mut Attributes<'b>);

impl<'de> Visitor<'de> for Runs<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object of runs")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut runs: M) -> Result<(), M::Error> {
        while let Some(Key(name)) = runs.next_key()? {
            let record = runs.next_value_seed(&mut *self.1)?;
            let added = self.0.add(record, false);
            added.map_err(|cause| de::Error::custom(format!("`{name}`: {cause}")))?;
        }
        Ok(())
    }
}

struct Attributes<'a> {
    options: &'a Options,
    logs: Option<Logs>,
    /// What each key is good for, as all runs have much the same keys.
    keys: FxHashMap<String, Use>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Use {
    field: Option<Field>,
    /// Its place among [`Options::attributes`].
    wanted: Option<usize>,
    /// Whether it seems to be about validity.
    is_suspect: bool,
    /// Whether it is one of those that only Lab's format has.
    is_special: bool,
}

impl Attributes<'_> {
    fn use_of(&mut self, key: &str) -> Use {
        if let Some(&known) = self.keys.get(key) {
            return known;
        }
        let options = self.options;
        let is_special = match key {
            "factors" | "parameters" | "cost:all" | "times:all" | "unexplained_errors" => true,
            Forecast::KEY => true,
            "run_dir" | "experiment_name" => self.logs.is_some(),
            "local_revision" | "global_revision" | "build_options" | "driver_options"
            | "component_options" | "command" => options.wants_details,
            _ => false,
        };
        let is_suspect = is_about_validity(key) && !options.ignores(key);
        let found = Use {
            field: options.field(key),
            wanted: options.attribute(key),
            is_suspect,
            is_special,
        };
        *self.keys.entry(key.to_owned()).or_insert(found)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Attributes<'_> {
    type Value = Record;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Record, D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for &mut Attributes<'_> {
    type Value = Record;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the attributes of a run, as in Lab's `properties`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut keys: M) -> Result<Record, M::Error> {
        let (mut record, options) = (Record::default(), self.options);
        let [mut costs, mut times, mut errors] = [const { Value::Null }; 3];
        let [mut run_dir, mut experiment, mut driver, mut components] =
            [const { String::new() }; 4];
        let mut rejection = None;
        while let Some(Key(name)) = keys.next_key()? {
            let usage = self.use_of(&name);
            if usage == Use::default() {
                keys.next_value::<IgnoredAny>()?;
                continue;
            }
            let value: Value = keys.next_value()?;
            if let Some(index) = usage.wanted {
                keep(&mut record, index, &value, options)
                    .map_err(|cause| de::Error::custom(format!("under `{name}`, {cause}")))?;
            }
            let wrong = |cause| de::Error::custom(format!("under `{name}`, {cause}\n{IGNORE}"));
            match (usage.field, &*name) {
                (Some(it), _) => set(&mut record, it, value, options).map_err(wrong)?,
                (None, Forecast::KEY) => {
                    record.details.forecast =
                        serde_json::from_value(value).map_err(|it| wrong(it.to_string()))?;
                }
                (None, "factors") => record.factors = settings(value),
                (None, "parameters") => record.parameters = settings(value),
                (None, "cost:all") => costs = value,
                (None, "times:all") => times = value,
                (None, "unexplained_errors") => errors = value,
                (None, "run_dir") => run_dir = text(value),
                (None, "experiment_name") => experiment = text(value),
                (None, "local_revision") => record.version.revision = text(value),
                (None, "global_revision") => record.version.commit = text(value),
                (None, "build_options") => record.version.build = joined(value, " "),
                (None, "command") => record.version.command = joined(value, " "),
                (None, "driver_options") => driver = joined(value, " "),
                (None, "component_options") => components = joined(value, " "),
                (None, _) if usage.is_suspect && rejects_plan(&name, &value, options) => {
                    rejection = Some(name.to_string());
                }
                (None, _) => {}
            }
        }
        if record.word(Attribute::Domain).is_none() {
            return Err(de::Error::custom("the run has no `domain`"));
        }
        if val_failed(&errors) {
            record.set_number(Field::of(Attribute::Invalid), 1.0, options);
        }
        if options.wants_details {
            record.details.log =
                self.logs.as_ref().and_then(|logs| logs.path(&run_dir, &experiment));
            record.details.error = Some(joined(errors, "\n")).filter(|errors| !errors.is_empty());
        }
        if !driver.is_empty() || !components.is_empty() {
            record.version.command =
                format!("fast-downward.py {driver} {{domain}} {{problem}} {components}");
        }
        if let Some(name) = rejection
            && record.outcome(options) == Ok(Some(Outcome::Solved))
        {
            return Err(de::Error::custom(format!(
                "the run is marked as solved, but `{name}` may say that its plan is invalid\n\
                 help: give --column 'valid={name}' or --ignore-column '{name}'"
            )));
        }
        let early = options.plans_until.and_then(|seconds| best_by(seconds, &costs, &times));
        if let Some(cost) = early.filter(|&cost| Some(cost) != record.number(Attribute::Cost)) {
            record.set_number(Field::of(Attribute::Cost), cost, options);
            record.set_number(Field::of(Attribute::Optimal), 0.0, options);
        }
        Ok(record)
    }
}

fn set(record: &mut Record, field: Field, value: Value, options: &Options) -> Result<(), String> {
    match value.as_f64().or(value.as_bool().map(f64::from)) {
        _ if field.attribute < Attribute::Solved => record.set_word(field, text(value)),
        Some(number) => record.set_number(field, number, options),
        None => record.set_text(field, &text(value), options, arff::number)?,
    }
    Ok(())
}

fn keep(record: &mut Record, index: usize, value: &Value, options: &Options) -> Result<(), String> {
    match value.as_f64().or(value.as_bool().map(f64::from)) {
        Some(number) => record.set_value(index, number),
        None => record.set_value_text(index, &text(value.clone()), options, arff::number)?,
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

/// The entries of a list as one text.
fn joined(value: Value, separator: &str) -> String {
    let Value::Array(entries) = value else { return text(value) };
    entries.into_iter().map(text).join(separator)
}

fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim().len() == text.len() => text,
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// Lab counts a run as solved once its log states a cost. If VAL then refuses the plan, the only
/// trace is among the run's errors: Python's exception for the command, or what VAL printed.
fn val_failed(errors: &Value) -> bool {
    const VERDICTS: [&str; 3] = ["Plan failed to execute", "Plan invalid", "Bad plan description"];
    let is_val = |command: &str| {
        let program = command.trim_start_matches(['\'', '"', '[']).split(['\'', '"', ' ']).next();
        let name = program.and_then(|program| Path::new(program).file_stem()).unwrap_or_default();
        ["val", "validate", "validator"].iter().any(|it| name.eq_ignore_ascii_case(it))
    };
    errors.as_array().into_iter().flatten().filter_map(Value::as_str).any(|error| {
        let failed = error.contains("returned non-zero exit status")
            && error.split("Command ").skip(1).any(is_val);
        failed || VERDICTS.iter().any(|verdict| error.contains(verdict))
    })
}
