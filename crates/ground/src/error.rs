//! Why grounding ends without a task.

/// Why there is no ground task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GroundError {
    /// Grounding alone proves that there is no plan.
    #[error("the goal cannot be reached")]
    Unsolvable,
    /// The task has a feature, named in the plural, that [`Task`](crate::Task) cannot express.
    #[error("the embedded planners do not support {0}")]
    Unsupported(&'static str),
    /// One of the [`Limits`](crate::Limits) was reached.
    #[error("grounding reached its limit")]
    Limit,
}

pub(crate) type Result<T> = std::result::Result<T, GroundError>;
