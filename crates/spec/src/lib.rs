//! Checked .bdl specs and their sequences.
