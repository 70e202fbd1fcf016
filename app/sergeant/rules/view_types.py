"""The API's JSON objects as `TypedDict`s. It imports only `typing`, so that the SDK can export them cheaply.

Cards are names such as `AS`. A list of three is indexed by seat. The OpenAPI document describes each field.
"""

from typing import Literal, NotRequired, TypedDict

type PlayerKind = Literal["human", "bot", "ai"]
type TableStatus = Literal["waiting", "playing", "finished"]
type OriginKind = Literal["hosted", "rematch", "quick", "tournament", "retry"]
type Phase = Literal["exchange", "trump", "discard", "play", "claim", "over"]
type EndReason = Literal["twelve_tricks", "target_score", "deal_limit", "timeout", "left", "abandoned", "aborted"]
type ClaimOutcome = Literal["accepted", "refused", "lapsed"]
type DeclarerRole = Literal["dealer", "left"]
type ExchangeRule = Literal["none", "give", "pull"]


class PlayerView(TypedDict):
    id: str
    name: str
    kind: PlayerKind


class ClockView(TypedDict):
    initial_s: int
    increment_s: int


class HouseRulesView(TypedDict, total=False):
    must_trump: bool
    must_beat: bool
    declarer_leads: bool
    claims: bool
    winning_score: int | None
    no_trump: bool
    exchange: ExchangeRule
    talon_before_discard: bool
    talon_face_up: bool
    shows_talon: bool
    winning_tricks: int | None
    wins_at_once: bool


class RulesView(TypedDict):
    targets: list[int]
    pack_size: int
    declarer: DeclarerRole
    first_packet: int | None
    contracts: bool
    exchange: ExchangeRule
    must_trump: bool
    must_beat: bool
    declarer_leads: bool
    claims: bool
    no_trump: bool
    talon_before_discard: bool
    talon_face_up: bool
    shows_talon: bool
    winning_tricks: int | None
    wins_at_once: bool
    winning_score: int | None


class SettingsView(TypedDict):
    ruleset: str
    rules: RulesView
    house_rules: HouseRulesView
    clock: ClockView | None
    max_deals: int | None
    room: str
    private: bool
    duplicate: bool


class OriginView(TypedDict):
    kind: OriginKind
    rated: bool
    parent: str | None
    round: int | None


class SeatView(TypedDict):
    player: PlayerView | None
    score: int
    time_left_ms: int | None


class OpenTrickView(TypedDict):
    leader: int
    cards: list[str]


class TrickView(OpenTrickView):
    winner: int


class ExchangeView(TypedDict):
    giver: int
    receiver: int
    count: int
    done: bool
    given: list[str] | None
    returned: list[str] | None


class ClaimView(TypedDict):
    seat: int
    accepted: list[int]


class DealView(TypedDict):
    number: int
    dealer: int
    declarer: int
    phase: Phase
    trump: str | None
    contract: str | None
    used_contracts: list[list[str]]
    targets: list[int]
    taken: list[int]
    hand_sizes: list[int]
    hand: list[str]
    discards: list[str]
    talon: list[str]
    exchanges: list[ExchangeView]
    shown: list[list[str]]
    tricks: list[TrickView]
    trick: OpenTrickView
    claim: ClaimView | None


class ScoredDealView(TypedDict):
    number: int
    dealer: int
    trump: str | None
    contract: str
    taken: list[int]
    results: list[int]
    last_trick: TrickView | None


class ResultView(TypedDict):
    reason: EndReason
    winners: list[int]
    forfeited: int | None


class GiveTurn(TypedDict):
    id: int
    type: Literal["give"]
    cards: list[str]
    count: int
    to: int


class TrumpTurn(TypedDict):
    id: int
    type: Literal["trump"]
    suits: list[str]


class DiscardTurn(TypedDict):
    id: int
    type: Literal["discard"]
    cards: list[str]
    count: int


class PlayTurn(TypedDict):
    id: int
    type: Literal["play"]
    cards: list[str]
    can_claim: bool


