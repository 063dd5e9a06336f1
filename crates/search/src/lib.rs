//! The embedded planners.
