//! Planner runs on local workers or Slurm.
