"""`python -m tests.features.history.crashing_archiver STEP` archives one batch, but dies just before STEP."""

import os
import sys
from unittest import mock

from sergeant.features.archive.store import transfers
from sergeant.features.history.service import archiver
from sergeant.features.tables.store import endings
from sergeant.storage.sql import binding

EXIT_STATUS = 42
STEPS = {"increment_version": binding, "bind_version": binding, "evict_documents": transfers, "trim_endings": endings}

if __name__ == "__main__":
    with mock.patch.object(STEPS[sys.argv[1]], sys.argv[1], lambda *_: os._exit(EXIT_STATUS)):
        archiver.archive_due_documents()
