//! Reading PDDL and validating plans.
