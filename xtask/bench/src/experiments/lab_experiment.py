"""Lab's side of `cargo xtask bench overhead`: RUNS runs of a planner that does nothing."""

import os

from lab.environments import LocalEnvironment  # type: ignore[import-untyped]
from lab.experiment import Experiment  # type: ignore[import-untyped]
from lab.parser import Parser  # type: ignore[import-untyped]


def main(runs: int, jobs: int) -> None:
    experiment = Experiment(path="lab", environment=LocalEnvironment(processes=jobs))
    for number in range(runs):
        run = experiment.add_run()
        run.add_resource("domain", "suite/lamps/domain.pddl", symlink=True)
        run.add_resource("problem", f"suite/lamps/p{number}.pddl", symlink=True)
        run.add_command(
            "solve",
            ["true", "{domain}", "{problem}"],
            time_limit=1800,
            memory_limit=3584,
        )
        run.set_property("id", ["nothing", "lamps", f"p{number}.pddl"])
    parser = Parser()
    parser.add_pattern("exit_code", r"solve exit code: (\d+)", file="driver.log")
    experiment.add_parser(parser)
    experiment.add_step("build", experiment.build)
    experiment.add_step("start", experiment.start_runs)
    experiment.add_step("parse", experiment.parse)
    experiment.add_fetcher(name="fetch")
    experiment.run_steps()


if __name__ == "__main__":
    main(int(os.environ["RUNS"]), int(os.environ["JOBS"]))
