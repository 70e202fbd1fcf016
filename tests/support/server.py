"""A real `sergeant serve`."""

import os
import signal
from contextlib import suppress

from tests.support.ports import reserve_port
from tests.support.processes import SERGEANT, Process, build_environment
from tests.support.service import STARTUP_TIMEOUT_S, Service
from tests.support.waiting import wait_until


class Server(Service):
    """`with Server(tmp_path, max_tables_per_player=2) as server:`. It keeps its port and data across restarts."""

    def __init__(self, directory, sergeant=SERGEANT, **settings):
        super().__init__(directory, {"data_dir": directory / "data"} | settings)
        self.settings.setdefault("port", reserve_port(self.port_reservations))
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.urls = [self.url]
        self.data_dir = self.settings["data_dir"]
        self.process = Process(
            "serve", [*sergeant, "serve"], self.log_path, cwd=directory, env=build_environment(**self.settings)
        )

    @property
    def redis_url(self):
        return self.settings.get("redis_url") or f"unix://{(self.data_dir / 'redis' / 'redis.sock').resolve()}"

    @property
    def database_url(self):
        return self.settings.get("database_url") or f"sqlite:///{self.data_dir / 'archive' / 'archive.sqlite3'}"

    def start(self):
        offset = self.log_path.stat().st_size
        self.process.start()
        wait_until(
            lambda: "is ready at" in self.read_output(offset) or not self.process.running, "start-up", STARTUP_TIMEOUT_S
        )
        assert self.process.running, self.read_output(offset)
        self.admin_token = self.settings.get("admin_token") or (self.data_dir / "admin-token").read_text().strip()

    def stop(self, signal_number=signal.SIGTERM):
        """Signal the supervisor, and return its exit status."""
        return self.process.stop(signal_number)

    def kill(self):
        """SIGKILL the supervisor, which also ends its children."""
        self.process.kill()

    def close(self):
        if self.process.running:
            # The supervisor must exit normally to remove its socket directory. Its children needn't take 2 s to drain.
            group_ids = self.process.list_children()
            self.process.terminate()
            for group_id in group_ids:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group_id, signal.SIGKILL)
            self.process.wait()
        super().close()
