import subprocess
import sys


def test_help_lists_every_command_without_loading_any():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sergeant.cli", "--help"], capture_output=True, text=True
    )
    listed = [line.split(maxsplit=1) for line in result.stdout.partition("Commands:\n")[2].splitlines()]
    assert {"serve", "web", "worker", "new-bot", "bot", "verify"} <= {columns[0] for columns in listed}
    assert not {"redis", "numba", "flask", "celery"} & set(result.stderr.split())
