"""A 3-5-8 bot. `choose` gets the table as its seat sees it, and returns one action.

The table holds all that the seat may know about the deal, so the bot needs no memory:

    table["turn"]            what is asked; its "cards" are the legal choices
    table["you"]             your seat: 0, 1 or 2
    table["deal"]["hand"]    your cards, rank then suit: "AS", "TD", "2C"
    table["deal"]["trick"]   {"leader": seat, "cards": [...]}; completed ones are in "tricks"
    table["deal"]["trump"]   "C", "D", "H", "S" or None; see also "contract", "targets", "taken" and "exchanges"
    table["settings"]["rules"]   the table's rules, house rules included

A server describes every field at /docs.
"""

from typing import Any

RANKS = "23456789TJQKA"


def choose(table: dict[str, Any]) -> dict[str, Any]:
    turn, deal = table["turn"], table["deal"]
    is_misere = deal["contract"] == "M"

    match turn["type"]:
        case "trump":
            # Name the longest suit on offer. Some rules also offer "N" (no-trump) and "M" (misère).
            suits = [card[1] for card in deal["hand"]]
            return {"type": "trump", "suit": max(turn["suits"], key=suits.count)}

        case "give" | "discard":
            # Part with the weakest cards, or in misère the strongest.
            weakest = sorted(turn["cards"], key=lambda card: get_strength(card, deal["trump"]), reverse=is_misere)
            return {"type": turn["type"], "cards": weakest[: turn["count"]]}

        case "play" if is_misere:
            # Every trick costs a point, so play low.
            return {"type": "play", "card": min(turn["cards"], key=lambda card: get_strength(card, None))}

        case "play":
            # While turn["can_claim"] is true, {"type": "claim"} says "I take the rest".
            return {"type": "play", "card": choose_card(turn["cards"], deal["trick"]["cards"], deal["trump"])}

        case _:
            # An opponent claims the rest, and deal["shown"] has their hand. Objecting costs nothing.
            return {"type": "vote", "accept": False}


def choose_card(legal: list[str], trick: list[str], trump: str | None) -> str:
    """Lead high. Otherwise win as cheaply as possible, or throw the weakest card.

    To do better, count the cards in deal["tricks"]: which of yours are now the highest left?
    """
    if not trick:
        return max(legal, key=lambda card: RANKS.index(card[0]))
    led = trick[0][1]
    best = max(get_strength(card, trump) for card in trick if card[1] in (led, trump))
    winners = [card for card in legal if card[1] in (led, trump) and get_strength(card, trump) > best]
    return min(winners or legal, key=lambda card: get_strength(card, trump))


def get_strength(card: str, trump: str | None) -> tuple[bool, int]:
    """Sorts trumps above other cards, and then by rank."""
    return card[1] == trump, RANKS.index(card[0])
