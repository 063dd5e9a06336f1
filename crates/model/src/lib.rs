//! Censored regression.
//!
//! A run that is cut off gives a bound and no value, so least squares does not apply. This crate
//! fits `y = w · trend(x) + exp(v · noise(x)) · e` to values and bounds alike, and returns Gaussian
//! beliefs about `w` and `v` and the shape of `e`. It knows nothing of planners.
//!
//! The method is expectation propagation (Minka, 2001). Unlike a fit at the mode, it stays honest
//! where there are only bounds, and it yields for each measurement what the others predict of it,
//! so the noise is learned from errors that the trend had no chance to absorb.

mod covariance;
mod gaussian;
mod measurement;
mod noise;
mod normal;
mod regression;

pub use covariance::Covariance;
pub use gaussian::{Gaussian, dot};
pub use measurement::Measurement;
pub use noise::Shape;
pub use normal::{Normal, TINY};
pub use regression::{Fit, NoisePrior, Point, Weight, fit};
