from contextlib import ExitStack

import pytest

from tests.support import ports


def test_a_port_is_not_reserved_twice_until_it_is_released(monkeypatch):
    with ExitStack() as reservations:
        port = ports.reserve_port(reservations)
        monkeypatch.setattr(ports, "_PORTS", [port])
        monkeypatch.setattr(ports, "_MAX_ATTEMPTS", 1)
        with pytest.raises(RuntimeError, match="no free port"):
            ports.reserve_port()

    with ExitStack() as reservations:
        assert ports.reserve_port(reservations) == port
