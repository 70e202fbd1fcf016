"""`python -m tests.line_coverage COMMAND...` runs COMMAND, writes `.coverage`, and prints the coverage report."""

import sys
from pathlib import Path

from coverage import Coverage

import sergeant
import sergeant_workers
from tests.line_coverage.recorder import record_lines

if __name__ == "__main__":
    packages = (sergeant, sergeant_workers)
    source_paths = [path for package in packages for path in Path(package.__file__).parent.rglob("*.py")]
    exit_status, lines = record_lines(sys.argv[1:] or sys.exit(__doc__), source_paths)
    coverage = Coverage()
    coverage.erase()
    coverage.get_data().add_lines(lines)
    coverage.report(show_missing=True, skip_covered=True, skip_empty=True, precision=1)
    sys.exit(exit_status)
