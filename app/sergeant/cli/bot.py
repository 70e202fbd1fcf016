"""`sergeant bot`: plays a function on a server."""

import logging
import signal
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, cast

import click
from platformdirs import user_state_path

from sergeant.cli._options import (
    FilePath,
    RulesetChoice,
    define_move_timeout_option,
    house_rule_option,
    parse_clock,
    parse_house_rules,
    parse_reference,
    ruleset_option,
)
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.value import Json
from sergeant.rules.view_types import ClockView
from sergeant.sdk import tokens
from sergeant.sdk.api_types import Player, QueueOptions, TableOptions
from sergeant.sdk.bot_errors import BotErrorReporter
from sergeant.sdk.challenges import MOVES_PER_DEAL, ChallengeAcceptor, ChallengeIssuer, ChallengePolicy, find_player_id
from sergeant.sdk.client import Client
from sergeant.sdk.connection import ServerError
from sergeant.sdk.match_sources import AiTableSource, InvitationSource, MatchQuota, QuickMatchSource, TournamentSource
from sergeant.sdk.player_process import DEFAULT_MOVE_TIMEOUT_S, PlayerProcess
from sergeant.sdk.players import PlayerError, parse_player_name
from sergeant.sdk.runner import MatchSource, Runner

log = logging.getLogger("sergeant.sdk")

_MAX_NAME_LENGTH = 32
_DEFAULT_MAX_DEALS = 9
_ACCEPTED_KINDS = {"all": ("human", "bot"), "humans": ("human",), "bots": ("bot",)}


@dataclass(frozen=True)
class _MatchOptions:
    """The command's options that say which matches to play."""

    tables: int
    matches: int | None
    forever: bool
    ai: tuple[str, ...]
    ruleset: str
    house_rule_texts: tuple[str, ...]
    clock: ClockView | None
    max_deals: int | None
    join: tuple[str, ...]
    tournament: tuple[str, ...]
    quick: bool
    ai_after: int | None
    challenge: tuple[str, ...]
    accept: str | None
    accept_from: tuple[str, ...]
    accept_ruleset: tuple[str, ...]
    accept_house_rules: bool
    min_clock: int
    max_clock: int

    @property
    def accepts_challenges(self) -> bool:
        return bool(self.accept or self.accept_from)

    @property
    def opens_ai_tables(self) -> bool:
        return not (self.join or self.tournament or self.quick or self.challenge or self.accepts_challenges)


@click.command(context_settings={"show_default": True})
@click.argument("player", metavar="FILE:FUNCTION")
@click.option("--url", default="http://127.0.0.1:8358", help="The server.")
@click.option("--name", help="Each name is its own player, with its own token.  [default: the file's name]")
@click.option("--token-file", type=FilePath(), help="Keep the token here instead.")
@define_move_timeout_option(DEFAULT_MOVE_TIMEOUT_S)
@click.option("--tables", type=click.IntRange(1), default=1, metavar="N", help="Matches to play at once.")
@click.option(
    "--matches",
    type=click.IntRange(0),
    metavar="N",
    help="Matches to play in all.  [default: --tables, or no limit when accepting challenges]",
)
@click.option("--forever", is_flag=True, help="Keep playing until stopped.")
@click.option(
    "--ai",
    type=click.Choice(list(AI_PLAYERS), case_sensitive=False),
    multiple=True,
    default=["medium"],
    help="The opponents' level. Give it twice for one of each.",
)
@ruleset_option
@house_rule_option
@click.option("--clock", callback=parse_clock, metavar="S+INCREMENT", help="In seconds.  [default: 600+5]")
@click.option(
    "--max-deals",
    type=click.IntRange(1, 300),
    metavar="N",
    help=f"The most deals against the AI or in a challenge.  [default: the rule set's, or {_DEFAULT_MAX_DEALS}]",
)
@click.option("--join", multiple=True, metavar="TABLE[:INVITE]|LINK", help="Take a seat here instead. May be repeated.")
@click.option("--tournament", multiple=True, metavar="ID|LINK", help="Enter this tournament instead. May be repeated.")
@click.option("--quick", is_flag=True, help="Queue for rated quick matches instead.")
@click.option(
    "--ai-after", type=click.IntRange(0, 3600), metavar="S", help="With --quick, accept AI seats after S seconds."
)
@click.option(
    "--challenge", multiple=True, metavar="ID|NAME", help="Challenge this player instead. May be given twice."
)
@click.option(
    "--accept", type=click.Choice(list(_ACCEPTED_KINDS), case_sensitive=False), help="Accept these players' challenges."
)
@click.option("--accept-from", multiple=True, metavar="ID|NAME", help="Accept this player's. May be repeated.")
@click.option(
    "--accept-ruleset", type=RulesetChoice(), multiple=True, help="Accept only this rule set. May be repeated."
)
@click.option("--accept-house-rules/--decline-house-rules", default=True, help="In challenges.")
@click.option(
    "--min-clock",
    type=click.IntRange(0),
    default=30,
    metavar="S",
    help=f"Decline a clock whose initial time plus {MOVES_PER_DEAL} increments is shorter.",
)
@click.option("--max-clock", type=click.IntRange(1), default=1800, metavar="S", help="Decline one that is longer.")
def command(
    player: str, url: str, name: str | None, token_file: Path | None, move_timeout_s: float, **match_options: Any
) -> None:
    """Play a bot on a server, at one table or hundreds.

    It resumes any matches that it has running, and opens tables against the AI unless told where else to play.
    """
    options = _MatchOptions(**match_options)
    _validate_options(options)
    house_rules = parse_house_rules(options.ruleset, options.house_rule_texts)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    error_reporter = BotErrorReporter(Path("sergeant-faults"))
    try:
        with ExitStack() as stack:
            process = stack.enter_context(closing(PlayerProcess(player, redirect_stdout=False)))
            process.wait_until_loaded()
            client = stack.enter_context(Client(url, retry_timeout_s=inf))
            file, function = parse_player_name(player)
            _sign_in(client, name or (file.stem if file else function)[:_MAX_NAME_LENGTH], token_file)
            sources = _create_sources(client, options, house_rules)
            stack.callback(_close_sources, client, sources)
            runner = Runner(client, process, error_reporter, move_timeout_s)
            with suppress(KeyboardInterrupt):
                runner.run(sources)
    except (PlayerError, ServerError) as error:
        raise click.ClickException(str(error)) from None

    progress = runner.progress
    click.echo(f"Played {len(progress.finished_tables)}, won {progress.win_count}.")
    if progress.tables:
        click.echo(f"Unfinished: {len(progress.tables)}. Their clocks run until the bot is started again.")
    if count := error_reporter.error_count:
        raise click.ClickException(f"Turns that your function failed, and that were played at random: {count}.")
    if runner.has_source_failed:
        raise click.exceptions.Exit(1)


