//! Building a benchmark set.
