//! Solving, validating and describing single tasks.
