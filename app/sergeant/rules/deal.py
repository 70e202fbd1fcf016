"""The state of one deal. Its transitions are in `exchange`, `declarer`, `pulls`, `tricks` and `claims`."""

from sergeant.errors import CardNotHeldError, WrongCardCountError
from sergeant.rules import formulas
from sergeant.rules.cards import Card, CardSet
from sergeant.rules.events import Event
from sergeant.rules.formulas import NO_CONTRACT, Contract
from sergeant.rules.notation import build_card_set, list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import Trio, Value
from sergeant.rules.view_types import Phase

type DealTransition = tuple[Deal, list[Event]]


class Exchange(Value, frozen=True):
    """A give sets `given` and then `returned`. A pull has `count` 1, and sets `returned`, the pulled card, first."""

    giver: int
    receiver: int
    count: int
    given: CardSet = 0
    returned: CardSet = 0

    @property
    def is_done(self) -> bool:
        return self.given != 0 and self.returned != 0


class Deal(Value, frozen=True):
    number: int
    dealer: int
    phase: Phase
    actor: int
    """The seat that must act next or, during a vote, the claimant."""
    hands: Trio[CardSet]
    talon: CardSet
    exchanges: tuple[Exchange, ...]
    contract: Contract = NO_CONTRACT
    discards: CardSet = 0
    talon_taken: bool = False
    plays: bytes = b""
    """Every card played, in order."""
    winners: bytes = b""
    """The seat that won each completed trick."""
    taken: Trio[int] = (0, 0, 0)
    claimants: tuple[int, ...] = ()
    accepted: tuple[int, ...] = ()
    """The seats that have accepted the claim being voted on."""
    undealt: Trio[CardSet] | None = None
    """The cards that follow the first packets in `hands`, until the contract is named."""
    contract_history: bytes = b""
    """Every contract named in the match, in order, if the rules have `contracts`."""


def get_declarer(dealer: int, rules: Rules) -> int:
    """Return the seat that names the contract in a deal with this `dealer`."""
    return formulas.get_declarer(dealer, rules.declarer == "left")


def get_first_leader(dealer: int, rules: Rules) -> int:
    """Return the seat that leads to the first trick in a deal with this `dealer`."""
    return formulas.get_first_leader(get_declarer(dealer, rules), rules.declarer_leads)


def get_targets(dealer: int, rules: Rules, contract: Contract = NO_CONTRACT) -> Trio[int]:
    """Return each seat's target in a deal with this `dealer` and `contract`."""
    return formulas.get_targets(rules.targets, dealer, get_declarer(dealer, rules), contract)


def get_used_contracts(deal: Deal, rules: Rules, seat: int) -> bytes:
    """Return the contracts that `seat` has named in the match, in order. Empty unless the rules have `contracts`."""
    first_declarer = get_declarer((deal.dealer - deal.number + 1) % 3, rules)
    return deal.contract_history[(seat - first_declarer) % 3 :: 3]


def validate_selection(hand: CardSet, cards: tuple[Card, ...], count: int) -> CardSet:
    """Return `cards` as a set. Raises WrongCardCountError or CardNotHeldError unless they are `count` of `hand`."""
    selection = build_card_set(cards)
    if len(cards) != count or selection.bit_count() != count:
        raise WrongCardCountError(count)
    require_held(hand, selection)
    return selection


def require_held(hand: CardSet, cards: CardSet) -> None:
    """Raise CardNotHeldError unless `hand` has all of `cards`."""
    if missing := cards & ~hand:
        raise CardNotHeldError(list_card_names(missing), list_card_names(hand))
