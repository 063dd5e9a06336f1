//! Running planners on suites of tasks.
