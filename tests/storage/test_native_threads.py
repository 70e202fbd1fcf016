"""SQL calls under gevent, as a web process makes them."""

import subprocess
import sys

_SCRIPT = """
from gevent import monkey
monkey.patch_all()
import sys, gevent
from sqlalchemy import text
from sergeant.storage.sql.engine import Database

database = Database(sys.argv[1])
def select_number(number):
    return database.run(lambda connection: connection.scalar(text("SELECT :n"), {"n": number}), timeout_s=30)
calls = [gevent.spawn(select_number, number) for number in range(300)]
assert [call.get() for call in calls] == list(range(300))

# The query ends only once the loop has run another greenlet.
gate = monkey.get_original("_thread", "allocate_lock")()
gate.acquire()
gevent.spawn_later(0.01, gate.release)
assert database.run(lambda connection: gate.acquire(timeout=20), timeout_s=30)
"""


def test_concurrent_calls_all_complete_and_never_block_the_loop(tmp_path):
    result = subprocess.run(
        [sys.executable, "-c", _SCRIPT, f"sqlite:///{tmp_path}/test.sqlite3"], capture_output=True, text=True
    )

    assert (result.returncode, result.stderr) == (0, "")