class VoteTurn(TypedDict):
    id: int
    type: Literal["vote"]


type TurnView = GiveTurn | TrumpTurn | DiscardTurn | PlayTurn | VoteTurn


class TableView(TypedDict):
    """All that one seat, or a spectator, may know of a table."""

    id: str
    version: int
    status: TableStatus
    settings: SettingsView
    origin: OriginView
    commitment: str
    created_at: str
    server_time: str
    you: int | None
    host: int | None
    invite: str | None
    seats: list[SeatView]
    deal: DealView | None
    last_deal: ScoredDealView | None
    waiting_for: list[int]
    deadline: str | None
    turn: TurnView | None
    result: ResultView | None


class _Action(TypedDict):
    turn: NotRequired[int]
    """The id of the turn that the action answers. The API requires it, and a bot's `choose` may omit it."""


class GiveAction(_Action):
    type: Literal["give"]
    cards: list[str]


class TrumpAction(_Action):
    type: Literal["trump"]
    suit: str


class DiscardAction(_Action):
    type: Literal["discard"]
    cards: list[str]


class PlayAction(_Action):
    type: Literal["play"]
    card: str


class ClaimAction(_Action):
    type: Literal["claim"]


class VoteAction(_Action):
    type: Literal["vote"]
    accept: bool


type ActionView = GiveAction | TrumpAction | DiscardAction | PlayAction | ClaimAction | VoteAction


class _Event(TypedDict):
    seq: int
    at: str


class _SeatEvent(_Event):
    seat: int


class _TradeEvent(_Event):
    giver: int
    receiver: int
    count: int


class SeatingEvent(_SeatEvent):
    type: Literal["seat_taken", "seat_left"]
    player: PlayerView


class DealStartedEvent(_Event):
    type: Literal["deal_started"]
    number: int
    dealer: int
    declarer: int
    targets: list[int]
    hand: list[str] | None


class HandsCompletedEvent(_Event):
    type: Literal["hands_completed"]
    hand: list[str] | None


class CardPulledEvent(_TradeEvent):
    type: Literal["card_pulled"]
    returned: list[str] | None


class CardsGivenEvent(_TradeEvent):
    type: Literal["cards_given"]
    given: list[str] | None


class ExchangeDoneEvent(_TradeEvent):
    type: Literal["exchange_done"]
    given: list[str] | None
    returned: list[str] | None


class TrumpNamedEvent(_SeatEvent):
    type: Literal["trump_named"]
    suit: str
    targets: list[int]


class TalonEvent(_SeatEvent):
    type: Literal["discarded", "talon_taken"]
    cards: list[str] | None


class TalonShownEvent(_SeatEvent):
    type: Literal["talon_shown"]
    to: int
    cards: list[str] | None


class CardPlayedEvent(_SeatEvent):
    type: Literal["card_played"]
    card: str


class TrickWonEvent(_Event, TrickView):
    type: Literal["trick_won"]


class ClaimedEvent(_SeatEvent):
    type: Literal["claimed"]
    cards: list[str]


class VotedEvent(_SeatEvent):
    type: Literal["voted"]
    accept: bool


class ClaimEndedEvent(_Event):
    type: Literal["claim_ended"]
    outcome: ClaimOutcome


class DealScoredEvent(_Event, ScoredDealView):
    type: Literal["deal_scored"]
    scores: list[int]


class MatchFinishedEvent(_Event, ResultView):
    type: Literal["match_finished"]


type EventView = (
    SeatingEvent
    | DealStartedEvent
    | HandsCompletedEvent
    | CardPulledEvent
    | CardsGivenEvent
    | ExchangeDoneEvent
    | TrumpNamedEvent
    | TalonEvent
    | TalonShownEvent
    | CardPlayedEvent
    | TrickWonEvent
    | ClaimedEvent
    | VotedEvent
    | ClaimEndedEvent
    | DealScoredEvent
    | MatchFinishedEvent
)
