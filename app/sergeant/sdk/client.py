"""`Client`: typed calls for the operations that a bot uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Unpack, cast

import msgspec

from sergeant.rules.actions import serialize_action
from sergeant.rules.view_types import PlayerKind, TableStatus
from sergeant.sdk.api_types import (
    Action,
    Challenge,
    Entry,
    Player,
    QueueOptions,
    Record,
    Table,
    TableOptions,
    Ticket,
    Tournament,
    Turns,
)
from sergeant.sdk.connection import RESPONSE_TIMEOUT_S, Connection, ServerError, format_path
from sergeant.sdk.inputs import parse_bot_action
from sergeant.sdk.tokens import parse_token

_QUEUE_PATH = "/v1/matchmaking"


class Client(Connection):
    """A connection as one player. Every call is retried and raises ServerError, as `request_json` describes."""

    def __init__(self, url: str, token: str | None = None, *, retry_timeout_s: float = 60) -> None:
        """`token` may be in quotes or follow `Bearer`. Raises ValueError if it holds no token."""
        token = parse_token(token) if token else None
        super().__init__(url, token, retry_timeout_s=retry_timeout_s, response_timeout_s=RESPONSE_TIMEOUT_S)

    def create_guest(self, name: str, kind: PlayerKind = "bot") -> Player:
        """Create a player, and act as it from now on. Save `self.token` to be the same player later."""
        self.token = None
        response = self.request_json("POST", "/v1/players", {"name": name, "kind": kind})
        self.token = response["token"]
        return cast("Player", response["player"])

    def get_me(self) -> Player:
        """Return the player that the token identifies."""
        return cast("Player", self.request_json("GET", "/v1/me"))

    def search_players(
        self, name: str | None = None, *, kind: PlayerKind | None = None, online: bool | None = None
    ) -> Iterator[Player]:
        """Yield the players that match `name` and the filters."""
        return self.iterate_items("/v1/players", {"name": name, "kind": kind, "online": online})

    def create_table(
        self, *, secret: str | None = None, idempotency_key: str | None = None, **options: Unpack[TableOptions]
    ) -> Table:
        """Open a table and take its seat 0. With two `ai` levels the match starts at once."""
        body = {**options, "secret": secret} if secret else options
        return cast("Table", self.request_json("POST", "/v1/tables", body, idempotency_key=idempotency_key))

    def join_table(self, table_id: str, invite: str | None = None) -> Table:
        """Take a seat at the table, unless the player already has one."""
        path = format_path("/v1/tables/{}/seats", table_id)
        try:
            return cast("Table", self.request_json("POST", path, {"invite": invite} if invite else {}))
        except ServerError as error:
            if error.code != "already_seated":
                raise
        return self.get_table(table_id)

    def leave_table(self, table_id: str) -> None:
        """Leave the table, which forfeits a match in progress."""
        self.request_json("DELETE", format_path("/v1/tables/{}/seats/me", table_id))

    def get_table(self, table_id: str, invite: str | None = None) -> Table:
        """Return the table as the player sees it."""
        path = format_path("/v1/tables/{}", table_id)
        return cast("Table", self.request_json("GET", path, query={"invite": invite}))

    def list_my_tables(self, status: TableStatus | None = None) -> Iterator[Table]:
        """Yield the player's tables, newest first."""
        return self.iterate_items("/v1/me/tables", {"status": status})

    def submit_action(self, table: Table, action: Action) -> Table:
        """Answer the turn of `table`, and return the new Table. Raises as `take_turns` does, or ServerError."""
        path = format_path("/v1/tables/{}/actions", table["id"])
        return cast("Table", self.request_json("POST", path, _serialize_answer(table, action)))

    def take_turns(
        self, answers: Iterable[tuple[Table, Action]] = (), *, since: str | None = None, wait_s: float = 0
    ) -> Turns:
        """Send each action as the answer to its Table's turn, then wait up to `wait_s` for a turn or an ending.

        `since` is that of the previous response. An action that the server rejects has a `problem` in `results`.
        Raises IllegalActionError for a malformed action, and ValueError for a Table with no turn.
        """
        actions = [{"table": table["id"], **_serialize_answer(table, action)} for table, action in answers]
        body = {"actions": actions, "wait": wait_s} | ({"since": since} if since else {})
        # A server of version 1.0.0 sends no `challenges`.
        return cast("Turns", {"challenges": []} | self.request_json("POST", "/v1/turns", body))

    def get_record(self, table_id: str, invite: str | None = None) -> Record:
        """Return the record of a finished match."""
        path = format_path("/v1/tables/{}/record", table_id)
        return cast("Record", self.request_json("GET", path, query={"invite": invite}))

    def iterate_records(self, player_id: str, **filters: str | bool | datetime) -> Iterator[Record]:
        """Yield a player's records, newest first. `filters` are `since`, `until`, `ruleset`, `rated` and `opponent`."""
        remainder = b""
        for chunk in self.stream_records(player_id, filters)[0]:
            *lines, remainder = (remainder + chunk).split(b"\n")
            yield from map(msgspec.json.decode, lines)

    def join_queue(self, *, idempotency_key: str | None = None, **options: Unpack[QueueOptions]) -> Ticket:
        """Queue for a quick match. Only a player that has called `get_ticket` in the last five seconds is seated."""
        return cast("Ticket", self.request_json("POST", _QUEUE_PATH, options, idempotency_key=idempotency_key))

    def get_ticket(self, wait_s: float = 0) -> Ticket:
        """Return the player's ticket, waiting up to `wait_s` while its status is `waiting`."""
        return cast("Ticket", self.request_json("GET", _QUEUE_PATH, query={"wait": wait_s}))

    def leave_queue(self) -> Ticket:
        """Cancel the player's ticket, unless the returned one is already `matched`."""
        return cast("Ticket", self.request_json("DELETE", _QUEUE_PATH))

    def enter_tournament(self, tournament_id: str) -> Entry:
        """Enter the tournament. Its tables arrive through `take_turns`."""
        return cast("Entry", self.request_json("POST", format_path("/v1/tournaments/{}/entries", tournament_id), {}))

    def get_tournament(self, tournament_id: str) -> Tournament:
        """Return the tournament with its standings."""
        return cast("Tournament", self.request_json("GET", format_path("/v1/tournaments/{}", tournament_id)))

    def create_challenge(
        self, opponent_ids: Sequence[str], *, idempotency_key: str | None = None, **options: Unpack[TableOptions]
    ) -> Challenge:
        """Challenge one or two players. The match starts when all have accepted."""
        body = {"opponents": opponent_ids, **options}
        return cast("Challenge", self.request_json("POST", "/v1/challenges", body, idempotency_key=idempotency_key))

    def get_challenge(self, challenge_id: str, wait_s: float = 0) -> Challenge:
        """Return the challenge, waiting up to `wait_s` while it is pending."""
        path = format_path("/v1/challenges/{}", challenge_id)
        return cast("Challenge", self.request_json("GET", path, query={"wait": wait_s}))

    def accept_challenge(self, challenge_id: str) -> Challenge:
        """Accept a challenge to the player. The result has a `table` if everyone has now accepted."""
        return cast("Challenge", self.request_json("POST", format_path("/v1/challenges/{}/accept", challenge_id)))

    def decline_challenge(self, challenge_id: str, reason: str = "generic") -> Challenge:
        """Decline a challenge to the player, with one of the API's reason codes or with text."""
        path = format_path("/v1/challenges/{}/decline", challenge_id)
        return cast("Challenge", self.request_json("POST", path, {"reason": reason}))

    def cancel_challenge(self, challenge_id: str) -> None:
        """Cancel a challenge that the player issued."""
        self.request_json("DELETE", format_path("/v1/challenges/{}", challenge_id))


def _serialize_answer(table: Table, action: Action) -> Mapping[str, Any]:
    if table["turn"] is None:
        raise ValueError(f"Table {table['id']} has no turn for this player.")
    return {**serialize_action(parse_bot_action(action)), "turn": table["turn"]["id"]}
