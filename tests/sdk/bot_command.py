"""Running `sergeant bot` in the `directory` fixture."""

import stat

from tests.support import SERGEANT, Process, assert_status, build_environment, run_sergeant


def run_bot(directory, url, *options, player="mine.py:choose"):
    return run_sergeant("bot", player, "--url", url, "--max-deals", 1, *options, cwd=directory)


def start_bot(directory, url, *options, player="mine.py:choose"):
    command = [*SERGEANT, "bot", player, "--url", url, *options]
    bot = Process("bot", command, directory / "bot.log", cwd=directory, env=build_environment())
    bot.start()
    return bot


def read_saved_token(directory):
    (file,) = directory.glob("state/**/*.token")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    return file.read_text().strip()


def start_bots(directory, server, count, *options):
    """Return bots with a token file each, and their clients. They share one log."""
    clients = [server.create_guest(kind="bot") for _ in range(count)]
    for client in clients:
        (directory / client.id).write_text(client.token)
    return [start_bot(directory, server.url, "--token-file", client.id, *options) for client in clients], clients


def list_tables(client):
    return assert_status(client.get("/v1/me/tables", params={"limit": 100}))["items"]


def assert_matches_completed(client, count):
    tables = list_tables(client)
    assert len(tables) == count
    assert {table["result"] and table["result"]["reason"] for table in tables} <= {"deal_limit", "twelve_tricks"}
