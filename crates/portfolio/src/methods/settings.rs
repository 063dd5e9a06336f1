//! What can be set about a method, and the values that it is given.

use std::{fmt, str::FromStr};

use itertools::Itertools;

use crate::{Error, training::Weights};

/// A value for each setting of a method.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    known: &'static [Setting],
    values: Vec<String>,
}

/// Something that can be set about a method.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// As it is typed.
    pub name: &'static str,
    /// Its value if it is not given. That may be a word where other values are numbers.
    pub default: &'static str,
    /// What it means.
    pub help: &'static str,
    pub(super) values: Values,
}

/// Ranges include both ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Values {
    Words(&'static [&'static str]),
    Whole(usize, usize),
    Real(f64, f64),
}

pub(super) const WEIGHTS: Setting = Setting {
    name: "weights",
    default: "domains",
    help: "what counts alike in training",
    values: Values::Words(&["domains", "tasks"]),
};

impl Settings {
    pub(super) fn new(known: &'static [Setting]) -> Self {
        Self { known, values: known.iter().map(|setting| setting.default.into()).collect() }
    }

    pub(super) fn word(&self, setting: &Setting) -> &str {
        let index = self.known.iter().position(|known| known.name == setting.name);
        &self.values[index.expect("a method lists the settings that it reads")]
    }

    pub(super) fn number<Number: FromStr>(&self, setting: &Setting) -> Number {
        self.word(setting).parse().ok().expect("values are checked when they are set")
    }

    pub(super) fn weights(&self) -> Weights {
        if self.word(&WEIGHTS) == "tasks" { Weights::Tasks } else { Weights::Domains }
    }

    /// Takes `NAME=VALUE` for a setting of this method.
    pub(super) fn set(&mut self, method: &str, assignment: &str) -> Result<(), Error> {
        let settings = self.known;
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let (name, value) = (name.trim(), value.trim());
        let Some(index) = settings.iter().position(|setting| setting.name == name) else {
            let known = settings.iter().map(|setting| setting.name).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(Error::Input(format!(
                "`{method}` has no setting `{name}`; it has {known}"
            )));
        };
        let setting = settings[index];
        let is_valid = match setting.values {
            Values::Words(words) => words.contains(&value),
            Values::Whole(least, most) => value.parse().is_ok_and(|n| (least..=most).contains(&n)),
            Values::Real(least, most) => value.parse().is_ok_and(|x| (least..=most).contains(&x)),
        };
        if !is_valid && value != setting.default {
            return Err(Error::Input(format!(
                "`{name}` takes {}, not `{value}`",
                setting.values()
            )));
        }
        self.values[index] = value.into();
        Ok(())
    }
}

impl Setting {
    /// What it takes, in words.
    pub fn values(&self) -> String {
        match self.values {
            Values::Words(words) => words.join(" or "),
            Values::Whole(least, most) => format!("a whole number from {least} to {most}"),
            Values::Real(least, most) => format!("a number from {least} to {most}"),
        }
    }
}

/// As they follow a method's name: `:label=time,backups=2`.
impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (setting, value)) in self.known.iter().zip(&self.values).enumerate() {
            write!(formatter, "{}{}={value}", if index == 0 { ':' } else { ',' }, setting.name)?;
        }
        Ok(())
    }
}
