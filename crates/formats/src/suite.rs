//! Benchmark folders.
