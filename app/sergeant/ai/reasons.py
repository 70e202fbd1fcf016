"""Finds the reason for a choice. Each is proved from the seat's own view, and none is an estimate."""

from collections.abc import Iterator

from sergeant.ai.claims import can_beat, find_claiming_card
from sergeant.ai.heuristic_policy import filter_masters
from sergeant.ai.observation import Choice, Observation
from sergeant.rules.cards import (
    NO_SUIT,
    NO_TRUMP,
    Card,
    CardSet,
    beats_card,
    filter_beating,
    filter_outranking,
    filter_suit,
    get_highest_card,
    get_lowest_card,
    get_suit,
)
from sergeant.rules.formulas import MISERE
from sergeant.rules.notation import build_card_set, list_cards
from sergeant.rules.reasons import Reason

_ACES_AND_KINGS = build_card_set(card for card in range(52) if card % 13 >= 11)
_HONORS = build_card_set(card for card in range(52) if card % 13 >= 10)
_BELOW_EIGHT = build_card_set(card for card in range(52) if card % 13 < 6)


class Explainer:
    """The reasons for the choices of one turn, which must not be a vote."""

    def __init__(self, observation: Observation) -> None:
        self._observation, self._hand, self._legal = observation, observation.hand, observation.legal_choices
        opponents = (observation.seat + 1) % 3, (observation.seat + 2) % 3
        possible = {seat: observation.get_possible_cards(seat) for seat in opponents}
        self._outstanding = possible[opponents[0]] | possible[opponents[1]]
        self._later = {seat: possible[seat] for seat in opponents[: 2 - observation.position]}
        """The cards that each seat still to play in this trick may hold."""
        self._masters = filter_masters(self._hand, self._outstanding)
        self._trumps = 0 if observation.trump == NO_SUIT else filter_suit(self._hand, observation.trump)
        self._contenders = self._sure_winners = 0
        if observation.turn_type == "play":
            is_lead = observation.led == NO_SUIT
            self._contenders = (
                self._legal if is_lead else filter_beating(self._legal, observation.best_card, observation.trump)
            )
            self._sure_winners = build_card_set(filter(self._is_unbeatable, list_cards(self._contenders)))

    def explain_choice(self, choice: Choice) -> Reason | None:
        """Return the most specific merit of the legal `choice`, or None if it has none."""
        return next(self._iterate_merits(choice), None)

    def explain_mistake(self, choice: Choice, best: Choice) -> Reason | None:
        """Return a drawback that `choice` has and `best` lacks, or else a merit that only `best` has, or None."""
        shared_codes = {reason.code for reason in self._iterate_drawbacks(best, choice)}
        shared_codes |= {reason.code for reason in self._iterate_merits(choice)}
        reasons = *self._iterate_drawbacks(choice, best), *self._iterate_merits(best)
        return next((reason for reason in reasons if reason.code not in shared_codes), None)

    def _iterate_merits(self, choice: Choice) -> Iterator[Reason]:
        observation = self._observation
        if observation.is_forced:
            yield Reason("only_choice")
        if observation.turn_type == "trump":
            yield from self._iterate_contract_merits(get_lowest_card(choice))
            return
        if observation.is_misere:
            if observation.turn_type == "play" and not choice & self._contenders:
                yield Reason("avoids_trick")
            if not choice & self._contenders & ~self._sure_winners and not self._filter_kept_higher(choice):
                yield Reason("sheds_high_cards", choice)
            if choice & self._contenders and not self._filter_above_kept(choice):
                yield Reason("lowest_cards", choice)
            return
        if self._is_give():
            if higher := filter_outranking(self._outstanding, choice) & _ACES_AND_KINGS:
                yield Reason("asks_for_higher", higher)
        else:
            if observation.turn_type == "play":
                yield from self._iterate_play_merits(get_lowest_card(choice))
            for suit in range(4):
                is_emptied = filter_suit(choice, suit) and not filter_suit(self._hand & ~choice, suit)
                if is_emptied and self._trumps & ~choice:
                    yield Reason("creates_void", suit=suit)
            if self._masters and not choice & self._masters:
                yield Reason("keeps_winners", self._masters)
        if not self._filter_above_kept(choice):
            yield Reason("lowest_cards", choice)

    def _iterate_contract_merits(self, contract: int) -> Iterator[Reason]:
        hand = self._hand
        if contract == MISERE:
            if 2 * (hand & _BELOW_EIGHT).bit_count() >= hand.bit_count():
                yield Reason("low_cards", hand & _BELOW_EIGHT)
        elif contract == NO_TRUMP:
            if hand & _ACES_AND_KINGS:
                yield Reason("high_cards", hand & _ACES_AND_KINGS)
        else:
            suits = list_cards(self._legal & 0b1111)
            for code, counted in ("longest_suit", hand), ("strongest_suit", hand & _HONORS):
                cards = filter_suit(counted, contract)
                if cards and all(filter_suit(counted, suit).bit_count() <= cards.bit_count() for suit in suits):
                    yield Reason(code, cards, contract)

    def _iterate_play_merits(self, card: Card) -> Iterator[Reason]:
        observation, suit, choice = self._observation, get_suit(card), 1 << card
        if not choice & self._contenders:
            if self._contenders:
                yield Reason("saves_high_cards", self._contenders)
            elif not self._filter_above_kept(choice):
                yield Reason("cannot_win", suit=suit)
            return
        is_lead, suit_outstanding = observation.led == NO_SUIT, filter_suit(self._outstanding, suit)
        if find_claiming_card(observation, observation.seat) == card:
            yield Reason("takes_the_rest")
        if is_lead and suit == observation.trump and suit_outstanding:
            # Any other seat can't tell whether the last trump was discarded.
            is_held = observation.deal.discards or not observation.rules.talon_size
            is_last = suit_outstanding.bit_count() == 1 and is_held and choice & self._masters
            yield Reason("draws_last_trump" if is_last else "draws_trumps", suit_outstanding)
        if choice & self._sure_winners:
            is_cheapest = not is_lead and choice != self._sure_winners and card == get_lowest_card(self._sure_winners)
            yield Reason("wins_cheaply", self._sure_winners) if is_cheapest else Reason("sure_trick")
        if not is_lead and suit != observation.led:
            yield Reason("trumps_trick")
        if is_lead and observation.rules.must_trump and (seat := self._find_trumping_seat(card)) is not None:
            yield Reason("forces_trump", suit=suit, seat=seat)
        if choice & self._masters:
            yield Reason("highest_in_suit", suit=suit)
        if not is_lead:
            yield Reason("takes_lead", 1 << observation.best_card)
            return
        higher = suit_outstanding & -choice
        has_equal = any(suit_outstanding & -(1 << other) == higher for other in self._list_suit_mates(card))
        if has_equal and 0 < higher.bit_count() <= 2:
            yield Reason("drives_out_higher", higher)
        lengths = [filter_suit(self._hand & ~self._trumps, other).bit_count() for other in range(4)]
        if lengths[suit] == max(lengths) >= 3:
            yield Reason("leads_long_suit", suit=suit)

    def _iterate_drawbacks(self, choice: Choice, alternative: Choice) -> Iterator[Reason]:
        observation = self._observation
        if observation.turn_type == "trump":
            suit, other = get_lowest_card(choice), get_lowest_card(alternative)
            for code, counted in ("shorter_suit", self._hand), ("weaker_suit", self._hand & _HONORS):
                cards = filter_suit(counted, other) if max(suit, other) < NO_TRUMP else 0
                if cards and filter_suit(counted, suit).bit_count() < cards.bit_count():
                    yield Reason(code, cards, other)
            return
        extra, omitted = choice & ~alternative, alternative & ~choice
        if observation.is_misere:
            if choice & self._contenders and self._legal & ~self._contenders:
                yield Reason("risks_trick", self._legal & ~self._contenders)
            if kept := filter_outranking(omitted, extra):
                yield Reason("keeps_high_card", kept)
            return
        card = get_lowest_card(choice)
        if choice & self._contenders:
            if (seat := self._find_trumping_seat(card)) is not None:
                yield Reason("opponent_can_trump", suit=self._get_led_suit(card), seat=seat)
        elif self._sure_winners:
            yield Reason("misses_trick", self._sure_winners)
        both = choice | alternative
        has_no_effect = not both & self._contenders or not both & ~self._sure_winners
        if has_no_effect and (wasted := filter_outranking(extra, omitted)):
            yield Reason("wastes_high_card", wasted)
        if self._is_give():
            return
        if choice & self._contenders & ~self._sure_winners and get_suit(card) == self._get_led_suit(card):
            later_cards = build_card_set(item for cards in self._later.values() for item in list_cards(cards))
            if higher := filter_outranking(later_cards, choice):
                yield Reason("can_be_beaten", higher)
        if thrown := extra & self._masters & ~self._contenders:
            yield Reason("throws_winner", thrown)
        if unguarded := self._filter_guarded(self._hand) & ~choice & ~self._filter_guarded(self._hand & ~choice):
            yield Reason("unguards_card", unguarded)
        if extra & self._trumps:
            yield Reason("spends_trump", extra & self._trumps)

    def _is_give(self) -> bool:
        """Whether the receiver answers with its highest cards of the same suits, unlike after a pull."""
        return self._observation.turn_type == "give" and self._observation.rules.exchange == "give"

    def _get_led_suit(self, card: Card) -> int:
        return get_suit(card) if self._observation.led == NO_SUIT else self._observation.led

    def _is_unbeatable(self, card: Card) -> bool:
        sizes, led, trump = self._observation.hand_sizes, self._get_led_suit(card), self._observation.trump
        return not any(can_beat(card, possible, sizes[seat], led, trump) for seat, possible in self._later.items())

    def _find_trumping_seat(self, card: Card) -> int | None:
        """A later seat that is known to lack the suit led, and may hold a trump that beats `card`."""
        for seat, possible in self._later.items():
            trumps = list_cards(filter_suit(possible, self._observation.trump))
            is_void = not filter_suit(possible, self._get_led_suit(card))
            if is_void and trumps and beats_card(trumps[-1], card, self._observation.trump):
                return seat
        return None

    def _list_suit_mates(self, card: Card) -> list[Card]:
        return list_cards(filter_suit(self._hand, get_suit(card)) & ~(1 << card))

    def _filter_above_kept(self, choice: Choice) -> CardSet:
        return filter_outranking(choice, self._hand & ~choice)

    def _filter_kept_higher(self, choice: Choice) -> CardSet:
        return filter_outranking(self._hand & ~choice, choice)

    def _filter_guarded(self, hand: CardSet) -> CardSet:
        """Each suit's top card that one or two cards outrank, if `hand` has a lower card to play under each."""
        guarded = 0
        for suit in range(4):
            if cards := filter_suit(hand, suit):
                top = 1 << get_highest_card(cards)
                if 0 < filter_outranking(self._outstanding, top).bit_count() < min(3, cards.bit_count()):
                    guarded |= top
        return guarded
