//! Compiles the Rust code in the manual, and runs what needs no files.

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;
