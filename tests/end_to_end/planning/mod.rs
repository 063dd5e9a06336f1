//! Tests of the planning commands.
