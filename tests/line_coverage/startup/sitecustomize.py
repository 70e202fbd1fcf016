"""Sets byte N of a source file's flag file when line N first runs. Python imports this module from PYTHONPATH."""

import mmap
import os
import sys

_FLAGS_DIRECTORY = os.environ["LINE_COVERAGE_DIRECTORY"]
_TOOL_ID = sys.monitoring.COVERAGE_ID

_flags_by_filename = {}


def _map_flags(filename):
    try:
        with open(_FLAGS_DIRECTORY + filename, "r+b") as file:  # noqa: PTH123 (pathlib would slow every start-up)
            return mmap.mmap(file.fileno(), 0, trackfd=False)
    except OSError:
        return None  # Only measured source files have a flag file.


def _on_code_start(code, _offset):
    if code.co_filename not in _flags_by_filename:
        _flags_by_filename[code.co_filename] = _map_flags(code.co_filename)
    if _flags_by_filename[code.co_filename] is not None:
        sys.monitoring.set_local_events(_TOOL_ID, code, sys.monitoring.events.LINE)
    return sys.monitoring.DISABLE


def _on_line(code, line_number):
    _flags_by_filename[code.co_filename][line_number] = 1
    return sys.monitoring.DISABLE


sys.monitoring.use_tool_id(_TOOL_ID, "line_coverage")
sys.monitoring.register_callback(_TOOL_ID, sys.monitoring.events.PY_START, _on_code_start)
sys.monitoring.register_callback(_TOOL_ID, sys.monitoring.events.LINE, _on_line)
sys.monitoring.set_events(_TOOL_ID, sys.monitoring.events.PY_START)
