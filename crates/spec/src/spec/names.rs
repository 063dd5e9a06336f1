//! Parameters by their names: as users type them, in JSON, and in messages.

use bdl_source::closest;
use itertools::Itertools;
use serde_json::{Map, Value as Json};

use crate::{Param, Parameters, Spec};

/// Named values do not match a spec's params.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}\nhelp: {hint}")]
pub struct ParameterError {
    message: String,
    hint: String,
}

impl Spec {
    /// Reads the names and values of `NAME=VALUE` arguments. Each param must come once.
    pub fn from_pairs(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Parameters, ParameterError> {
        let mut values = vec![None; self.params.len()];
        for (name, text) in pairs {
            let (name, text) = (name.as_ref(), text.as_ref());
            let index = self.param_index(name)?;
            let ty = self.params[index].ty;
            let value = ty.parse(text).ok_or_else(|| {
                self.misuse(format!("`{name}` must be {}, not `{text}`", ty.noun()))
            })?;
            if values[index].replace(value).is_some() {
                return Err(self.misuse(format!("`{name}` is given twice")));
            }
        }
        values.iter().cloned().collect::<Option<_>>().ok_or_else(|| {
            let missing = self.params.iter().zip(&values).filter(|(_, value)| value.is_none());
            let missing = missing.map(|(param, _)| format!("`{}`", param.name)).join(", ");
            self.misuse(format!("no value for {missing}"))
        })
    }

    /// The position of the param with this name.
    pub fn param_index(&self, name: &str) -> Result<usize, ParameterError> {
        let names = || self.params.iter().map(|param| param.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            let mut error = self.misuse(format!("{} has no param `{name}`", self.name));
            if let Some(meant) = closest(name, names()) {
                error.hint = format!("did you mean `{meant}`?");
            }
            error
        })
    }

    /// Reads what [`Self::to_json`] writes.
    pub fn from_json(&self, object: &Map<String, Json>) -> Result<Parameters, ParameterError> {
        self.from_pairs(object.iter().map(|(name, value)| match value {
            Json::String(text) => (name, text.clone()),
            // JSON may use an exponent, which Rust never prints.
            Json::Number(number) if number.is_f64() => {
                (name, number.as_f64().unwrap_or_default().to_string())
            }
            other => (name, other.to_string()),
        }))
    }

    /// The parameters as a JSON object, by name.
    pub fn to_json(&self, parameters: &Parameters) -> Map<String, Json> {
        let named = self.params.iter().zip(parameters.iter());
        named.map(|(param, value)| (param.name.clone(), value.to_json())).collect()
    }

    /// The parameters as `bdl generate` takes them: `cars=3 ports=2`.
    pub fn describe(&self, parameters: &Parameters) -> String {
        self.describe_some(parameters, 0..self.params.len())
    }

    pub(crate) fn describe_some(
        &self,
        parameters: &Parameters,
        indices: impl Iterator<Item = usize>,
    ) -> String {
        let pair = |index: usize| {
            let value = parameters.get(index)?.to_string();
            let quoted = shlex::try_quote(&value).unwrap_or(value.as_str().into());
            Some(format!("{}={quoted}", self.params[index].name))
        };
        indices.filter_map(pair).join(" ")
    }

    fn misuse(&self, message: String) -> ParameterError {
        let usage = |param: &Param| format!("{}=<{}>", param.name, param.ty);
        let hint = match self.params.iter().map(usage).join(" ") {
            none if none.is_empty() => format!("{} takes no params", self.name),
            usage => format!("{} takes {usage}", self.name),
        };
        ParameterError { message, hint }
    }
}
