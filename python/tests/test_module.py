"""The installed module, as the manual describes it."""

import os
import pickle
import re
import signal
import subprocess
import threading
from pathlib import Path

import bdl
import pytest

GUIDE = Path(__file__).with_name("datasets.md")


def test_the_guide_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)  # noqa: S102
        elif code.startswith("bdl "):
            subprocess.run(code, shell=True, check=True)
    assert names["task"].solve("lmcut").cost == 11
    assert len(names["train"]) == 100 and names["runs"][0]["solved"]


def test_the_command_builds_a_set(tmp_path):
    command = "bdl build gripper --time-limit 0.2s --wall-limit 5m --out bench"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("bench/gripper/p*.pddl"))) == 30


def test_a_wrong_plan_names_its_step_and_condition():
    task = pickle.loads(pickle.dumps(bdl.generate("gripper", n=2)))
    verdict = task.validate(["(move rooma roomb)", "(pick ball1 rooma left)"])
    assert not verdict and (verdict.step, verdict.condition) == (2, "(at-robby rooma)")
    assert pickle.loads(pickle.dumps(verdict)).condition == verdict.condition
    assert task.validate("no idea").verdict == "unchecked"


def test_a_solution_can_come_back_from_another_process():
    solution = pickle.loads(pickle.dumps(bdl.generate("gripper", n=2).solve("blind")))
    assert solution and solution.optimal and solution.cost == 5


def test_a_parameter_may_be_a_very_small_number():
    def problem(share):
        return bdl.generate("folding", nodes=6, folds=2, clockwise=share).problem

    assert problem(1e-5) == problem("0.00001")


def test_numeric_tasks_are_solved():
    task = bdl.generate("counters", counters=6, max_int=12)
    assert task.validate(task.solve().plan).valid
    assert task.solve("lmcut").outcome == "unsupported"


def test_errors_are_pythons():
    with pytest.raises(ValueError, match="did you mean `gripper`"):
        bdl.generate("griper", n=1)
    with pytest.raises(ValueError, match="never closed"):
        bdl.Task("(define", "")
    with pytest.raises(FileNotFoundError):
        bdl.Task.read("no.pddl", "such.pddl")
    with pytest.raises(TypeError):
        bdl.generate("gripper", n=1).validate(7)
    with pytest.raises(ValueError, match="give only 3 "):
        list(bdl.dataset("gripper", "train:5:n=1..3"))


def test_a_search_heeds_its_limits_and_ctrl_c():
    task = bdl.generate("blocksworld", n=30)
    assert task.solve("blind", time_limit=0.1).outcome == "out-of-time"
    assert task.solve("blind", memory_limit=30).outcome == "out-of-memory"
    # A background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread runs only if the search has released the interpreter's lock.
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        task.solve("blind", time_limit=60)
