//! The attributes that the user asks for: where their values come from, and what `bdl.toml` says.

use std::{collections::BTreeMap, path::Path};

use bdl_formats::results::Options;
use bdl_planners::Config;
use bdl_report::{Declaration, Measure};
use bdl_runs::Results;
use bdl_source::{Diagnostic, closest};
use bdl_spec::Formula;
use bdl_stats::Aggregate;
use itertools::Itertools;
use serde::Deserialize;

use crate::{Error, Result};

/// The values of all runs, and what the files call them or the formula for them.
type Values = (Vec<Option<f64>>, Option<String>);

/// What `bdl.toml` says about reports.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Declarations {
    attributes: BTreeMap<String, Declaration>,
    /// What LaTeX shows in place of a name.
    pub(super) latex: BTreeMap<String, String>,
    #[serde(skip)]
    formulas: BTreeMap<String, Formula>,
}

impl Declarations {
    /// Reads the given file, or else `bdl.toml` in the working folder if that exists.
    pub(super) fn read(path: Option<&Path>) -> Result<Self> {
        let config = Config::read(path)?;
        let mut this: Self = config.tables()?;
        let texts =
            || this.attributes.iter().filter_map(|(name, it)| Some((name, it.value.as_ref()?)));
        for (name, text) in texts() {
            let formula = Formula::parse(text.get_ref()).map_err(
                |Diagnostic { message, hints, .. }| {
                    config
                        .error_at(text.span(), [message].into_iter().chain(hints).join("\nhelp: "))
                },
            )?;
            this.formulas.insert(name.clone(), formula);
        }
        for (name, text) in texts() {
            let mut inputs = this.formulas[name].names().iter().filter(|input| *input != name);
            if inputs.any(|input| this.reached_from(input).contains(&name.as_str())) {
                let error = format!("`{name}` is defined in terms of itself");
                return Err(config.error_at(text.span(), error).into());
            }
        }
        Ok(this)
    }

    /// The columns or Lab attributes that these attributes may need.
    pub(super) fn titles(&self, names: &[String]) -> Vec<String> {
        let names = names.iter().flat_map(|name| self.reached_from(name));
        names.flat_map(|name| self.titles_of(name)).unique().collect()
    }

    /// An attribute of a table that was read with `options`, which asked for its [`titles`](Self::titles).
    pub(super) fn measure(
        &self,
        name: &str,
        results: &Results,
        options: &Options,
    ) -> Result<Measure> {
        let mut found = BTreeMap::new();
        self.find(name, results, options, &mut found)?;
        let (values, source) = found.remove(name).expect("it was just found");
        let measure = Measure::new(name, self.declaration(name), results, values, source);
        let negative = measure.attribute.values().find(|&value| value < 0.0);
        match negative {
            Some(value) if measure.attribute.rules.aggregate == Aggregate::GeometricMean => {
                Err(Error::input(format_args!(
                    "`{name}` is {value} in a run, so it has no geometric mean\n\
                     help: give it another `aggregate` under [attributes.{name}] in bdl.toml"
                )))
            }
            _ => Ok(measure),
        }
    }

    /// Adds an attribute to those that are `found`, after all that it is derived from.
    fn find<'a>(
        &'a self,
        name: &'a str,
        results: &Results,
        options: &Options,
        found: &mut BTreeMap<&'a str, Values>,
    ) -> Result<()> {
        let formula = self.formulas.get(name);
        if formula.is_none_or(|formula| formula.names().iter().any(|input| input == name)) {
            found.insert(name, self.measured(name, results, options)?);
        }
        let Some(formula) = formula else { return Ok(()) };
        for input in formula.names() {
            if !found.contains_key(input.as_str()) {
                self.find(input, results, options, found)?;
            }
        }
        let inputs = formula.names().iter().map(|input| &found[input.as_str()].0).collect_vec();
        let value = |run: usize| formula.value(inputs.iter().map(|values| values[run]));
        let values = (0..results.all_runs().len()).map(value).collect();
        let text =
            self.attributes[name].value.as_ref().map(|text| text.get_ref().trim().to_owned());
        found.insert(name, (values, text));
        Ok(())
    }

    /// The values that the results have under a name.
    fn measured(&self, name: &str, results: &Results, options: &Options) -> Result<Values> {
        let column = |title: String| {
            let index = options.attribute(&title)?;
            let value = |run| results.details(run).values.get(index).copied().flatten();
            Some(((0..results.all_runs().len()).map(value).collect(), Some(title)))
        };
        let of_title =
            |title: String| Measure::known_values(&title, results).or_else(|| column(title));
        let mut candidates = self.titles_of(name).into_iter().filter_map(of_title);
        candidates.find(|(values, _)| values.iter().any(Option::is_some)).ok_or_else(|| {
            let in_files = results.measure_names().titles.iter();
            let known = in_files.chain(self.attributes.keys()).filter(|known| *known != name);
            let help = match closest(name, known.map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "a planner's `patterns` read a figure from its logs, and `value` under \
                         [attributes] derives one"
                    .to_owned(),
            };
            Error::input(format_args!("no run has a value for `{name}`\nhelp: {help}"))
        })
    }

    fn declaration(&self, name: &str) -> Declaration {
        self.attributes.get(name).cloned().unwrap_or_default().or_built_in(name)
    }

    fn titles_of(&self, name: &str) -> Vec<String> {
        self.declaration(name).from.unwrap_or_else(|| vec![name.to_owned()])
    }

    /// An attribute, those in its formula, those in theirs, and so on.
    fn reached_from<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let (mut reached, mut next) = (vec![name], 0);
        while let Some(&name) = reached.get(next) {
            for input in self.formulas.get(name).into_iter().flat_map(Formula::names) {
                if !reached.contains(&input.as_str()) {
                    reached.push(input);
                }
            }
            next += 1;
        }
        reached
    }
}
