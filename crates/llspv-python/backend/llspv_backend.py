"""Builds the wheel with maturin, after putting the native command where maturin takes it.

Maturin itself builds either a module or a command. `LLSPV_COMMAND` names a command that is
already built, such as that of `cargo xtask dist`.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

# `pyproject.toml` names the folder around this one as the wheel's data.
SCRIPTS = Path(__file__).parent / "data" / "scripts"


def build_command() -> str:
    """Builds the command, and returns its path."""
    cargo = "cargo build --release --locked --package llspv --bin llspv"
    printed = subprocess.check_output(
        [*cargo.split(), "--message-format=json-render-diagnostics"]
    )
    paths = (json.loads(line).get("executable") for line in printed.splitlines())
    return str(next(path for path in paths if path))


@contextmanager
def scripts() -> Iterator[Path]:
    """Makes the folder for the command, which maturin wants even for an archive of source."""
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    try:
        yield SCRIPTS
    finally:
        shutil.rmtree(SCRIPTS.parent)


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with scripts() as folder:
        shutil.copy(os.environ.get("LLSPV_COMMAND") or build_command(), folder)
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_sdist(
    sdist_directory: str, config_settings: dict[str, Any] | None = None
) -> str:
    with scripts():
        return maturin.build_sdist(sdist_directory, config_settings)
