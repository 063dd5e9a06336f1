//! Tests of the built-in generators.
