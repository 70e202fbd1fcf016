"""Drives a tournament through the API."""

from tests.support import assert_status, play_to_end, wait_until
from tests.support.community import get_json, list_items


class TournamentDriver:
    """A new tournament that these players have entered."""

    def __init__(self, server, players, /, **config):
        self.organiser, self.spectator = server.create_guest(), server.create_client()
        self.players = {}
        config = {"name": "Test Swiss", "rounds": 1, "deals_per_round": 1, "break_s": 0, "ai": "easy"} | config
        self.id = assert_status(self.organiser.post("/v1/tournaments", json=config), 201)["id"]
        self.path = f"/v1/tournaments/{self.id}"
        for player in players:
            self.enter(player)

    def enter(self, player):
        self.players[player.id] = player
        return assert_status(player.post(f"{self.path}/entries"), 201)

    def start(self):
        return assert_status(self.organiser.post(f"{self.path}/start"))

    def wait_for_tables(self, round_number):
        return wait_until(
            lambda: list_items(self.spectator, f"{self.path}/tables", round=round_number), f"round {round_number}"
        )

    def get_players(self, table):
        return [self.players[player["id"]] for player in table["players"] if player["kind"] != "ai"]

    def play_round(self, round_number):
        return [play_to_end(table, *self.get_players(table)) for table in self.wait_for_tables(round_number)]

    def wait_for(self, condition):
        return wait_until(
            lambda: condition(tournament := get_json(self.spectator, self.path)) and tournament, "the tournament"
        )

    def wait_until_ended(self):
        return self.wait_for(lambda tournament: tournament["status"] in ("finished", "cancelled"))


def get_standings_column(tournament, name):
    return {row["player"]["id"]: row[name] for row in tournament["standings"]}
