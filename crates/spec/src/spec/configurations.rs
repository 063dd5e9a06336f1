//! The points of a spec's search space.

use itertools::Itertools;

use crate::{Attribute, Configuration, Real, Setting, Spec};

impl Spec {
    /// The usual first guess: the lowest bases and skew, the slopes nearest to 1, the first choices.
    pub fn lowest(&self) -> Configuration {
        Configuration(self.attributes.iter().map(|attribute| attribute.range.lowest()).collect())
    }

    /// A configuration in words: `cars: base 2, slope 1.5; kind: ring`.
    pub fn describe_configuration(&self, configuration: &Configuration) -> String {
        let describe = |(Attribute { name, range }, &setting): (&Attribute, &Setting)| {
            let (base, slope) = setting.line();
            let line = format!("{name}: base {base}, slope {}", Real::from_hundredths(slope));
            match (setting, range.value(setting)) {
                (_, Some(value)) => format!("{name}: {value}"),
                (Setting::Grid { skew, .. }, _) => format!("{line}, skew {skew}"),
                _ => line,
            }
        };
        self.attributes.iter().zip(&configuration.0).map(describe).join("; ")
    }

    pub(crate) fn allows(&self, Configuration(settings): &Configuration) -> bool {
        settings.len() == self.attributes.len()
            && self.attributes.iter().zip(settings).all(|(it, &setting)| it.range.allows(setting))
    }
}
