"""Examples for the spec, made by playing the rules so that they can't go stale."""

from sergeant.api.examples import NOW, PLAYER_VALUE
from sergeant.features.tables.store import log
from sergeant.features.tables.store.log import LogSegment
from sergeant.features.tables.views import serialize_record
from sergeant.rules import seating, turns
from sergeant.rules.actions import parse_action
from sergeant.rules.events import SequencedEvent
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.records import RecordView
from sergeant.rules.table import LogEntry, Origin, Table, TableSettings, TurnAction
from sergeant.rules.value import Json
from sergeant.rules.views import serialize_event, serialize_table

_MATCH_CONFIG = create_match_config("3-5-8", "358" * 21 + "0", max_deals=1)


def _choose_first_action(table: Table, seat: int) -> Json:
    turn: Json = dict(serialize_table(table, seat, NOW)["turn"] or {})
    match turn["type"]:
        case "trump":
            return {"type": "trump", "suit": "S"}
        case "discard":
            return {"type": "discard", "cards": turn["cards"][:4]}
    return {"type": "play", "card": turn["cards"][0]}


def _play_example_match() -> list[tuple[Table, list[LogEntry]]]:
    players = [PLAYER_VALUE, AI_PLAYERS["easy"], AI_PLAYERS["medium"]]
    history = [seating.open_table("k3v7x2m6qa4b", NOW, _MATCH_CONFIG, TableSettings(), players, Origin())]
    while deal := (table := history[-1][0]).match.deal:
        turn_action = TurnAction(table.turn, parse_action(_choose_first_action(table, deal.actor)))
        history.append(turns.apply_turn_action(table, NOW.game, deal.actor, turn_action))
    return history


def _build_example_record() -> RecordView:
    entries = [entry for _, new_entries in _history for entry in new_entries]
    open_segment, sealed = log.append_entries(LogSegment(1, NOW.wall), entries, 0, NOW.wall, NOW.wall)
    return serialize_record(_history[-1][0], [*sealed, open_segment])


_history = _play_example_match()
_table, _entries = next(
    transition for transition in _history[5:] if transition[0].match.deal and transition[0].match.deal.actor == 0
)
_events = _entries[0].events
TABLE = serialize_table(_table, 0, NOW)
WAITING_TABLE = serialize_table(
    seating.open_table(_table.id, NOW, _MATCH_CONFIG, TableSettings(), [PLAYER_VALUE], Origin())[0], 0, NOW
)
FINISHED_TABLE = serialize_table(_history[-1][0], 0, NOW)
RECORD = _build_example_record()
ACTION = {"turn": _table.turn, **_choose_first_action(_table, 0)}
UPDATE = {
    "events": [
        serialize_event(SequencedEvent(seq, NOW.wall, event), 0)
        for seq, event in enumerate(_events, _table.version - len(_events) + 1)
    ],
    "more": False,
    "reset": False,
    "table": TABLE,
}
