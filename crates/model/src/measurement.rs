//! Values and bounds.

/// What was seen of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measurement {
    /// The value itself.
    Exactly(f64),
    /// Only that it is greater than this.
    Above(f64),
    /// Only that it is less than this.
    Below(f64),
}

impl Measurement {
    /// The same measurement of a value that is lower by `offset`.
    #[must_use]
    pub fn less(self, offset: f64) -> Self {
        match self {
            Self::Exactly(value) => Self::Exactly(value - offset),
            Self::Above(bound) => Self::Above(bound - offset),
            Self::Below(bound) => Self::Below(bound - offset),
        }
    }
}
