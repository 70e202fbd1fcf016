"""Reports the turns that a bot fails online, and supplies their fallback moves."""

import json
import logging
from pathlib import Path

from sergeant.sdk.api_types import Action, Problem, Table
from sergeant.sdk.decisions import BotError
from sergeant.sdk.players import choose_at_random

log = logging.getLogger(__name__)


class BotErrorReporter:
    """Counts every error. For the first with each key, it logs the message and saves the Table in `directory`."""

    def __init__(self, directory: Path) -> None:
        self.error_count = 0
        self._directory = directory
        self._reported_keys: set[tuple[str, str | None]] = set()

    def report_error(self, error: BotError, table: Table) -> Action:
        """Record that the bot failed the turn in `table`, and return a random legal action to send instead."""
        self.error_count += 1
        key = error.key, table["turn"]["type"] if table["turn"] else None
        if key not in self._reported_keys:
            self._reported_keys.add(key)
            log.error("At table %s your function %s", table["id"], error.message)
            log.error("%s A random legal move is played here and whenever this recurs.", self._save_table(table))
        return choose_at_random(table)

    def report_rejection(self, action: Action, problem: Problem, table: Table) -> Action:
        """Like `report_error`, for an `action` that the server rejected with `problem`."""
        message = f"chose {json.dumps(action)}, which is illegal ({problem['code']}). {problem['detail']}"
        return self.report_error(BotError(problem["code"], message), table)

    def _save_table(self, table: Table) -> str:
        assert table["turn"] is not None
        # The server chose the id, so it isn't trusted in a path.
        name = "".join(filter(str.isalnum, table["id"]))
        file = self._directory / f"{name}-{int(table['turn']['id'])}.json"
        try:
            self._directory.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(table, indent=2) + "\n")
        except OSError as error:
            return f"The Table couldn't be saved to {file}: {error.strerror}."
        return f"The Table is saved in {file}."
