//! Options that change the task before any search sees it.

mod h2;
mod transformation;

pub(crate) use transformation::Transformation;

/// They apply in this order.
pub(crate) const TRANSFORMATIONS: &[&Transformation] = &[&h2::H2];
