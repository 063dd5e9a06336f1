//! An attribute as it is declared, in `bdl.toml` or built in.

use std::sync::LazyLock;

use bdl_stats::{Aggregate, Better, Over, Rules, Scale};
use serde::Deserialize;
use toml::Spanned;

/// A table under `attributes`. `docs/reference/attributes.md` explains the keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Declaration {
    /// An expression over other attributes.
    pub value: Option<Spanned<String>>,
    /// What the files may call it. The first that any run has counts.
    pub from: Option<Vec<String>>,
    pub(super) title: Option<String>,
    pub(super) heading: Option<String>,
    pub(super) description: Option<String>,
    pub(super) digits: Option<Digits>,
    aggregate: Option<Aggregate>,
    better: Option<Better>,
    scale: Option<Scale>,
    over: Option<Over>,
    zero: Option<Positive>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Digits(pub(super) usize);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number.is_normal() && number > 0.0)
            .then_some(Self(number))
            .ok_or("expected a number above 0")
    }
}

impl TryFrom<i64> for Digits {
    type Error = &'static str;

    fn try_from(digits: i64) -> Result<Self, Self::Error> {
        (0..=17).contains(&digits).then_some(Self(digits as usize)).ok_or("expected 0 to 17")
    }
}

/// In the order of the file.
static BUILT_IN: LazyLock<Vec<(String, Declaration)>> = LazyLock::new(|| {
    let tables: toml::Table = include_str!("built_in.toml").parse().expect("the file is TOML");
    let declared =
        |(name, table): (String, toml::Value)| (name, table.try_into().expect("the keys exist"));
    tables.into_iter().map(declared).collect()
});

impl Declaration {
    /// With what it leaves open taken from the built-in declaration for this name, if there is one.
    #[must_use]
    pub fn or_built_in(self, name: &str) -> Self {
        let fits = |pattern: &str| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => pattern == name,
        };
        let Some((_, usual)) = BUILT_IN.iter().find(|(pattern, _)| fits(pattern)) else {
            return self;
        };
        // Another value may well have another unit or meaning than these words say.
        let words = if self.value.is_some() { &Self::default() } else { usual };
        Self {
            from: self.from.or(usual.from.clone()),
            heading: self.heading.or(self.title.clone()).or(words.heading.clone()),
            title: self.title.or(usual.title.clone()),
            description: self.description.or(words.description.clone()),
            digits: self.digits.or(usual.digits),
            aggregate: self.aggregate.or(usual.aggregate),
            better: self.better.or(usual.better),
            scale: self.scale.or(usual.scale),
            over: self.over.or(usual.over),
            zero: self.zero.or(usual.zero),
            ..self
        }
    }

    pub(super) fn rules(&self) -> Rules {
        let aggregate = self.aggregate.unwrap_or_default();
        let is_share = matches!(aggregate, Aggregate::Mean | Aggregate::Percent);
        Rules {
            aggregate,
            better: self.better.unwrap_or_default(),
            scale: self.scale.unwrap_or(if is_share { Scale::Linear } else { Scale::Log }),
            over: self.over.unwrap_or_default(),
            zero: self.zero.map_or(1.0, |zero| zero.0),
        }
    }
}
