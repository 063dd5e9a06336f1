//! Features of planning tasks.
