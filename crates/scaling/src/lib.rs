//! The time scale, the smoothness penalty and difficulty estimates.
