"""The CPU that a web process spends on refusing the worst requests, relative to an ordinary read."""

import asyncio
import re
from contextlib import closing, suppress

from msgspec import json

from benchmarks.connection import HOST, Connection
from benchmarks.load import create_bots, open_table
from benchmarks.server import Server
from sergeant.rules.value import Json

_READ_COUNT = 2000
_REFUSAL_COUNT = 40

_BODIES = {
    "items": json.encode({"ai": [1] * 120_000}),
    "arrays": json.encode({"ai": [[]] * 80_000}),
    "members": json.encode(dict.fromkeys(map(str, range(24_000)), 1)),
    "long members": json.encode({f"{index:050}": 1 for index in range(4000)}),
    "nesting": b'{"ai":' + b"[" * 250_000,
    "text": json.encode(dict.fromkeys(("name", "text", "invite", "type"), "\u0301" * 30_000)),
    "escapes": b'{"name":"' + b"\\u0301" * 40_000 + b'"}',
    "digits": b'{"max_deals":' + b"9" * 250_000 + b"}",
    "actions": json.encode({"actions": [{"type": "give", "cards": ["AS"] * 10, "turn": 1}] * 501}),
}


async def measure_refusals(server: Server, seconds: float) -> Json:
    """For each kind of bad request, its cost in reads on the operation where that is highest."""
    (token,) = await create_bots(server.port, 1)
    with closing(await Connection.open(server.port, token)) as connection:
        table_id = await open_table([connection])
        spec = await connection.request("GET", "/openapi.json")
    operations = [
        (method.upper(), re.sub(r"{\w+}", table_id, path.replace("{room_id}", "main")))
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
        if "requestBody" in operation and not path.startswith("/v1/admin")
    ]

    async def measure_cpu_s(method: str, path: str, headers: str, body: bytes, count: int) -> tuple[float, int]:
        """Return the mean CPU time and the last status. Each measurement has a new player, who isn't limited yet."""
        (token,) = await create_bots(server.port, 1)
        head = f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n{headers}\r\n"
        request, status, remaining_count = head.encode() + body, 0, count
        before = server.read_cpu_times()["web"]
        while remaining_count:
            with (
                suppress(ConnectionError, asyncio.IncompleteReadError),
                closing(await Connection.open(server.port)) as connection,
            ):
                while remaining_count:
                    status, _ = await connection.send_raw(request)
                    remaining_count -= 1
        return (server.read_cpu_times()["web"] - before) / count, status

    read_s, _ = await measure_cpu_s("GET", f"/v1/tables/{table_id}", "", b"", _READ_COUNT)
    json_header = "Content-Type: application/json\r\n"
    requests = [
        (name, method, path, f"{json_header}Content-Length: {len(body)}\r\n", body)
        for name, body in _BODIES.items()
        for method, path in operations
    ]
    requests += [
        ("100 MB", "POST", "/v1/tables", f"{json_header}Content-Length: 100000000\r\n", b" " * 10**7),
        ("chunks", "POST", "/v1/tables", f"{json_header}Transfer-Encoding: chunked\r\n", b"1\r\n \r\n" * 100_000),
        ("headers", "GET", "/v1/nothing", "".join(f"X-{index}: {'x' * 8000}\r\n" for index in range(95)), b""),
        ("query", "GET", "/v1/tables?" + "%41=%41&" * 29 + "a=" + "%41" * 1200, "", b""),
    ]
    costs: dict[str, float] = {}
    for name, method, path, headers, body in requests:
        cpu_s, status = await measure_cpu_s(method, path, headers, body, _REFUSAL_COUNT)
        if status >= 400:
            costs[name] = max(costs.get(name, 0), round(cpu_s / read_s, 1))
    return {"read_us": round(read_s * 1e6), "worst_cost_in_reads": max(costs.values()), "cost_in_reads": costs}
