//! The grammar and syntax tree of the .bdl language.
