//! Tests of the analysis commands.
