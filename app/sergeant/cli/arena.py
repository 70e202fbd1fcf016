"""`sergeant arena`: compares three players with no server."""

import json
import math
import os
import secrets
import signal
import statistics
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from sergeant.cli._options import (
    FilePath,
    define_move_timeout_option,
    house_rule_option,
    parse_house_rules,
    ruleset_option,
)
from sergeant.cli.processes.output_file import create_records_file
from sergeant.rules.value import Json
from sergeant.sdk.arena import ArenaConfig, play_shuffles
from sergeant.sdk.arena_statistics import ArenaStatistics, Comparison
from sergeant.sdk.player_process import DEFAULT_MOVE_TIMEOUT_S
from sergeant.sdk.players import BUILT_IN_PLAYERS, PlayerError, list_labels, resolve_player

_DEFAULT_DEALS = 200
_DEFAULT_MAX_DEALS_UNTIL_DECIDED = 10_000
_INTERRUPTED_STATUS = 130


@click.command(epilog=f"Each of A, B and C is {', '.join(BUILT_IN_PLAYERS)} or FILE:FUNCTION.")
@click.argument("players", nargs=3, metavar="A B C")
@click.option("--deals", type=click.IntRange(1), help=f"First deals, each played 3 times.  [default: {_DEFAULT_DEALS}]")
@click.option("--matches", type=click.IntRange(1), help="Play whole matches instead, rounded up to a multiple of 3.")
@click.option(
    "--until-decided",
    is_flag=True,
    help="Stop once A is clearly better or worse than the next different player, "
    f"or else at --matches or --deals, which then defaults to {_DEFAULT_MAX_DEALS_UNTIL_DECIDED}.",
)
@ruleset_option
@house_rule_option
@click.option("--seed", type=int, help="Repeat an earlier run.  [default: random]")
@click.option("--jobs", type=click.IntRange(1), help="Tables to play at once.  [default: one for each core]")
@define_move_timeout_option(DEFAULT_MOVE_TIMEOUT_S)
@click.option("--save", "records_file", type=FilePath(), help="Write each match's record to this new file, as NDJSON.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    players: tuple[str, ...],
    deals: int | None,
    matches: int | None,
    until_decided: bool,
    ruleset: str,
    house_rule_texts: tuple[str, ...],
    seed: int | None,
    jobs: int | None,
    move_timeout_s: float,
    records_file: Path | None,
    as_json: bool,
) -> None:
    """Play three players against each other, with no server.

    Every shuffle is played three times, with the players moved one seat along, so that nobody gets better cards.
    """
    if deals and matches:
        raise click.UsageError("Give --deals or --matches, not both.")
    house_rules = parse_house_rules(ruleset, house_rule_texts)
    try:
        results = _Results(players, until_decided)
    except PlayerError as error:
        raise click.ClickException(str(error)) from None
    seed = secrets.randbelow(10**9) if seed is None else seed
    config = ArenaConfig(players, ruleset, seed, bool(matches), tuple(house_rules.items()), move_timeout_s)
    default_count = _DEFAULT_MAX_DEALS_UNTIL_DECIDED if until_decided else _DEFAULT_DEALS
    shuffle_count = math.ceil(matches / 3) if matches else deals or default_count
    job_count = min(jobs or os.process_cpu_count() or 1, shuffle_count)

    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        save_records = stack.enter_context(create_records_file(records_file)).write if records_file else None
        shuffles = stack.enter_context(closing(play_shuffles(config, shuffle_count, job_count, save_records)))
        # Caught here, so that the records of the finished shuffles are kept.
        failure: BaseException | None = None
        try:
            results.collect(shuffles, shuffle_count)
        except (PlayerError, KeyboardInterrupt) as error:
            if not results.shuffle_count:
                raise click.ClickException(str(error) or "Interrupted.") from None
            failure = error
    if isinstance(failure, PlayerError):
        raise click.ClickException(f"After {results.shuffle_count} shuffles of --seed {seed}, {failure}")

    report = {"ruleset": ruleset, "house_rules": house_rules, "seed": seed, **results.serialize(bool(matches))}
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        _print_report(report)
    if failure:
        click.echo("Interrupted, so the report covers only the finished shuffles.", err=True)
        raise click.exceptions.Exit(_INTERRUPTED_STATUS)


