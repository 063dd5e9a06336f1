//! Which parts of which sequences form a set.
