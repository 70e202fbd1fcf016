"""The AI level that fits a player's recent results."""

from sergeant.features.archive.models import TableFilter
from sergeant.features.coaching.views import SuggestedLevelView
from sergeant.features.ratings.models import AI_SKILLS, Estimate, update_against_ai
from sergeant.features.tables.store import table_listing, table_store
from sergeant.rules.players import AI_LEVELS
from sergeant.rules.scoring import compute_ranks
from sergeant.rules.table import Table

_RECENT_MATCH_COUNT = 20
_NEWCOMER = Estimate(AI_SKILLS["easy"], sigma=4.5)
"""This `sigma` lets a first result move the suggestion by one level at most."""


def suggest_level(player_id: str) -> SuggestedLevelView:
    """Return the level nearest to the skill that the player's last matches show. Raises ArchiveUnavailableError."""
    selection = TableFilter(player_id=player_id, status="finished")
    table_ids, _ = table_listing.list_table_ids(selection, None, _RECENT_MATCH_COUNT)
    tables = table_store.load_tables(table_ids)
    estimate, match_count = _NEWCOMER, 0
    for table_id in reversed(table_ids):
        stored = tables[table_id].stored
        comparisons = _list_comparisons(stored.table, player_id) if stored else []
        match_count += bool(comparisons)
        for level, own_rank, ai_rank in comparisons:
            estimate = update_against_ai(estimate, level, own_rank, ai_rank)
    return {"level": min(AI_SKILLS, key=lambda level: abs(AI_SKILLS[level] - estimate.mu)), "matches": match_count}


def _list_comparisons(table: Table, player_id: str) -> list[tuple[str, int, int]]:
    """For each AI seat: its level, the player's rank and its own."""
    match, own_seat = table.match, table.get_seat(player_id)
    if own_seat is None or match.result is None or match.last_deal is None or table.origin.kind == "retry":
        return []
    # People often leave a match against the AI when they have played enough, so the score decides then.
    is_complete = match.result.winners and match.result.forfeited is None
    ranks = compute_ranks(match.result, match.scores) if is_complete else [-score for score in match.scores]
    return [
        (AI_LEVELS[player.id], ranks[own_seat], ranks[seat])
        for seat, player in enumerate(table.seats)
        if player and player.kind == "ai"
    ]
