"""A proxy in front of a test's own server that injects network faults."""

import itertools
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

FAULTS = ("lost reply", "429", "lost request", "503")


@contextmanager
def run_faulty_proxy(url, select_fault=None):
    """Yield the proxy's URL and a Counter of its faults. Requests 1, 4, 7 and so on to each path fail.

    Or `select_fault(body)` returns each request's fault: None, one of FAULTS, or "silence" until the client closes.
    """
    fault_counts = Counter()
    schedules = {}

    class ProxyHandler(BaseHTTPRequestHandler):
        def relay_request(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            schedule = itertools.cycle(step for fault in FAULTS for step in (fault, None, None))
            fault = select_fault(body) if select_fault else next(schedules.setdefault(self.path, schedule))
            fault_counts[fault] += 1
            if fault == "silence":
                self.rfile.read()
            elif fault in ("429", "503"):
                self.write_response(httpx.Response(int(fault), headers={"Retry-After": "0"}, text="<h1>Busy</h1>"))
            elif fault != "lost request":
                response = upstream.request(self.command, self.path, content=body, headers=dict(self.headers))
                if fault != "lost reply":
                    self.write_response(response)

        do_GET = do_POST = do_DELETE = relay_request

        def write_response(self, response):
            self.send_response_only(response.status_code)
            for name in ("Content-Type", "Retry-After"):
                if name in response.headers:
                    self.send_header(name, response.headers[name])
            # Not the upstream's length, which may be that of the compressed body.
            self.send_header("Content-Length", str(len(response.content)))
            self.end_headers()
            self.wfile.write(response.content)

    with (
        httpx.Client(base_url=url, timeout=60, trust_env=False) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), ProxyHandler) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", fault_counts
        finally:
            proxy.shutdown()
