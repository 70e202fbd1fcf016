"""The web application of `--break-commit`, whose commit sometimes reports success and stores nothing."""

import random
from unittest.mock import patch

from sergeant.server import create_app
from sergeant.storage.redis import documents
from sergeant.storage.redis.documents import compare_and_swap

_LOSS_PROBABILITY = 0.05


def create_lossy_app():
    """Return the real application, with the commit replaced for the life of the process."""
    patch.object(documents, compare_and_swap.__name__, _drop_some_moves).start()
    return create_app()


def _drop_some_moves(writes):
    updates_only_tables = all(":table:" in write.key and write.etag for write in writes)
    if updates_only_tables and random.random() < _LOSS_PROBABILITY:
        return [True] * len(writes)
    return compare_and_swap(writes)
