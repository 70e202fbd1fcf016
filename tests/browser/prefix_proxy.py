"""A reverse proxy that serves the test server under a path prefix, as nginx's `location /cards/` does."""

import itertools
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def run_prefix_proxy(upstream_url, prefix, *, allows_upgrade=True):
    """Yield the proxy's origin, and a list of the paths that were requested outside `prefix`.

    Without `allows_upgrade`, WebSocket handshakes fail.
    """
    upstream = urlsplit(upstream_url)
    outside_paths = []

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            with suppress(OSError):
                if request_line := self.rfile.readline().decode():
                    self.forward_request(*request_line.split())

        def forward_request(self, method, path, version):
            if not path.startswith(f"{prefix}/"):
                if path != "/favicon.ico":  # Chromium may request it by itself. No page refers to it.
                    outside_paths.append(path)
                return
            lines = itertools.takewhile(bytes.strip, iter(self.rfile.readline, b""))
            headers = [line for line in lines if not line.lower().startswith(b"connection:")]
            is_upgrade = allows_upgrade and any(line.lower().startswith(b"upgrade:") for line in headers)
            connection_header = f"Connection: {'Upgrade' if is_upgrade else 'close'}"
            with socket.create_connection((upstream.hostname, upstream.port)) as backend:
                # One request for each connection, so that the rest can be copied without parsing.
                head = f"{method} {path.removeprefix(prefix)} {version}\r\n{connection_header}\r\n"
                backend.sendall(head.encode() + b"".join(headers) + b"\r\n")
                peers = {backend: self.connection, self.connection: backend}
                while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                    peers[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}", outside_paths
        finally:
            proxy.shutdown()
