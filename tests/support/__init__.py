"""Real servers and a small client, for end-to-end tests.

def test_a_match_ends(server):
    ann = server.create_guest("Ann")
    table = ann.create_table(ai=["easy", "easy"], max_deals=1)
    assert play_to_end(table, ann)["result"]
"""

from tests.support.client import (
    Client,
    ServerSentEvent,
    assert_status,
    choose_random_action,
    parse_problem,
    play_to_end,
    play_until,
)
from tests.support.deployment import Deployment
from tests.support.ports import reserve_port
from tests.support.processes import ROOT, SERGEANT, Process, build_environment, run_sergeant
from tests.support.server import Server
from tests.support.waiting import wait_until

__all__ = [
    "ROOT",
    "SERGEANT",
    "Client",
    "Deployment",
    "Process",
    "Server",
    "ServerSentEvent",
    "assert_status",
    "build_environment",
    "choose_random_action",
    "parse_problem",
    "play_to_end",
    "play_until",
    "reserve_port",
    "run_sergeant",
    "wait_until",
]
