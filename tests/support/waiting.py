import time

DEFAULT_TIMEOUT_S = 60
"""Long, because a loaded machine must pass too. Only a failing test waits this long."""


def wait_until(condition, description="the condition", timeout=DEFAULT_TIMEOUT_S):
    """Call `condition` until it returns a truthy value, and return it. Fails after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    interval_s = 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s for {description}"
        time.sleep(interval_s)
        interval_s = min(interval_s * 1.5, 0.1)
    return value
