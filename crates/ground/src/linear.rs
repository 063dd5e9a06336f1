//! Linear expressions over numbered fluents.

use std::hash::{Hash, Hasher};

/// Values that are nearer than this count as equal. It is far above the error of floating point,
/// and below any difference between decimals of six places.
pub const TOLERANCE: f64 = 1e-7;

/// A constant, which is NaN for want of a value, plus multiples of fluents.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    /// The value where all fluents are 0.
    pub constant: f64,
    /// Each fluent with its factor, which is not 0, in the order of the fluents.
    pub terms: Vec<(u32, f64)>,
}

/// That an expression is at least 0, or above it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inequality {
    /// The expression.
    pub surplus: Linear,
    /// Whether 0 is too little.
    pub is_strict: bool,
}

impl Linear {
    /// An expression without fluents.
    pub fn constant(constant: f64) -> Self {
        Self { constant, terms: Vec::new() }
    }

    /// One fluent.
    pub fn fluent(fluent: u32) -> Self {
        Self { constant: 0.0, terms: vec![(fluent, 1.0)] }
    }

    /// Its value, if it has no fluents.
    pub fn as_constant(&self) -> Option<f64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The factor of a fluent, which is 0 if it does not occur.
    pub fn factor(&self, fluent: u32) -> f64 {
        self.terms.binary_search_by_key(&fluent, |term| term.0).map_or(0.0, |at| self.terms[at].1)
    }

    /// The sum of this and a multiple of another.
    #[must_use]
    pub fn plus(mut self, factor: f64, other: &Self) -> Self {
        self.constant += factor * other.constant;
        for &(fluent, own) in &other.terms {
            match self.terms.binary_search_by_key(&fluent, |term| term.0) {
                Ok(at) => self.terms[at].1 += factor * own,
                Err(at) => self.terms.insert(at, (fluent, factor * own)),
            }
        }
        self.terms.retain(|term| term.1 != 0.0 && !self.constant.is_nan());
        self
    }

    /// A multiple of it.
    #[must_use]
    pub fn times(&self, factor: f64) -> Self {
        Self::default().plus(factor, self)
    }

    fn bits(&self) -> impl Iterator<Item = (u32, u64)> {
        let all = self.terms.iter().copied().chain([(u32::MAX, self.constant)]);
        all.map(|(fluent, number)| (fluent, (number + 0.0).to_bits()))
    }
}

impl Inequality {
    /// Whether it holds where its expression has this value. It never does at NaN.
    #[inline]
    pub fn holds_at(&self, surplus: f64) -> bool {
        surplus > if self.is_strict { TOLERANCE } else { -TOLERANCE }
    }
}

impl PartialEq for Linear {
    fn eq(&self, other: &Self) -> bool {
        self.bits().eq(other.bits())
    }
}

impl Eq for Linear {}

impl Hash for Linear {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().for_each(|term| term.hash(state));
    }
}
