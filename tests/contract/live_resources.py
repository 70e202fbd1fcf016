"""Existing resources for generated requests to refer to, so that they pass the 401 and 404 checks."""

import secrets
from functools import cached_property

from tests.support import assert_status, choose_random_action, play_to_end, play_until


class LiveResources:
    """A player, and for each path parameter a property of the same name that lists valid values."""

    def __init__(self, server):
        self.server = server
        self.player = server.create_guest()
        self.opponents = [server.create_guest(), server.create_guest()]

    @cached_property
    def table_id(self):
        player, opponents = self.player, self.opponents

        def start_match():
            table = player.create_table(max_deals=1)
            for opponent in opponents:
                opponent.join_table(table)
            return table

        finished, playing, waiting = start_match(), start_match(), player.create_table(max_deals=1)
        play_to_end(finished, player, *opponents)
        self._playing_table = play_until(playing, [player, *opponents], lambda table: table["you"] == 0)
        practice = player.wait_for_turn(player.create_table(ai=["easy", "easy"], clock=None))
        foreign_tables = [opponents[0].create_table(private=private) for private in (False, True)]
        return [table["id"] for table in (playing, waiting, finished, practice, *foreign_tables)]

    @cached_property
    def player_id(self):
        return [*(opponent.id for opponent in self.opponents), "ai-easy"]

    @cached_property
    def token_id(self):
        return [assert_status(self.player.post("/v1/me/tokens", json={}), 201)["id"] for _ in range(3)]

    @cached_property
    def challenge_id(self):
        pairs = (self.opponents[0], self.player), (self.player, self.opponents[0])
        replies = [issuer.post("/v1/challenges", json={"opponents": [recipient.id]}) for issuer, recipient in pairs]
        return [assert_status(reply, 201)["id"] for reply in replies]

    @cached_property
    def report_id(self):
        return [assert_status(self.player.post("/v1/reports", json={"player": self.opponents[0].id}), 201)["id"]]

    @cached_property
    def announcement_id(self):
        admin = self.server.create_admin_client()
        for announcement in assert_status(admin.get("/v1/announcements"))["items"]:
            admin.delete(f"/v1/admin/announcements/{announcement['id']}")
        return [assert_status(admin.post("/v1/admin/announcements", json={"text": "Hello"}), 201)["id"]]

    @cached_property
    def room_id(self):
        """A new room, because an admin's request to `main` would affect later tests."""
        room = secrets.token_hex(4)
        assert self.server.create_admin_client().put(f"/v1/admin/rooms/{room}", json={"name": "Scratch"}).is_success
        return [room]

    @cached_property
    def message_id(self):
        paths = [*(f"/v1/tables/{table}" for table in self.table_id[:3]), f"/v1/rooms/{self.room_id[0]}"]
        return [assert_status(self.player.post(f"{path}/chat", json={"text": "Hello"}), 201)["id"] for path in paths]

    @cached_property
    def tournament_id(self):
        playing, pending = self._create_tournament(entry="open"), self._create_tournament(entry="approval")
        assert_status(self.player.post(f"/v1/tournaments/{playing}/start"))
        return [playing, pending]

    def choose_legal_action(self):
        """Return a legal action for the player's turn at the first table."""
        return {"table": self.table_id[0], **choose_random_action(self._playing_table["turn"], self.player.rng)}

    def create_ticket(self):
        assert_status(self.player.post("/v1/matchmaking", json={}), 201)

    def _create_tournament(self, entry):
        config = {"name": "Scratch", "rounds": 2, "deals_per_round": 1, "entry": entry}
        tournament = assert_status(self.player.post("/v1/tournaments", json=config), 201)["id"]
        for player in (self.player, *self.opponents):
            assert_status(player.post(f"/v1/tournaments/{tournament}/entries"), 201)
        return tournament
