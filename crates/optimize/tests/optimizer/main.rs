//! The optimiser through its public interface, on planners whose truth is known.

mod contract;
mod forecasts;
mod tuning;
mod world;
