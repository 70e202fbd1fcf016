"""A table as one seat may see it: the one gate for hidden cards, which names what may be seen.

`viewer` is a seat, or None for a spectator. Bots and the server's AI get exactly these views.
Parts that a move doesn't change are cached and shared between views, so copy a view before mutating it.
"""

from functools import lru_cache
from typing import Any, cast

from msgspec import Raw, json

from sergeant.rules import claims, clock, declarer, exchange, pulls, shuffle, tricks
from sergeant.rules.deal import Deal, Exchange, get_declarer, get_first_leader, get_targets, get_used_contracts
from sergeant.rules.events import SequencedEvent, filter_event_fields
from sergeant.rules.formulas import NO_CONTRACT
from sergeant.rules.house_rules import find_house_rules
from sergeant.rules.match import MatchConfig, list_pending_seats
from sergeant.rules.notation import CARD_NAMES, CONTRACTS, TRUMP_NAMES, list_card_names
from sergeant.rules.players import Player, serialize_player
from sergeant.rules.rulesets import Rules, serialize_rules
from sergeant.rules.scoring import ScoredDeal, serialize_result, serialize_scored_deal
from sergeant.rules.table import ClockReading, Origin, Table, TableSettings, TimeControl
from sergeant.rules.times import format_timestamp
from sergeant.rules.tricks import Trick
from sergeant.rules.value import SEATS, Trio
from sergeant.rules.view_types import (
    ClockView,
    DealView,
    EventView,
    ExchangeView,
    HouseRulesView,
    OriginView,
    PlayerView,
    RulesView,
    ScoredDealView,
    SettingsView,
    TableView,
    TrickView,
    TurnView,
)

_cache = lru_cache(maxsize=4096)
_latest_view: tuple[Table | None, ClockReading | None, bool, TableView | None] = None, None, False, None


def serialize_table(table: Table, viewer: int | None, now: ClockReading, *, for_json: bool = False) -> TableView:
    """Return `table` at the time `now`, with only the cards that `viewer` may see.

    With `for_json`, its large cached parts are `msgspec.Raw`: it encodes to the same JSON faster, but can't be read.
    """
    global _latest_view
    # A change is usually serialized for each of its viewers in turn.
    latest_table, latest_now, is_for_json, view = _latest_view
    if latest_table is not table or latest_now is not now or is_for_json != for_json or view is None:
        view = _serialize_cardless_table(table, now, for_json)
        _latest_view = table, now, for_json, view
    view = view.copy()
    if viewer is not None:
        view["you"], view["invite"] = viewer, table.settings.invite
    if deal := table.match.deal:
        rules = table.match.config.rules
        view["deal"] = serialize_deal(deal, rules, viewer, for_json)
        if viewer in view["waiting_for"]:
            view["turn"] = serialize_turn(deal, rules, table.turn)
    return view


def serialize_settings(table: Table) -> SettingsView:
    """Return the `settings` of `table`, which are the same for every viewer."""
    return _serialize_settings(table.settings, table.match.config)


@_cache
def serialize_table_rules(ruleset_id: str, rules: Rules) -> tuple[RulesView, HouseRulesView]:
    """Return `rules`, and those of them that differ from the preset `ruleset_id`."""
    return serialize_rules(rules), cast("HouseRulesView", find_house_rules(ruleset_id, rules))


def serialize_clock(time_control: TimeControl | None) -> ClockView | None:
    """Return the `clock` setting, which is None for an untimed table."""
    return {"initial_s": time_control.initial_s, "increment_s": time_control.increment_s} if time_control else None


def serialize_origin(origin: Origin) -> OriginView:
    """Return the `origin` of a Table."""
    return {"kind": origin.kind, "rated": origin.rated, "parent": origin.parent, "round": origin.round}


