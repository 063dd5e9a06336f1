//! One part of a dataset: its name, its size, and the parameters that its tasks have.

use std::{str::FromStr, sync::LazyLock};

use bdl_spec::{Parameters, Spec};
use itertools::Itertools;
use regex::Regex;

use crate::{
    Error, Result,
    domain::values::{Defaults, MOST_VALUES, values},
};

/// It is read from `NAME:COUNT:PARAMETER=VALUES`, with a colon or a comma before each further parameter.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Split {
    /// What its folder and its file are called.
    pub name: String,
    /// How many tasks it has.
    pub tasks: usize,
    /// Parameters with their values, as a sweep takes them. The others get small values that suit.
    pub values: Vec<(String, String)>,
}

impl FromStr for Split {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[:,]\s*(\w+)\s*=").expect("it is well formed"));
        let mut rest = NAME.split(text);
        let head = rest.next().and_then(|head| head.split_once(':'));
        let Some((name, Ok(tasks))) = head.map(|(name, count)| (name.trim(), count.trim().parse()))
        else {
            return Err("expected NAME:COUNT:PARAMETER=VALUES, such as train:1000:n=3..7".into());
        };
        let values = NAME
            .captures_iter(text)
            .zip(rest)
            .map(|(name, values)| (name[1].to_owned(), values.trim().to_owned()));
        Ok(Self { name: name.into(), tasks, values: values.collect() })
    }
}

impl Split {
    /// Each combination of its values that the spec allows.
    pub(super) fn space(&self, spec: &Spec) -> Result<Vec<Parameters>> {
        let Self { name, tasks, .. } = self;
        if name.is_empty()
            || !name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
            || *tasks == 0
        {
            return Err(Error::input(format_args!(
                "the split `{name}` needs a task, and a name of letters, digits, `-` and `_`"
            )));
        }
        let mut axes = Vec::new();
        for (parameter, text) in &self.values {
            let param = &spec.params()[spec.param_index(parameter)?];
            let values = values(text)?;
            if let Some(value) = values.iter().find(|value| param.ty.parse(value).is_none()) {
                return Err(Error::input(format_args!(
                    "`{parameter}` is of type {}, so it cannot be `{value}`",
                    param.ty
                )));
            }
            axes.push(values.into_iter().map(|value| (parameter.clone(), value)).collect_vec());
        }
        if axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.len())) > MOST_VALUES
        {
            return Err(Error::input(format_args!(
                "a split has at most {MOST_VALUES} combinations of values"
            )));
        }
        let defaults = Defaults::new(spec);
        let (allowed, refused): (Vec<_>, Vec<_>) = axes
            .into_iter()
            .multi_cartesian_product()
            .map(|given| defaults.complete(&[given]))
            .partition_result();
        match refused.into_iter().next() {
            Some(error) if allowed.is_empty() => Err(error),
            _ => Ok(allowed.concat().into_iter().unique().collect()),
        }
    }
}
