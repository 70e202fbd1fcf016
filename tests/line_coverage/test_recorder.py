import signal
import sys

from tests.line_coverage.recorder import record_lines

PROGRAM = """\
import os, signal
if os.fork():
    os.wait()
elif False:
    unreachable = True
else:
    in_child = True
os.kill(os.getpid(), signal.SIGKILL)
after_kill = True
"""


def test_lines_are_recorded_in_forked_and_killed_processes(tmp_path):
    program, unused = tmp_path / "program.py", tmp_path / "unused.py"
    program.write_text(PROGRAM)

    exit_status, lines = record_lines([sys.executable, program], [program, unused])

    assert exit_status == -signal.SIGKILL
    assert lines == {str(program): [1, 2, 3, 4, 7, 8], str(unused): []}
