//! The numbers that stand for names once a task has been read.

/// The number of an object in [`Problem::objects`](crate::Problem::objects). Constants come first.
pub type ObjectId = u32;

/// The number of a type in [`Domain::types`](crate::Domain::types).
pub type TypeId = u32;
