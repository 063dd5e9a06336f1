//! Compiles the Rust code in the manual, and runs what needs no files.

#[cfg(doctest)]
#[doc = include_str!("../docs/guides/library.md")]
struct Library;