def serialize_deal(deal: Deal, rules: Rules, viewer: int | None, for_json: bool = False) -> DealView:
    """Return `deal` with only the cards that `viewer` may see."""
    hands, dealer, contract = deal.hands, deal.dealer, deal.contract
    declarer_seat, first_leader, targets = _get_roles(dealer, rules, contract)
    is_declarer, trick_start = viewer == declarer_seat, 3 * len(deal.winners)
    return {
        "number": deal.number,
        "dealer": dealer,
        "declarer": declarer_seat,
        "phase": deal.phase,
        "trump": TRUMP_NAMES.get(contract),
        "contract": None if contract == NO_CONTRACT else CONTRACTS[contract],
        "used_contracts": _serialize_used_contracts(deal, rules) if deal.contract_history else [[], [], []],
        "targets": targets,
        "taken": list(deal.taken),
        "hand_sizes": [hands[0].bit_count(), hands[1].bit_count(), hands[2].bit_count()],
        "hand": [] if viewer is None else list_card_names(hands[viewer]),
        "discards": list_card_names(deal.discards) if is_declarer else [],
        "talon": list_card_names(deal.talon) if deal.talon_taken and (is_declarer or rules.talon_face_up) else [],
        "exchanges": _serialize_exchanges(deal.exchanges, viewer, for_json),
        "shown": _serialize_shown_cards(deal, rules, declarer_seat, viewer),
        "tricks": (_encode_tricks if for_json else _serialize_tricks)(
            first_leader, deal.plays[:trick_start], deal.winners
        ),
        "trick": {
            "leader": deal.winners[-1] if trick_start else first_leader,
            "cards": [CARD_NAMES[card] for card in deal.plays[trick_start:]],
        },
        "claim": {"seat": deal.actor, "accepted": list(deal.accepted)} if deal.phase == "claim" else None,
    }


def serialize_turn(deal: Deal, rules: Rules, turn_id: int) -> TurnView:
    """Return the open turn, for a seat that `deal` is waiting for."""
    match deal.phase:
        case "play":
            cards = list_card_names(tricks.get_playable_cards(deal, rules))
            can_claim = claims.get_claim_error(deal, rules) is None
            return {"id": turn_id, "type": "play", "cards": cards, "can_claim": can_claim}
        case "exchange":
            pending = deal.exchanges[exchange.get_exchange_index(deal)]
            cards = list_card_names(pulls.get_legal_returns(deal) if pending.returned else deal.hands[deal.actor])
            return {"id": turn_id, "type": "give", "cards": cards, "count": pending.count, "to": pending.receiver}
        case "discard":
            cards = list_card_names(deal.hands[deal.actor])
            return {"id": turn_id, "type": "discard", "cards": cards, "count": rules.talon_size}
        case "trump":
            suits = [CONTRACTS[contract] for contract in declarer.list_legal_contracts(deal, rules)]
            return {"id": turn_id, "type": "trump", "suits": suits}
    return {"id": turn_id, "type": "vote"}


def serialize_event(sequenced: SequencedEvent, viewer: int | None) -> EventView:
    """Return an event with only the cards that `viewer` may see."""
    fields = filter_event_fields(sequenced.event, viewer)
    return cast("EventView", {"seq": sequenced.seq, "at": format_timestamp(sequenced.at), **fields})


def _serialize_cardless_table(table: Table, now: ClockReading, for_json: bool) -> TableView:
    """A spectator's view without its `deal`."""
    match = table.match
    settings, origin, commitment, created_at, players = _serialize_constants(
        table.settings, match.config, table.origin, table.created_at, table.seats, for_json
    )
    scores, deadline = match.scores, clock.get_deadline(table)
    time_left_ms = clock.get_time_left(table, now.game) if table.settings.clock else (None, None, None)
    return {
        "id": table.id,
        "version": table.version,
        "status": table.status,
        "settings": settings,
        "origin": origin,
        "commitment": commitment,
        "created_at": created_at,
        "server_time": format_timestamp(now.wall),
        "you": None,
        "host": table.host,
        "invite": None,
        "seats": [
            {"player": players[seat], "score": scores[seat], "time_left_ms": time_left_ms[seat]} for seat in SEATS
        ],
        "deal": None,
        "last_deal": _serialize_last_deal(match.last_deal, for_json) if match.last_deal else None,
        "waiting_for": list_pending_seats(match),
        "deadline": None if deadline is None else format_timestamp(now.wall + deadline - now.game),
        "turn": None,
        "result": serialize_result(match.result) if match.result else None,
    }


