"""A table's events, and the Update that carries them."""

from sergeant.api.schemas.base import (
    OneOf,
    ResponseSchema,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_tag,
    define_timestamp,
)
from sergeant.api.schemas.game import (
    define_card,
    define_cards,
    define_contract,
    define_seat,
    define_seat_list,
)
from sergeant.api.schemas.players import PlayerSchema
from sergeant.api.schemas.requests import InviteQuery, define_after, define_wait
from sergeant.api.schemas.times import define_datetime
from sergeant.features.tables.schemas.table import ResultSchema, ScoredDealSchema, TableSchema, TrickSchema


class StreamQuery(InviteQuery):
    after = define_after("The `seq` of the last event that you have.", load_default=0)
    at = define_datetime("The `at` of event `after`. If a failover has replaced that event, the Update is a reset.")


class EventsQuery(StreamQuery):
    wait = define_wait("The most seconds to wait for an event.")


class _EventSchema(ResponseSchema):
    seq = define_integer("From 1, with no gaps, and the same for every viewer.")
    at = define_timestamp()


class _SeatEventSchema(_EventSchema):
    seat = define_seat()


class _TradeEventSchema(_EventSchema):
    giver = define_seat()
    receiver = define_seat()
    count = define_integer()


class SeatTakenEventSchema(_SeatEventSchema):
    type = define_tag("seat_taken")
    player = define_nested(PlayerSchema)


class SeatLeftEventSchema(_SeatEventSchema):
    type = define_tag("seat_left")
    player = define_nested(PlayerSchema)


class DealStartedEventSchema(_EventSchema):
    type = define_tag("deal_started")
    number = define_integer()
    dealer = define_seat()
    declarer = define_seat()
    targets = define_seat_list(define_integer())
    hand = define_cards("Each seat sees its own, or only its first packet if the rules have one.", allow_none=True)


class HandsCompletedEventSchema(_EventSchema):
    """The cards that follow the first packets are dealt."""

    type = define_tag("hands_completed")
    hand = define_cards("Each seat sees the whole of its own.", allow_none=True)


class CardPulledEventSchema(_TradeEventSchema):
    """A card moves from `receiver` to `giver`, who must now give one back."""

    type = define_tag("card_pulled")
    returned = define_cards("The pulled card, for the two traders.", allow_none=True)


class CardsGivenEventSchema(_TradeEventSchema):
    type = define_tag("cards_given")
    given = define_cards("For the giver.", allow_none=True)


class ExchangeDoneEventSchema(_TradeEventSchema):
    type = define_tag("exchange_done")
    given = define_cards("For the two traders.", allow_none=True)
    returned = define_cards("For the two traders.", allow_none=True)


class TrumpNamedEventSchema(_SeatEventSchema):
    type = define_tag("trump_named")
    suit = define_contract()
    targets = define_seat_list(define_integer(), "Misère changes them.")


class DiscardedEventSchema(_SeatEventSchema):
    type = define_tag("discarded")
    cards = define_cards("For the declarer.", allow_none=True)


class TalonTakenEventSchema(_SeatEventSchema):
    type = define_tag("talon_taken")
    cards = define_cards("For the declarer, or for all if the talon is face up.", allow_none=True)


class TalonShownEventSchema(_SeatEventSchema):
    """Sent for each trading partner, even with no cards, so that it tells others nothing."""

    type = define_tag("talon_shown")
    to = define_seat()
    cards = define_cards("For the declarer and that partner.", allow_none=True)


class CardPlayedEventSchema(_SeatEventSchema):
    type = define_tag("card_played")
    card = define_card()


class TrickWonEventSchema(_EventSchema, TrickSchema):
    type = define_tag("trick_won")


class ClaimedEventSchema(_SeatEventSchema):
    type = define_tag("claimed")
    cards = define_cards("The claimant's hand.")


class VotedEventSchema(_SeatEventSchema):
    type = define_tag("voted")
    accept = define_boolean()


class ClaimEndedEventSchema(_EventSchema):
    type = define_tag("claim_ended")
    outcome = define_enum(("accepted", "refused", "lapsed"))


class DealScoredEventSchema(_EventSchema, ScoredDealSchema):
    type = define_tag("deal_scored")
    scores = define_seat_list(define_integer(), "The running scores.")


class MatchFinishedEventSchema(_EventSchema, ResultSchema):
    type = define_tag("match_finished")


EVENT = OneOf(
    "Event",
    "Something that happened at a table. Cards that the viewer may not know are null.",
    [
        SeatTakenEventSchema,
        SeatLeftEventSchema,
        DealStartedEventSchema,
        HandsCompletedEventSchema,
        CardPulledEventSchema,
        CardsGivenEventSchema,
        ExchangeDoneEventSchema,
        TrumpNamedEventSchema,
        DiscardedEventSchema,
        TalonTakenEventSchema,
        TalonShownEventSchema,
        CardPlayedEventSchema,
        TrickWonEventSchema,
        ClaimedEventSchema,
        VotedEventSchema,
        ClaimEndedEventSchema,
        DealScoredEventSchema,
        MatchFinishedEventSchema,
    ],
)


class UpdateSchema(ResponseSchema):
    """New events, and the table as it is now."""

    events = define_list(EVENT, "At most 500.")
    more = define_boolean("Whether later events are waiting.")
    reset = define_boolean(
        "The table doesn't have the event that you named. Forget those you have: these start from 1."
    )
    table = define_nested(TableSchema)
