//! The parser and the [`Rule`]s that pest makes of `bdl.pest`.

#[derive(pest_derive::Parser)]
#[grammar = "bdl.pest"]
pub(crate) struct Grammar;
