"""Schemas of score sheets and records."""

from sergeant.api.schemas.base import ResponseSchema, define_integer, define_list, define_nested, define_string
from sergeant.api.schemas.game import define_cards, define_seat, define_seat_list
from sergeant.api.schemas.pages import PageQuery, define_limit
from sergeant.api.schemas.players import PlayerSchema
from sergeant.api.schemas.requests import MAX_DEALS, InviteQuery
from sergeant.features.tables.schemas.actions import RECORDED_ACTION
from sergeant.features.tables.schemas.table import (
    ExchangeSchema,
    ResultSchema,
    ScoredDealSchema,
    SettingsSchema,
    TrickSchema,
)


class DealsQuery(InviteQuery, PageQuery):
    limit = define_limit(MAX_DEALS)


class DealtCardsSchema(ResponseSchema):
    number = define_integer()
    dealer = define_seat()
    declarer = define_seat()
    hands = define_seat_list(define_cards(), "As dealt, in full.")
    first_packets = define_seat_list(
        define_cards(), "The part of `hands` held until the contract, if the rules have one.", allow_none=True
    )
    talon = define_cards()
    targets = define_seat_list(define_integer())
    exchanges = define_list(ExchangeSchema, "Those that were completed, and a pull that was cut short.")
    tricks = define_list(TrickSchema, "Those that were completed.")


class RecordedDealSchema(ScoredDealSchema, DealtCardsSchema):
    pass


class RecordSchema(ResponseSchema):
    """Everything about a finished match: enough to check its shuffle and replay it."""

    id = define_string()
    secret = define_string("Every card follows from it.")
    commitment = define_string("The SHA-256 of `secret`, which was public from the start.")
    settings = define_nested(SettingsSchema)
    players = define_seat_list(PlayerSchema)
    actions = define_list(RECORDED_ACTION, "In order. A claim that isn't followed by deciding votes has lapsed.")
    copied_actions = define_integer("In a retry, how many of the first `actions` are copies of its parent's. Else 0.")
    deals = define_list(RecordedDealSchema, "The scored deals.")
    unfinished_deal = define_nested(DealtCardsSchema, "The deal that a forfeit or an abort cut short.", allow_none=True)
    scores = define_seat_list(define_integer())
    result = define_nested(ResultSchema)
