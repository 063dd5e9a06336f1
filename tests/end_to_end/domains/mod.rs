//! Tests of the domains commands.
