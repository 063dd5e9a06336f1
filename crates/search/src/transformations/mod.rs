//! Options that change the task before any search sees it.

mod transformation;

pub(crate) use transformation::Transformation;

/// They apply in this order.
pub(crate) const TRANSFORMATIONS: &[&Transformation] = &[];
