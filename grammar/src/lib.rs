//! The grammar and syntax tree of the `.bdl` language.
//!
//! [`parse`] is a pure function of the text. It knows the shape of statements and expressions;
//! names, types and the meaning of numbers are left to `bdl-spec`.

mod errors;
mod parse;
mod rules;
mod tree;

pub use parse::{parse, parse_expression};
pub use tree::{Expression, Form, Operator, Setting, Statement, StatementKind, Text, Token};
