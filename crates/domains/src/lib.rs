//! The list of built-in domains.
