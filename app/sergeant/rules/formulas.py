"""The rules about seats, contracts, targets and scores, as functions on integers and tuples of three.

Like those of `cards`, they run both as plain Python and compiled. A limit of 0 means that there is none.
"""

from sergeant.rules.cards import NO_TRUMP, Suit
from sergeant.rules.value import Trio

type Contract = int
"""A suit, NO_TRUMP or MISERE."""

NO_CONTRACT = -1
MISERE = 5
CONTRACT_COUNT = 6
SEAT_PAIR_COUNT = 9

MATCH_CONTINUES, WON_BY_TRICKS, WON_BY_SCORE, DEAL_LIMIT_REACHED = range(4)


def get_declarer(dealer: int, left_declares: bool) -> int:
    return (dealer + 1) % 3 if left_declares else dealer


def get_first_leader(declarer: int, declarer_leads: bool) -> int:
    return declarer if declarer_leads else (declarer + 1) % 3


def get_trump(contract: Contract) -> Suit:
    """Return the trump suit of `contract`: NO_TRUMP for no-trump and misère, and NO_SUIT for NO_CONTRACT."""
    return NO_TRUMP if contract == MISERE else contract


def get_legal_contracts(no_trump: bool, has_contracts: bool, used_contracts: int) -> int:
    """Return the contracts that a declarer may name. The result and `used_contracts` have a bit for each contract."""
    if has_contracts:
        return (1 << CONTRACT_COUNT) - 1 & ~used_contracts
    return 0b11111 if no_trump else 0b1111


def get_targets(role_targets: Trio[int], dealer: int, declarer: int, contract: Contract) -> Trio[int]:
    """Return each seat's target. `role_targets` has those of the dealer, the dealer's left and the third seat."""
    if contract == MISERE and declarer != dealer:
        role_targets = role_targets[1], role_targets[0], role_targets[2]
    return role_targets[(3 - dealer) % 3], role_targets[(4 - dealer) % 3], role_targets[2 - dealer]


def compute_results(taken: Trio[int], targets: Trio[int], contract: Contract) -> Trio[int]:
    """Return each seat's result for a deal: tricks `taken` minus its target, or the reverse in misère."""
    sign = -1 if contract == MISERE else 1
    return sign * (taken[0] - targets[0]), sign * (taken[1] - targets[1]), sign * (taken[2] - targets[2])


def get_seat_by_target_rank(rank: int, targets: Trio[int]) -> int:
    """Return the seat with the highest (`rank` 0), middle (1) or lowest (2) target. Ties go to the lower seat."""
    if (targets[1] > targets[0]) + (targets[2] > targets[0]) == rank:
        return 0
    return 1 if (targets[0] >= targets[1]) + (targets[2] > targets[1]) == rank else 2


def get_exchange(pair_index: int, results: Trio[int], targets: Trio[int]) -> Trio[int]:
    """Return the giver, receiver and card count of one of the SEAT_PAIR_COUNT pairs of seats, in trading order.

    `results` are the previous deal's and `targets` the new deal's. The count is 0 for a pair that doesn't trade.
    """
    giver = get_seat_by_target_rank(pair_index // 3, targets)
    receiver = get_seat_by_target_rank(pair_index % 3, targets)
    return giver, receiver, max(0, min(results[giver], -results[receiver]))


def is_deal_over(remaining_tricks: int, winner_taken: int, winning_tricks: int, wins_at_once: bool) -> bool:
    """Return whether a deal ends with a trick whose winner now has `winner_taken`, and takes any that remain."""
    return remaining_tricks == 0 or (wins_at_once and winner_taken == winning_tricks)


def get_match_ending(
    max_taken: int, max_score: int, deal_number: int, winning_tricks: int, winning_score: int, max_deals: int
) -> int:
    """Return MATCH_CONTINUES, WON_BY_TRICKS, WON_BY_SCORE or DEAL_LIMIT_REACHED after deal `deal_number` is scored."""
    if 0 < winning_tricks <= max_taken:
        return WON_BY_TRICKS
    if 0 < winning_score <= max_score:
        return WON_BY_SCORE
    return DEAL_LIMIT_REACHED if deal_number == max_deals else MATCH_CONTINUES


def get_match_winners(ending: int, taken: Trio[int], scores: Trio[int]) -> int:
    """Return the winners of a match with `ending`, as a bit for each seat. `taken` is that of its last deal."""
    values = taken if ending == WON_BY_TRICKS else scores
    highest = max(values[0], values[1], values[2])
    return (values[0] == highest) + 2 * (values[1] == highest) + 4 * (values[2] == highest)
