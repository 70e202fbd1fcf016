"""Runs a command with `startup/sitecustomize.py` loaded, and reads the lines that it recorded."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

_MAX_LINE_COUNT = 10_000
_STARTUP_DIRECTORY = Path(__file__).parent / "startup"


def record_lines(command, source_paths):
    """Run `command`. Return its exit status, and the executed line numbers for each absolute path in `source_paths`."""
    with TemporaryDirectory(prefix="sergeant-coverage-") as directory:
        flag_paths = {str(path): Path(f"{directory}{path}") for path in source_paths}
        for flag_path in flag_paths.values():
            flag_path.parent.mkdir(parents=True, exist_ok=True)
            flag_path.write_bytes(bytes(_MAX_LINE_COUNT))
        environment = os.environ | {"LINE_COVERAGE_DIRECTORY": directory, "PYTHONPATH": str(_STARTUP_DIRECTORY)}
        exit_status = subprocess.run(command, env=environment).returncode
        return exit_status, {
            source: [number for number, flag in enumerate(flag_path.read_bytes()) if flag and number]
            for source, flag_path in flag_paths.items()
        }
