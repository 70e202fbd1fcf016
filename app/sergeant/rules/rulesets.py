"""The rules as a value that the engine reads, and the presets that have names."""

from typing import cast

from msgspec import Struct, structs

from sergeant.rules.formulas import CONTRACT_COUNT
from sergeant.rules.value import Trio, Value
from sergeant.rules.view_types import DeclarerRole, ExchangeRule, RulesView

MAX_TRICK_COUNT = 16
MAX_TALON_SIZE = 4
MAX_EXCHANGE_COUNT = 8
"""In one deal, counting each pull as an exchange."""


class Rules(Value, frozen=True, kw_only=True):
    """Every rule that varies. A table stores these values, so a change to a preset never alters an existing match.

    Stored matches that predate a field get its default, so a default must never change.
    """

    targets: Trio[int]
    """For the dealer, the dealer's left and the third seat. Their sum is the number of tricks."""
    pack_size: int = 52
    """The cards that the hands don't use are the talon."""
    declarer: DeclarerRole = "dealer"
    first_packet: int | None = None
    """The number of cards that each seat holds until the contract is named, or None for all."""
    contracts: bool = False
    """Each seat may name each suit, no-trump and misère once in a match."""
    exchange: ExchangeRule = "give"
    must_trump: bool = False
    must_beat: bool = False
    declarer_leads: bool = False
    claims: bool = False
    no_trump: bool = False
    talon_before_discard: bool = False
    talon_face_up: bool = False
    shows_talon: bool = False
    winning_tricks: int | None = None
    """Taking this many tricks in one deal wins the match."""
    wins_at_once: bool = False
    """Whether reaching `winning_tricks` ends the deal immediately."""
    winning_score: int | None = None

    @property
    def trick_count(self) -> int:
        return sum(self.targets)

    @property
    def talon_size(self) -> int:
        return self.pack_size - 3 * sum(self.targets)

    @property
    def deal_limit(self) -> int | None:
        """The most deals that a match can have, since every seat has then named every contract."""
        return 3 * CONTRACT_COUNT if self.contracts else None


def validate_rules(rules: Rules) -> None:
    """Raise ValueError if `rules` combines values that the engine and the simulator can't play."""
    trick_count = rules.trick_count
    if min(rules.targets) < 0 or not 0 < trick_count <= MAX_TRICK_COUNT:
        raise ValueError(f"targets must be non-negative and sum to at most {MAX_TRICK_COUNT}")
    if not 0 <= rules.talon_size <= MAX_TALON_SIZE:
        raise ValueError(f"pack_size must leave a talon of 0 to {MAX_TALON_SIZE} cards")
    if rules.first_packet is not None and (rules.exchange == "give" or not 0 < rules.first_packet < trick_count):
        raise ValueError('first_packet must be part of a hand, and excludes exchange "give"')
    if rules.contracts and rules.exchange != "none":
        raise ValueError('contracts needs exchange "none"')
    # Nine cards always include three of a suit, so that one can be given back.
    can_pull = not rules.talon_size and 8 <= trick_count <= MAX_EXCHANGE_COUNT + min(rules.targets)
    if rules.exchange == "pull" and not can_pull:
        raise ValueError(f'exchange "pull" needs no talon, 8 or more tricks and at most {MAX_EXCHANGE_COUNT} pulls')


def serialize_rules(rules: Rules) -> RulesView:
    """Return every field of `rules`, as `settings.rules` has them."""
    return cast("RulesView", structs.asdict(rules) | {"targets": list(rules.targets)})


class Ruleset(Struct, frozen=True, kw_only=True):
    """A preset. To add one that combines existing fields, add a value to RULESETS."""

    id: str
    name: str
    description: str
    rules: Rules
    default_max_deals: int | None = None

    def __post_init__(self) -> None:
        validate_rules(self.rules)


DEFAULT_RULESET = "3-5-8"

RULESETS = {
    ruleset.id: ruleset
    for ruleset in (
        Ruleset(
            id="3-5-8",
            name="3-5-8",
            description="The game of online card rooms. You must trump if you can't follow, and a 12th trick wins.",
            rules=Rules(targets=(8, 5, 3), must_trump=True, claims=True, winning_tricks=12, wins_at_once=True),
        ),
        Ruleset(
            id="sergeant-major",
            name="Sergeant Major",
            description="The British game. Play any card if you can't follow. Twelve tricks in one deal win.",
            rules=Rules(targets=(8, 5, 3), shows_talon=True, winning_tricks=12),
        ),
        Ruleset(
            id="9-5-2",
            name="9-5-2",
            description="Canada's game. The dealer takes the talon before discarding, and a score of 10 wins.",
            rules=Rules(targets=(9, 5, 2), talon_before_discard=True, winning_score=10),
        ),
        Ruleset(
            id="5-3-2",
            name="5-3-2",
            description="India's Teen Do Paanch, with 30 cards. Name trumps on five, and pull from whoever fell short.",
            rules=Rules(
                targets=(2, 5, 3), pack_size=30, declarer="left", first_packet=5, exchange="pull", declarer_leads=True
            ),
            default_max_deals=9,
        ),
        Ruleset(
            id="3-5-8-contracts",
            name="3-5-8 with contracts",
            description="The Polish game. In 18 deals, each player names each suit, no-trump and misère once.",
            rules=Rules(
                targets=(3, 8, 5),
                declarer="left",
                first_packet=6,
                contracts=True,
                exchange="none",
                declarer_leads=True,
                no_trump=True,
                talon_before_discard=True,
                talon_face_up=True,
            ),
            default_max_deals=18,
        ),
    )
}
