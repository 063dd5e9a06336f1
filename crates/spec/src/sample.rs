//! Drawing configurations, and finding a small one that the spec does not exclude.

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Configuration, Excluded, Parameters, Range, Setting, Slopes, Spec, Track};

/// A spec that excludes this many draws leaves an optimiser nothing to work with.
const DRAWS: usize = 5000;
/// How many of an attribute's lowest bases are tried.
const LOW_BASES: usize = 100;

impl Spec {
    /// A configuration that is as near to [`Self::lowest`] as the spec's rules allow, with its
    /// sequence. If none is found, the error is that of the lowest.
    pub fn sample(
        &self,
        track: Track,
        length: usize,
    ) -> Result<(Configuration, Vec<Parameters>), Excluded> {
        let unfold = |configuration: Configuration| {
            self.sequence(&configuration, track, length).map(|tasks| (configuration, tasks))
        };
        let excluded = match unfold(self.lowest()) {
            Ok(sample) => return Ok(sample),
            Err(excluded) => excluded,
        };
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut draws = (0..DRAWS).filter_map(|_| unfold(self.draw(&mut random)).ok());
        let mut sample = draws.next().ok_or(excluded)?;
        for (index, attribute) in self.attributes.iter().enumerate() {
            let lower = attribute.range.toward_lowest(sample.0.0[index]).find_map(|setting| {
                let mut configuration = sample.0.clone();
                configuration.0[index] = setting;
                unfold(configuration).ok()
            });
            sample = lower.unwrap_or(sample);
        }
        Ok(sample)
    }

    /// A configuration drawn uniformly, except that a slope which may be off is so half the time.
    /// The spec's rules may exclude it.
    pub fn draw(&self, random: &mut impl Rng) -> Configuration {
        Configuration(self.attributes.iter().map(|it| it.range.draw(random)).collect())
    }
}

impl Range {
    /// One setting of [`Spec::draw`].
    pub fn draw(&self, random: &mut impl Rng) -> Setting {
        match self {
            Self::Linear { base, slope } => Setting::Linear {
                base: random.random_range(base.clone()),
                slope: slope.draw(random),
            },
            Self::Choice(values) => Setting::Choice(random.random_range(0..values.len())),
            Self::Grid { base, slope, skew } => Setting::Grid {
                base: random.random_range(base.clone()),
                slope: slope.draw(random),
                skew: random.random_range(skew.clone()),
            },
        }
    }

    /// Settings to try in place of `current`, the most welcome first.
    fn toward_lowest(&self, current: Setting) -> impl Iterator<Item = Setting> {
        let lowest = self.lowest();
        let bases = (lowest.line().0..=current.line().0).take(LOW_BASES);
        bases.flat_map(move |low| {
            [lowest, current].map(|mut setting| {
                if let Setting::Linear { base, .. } | Setting::Grid { base, .. } = &mut setting {
                    *base = low;
                }
                setting
            })
        })
    }
}

impl Slopes {
    fn draw(&self, random: &mut impl Rng) -> i64 {
        if self.may_be_off && random.random() {
            0
        } else {
            random.random_range(self.hundredths.clone())
        }
    }
}
