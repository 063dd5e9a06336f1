"""Maturin's build backend, which here also puts the `bdl` command into the wheel."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import maturin  # type: ignore[import-untyped]

SCRIPTS = Path("python/wheel/scripts")


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    arguments = shlex.split(os.environ.get("MATURIN_PEP517_ARGS", ""))
    profile = [word for word in arguments if word.startswith("--profile=")]
    cargo = "cargo build --locked --package bdl-python --features command --bin bdl-in-wheel"
    messages = subprocess.check_output(
        [*cargo.split(), "--message-format=json-render-diagnostics"]
        + (profile or ["--release"])
    )
    built = (json.loads(line).get("executable") for line in messages.splitlines())
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    shutil.copy(next(filter(None, built)), SCRIPTS / "bdl")
    return str(
        maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    )
