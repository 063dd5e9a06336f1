//! A method with its settings, as in `forest:label=time,backups=2`.

use std::{fmt, str::FromStr};

use itertools::Itertools;

use super::{METHODS, Method};
use crate::{Cedalion, Error, training::Weights};

/// A method, and a value for each of its settings.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(super) method: &'static Method,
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

impl Recipe {
    pub(super) fn new(method: &'static Method) -> Self {
        Self {
            method,
            values: method.settings.iter().map(|setting| setting.default.into()).collect(),
        }
    }

    pub(super) fn word(&self, setting: &Setting) -> &str {
        let index = self.method.settings.iter().position(|known| known.name == setting.name);
        &self.values[index.expect("a method lists the settings that it reads")]
    }

    pub(super) fn number<Number: FromStr>(&self, setting: &Setting) -> Number {
        self.word(setting).parse().ok().expect("values are checked when they are set")
    }

    pub(super) fn weights(&self) -> Weights {
        if self.word(&WEIGHTS) == "tasks" { Weights::Tasks } else { Weights::Domains }
    }

    fn set(&mut self, assignment: &str) -> Result<(), Error> {
        let Method { name: method, settings, .. } = self.method;
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let (name, value) = (name.trim(), value.trim());
        let Some(index) = settings.iter().position(|setting| setting.name == name) else {
            let known = settings.iter().map(|setting| setting.name).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(Error(format!("`{method}` has no setting `{name}`; it has {known}")));
        };
        let setting = settings[index];
        let is_valid = match setting.values {
            Values::Words(words) => words.contains(&value),
            Values::Whole(least, most) => value.parse().is_ok_and(|n| (least..=most).contains(&n)),
            Values::Real(least, most) => value.parse().is_ok_and(|x| (least..=most).contains(&x)),
        };
        if !is_valid && value != setting.default {
            return Err(Error(format!("`{name}` takes {}, not `{value}`", setting.values())));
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

impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let Some(method) = METHODS.iter().find(|method| method.name.eq_ignore_ascii_case(name))
        else {
            let names = METHODS.iter().map(|method| method.name).chain([Cedalion::NAME]);
            let help = match bdl_source::closest(name, names.clone()) {
                _ if name == Cedalion::NAME => {
                    return Err(Error(format!(
                        "`{name}` makes runs of its own, so results cannot judge it\nhelp: train \
                         it, and give the portfolio to `bdl run` as a --planner"
                    )));
                }
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the methods are {}", names.format(", ")),
            };
            return Err(Error(format!("unknown method `{name}`\nhelp: {help}")));
        };
        let mut recipe = Self::new(method);
        settings.split_terminator(',').try_for_each(|assignment| recipe.set(assignment))?;
        Ok(recipe)
    }
}

/// With every setting, so that the text means the same after a default has changed.
impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.method.name)?;
        for (index, (setting, value)) in self.method.settings.iter().zip(&self.values).enumerate() {
            write!(formatter, "{}{}={value}", if index == 0 { ':' } else { ',' }, setting.name)?;
        }
        Ok(())
    }
}
