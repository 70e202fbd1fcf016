"""Pages of a filter that few archived matches pass."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from sergeant.features.archive.models import MAX_SCAN_LENGTH, TableFilter, merge_scans
from sergeant.features.archive.store import matches, scans
from sergeant.features.archive.store.matches import ArchivedMatch, NewMatch
from sergeant.rules import seating
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS, Player
from sergeant.rules.table import ClockReading, Origin, TableSettings
from sergeant.storage.ids import derive_id
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import Database

BOT, RIVAL = Player("botbotbotbot", "Bot", "bot"), Player("rivalrivalri", "Rival", "bot")
MATCH_COUNT = 8 * MAX_SCAN_LENGTH
# They include the newest, the oldest, and both sides of the first scan's horizon.
RARE_INDEXES = [MATCH_COUNT - 1, *(MATCH_COUNT - MAX_SCAN_LENGTH - offset for offset in range(3)), 0]


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    players, config = [BOT, AI_PLAYERS["easy"], AI_PLAYERS["easy"]], create_match_config("3-5-8", "0" * 64)
    template, _ = seating.open_table("", ClockReading(0, 0), config, TableSettings(), players, Origin())
    template, _ = seating.leave_table(template, 0, 0)
    new_matches = []
    for index in range(MATCH_COUNT):
        table = replace(template, id=derive_id(index), created_at=index)
        if index in RARE_INDEXES:
            table = replace(table, origin=Origin("quick", rated=True), seats=(BOT, RIVAL, AI_PLAYERS["hard"]))
        new_matches.append(NewMatch(ArchivedMatch(table, index), {player.id: index for player in table.seats}))
    url = f"sqlite:///{tmp_path_factory.mktemp('archive')}/archive.sqlite3"
    with closing(Database(url)) as database, database.begin(write=True) as connection:
        binding.migrate_archive(connection)
        matches.insert_matches(connection, new_matches)
        yield connection


@pytest.mark.parametrize(
    "selection",
    [
        TableFilter(player_id=BOT.id, rated=True),
        TableFilter(player_id=BOT.id, opponent="ai-hard"),
        TableFilter(player_id=BOT.id, opponent=RIVAL.id),
        TableFilter(scope="listed", room="main", rated=True),
        TableFilter(rated=True),
    ],
)
def test_each_page_does_bounded_work_and_together_they_find_every_match(connection, selection):
    table_ids, cursor, steps = [], None, []
    connection.connection.driver_connection.set_progress_handler(lambda: steps.append(None), MAX_SCAN_LENGTH)
    while True:
        steps.clear()
        page, cursor = merge_scans(scans.scan_matches(connection, selection, ("", cursor), 3), 2)
        table_ids += page
        assert len(steps) < 30, "SQLite's instructions per entry of one scan"
        if cursor is None:
            break

    assert table_ids == list(map(derive_id, RARE_INDEXES))
