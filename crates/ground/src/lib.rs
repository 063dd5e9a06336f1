//! Grounding of PDDL tasks.
