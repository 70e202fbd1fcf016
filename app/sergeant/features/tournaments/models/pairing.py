"""Swiss pairing for three seats: neighbours in the standings meet, unless they have met before."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations, permutations, product

from sergeant.features.tournaments.models.tournament import RoundTable
from sergeant.rules.value import SEATS

type RepeatCounter = Callable[[Sequence[str]], int]

_CANDIDATE_COUNT = 8
_SWAP_SEARCH_RADIUS = 12
_MAX_PASSES = 4


def pair_round(ranked_ids: Sequence[str], previous_tables: Sequence[RoundTable], ai_id: str) -> tuple[RoundTable, ...]:
    """Return the tables of a round for `ranked_ids`, given best first, avoiding the pairs of `previous_tables`.

    `ai_id` fills the remaining seats, at separate tables where possible.
    """
    meeting_counts = Counter(pair for round_table in previous_tables for pair in permutations(round_table.seats, 2))
    meeting_counts[ai_id, ai_id] = 1
    seat_counts = Counter(
        (player_id, seat)
        for round_table in previous_tables
        for seat, player_id in enumerate(round_table.seats)
        if player_id != ai_id
    )

    def count_repeats(table: Sequence[str]) -> int:
        first, second, third = table
        return (
            meeting_counts.get((first, second), 0)
            + meeting_counts.get((first, third), 0)
            + meeting_counts.get((second, third), 0)
        )

    def compute_seat_bias(seats: Sequence[str]) -> int:
        return sum(seat_counts.get((player_id, seat), 0) ** 2 for seat, player_id in enumerate(seats))

    tables = _pair_greedily([*ranked_ids, *[ai_id] * (-len(ranked_ids) % 3)], count_repeats)
    for _ in range(_MAX_PASSES):
        if not sum(_swap_to_reduce_repeats(tables, index, count_repeats) for index in reversed(range(len(tables)))):
            break
    seatings = (min(permutations(table), key=compute_seat_bias) for table in tables)
    return tuple(RoundTable((first, second, third)) for first, second, third in seatings)


def _pair_greedily(unpaired_ids: list[str], count_repeats: RepeatCounter) -> list[list[str]]:
    tables = []
    while unpaired_ids:
        choices = combinations(range(1, min(len(unpaired_ids), 1 + _CANDIDATE_COUNT)), 2)
        *_, second, third = min(
            (count_repeats((unpaired_ids[0], unpaired_ids[a], unpaired_ids[b])), a + b, a, b) for a, b in choices
        )
        tables.append([unpaired_ids.pop(third), unpaired_ids.pop(second), unpaired_ids.pop(0)][::-1])
    return tables


def _swap_to_reduce_repeats(tables: list[list[str]], index: int, count_repeats: RepeatCounter) -> bool:
    """Swap a player of `tables[index]` with one from the nearest table, if that reduces the repeated pairs."""
    table = tables[index]
    if not count_repeats(table):
        return False
    candidates = range(max(0, index - _SWAP_SEARCH_RADIUS), min(len(tables), index + _SWAP_SEARCH_RADIUS + 1))
    for other_index in sorted(candidates, key=lambda candidate: abs(candidate - index))[1:]:
        other_table = tables[other_index]
        repeat_count = count_repeats(table) + count_repeats(other_table)
        # The two nearest in rank are tried first.
        seat_order = SEATS if other_index < index else SEATS[::-1]
        for seat, other_seat in product(seat_order, seat_order[::-1]):
            table[seat], other_table[other_seat] = other_table[other_seat], table[seat]
            if count_repeats(table) + count_repeats(other_table) < repeat_count:
                return True
            table[seat], other_table[other_seat] = other_table[other_seat], table[seat]
    return False
