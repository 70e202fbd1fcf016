"""The record of a finished match, as the server exports it and the arena saves it."""

from collections.abc import Iterable
from typing import TypedDict

from sergeant.rules import shuffle
from sergeant.rules.actions import serialize_action
from sergeant.rules.deal_records import DealtCardsView, record_deal_event
from sergeant.rules.events import SequencedEvent
from sergeant.rules.match import Match
from sergeant.rules.players import serialize_player
from sergeant.rules.scoring import ScoredDeal, serialize_result, serialize_scored_deal
from sergeant.rules.steps import Move, Step
from sergeant.rules.table import Table
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json
from sergeant.rules.view_types import PlayerView, ResultView, ScoredDealView, SettingsView
from sergeant.rules.views import serialize_settings

type ReplayedStep = tuple[Match, Step, list[SequencedEvent]]
"""A step, between the match that it was applied to and the events that it caused."""


class RecordView(TypedDict):
    id: str
    secret: str
    commitment: str
    settings: SettingsView
    players: list[PlayerView | None]
    actions: list[Json]
    """Each is an ActionView with `seat`, `at`, `seq` and `deal`."""
    copied_actions: int
    deals: list[Json]
    """Each has the fields of both ScoredDealView and DealtCardsView."""
    unfinished_deal: DealtCardsView | None
    scores: list[int]
    result: ResultView | None


def serialize_record(table: Table, steps: Iterable[ReplayedStep]) -> RecordView:
    """Return the record of a finished table, hidden cards included, given its `steps` from the start of the match."""
    config, result = table.match.config, table.match.result
    actions: list[Json] = []
    dealt_cards: list[DealtCardsView] = []
    last_deals = []
    for match, step, events in steps:
        last_deals.append(match.last_deal)
        if isinstance(step, Move):
            position = {"at": format_timestamp(events[0].at), "seq": events[0].seq, "deal": len(dealt_cards)}
            actions.append({"seat": step.seat, **serialize_action(step.action), **position})
        for sequenced in events:
            record_deal_event(dealt_cards, sequenced.event, config)
    scored_deals = serialize_distinct_deals(table, last_deals)
    return {
        "id": table.id,
        "secret": config.secret,
        "commitment": shuffle.compute_commitment(config.secret),
        "settings": serialize_settings(table),
        "players": [serialize_player(player) if player else None for player in table.seats],
        "actions": actions,
        "copied_actions": table.origin.copied_action_count,
        "deals": [{**deal, **dealt_cards[deal["number"] - 1]} for deal in scored_deals],
        "unfinished_deal": dealt_cards[-1] if len(dealt_cards) > len(scored_deals) else None,
        "scores": list(table.match.scores),
        "result": serialize_result(result) if result else None,
    }


def serialize_distinct_deals(table: Table, earlier_deals: Iterable[ScoredDeal | None]) -> list[ScoredDealView]:
    """Return each deal once, in order, from `earlier_deals` and the table's latest."""
    deals = {deal.number: deal for deal in (*earlier_deals, table.match.last_deal) if deal}
    return list(map(serialize_scored_deal, deals.values()))
