"""Generate, validate and solve planning tasks, and read the results of experiments."""

from bdl._native import (
    Solution,
    Task,
    Verdict,
    dataset,
    domains,
    generate,
    results,
)

__all__ = ["Solution", "Task", "Verdict", "dataset", "domains", "generate", "results"]
