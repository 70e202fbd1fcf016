"""The job types of tables."""

from typing import NamedTuple, Self

from sergeant.runtime.jobs import MAX_BATCH_COST, JobType, Share

_SEARCH_TURN_COSTS = {"hard": 40, "expert": MAX_BATCH_COST}

SEARCH_LEVELS = tuple(_SEARCH_TURN_COSTS)
"""The levels whose turns take far longer than a commit."""


class TurnPayload(NamedTuple):
    """Identifies one turn at one table."""

    table_id: str
    turn: int

    def __str__(self) -> str:
        return f"{self.table_id}:{self.turn}"

    @classmethod
    def parse(cls, text: str) -> Self:
        table_id, _, turn = text.partition(":")
        return cls(table_id, int(turn))


class AiTurnPayload(NamedTuple):
    """An AI's turn, and who waits for it. Format 1 stored only the first two fields."""

    table_id: str
    turn: int
    level: str = ""
    opponent_kind: str = ""
    opponent_id: str = ""

    def __str__(self) -> str:
        return ":".join(map(str, self)).rstrip(":")

    @classmethod
    def parse(cls, text: str) -> Self:
        table_id, turn, *rest = text.split(":")
        return cls(table_id, int(turn), *rest)

    def get_share(self) -> Share:
        """Return the turn's claim on the AI workers, which is charged to the opponent."""
        return Share(
            self.opponent_id,
            _SEARCH_TURN_COSTS.get(self.level, 1),
            self.opponent_kind == "human",
        )


DEADLINE_JOB = JobType("deadline", "clocks", lease_ms=1000, batch=100, game_time=True, parse_payload=str)
AI_TURN_JOB = JobType(
    "ai_turn", "ai", lease_ms=2000, batch=64, parse_payload=AiTurnPayload.parse, get_share=AiTurnPayload.get_share
)

TABLE_CHANGE_JOB = JobType("table_news", "background", lease_ms=3000, batch=100, parse_payload=str)
NEW_DEAL_JOB = JobType("new_deal", "background", lease_ms=3000, batch=100, parse_payload=str)
WAITING_TABLE_JOB = JobType("waiting_table", "background", lease_ms=10_000, batch=100, parse_payload=str)
