//! Scores and statistical tests.