@_cache
def _serialize_constants(
    settings: TableSettings,
    config: MatchConfig,
    origin: Origin,
    created_at: int,
    seats: Trio[Player | None],
    for_json: bool,
) -> tuple[SettingsView, OriginView, str, str, list[PlayerView | None]]:
    return (
        _encode_if(for_json, _serialize_settings(settings, config)),
        _encode_if(for_json, serialize_origin(origin)),
        shuffle.compute_commitment(config.secret),
        format_timestamp(created_at),
        [_encode_if(for_json, serialize_player(player)) if player else None for player in seats],
    )


def _serialize_settings(settings: TableSettings, config: MatchConfig) -> SettingsView:
    rules, house_rules = serialize_table_rules(config.ruleset, config.resolved_rules)
    return {
        "ruleset": config.ruleset,
        "rules": rules,
        "house_rules": house_rules,
        "clock": serialize_clock(settings.clock),
        "max_deals": config.max_deals,
        "room": settings.room,
        "private": settings.invite is not None,
        "duplicate": config.duplicate,
    }


@_cache
def _serialize_tricks(first_leader: int, plays: bytes, winners: bytes) -> list[TrickView]:
    if not winners:
        return []
    earlier_tricks = _serialize_tricks(first_leader, plays[:-3], winners[:-1])
    return [*earlier_tricks, _serialize_last_trick(first_leader, plays, winners)]


@_cache
def _encode_tricks(first_leader: int, plays: bytes, winners: bytes) -> Any:
    if len(winners) < 2:
        return _encode_if(True, _serialize_tricks(first_leader, plays, winners))
    earlier_tricks = bytes(_encode_tricks(first_leader, plays[:-3], winners[:-1]))[:-1]
    return Raw(b"%b,%b]" % (earlier_tricks, json.encode(_serialize_last_trick(first_leader, plays, winners))))


def _serialize_last_trick(first_leader: int, plays: bytes, winners: bytes) -> TrickView:
    return tricks.serialize_trick(Trick(winners[-2] if len(winners) > 1 else first_leader, plays[-3:], winners[-1]))


@_cache
def _serialize_last_deal(last_deal: ScoredDeal, for_json: bool) -> ScoredDealView:
    return _encode_if(for_json, serialize_scored_deal(last_deal))


def _encode_if[T](for_json: bool, view: T) -> T:
    return cast("T", Raw(json.encode(view))) if for_json else view


@_cache
def _get_roles(dealer: int, rules: Rules, contract: int) -> tuple[int, int, list[int]]:
    """The declarer, the first leader and the targets."""
    return get_declarer(dealer, rules), get_first_leader(dealer, rules), list(get_targets(dealer, rules, contract))


def _serialize_used_contracts(deal: Deal, rules: Rules) -> list[list[str]]:
    return [[CONTRACTS[contract] for contract in get_used_contracts(deal, rules, seat)] for seat in SEATS]


@_cache
def _serialize_exchanges(exchanges: tuple[Exchange, ...], viewer: int | None, for_json: bool) -> list[ExchangeView]:
    return _encode_if(for_json, [_serialize_exchange(item, viewer) for item in exchanges])


def _serialize_exchange(item: Exchange, viewer: int | None) -> ExchangeView:
    is_trader = viewer in (item.giver, item.receiver)
    sees_given = viewer == item.giver or (is_trader and item.is_done)
    return {
        "giver": item.giver,
        "receiver": item.receiver,
        "count": item.count,
        "done": item.is_done,
        "given": list_card_names(item.given) if sees_given and item.given else None,
        "returned": list_card_names(item.returned) if is_trader and item.returned else None,
    }


def _serialize_shown_cards(deal: Deal, rules: Rules, declarer_seat: int, viewer: int | None) -> list[list[str]]:
    shown: list[list[str]] = [[], [], []]
    if viewer is not None and rules.shows_talon:
        # Omitting a shown card that was then discarded would reveal the discard.
        unplayed = deal.hands[declarer_seat] | deal.discards
        shown[declarer_seat] = list_card_names(declarer.get_shown_talon(deal, rules).get(viewer, 0) & unplayed)
    for seat in deal.claimants:
        shown[seat] = list_card_names(deal.hands[seat])
    return shown
