"""Metrics in Prometheus's text format."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from sergeant.features.admin.service import statistics
from sergeant.features.admin.views import StatisticsView
from sergeant.features.history.service.monitoring import WARNING_MESSAGES
from sergeant.rules.value import Json
from sergeant.runtime.heartbeats import WORKER_ROLES
from sergeant.runtime.metrics import BUCKET_NAMES, MICROSECONDS
from sergeant.runtime.metrics_store import MetricKey

_COUNTERS = {
    "requests": ("Requests, by HTTP or on a socket.", ("operation", "status")),
    "moves": ("Actions accepted, the AI's included.", ()),
    "conflicts": ("Commits tried again because another got there first.", ()),
    "finished": ("Matches ended.", ("reason",)),
    "jobs": ("Owed jobs done.", ("kind",)),
    "job_failures": ("Jobs that raised an error, and will be tried again.", ("kind",)),
    "limited": ("Requests refused and connections closed by a limit.", ("limit",)),
    "clock_pauses": ("Times that a web process paused the clocks after a failed request.", ()),
    "ai_hurried": ("AI decisions that got less thought because turns had backed up.", ("level",)),
    "ai_fallbacks": ("AI decisions left to the easy level after repeated failures.", ("level",)),
}
_HISTOGRAMS = {
    "request": ("Time until a response starts, a long poll's wait included.", "operation"),
    "redis": ("Round trip of the clocks' heartbeat, a durable and replicated write to every primary.", "command"),
    "ai_think": ("Time to choose an AI's action.", "level"),
}


class _Collector:
    def __init__(self, operations: Iterable[str]) -> None:
        self._operations = operations

    def collect(self) -> Iterator[Metric]:
        counters = statistics.flush_and_read_counters()
        stats = statistics.collect_statistics(counters)
        # Prometheus's `rate` can't see the increase that creates a series, so those that alerts use start at 0.
        initial_keys: list[MetricKey] = [
            *(("requests", operation, "500") for operation in self._operations),
            *(("job_failures", job["kind"]) for job in stats["jobs"]),
            *((name, ai["level"]) for name in ("ai_hurried", "ai_fallbacks") for ai in stats["ai"]),
        ]
        yield from _collect_counters(dict.fromkeys(initial_keys, 0) | counters)
        yield from _collect_histograms(counters)
        yield from _collect_gauges(stats)


def render_metrics(operations: Iterable[str]) -> bytes:
    """Return the counters, histograms and gauges of the whole service. `operations` are the labels of its requests."""
    return generate_latest(_Collector(operations))


def _collect_counters(counters: dict[MetricKey, int]) -> Iterator[Metric]:
    for name, (description, labels) in _COUNTERS.items():
        family = CounterMetricFamily(f"sergeant_{name}", description, labels=labels)
        series = {key[1:]: count for key, count in counters.items() if isinstance(key, tuple) and key[0] == name}
        for values, count in sorted(series.items()) if labels else [((), counters.get(name, 0))]:
            family.add_metric(values, count)
        yield family


def _collect_histograms(counters: dict[MetricKey, int]) -> Iterator[Metric]:
    for name, (description, label) in _HISTOGRAMS.items():
        family = HistogramMetricFamily(f"sergeant_{name}_seconds", description, labels=[label])
        for value in sorted({key[1] for key in counters if isinstance(key, tuple) and key[0] == name}):
            cumulative_counts = accumulate(counters.get((name, value, bucket), 0) for bucket in BUCKET_NAMES)
            buckets = list(zip(BUCKET_NAMES, cumulative_counts, strict=True))
            family.add_metric([value], buckets, counters.get((name, value, MICROSECONDS), 0) / 1e6)
        yield family


def _collect_gauges(stats: StatisticsView) -> Iterator[Metric]:
    yield GaugeMetricFamily("sergeant_draining", "1 while no new match may start.", int(stats["draining"]))
    yield GaugeMetricFamily("sergeant_players_online", "Players seen in the last minute.", stats["players_online"])
    yield GaugeMetricFamily("sergeant_open_streams", "Open streams and long polls.", stats["open_streams"])
    yield _build_gauge("tables", "Tables.", "status", stats["tables"].items())

    warnings = [(name, name in stats["warnings"]) for name in WARNING_MESSAGES]
    yield _build_gauge("warning", "1 while a condition of storage needs an operator.", "name", warnings)
    yield _build_gauge("build_info", "The server's release.", "version", [(stats["version"], 1)])
    archive = stats["archive"]
    for name, description, value in (
        ("archive_matches", "Matches in the archive.", archive["matches"]),
        ("archive_pending", "Finished matches, analyses and tournaments that are still in Redis.", archive["pending"]),
        (
            "archive_oldest_pending_seconds",
            "The age of the oldest of those.",
            (archive["oldest_pending_ms"] or 0) / 1000,
        ),
        ("disk_free_bytes", "Free space under the SQLite file and the private Redis.", archive["disk_free_bytes"]),
    ):
        if value is not None:
            yield GaugeMetricFamily(f"sergeant_{name}", description, value)

    live_roles = [process["part"] for process in stats["processes"] if process["alive"]]
    yield _build_gauge(
        "processes", "Live processes.", "part", [(role, live_roles.count(role)) for role in ("web", *WORKER_ROLES)]
    )
    yield _build_gauge(
        "owed_jobs", "Jobs due and not done.", "kind", [(job["kind"], job["depth"]) for job in stats["jobs"]]
    )
    ages = [(job["kind"], (job["oldest_ms"] or 0) / 1000) for job in stats["jobs"]]
    yield _build_gauge("oldest_job_seconds", "How long the oldest owed job has been due.", "kind", ages)

    primaries: list[Json] = [{**primary, **primary["memory"]} for primary in stats["redis"]]
    for field, description in (
        ("used_bytes", "Memory that counts against a primary's cap."),
        ("max_bytes", "A primary's memory cap, if it has one."),
        ("durable", "1 if a primary keeps every acknowledged move across a crash."),
        ("replicas", "A primary's connected replicas."),
    ):
        series = [(str(primary["shard"]), primary[field]) for primary in primaries if primary[field] is not None]
        yield _build_gauge(f"redis_{field}", description, "shard", series)


def _build_gauge(name: str, description: str, label: str, series: Iterable[tuple[str, float]]) -> Metric:
    family = GaugeMetricFamily(f"sergeant_{name}", description, labels=[label])
    for value, sample in series:
        family.add_metric([value], sample)
    return family
