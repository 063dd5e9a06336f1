//! Tests of the build commands.
