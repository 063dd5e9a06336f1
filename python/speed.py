"""Times the installed module beside pypddl-datasets and VAL, whose `Validate` must be on the path."""

import importlib
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import bdl

PEER = "pypddl_datasets.generators.classical.autoscale"
# Each has our parameters, in the order in which the peer takes them.
CASES = {
    "blocksworld": {"n": 20},
    "logistics": {
        "num_cities": 5,
        "city_size": 4,
        "num_packages": 20,
        "num_airplanes": 2,
    },
    "miconic": {"floors": 30, "passengers": 20},
}


def per_second(count: int, job: Callable[[int], object]) -> float:
    """In CPU time, with that of child processes."""
    start = sum(os.times()[:4])
    for seed in range(count):
        job(seed)
    return count / (sum(os.times()[:4]) - start)


def compare(domain: str, parameters: dict[str, int], folder: Path) -> list[float]:
    peer = importlib.import_module(f"{PEER}.{domain}.generator")

    def generate(seed: int) -> bdl.Task:
        return bdl.generate(domain, seed=seed, **parameters)

    tasks = [generate(seed) for seed in range(10_000)]
    files = [folder / name for name in ("domain", "problem", "plan")]
    for file, text in zip(files, (tasks[0].domain, tasks[0].problem, tasks[0].witness)):
        file.write_text(text or "")
    return [
        per_second(20_000, lambda seed: generate(seed).witness),
        per_second(
            10_000, lambda seed: peer.make_problem(*parameters.values(), seed=seed)
        ),
        per_second(10_000, lambda at: tasks[at].validate(tasks[at].witness or "")),
        per_second(
            200, lambda _: subprocess.check_output(["Validate", *map(str, files)])
        ),
    ]


if __name__ == "__main__":
    print("| Domain | Tasks | pypddl-datasets | Validations | VAL |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, values in CASES.items():
            rates = compare(name, values, Path(scratch))
            print(f"| {name} |", " | ".join(f"{rate:,.0f}" for rate in rates), "|")
