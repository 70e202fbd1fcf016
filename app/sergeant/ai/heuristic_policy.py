"""`easy`: heuristics for any rules, in plain Python.

`unseen` is the set of cards that the seat can't see.
"""

from sergeant.rules.cards import (
    NO_CARD,
    NO_SUIT,
    NO_TRUMP,
    Card,
    CardSet,
    Suit,
    count_cards,
    filter_beating,
    filter_suit,
    get_highest_card,
    get_lowest_card,
    get_suit,
)
from sergeant.rules.formulas import CONTRACT_COUNT, MISERE, Contract, get_trump

_QUEEN, _KING, _ACE = 10, 11, 12
_MAX_SCORE = 1 << 30


def choose_contract(hand: CardSet, legal_contracts: int) -> Contract:
    """Return the contract that suits `hand` best, of those with a bit in `legal_contracts`."""
    best_contract, best_score = 0, -1
    for contract in range(CONTRACT_COUNT):
        score = _score_contract(hand, contract)
        if legal_contracts >> contract & 1 and score > best_score:
            best_contract, best_score = contract, score
    return best_contract


def choose_weakest_card(cards: CardSet, hand: CardSet, contract: Contract) -> Card:
    """Return the one of `cards` that `hand` needs least: a low card of a short side suit, or a high card in misère."""
    weakest_card, lowest_score = NO_CARD, _MAX_SCORE
    while cards:
        card = get_lowest_card(cards)
        cards &= cards - 1
        suit, rank = get_suit(card), card % 13
        length = count_cards(filter_suit(hand, suit))
        if contract == MISERE:
            score = 3 * count_cards(filter_suit(hand, suit) & (1 << card) - 1) - 2 * rank
        else:
            score = 1024 * (suit == contract) + 512 * (rank >= _QUEEN) + 16 * length + rank
        if score < lowest_score:
            weakest_card, lowest_score = card, score
    return weakest_card


def choose_weakest_cards(cards: CardSet, hand: CardSet, contract: Contract, count: int) -> CardSet:
    """Return the `count` of `cards` that `hand` needs least."""
    chosen = 0
    for _ in range(count):
        chosen |= 1 << choose_weakest_card(cards & ~chosen, hand, contract)
    return chosen


def choose_play(
    legal: CardSet, hand: CardSet, unseen: CardSet, contract: Contract, led: Suit, best_card: Card, position: int
) -> Card:
    """Return the one of `legal` to play at `position` (0 to 2) in a trick that `best_card` is winning."""
    if led == NO_SUIT:
        return _choose_misere_lead(hand, unseen) if contract == MISERE else _choose_lead(hand, unseen, contract)
    winners = filter_beating(legal, best_card, get_trump(contract))
    if contract == MISERE:
        if not filter_suit(legal, led):
            return choose_weakest_card(legal, hand, contract)
        if legal != winners:
            return get_highest_card(legal & ~winners)
        return get_highest_card(legal) if position == 2 else get_lowest_card(legal)
    if winners and (position == 2 or not filter_suit(winners, led)):
        return get_lowest_card(winners)
    masters = filter_masters(winners, unseen)
    return get_lowest_card(masters) if masters else choose_weakest_card(legal, hand, contract)


def _score_contract(hand: CardSet, contract: Contract) -> int:
    """The scales make no-trump win with about two aces in six cards, and misère with a mean rank below 6."""
    score = 0
    while hand:
        card = get_lowest_card(hand)
        hand &= hand - 1
        rank = card % 13
        if contract == MISERE:
            score += 4 * (_ACE - rank) + 2
        elif contract == NO_TRUMP:
            score += 12 + rank + 48 * (rank == _ACE) + 16 * (rank == _KING)
        elif get_suit(card) == contract:
            score += 4 * (12 + rank)
    return score


def filter_masters(cards: CardSet, unseen: CardSet) -> CardSet:
    """Return those of `cards` that no unseen card of the same suit outranks."""
    masters = 0
    for suit in range(4):
        masters |= filter_suit(cards, suit) & -(1 << get_highest_card(filter_suit(unseen, suit)) + 1)
    return masters


def _choose_lead(hand: CardSet, unseen: CardSet, trump: Suit) -> Card:
    """Draw trumps from strength, or else cash a side suit's master, or else lead low from the longest side suit."""
    trumps, unseen_trump_count = filter_suit(hand, trump), count_cards(filter_suit(unseen, trump))
    if unseen_trump_count and 2 * count_cards(trumps) > unseen_trump_count + 1 and filter_masters(trumps, unseen):
        return get_highest_card(trumps)
    side_cards = hand & ~trumps if hand != trumps else hand
    masters = filter_masters(side_cards, unseen)
    best_card, best_score = NO_CARD, -_MAX_SCORE
    for suit in range(4):
        candidates = filter_suit(masters if masters else side_cards, suit)
        if candidates:
            card = get_lowest_card(candidates)
            score = count_cards(filter_suit(unseen, suit)) if masters else 16 * count_cards(candidates) - card % 13
            if score > best_score:
                best_card, best_score = card, score
    return best_card


def _choose_misere_lead(hand: CardSet, unseen: CardSet) -> Card:
    """The lowest card of the suit in which an opponent is likeliest to have to play higher."""
    best_card, best_score = NO_CARD, -_MAX_SCORE
    for suit in range(4):
        if filter_suit(hand, suit):
            card, suit_unseen = get_lowest_card(filter_suit(hand, suit)), filter_suit(unseen, suit)
            higher_count = count_cards(suit_unseen >> card)
            score = min(higher_count, 3) - 2 * (count_cards(suit_unseen) - higher_count) if higher_count else -99
            if score > best_score:
                best_card, best_score = card, score
    return best_card
