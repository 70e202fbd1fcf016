"""What the seat `viewer` knows about a state. No result here depends on a card that `viewer` can't see."""

from sergeant.rules.cards import CardSet, filter_outranking
from sergeant.simulation.compiled import jitable
from sergeant.simulation.state import GIVE, State


@jitable
def is_trader(state: State, index: int, seat: int) -> bool:
    return bool(state["givers"][index] == seat or state["receivers"][index] == seat)


@jitable
def is_exchange_done(state: State, index: int) -> bool:
    """Return whether cards have moved both ways in exchange `index`. A giver's two gives complete together."""
    current = state["exchange_index"]
    if state["has_gives"] and state["phase"] == GIVE and state["givers"][index] == state["givers"][current]:
        return False
    return bool(index < current)


@jitable
def count_started_exchanges(state: State) -> int:
    """Return the number of exchanges in which cards have changed hands: those done, and any pull in progress."""
    count = int(state["has_pulls"] and state["phase"] == GIVE)
    for index in range(state["exchange_index"]):
        count += is_exchange_done(state, index)
    return count


@jitable
def get_pending_cards(state: State, viewer: int) -> CardSet:
    """Return the cards that `viewer` has chosen to give, and that haven't yet reached their receiver."""
    pending = 0
    for index in range(state["exchange_count"]):
        if state["givers"][index] == viewer and not is_exchange_done(state, index):
            pending |= state["given"][index]
    return pending


@jitable
def get_unseen_cards(state: State, viewer: int) -> CardSet:
    """Return the pack without the played cards, and the hand and discards of `viewer`."""
    played = state["played"]
    seen = state["hands"][viewer] | played[0] | played[1] | played[2]
    unseen: CardSet = state["pack"] & ~(seen | state["discards"] if viewer == state["declarer"] else seen)
    return unseen


@jitable
def get_passed_cards(state: State, viewer: int, holder: int) -> CardSet:
    """Return the cards that `viewer` last saw go to `holder` in an exchange. They may have moved on since."""
    passed = 0
    for index in range(state["exchange_count"]):
        if state["returned"][index] and is_trader(state, index, viewer):
            given, returned = state["given"][index], state["returned"][index]
            if state["givers"][index] == holder:
                passed = passed & ~given | returned
            elif state["receivers"][index] == holder:
                passed = (passed | given) & ~returned
    return passed


@jitable
def get_ceiling(state: State, viewer: int, holder: int) -> CardSet:
    """Return the cards that `holder` would have returned to `viewer`, and so can hold only if they were in the talon.

    A later give can't change that, since a receiver never keeps a card above its highest of the suit.
    """
    ceiling = 0
    if state["has_gives"]:
        for index in range(state["exchange_count"]):
            if state["givers"][index] == viewer and state["receivers"][index] == holder:
                ceiling |= filter_outranking(state["pack"], state["returned"][index])
    return ceiling


@jitable
def get_showable_cards(state: State, viewer: int) -> CardSet:
    """Return the cards that the Table of `viewer` would list under `shows_talon` if they were in the talon."""
    declarer = state["declarer"]
    if not (state["shows_talon"] and state["talon_taken"]) or state["has_claimed"][declarer]:
        return 0
    showable: CardSet = get_ceiling(state, viewer, declarer) & ~state["played"][declarer]
    return showable


@jitable
def get_visible_talon(state: State, viewer: int) -> CardSet:
    """Return the talon cards that the Table of `viewer` lists."""
    talon: CardSet = state["talon"]
    if state["talon_taken"] and (state["talon_face_up"] or viewer == state["declarer"]):
        return talon
    return talon & get_showable_cards(state, viewer)


@jitable
def get_known_cards(state: State, viewer: int, holder: int) -> CardSet:
    """Return the cards that `viewer` has seen with `holder`: passed, from the talon, or shown by a claim.

    They may since have been passed on, discarded or played.
    """
    known = get_passed_cards(state, viewer, holder)
    if holder == state["declarer"]:
        known |= get_visible_talon(state, viewer)
    if state["has_claimed"][holder]:
        known |= state["hands"][holder]
    return known


@jitable
def hide_cards(state: State, viewer: int) -> None:
    """Erase every card that `viewer` can't see, which gives the state that `load_table` gives for its Table."""
    state["talon"] = get_visible_talon(state, viewer)
    if viewer != state["declarer"]:
        state["discards"] = 0
    for seat in range(3):
        state["undealt"][seat] = 0
        if seat != viewer and not state["has_claimed"][seat]:
            state["hands"][seat] = 0
    for index in range(state["exchange_count"]):
        if not is_trader(state, index, viewer):
            state["given"][index] = state["returned"][index] = 0
        elif state["givers"][index] != viewer and not is_exchange_done(state, index):
            state["given"][index] = 0
