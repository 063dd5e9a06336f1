//! Exact numbers. In floating point, `floor(0.29 * 100)` is 28.

use std::{cmp::Ordering, fmt, str::FromStr};

/// A fraction in lowest terms, which holds any decimal of up to 18 digits exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Real {
    numerator: i64,
    /// Positive.
    denominator: i64,
}

/// Why a calculation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ArithmeticError {
    /// The result does not fit in 64 bits above and below the line.
    #[error("the result is too large")]
    Overflow,
    /// The divisor is zero.
    #[error("division by zero")]
    DivisionByZero,
    /// An int is raised to a negative int, which would not give an int.
    #[error("a negative exponent needs a real base, such as `2.0`")]
    NegativeExponent,
    /// A negative number is raised to a fraction.
    #[error("a negative number has no root")]
    RootOfNegative,
}

type Outcome = Result<Real, ArithmeticError>;

impl Real {
    /// The fraction `numerator / denominator`.
    pub fn new(numerator: i64, denominator: i64) -> Outcome {
        Self::reduced(numerator.into(), denominator.into())
    }

    pub(crate) fn from_hundredths(hundredths: i64) -> Self {
        Self::new(hundredths, 100).expect("reducing makes nothing larger")
    }

    /// The shortest decimal that reads as `value`, cut to 18 places. None if it is too large.
    pub(crate) fn nearest(value: f64) -> Option<Self> {
        value.to_string().parse().or_else(|_| format!("{value:.18}").parse()).ok()
    }

    /// The number above the line, which carries the sign.
    pub fn numerator(self) -> i64 {
        self.numerator
    }

    /// The number below the line, which is positive.
    pub fn denominator(self) -> i64 {
        self.denominator
    }

    /// The number itself, if it is whole.
    pub fn to_int(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    /// The number in floating point.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// The largest whole number that is not above this one.
    pub fn floor(self) -> i64 {
        self.to_int().unwrap_or_else(|| self.numerator.div_euclid(self.denominator))
    }

    /// The smallest whole number that is not below this one.
    pub fn ceil(self) -> i64 {
        self.to_int().unwrap_or_else(|| self.floor() + 1)
    }

    /// The nearest whole number. A half goes away from zero.
    pub fn round(self) -> i64 {
        let [numerator, denominator] = self.wide();
        ((2 * numerator + numerator.signum() * denominator) / (2 * denominator)) as i64
    }

    /// `floor(self * count)`, kept within the range of `usize`.
    pub fn floor_times(self, count: usize) -> usize {
        usize::try_from(self.times(count) / self.denominator as u128).unwrap_or(usize::MAX)
    }

    /// `ceil(self * count)`, kept within the range of `usize`.
    pub fn ceil_times(self, count: usize) -> usize {
        usize::try_from(self.times(count).div_ceil(self.denominator as u128)).unwrap_or(usize::MAX)
    }

    fn times(self, count: usize) -> u128 {
        self.numerator.max(0) as u128 * count as u128
    }

    /// `self + other`
    pub fn checked_add(self, other: Self) -> Outcome {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::reduced(a * d + c * b, b * d)
    }

    /// `self - other`
    pub fn checked_sub(self, other: Self) -> Outcome {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::reduced(a * d - c * b, b * d)
    }

    /// `self * other`
    pub fn checked_mul(self, other: Self) -> Outcome {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::reduced(a * c, b * d)
    }

    /// `self / other`
    pub fn checked_div(self, other: Self) -> Outcome {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::reduced(a * d, b * c)
    }

    /// `self ^ exponent`. A root is no fraction, and the digits of `1.1 ^ n` soon leave no room for
    /// calculating on. So a result that is neither whole nor a small fraction keeps nine digits.
    pub fn checked_pow(self, exponent: Self) -> Outcome {
        const SMALL: i64 = 1_000_000_000;
        if exponent.numerator < 0 {
            let inverse = Self::from(1).checked_div(self)?;
            return inverse.checked_pow(Self::from(0).checked_sub(exponent)?);
        }
        let exact = exponent.to_int().and_then(|exponent| {
            let power = |base: i64| base.checked_pow(exponent.try_into().ok()?);
            Some(Self { numerator: power(self.numerator)?, denominator: power(self.denominator)? })
        });
        let is_small =
            |it: &Self| (-SMALL..=SMALL).contains(&it.numerator) && it.denominator <= SMALL;
        if let Some(exact) = exact.filter(|it| it.denominator == 1 || is_small(it)) {
            return Ok(exact);
        }
        let near = self.to_f64().powf(exponent.to_f64());
        if near.is_nan() {
            return Err(ArithmeticError::RootOfNegative);
        }
        format!("{near:.8e}").parse().ok().and_then(Self::nearest).ok_or(ArithmeticError::Overflow)
    }

    /// Wide enough for a sum of two products.
    fn wide(self) -> [i128; 2] {
        [self.numerator.into(), self.denominator.into()]
    }

    fn reduced(mut numerator: i128, mut denominator: i128) -> Outcome {
        if denominator == 0 {
            return Err(ArithmeticError::DivisionByZero);
        }
        if denominator != 1 {
            let (mut divisor, mut rest) = (denominator, numerator);
            while rest != 0 {
                (divisor, rest) = (rest, divisor % rest);
            }
            let divisor = divisor.abs() * denominator.signum();
            numerator /= divisor;
            denominator /= divisor;
        }
        let narrow = |wide| i64::try_from(wide).map_err(|_| ArithmeticError::Overflow);
        Ok(Self { numerator: narrow(numerator)?, denominator: narrow(denominator)? })
    }

    /// Whether the decimal that Rust prints for [`Self::to_f64`] is exactly this number.
    pub(crate) fn survives_f64(self) -> bool {
        self.to_f64().to_string().parse() == Ok(self)
    }
}

impl From<i64> for Real {
    fn from(whole: i64) -> Self {
        Self { numerator: whole, denominator: 1 }
    }
}

impl Ord for Real {
    fn cmp(&self, other: &Self) -> Ordering {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A decimal where that is exact, and otherwise a fraction such as `1/3`.
impl fmt::Display for Real {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_int() {
            Some(whole) => whole.fmt(formatter),
            None if self.survives_f64() => self.to_f64().fmt(formatter),
            None => write!(formatter, "{}/{}", self.numerator, self.denominator),
        }
    }
}

/// A text is not a decimal or a fraction, or it has too many digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a number of at most 18 digits")]
pub struct NotANumber;

/// Reads `3`, `-0.25`, `10_000` and `1/3`.
impl FromStr for Real {
    type Err = NotANumber;

    fn from_str(text: &str) -> Result<Self, NotANumber> {
        let (decimal, divisor) = text.split_once('/').unwrap_or((text, "1"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NotANumber);
        }
        let digits: i128 = (whole.replace('_', "") + fraction).parse().map_err(|_| NotANumber)?;
        let divisor: u64 = divisor.parse().map_err(|_| NotANumber)?;
        let denominator = fraction
            .bytes()
            .try_fold(i128::from(divisor), |scale, _| scale.checked_mul(10))
            .filter(|_| digits != i128::MIN);
        Self::reduced(digits, denominator.ok_or(NotANumber)?).map_err(|_| NotANumber)
    }
}
