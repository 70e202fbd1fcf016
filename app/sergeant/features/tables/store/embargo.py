"""The count of a tournament's completed rounds, which decides when a duplicate table becomes public."""

from sergeant.rules.table import Origin, Table
from sergeant.storage.redis import database
from sergeant.storage.redis.shards import format_key, get_shard


def is_embargoed(table: Table) -> bool:
    """Return whether other tables of a duplicate round are still playing the table's cards."""
    return table.match.config.duplicate and is_round_open(table.origin)


def is_round_open(origin: Origin) -> bool:
    """Return whether a table of the tournament round that `origin` names is unfinished, or its result unrecorded."""
    tournament_id = origin.parent or ""
    completed_count = database.execute_command(
        (get_shard(tournament_id), ("GET", get_completed_rounds_key(tournament_id)))
    )
    # The count is stored with the tournament's first version, and deleted only when the tournament is archived.
    return completed_count is not None and int(completed_count) < (origin.round or 0)


def get_completed_rounds_key(tournament_id: str) -> str:
    """Return the key of the count. `tournaments` writes it in the transaction that records a round."""
    return format_key(get_shard(tournament_id), f"rounds-over:{tournament_id}")
