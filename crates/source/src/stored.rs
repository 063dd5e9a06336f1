//! The JSON files that `bdl` writes and reads back, each with the version of its format.

use std::fmt;

use serde::{
    Deserializer,
    de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor},
};

use crate::{Diagnostic, Source, SourceError};

/// A kind of stored file: one JSON object that states its version.
#[derive(Clone, Copy, Debug)]
pub struct StoredFormat {
    /// What messages call such a file, such as `portfolio`.
    pub noun: &'static str,
    /// The command that writes it.
    pub writer: &'static str,
    /// The field that holds the version.
    pub key: &'static str,
    /// The one version that this program writes and reads.
    pub version: u32,
}

impl StoredFormat {
    /// Reads a file. Another version is refused as such, whatever else has changed with it.
    pub fn parse<T: DeserializeOwned>(&self, source: &Source) -> Result<T, SourceError> {
        let Self { noun, writer, key, version } = *self;
        let mut stated = None;
        // The rest of the object is left unread, which is an error that says nothing.
        let _ = serde_json::Deserializer::from_str(&source.text)
            .deserialize_map(FindVersion { key, stated: &mut stated });
        if let Some(stated) = stated.filter(|&stated| stated != version) {
            let quoted = format!("\"{key}\"");
            let at = source.text.find(&quoted).unwrap_or(0);
            let message = format!("this {noun} has version {stated}, and this bdl reads {version}");
            let hint = format!("make it again with `{writer}`, or use the bdl that wrote it");
            return Err(Diagnostic::new(at..at + quoted.len(), message).hint(hint).locate(source));
        }
        serde_json::from_str(&source.text).map_err(|error| {
            let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            Diagnostic::new(at..at + 1, format!("cannot read the {noun}: {error}"))
                .hint(format!("`{writer}` writes {noun} files"))
                .locate(source)
        })
    }
}

/// Reads an object as far as its version.
struct FindVersion<'a> {
    key: &'a str,
    stated: &'a mut Option<u32>,
}

impl<'de> Visitor<'de> for FindVersion<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if name == self.key {
                *self.stated = Some(fields.next_value()?);
                break;
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn another_version_is_told_from_damage() {
        let format = StoredFormat { noun: "tally", writer: "bdl count", key: "v", version: 1 };
        let read = |text| match format.parse::<BTreeMap<String, u32>>(&Source::new("t", text)) {
            Ok(tally) => format!("{tally:?}"),
            Err(error) => error.to_string(),
        };
        assert_eq!(read(r#"{"v": 1, "a": 7}"#), r#"{"a": 7, "v": 1}"#);
        let newer = read(r#"{"a": {"v": 1}, "v": 2}"#);
        assert!(newer.starts_with("this tally has version 2, and this bdl reads 1"), "{newer}");
        let damaged = read("{\"v\": 1,\n \"a\": []}");
        assert!(damaged.starts_with("cannot read the tally") && damaged.contains("t:2:"));
    }
}
