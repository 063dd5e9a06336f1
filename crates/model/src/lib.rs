//! Censored regression.
