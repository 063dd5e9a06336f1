//! `set.json`.