class _Results:
    """The totals so far. A comparison is between the first two different players, each with its copies averaged."""

    def __init__(self, names: tuple[str, ...], has_comparison: bool) -> None:
        self.shuffle_count = 0
        self._names, self._labels = names, list_labels(names)
        self._totals = [ArenaStatistics() for _ in names]
        self._comparison = Comparison() if has_comparison else None
        players = [resolve_player(name) for name in names]
        self._groups = [
            [index for index, other in enumerate(players) if other == player] for player in dict.fromkeys(players)
        ][:2]
        if has_comparison and len(self._groups) < 2:
            raise click.UsageError("--until-decided needs two different players.")

    def collect(self, shuffles: Iterator[list[ArenaStatistics]], max_count: int) -> None:
        console = Console(stderr=True)
        for shuffle in track(shuffles, "Playing", max_count, console=console, disable=not console.is_terminal):
            for total, player_statistics in zip(self._totals, shuffle, strict=True):
                total.add(player_statistics)
            self.shuffle_count += 1
            if self._comparison:
                first, second = (
                    statistics.fmean(shuffle[index].outcomes[0] for index in group) for group in self._groups
                )
                self._comparison.add_difference(first - second)
                if self._comparison.is_decided:
                    return

    def serialize(self, whole_matches: bool) -> Json:
        report: Json = {"matches": 3 * self.shuffle_count} if whole_matches else {"deals": self.shuffle_count}
        report["players"] = [
            {"name": name, "label": label, **total.summarize()}
            for name, label, total in zip(self._names, self._labels, self._totals, strict=True)
        ]
        if whole_matches:
            for player in report["players"]:
                player["win_rate"] = player["mean"]
        if comparison := self._comparison:
            labels = list_labels([self._names[group[0]] for group in self._groups])
            better = labels[comparison.mean < 0] if comparison.is_decided else None
            report["comparison"] = {
                "players": labels,
                "difference": comparison.mean,
                "ci95": comparison.radius,
                "better": better,
            }
        return report


def _print_report(report: Json) -> None:
    if "matches" in report:
        played, heading, mean, interval = f"{report['matches']} matches", "Matches won", "{:.1%}", "±{:.1%}"
    else:
        played, heading, mean, interval = f"{report['deals']} first deals", "Result per deal", "{:+.2f}", "±{:.2f}"

    def format_interval(radius: float | None) -> str:
        return "" if radius is None else interval.format(radius)

    figures = (Column(name, justify="right") for name in (heading, "95%", "CPU ms a turn", "Slowest"))
    table = Table(Column("Player", overflow="fold"), *figures, box=None, pad_edge=False)
    for player in report["players"]:
        table.add_row(
            Text(player["label"]),
            mean.format(player["mean"]),
            format_interval(player["ci95"]),
            f"{player['ms_per_decision']:.2f}",
            f"{player['slowest_ms']:.1f}",
        )
    rules = report["ruleset"] + (f" with {json.dumps(report['house_rules'])}" if report["house_rules"] else "")
    click.echo(f"{rules}, {played}, each player in every seat, --seed {report['seed']}")
    Console().print(table)
    if comparison := report.get("comparison"):
        verdict = f"Decided: {comparison['better']} is better" if comparison["better"] else "Undecided"
        difference = f"{mean.format(comparison['difference'])} {format_interval(comparison['ci95'])}".strip()
        click.echo(f"{verdict}. {' minus '.join(comparison['players'])} is {difference}.")
