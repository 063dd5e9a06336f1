//! The cache of planner runs.