def _validate_options(options: _MatchOptions) -> None:
    if len(options.ai) > 2 or len(options.challenge) > 2:
        raise click.UsageError("A table has two opponents, so give --ai or --challenge at most twice.")
    if options.ai_after is not None and not options.quick:
        raise click.UsageError("--ai-after needs --quick.")
    if options.house_rule_texts and not (options.opens_ai_tables or options.challenge):
        raise click.UsageError("--house-rule is for tables against the AI, and for --challenge.")
    if options.clock and not (options.opens_ai_tables or options.challenge or options.quick):
        raise click.UsageError("--clock is for tables against the AI, --challenge and --quick.")
    if (options.accept_ruleset or not options.accept_house_rules) and not options.accepts_challenges:
        raise click.UsageError("--accept-ruleset and --decline-house-rules need --accept or --accept-from.")


def _create_sources(client: Client, options: _MatchOptions, house_rules: Json) -> list[MatchSource]:
    is_endless = options.forever or (options.accepts_challenges and options.matches is None)
    quota = MatchQuota(
        options.tables, inf if is_endless else options.tables if options.matches is None else options.matches
    )
    game: Json = {"ruleset": options.ruleset} | ({"clock": options.clock} if options.clock else {})
    max_deals = options.max_deals or RULESETS[options.ruleset].default_max_deals or _DEFAULT_MAX_DEALS
    table = game | {"max_deals": max_deals} | ({"house_rules": house_rules} if house_rules else {})

    sources: list[MatchSource] = [ChallengeAcceptor(client, quota, _create_policy(client, options))]
    sources += [InvitationSource(client, *parse_reference(text)) for text in options.join]
    sources += [TournamentSource(client, parse_reference(text)[0]) for text in options.tournament]
    if options.quick:
        sources.append(QuickMatchSource(client, quota, cast("QueueOptions", game | {"ai_after_s": options.ai_after})))
    if options.challenge:
        opponent_ids = [find_player_id(client, opponent) for opponent in options.challenge]
        levels = options.ai[: 2 - len(opponent_ids)]
        sources.append(ChallengeIssuer(client, quota, opponent_ids, cast("TableOptions", table | {"ai": levels})))
    if options.opens_ai_tables:
        sources.append(
            AiTableSource(client, quota, cast("TableOptions", table | {"ai": [options.ai[0], options.ai[-1]]}))
        )
    return sources


def _create_policy(client: Client, options: _MatchOptions) -> ChallengePolicy | None:
    if not options.accepts_challenges:
        return None
    return ChallengePolicy(
        kinds=_ACCEPTED_KINDS.get(options.accept or "", ()),
        player_ids=[find_player_id(client, player) for player in options.accept_from],
        rulesets=options.accept_ruleset or RULESETS,
        accepts_house_rules=options.accept_house_rules,
        min_clock_s=options.min_clock,
        max_clock_s=options.max_clock,
    )


def _close_sources(client: Client, sources: list[MatchSource]) -> None:
    with client.disable_retries():
        for source in sources:
            source.close()


def _sign_in(client: Client, name: str, token_file: Path | None) -> None:
    """Give `client` the saved token, or that of a new guest, which is then saved."""
    file = token_file or tokens.get_token_file(user_state_path("sergeant"), client.url, name)
    try:
        player = _resume_player(client, file, is_replaceable=token_file is None)
        if player is None:
            player = client.create_guest(name)
            file.write_text(f"{client.token}\n")
    except OSError as error:
        raise click.ClickException(f"Can't keep the token in {file}: {error.strerror}.") from None
    except ValueError as error:
        raise click.ClickException(f"Can't use {file}. {error}") from None
    log.info("Playing as %s (%s), with the token in %s.", player["name"], player["id"], file)


def _resume_player(client: Client, file: Path, is_replaceable: bool) -> Player | None:
    client.token = tokens.load_token(file)
    try:
        return client.get_me() if client.token else None
    except ServerError as error:
        if error.code != "unauthenticated":
            raise
    if not is_replaceable:
        raise click.ClickException(
            f"{client.url} doesn't know the token in {file}. It is incomplete, revoked, or from another server."
        )
    # The token may still be valid for another server that was at this address.
    backup_file = file.rename(file.with_suffix(f".{file.stat().st_ino}.old"))
    log.warning("This server doesn't know the saved token, now in %s. Starting as a new player.", backup_file)
    return _resume_player(client, file, is_replaceable=False)
