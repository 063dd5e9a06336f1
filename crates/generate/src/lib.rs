//! The generator trait, with shared random structures.
