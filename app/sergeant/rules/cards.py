"""The rules about cards, as functions on integers.

A card is `13 * suit + rank`, from 0 (2C) to 51 (AS), and a set of cards has bit `card` set for each.
The server calls these functions as plain Python, and `sergeant.simulation` compiles the same ones with Numba, so they
may use only integer arithmetic and each other.
"""

type Card = int
type CardSet = int
type Suit = int

NO_CARD = -1
NO_SUIT = -1
NO_TRUMP = 4
"""The `trump` of a deal without trumps: a fifth suit, which has no cards."""
SUIT_MASK = (1 << 13) - 1
ALL_CARDS = (1 << 52) - 1


def count_cards(cards: CardSet) -> int:
    return cards.bit_count()


def get_lowest_card(cards: CardSet) -> Card:
    """Return the lowest card of `cards`, which must not be empty."""
    return (cards & -cards).bit_length() - 1


def get_highest_card(cards: CardSet) -> Card:
    """Return the highest card of `cards`, or NO_CARD if it is empty."""
    return cards.bit_length() - 1


def get_suit(card: Card) -> Suit:
    return card // 13


def filter_suit(cards: CardSet, suit: Suit) -> CardSet:
    """Return those of `cards` in `suit`, which may be NO_TRUMP but not NO_SUIT."""
    return cards & (SUIT_MASK << 13 * suit)


def get_pack(size: int) -> CardSet:
    """Return the `size` highest cards, by rank and then by suit: 30 gives 8 to ace in each suit, with 7H and 7S."""
    pack = 0
    for suit in range(4):
        length = (size + suit) // 4
        pack |= ((1 << length) - 1) << 13 * suit + 13 - length
    return pack


def filter_beating(cards: CardSet, best_card: Card, trump: Suit) -> CardSet:
    """Return those of `cards` that would take the lead in a trick that `best_card` is winning."""
    suit = get_suit(best_card)
    higher = filter_suit(cards, suit) & -(2 << best_card)
    return higher if suit == trump else higher | filter_suit(cards, trump)


def beats_card(card: Card, best_card: Card, trump: Suit) -> bool:
    """Return whether `card` takes the lead in a trick that `best_card` is winning."""
    return filter_beating(1 << card, best_card, trump) != 0


def get_legal_cards(
    hand: CardSet, led: Suit, best_card: Card, trump: Suit, must_trump: bool, must_beat: bool
) -> CardSet:
    """Return the cards that `hand` may play to a trick that `best_card` is winning. `led` is NO_SUIT for the leader."""
    if led == NO_SUIT:
        return hand
    required = filter_suit(hand, led)
    if not required and must_trump:
        required = filter_suit(hand, trump)
    if not required:
        return hand
    beating = filter_beating(required, best_card, trump) if must_beat else 0
    return beating if beating else required


def get_excluded_cards(
    card: Card, led: Suit, best_card: Card, trump: Suit, must_trump: bool, must_beat: bool
) -> CardSet:
    """Return the cards that a seat can't hold if it legally played `card`. This is the inverse of `get_legal_cards`."""
    if led == NO_SUIT:
        return 0
    suit, excluded = get_suit(card), 0
    if suit != led:
        excluded = filter_suit(ALL_CARDS, led)
        if not must_trump:
            return excluded
        if suit != trump:
            return excluded | filter_suit(ALL_CARDS, trump)
    if must_beat and not beats_card(card, best_card, trump):
        excluded |= filter_beating(filter_suit(ALL_CARDS, suit), best_card, trump)
    return excluded


def get_returned_cards(hand: CardSet, given: CardSet) -> CardSet:
    """Return what a receiver holding `hand` returns for `given`: its highest card of the same suit for each."""
    pool, returned = hand | given, 0
    while given:
        returned |= 1 << get_highest_card(filter_suit(pool & ~returned, get_suit(get_lowest_card(given))))
        given &= given - 1
    return returned


def get_returnable_cards(hand: CardSet, pulled: CardSet) -> CardSet:
    """Return the cards that `hand`, which includes `pulled`, may give back: any other that leaves two of its suit."""
    returnable = 0
    for suit in range(4):
        suit_cards = filter_suit(hand, suit)
        if count_cards(suit_cards) > 2:
            returnable |= suit_cards
    return returnable & ~pulled


def filter_outranking(cards: CardSet, others: CardSet) -> CardSet:
    """Return those of `cards` that are higher than some card of the same suit in `others`."""
    higher = 0
    for suit in range(4):
        suit_cards = filter_suit(others, suit)
        higher |= filter_suit(cards, suit) & -((suit_cards & -suit_cards) << 1)
    return higher
