"""`sergeant replay`: shows the positions of a match, and what a bot does in them."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import click

from sergeant.cli._options import define_move_timeout_option
from sergeant.cli._records import read_source
from sergeant.errors import IllegalActionError
from sergeant.rules.actions import serialize_action
from sergeant.rules.value import Json
from sergeant.sdk.api_types import Action, Record, Table
from sergeant.sdk.player_process import DEFAULT_MOVE_TIMEOUT_S, PlayerProcess
from sergeant.sdk.players import PlayerError
from sergeant.sdk.records import InvalidRecordError, RecordReplay, parse_record


@click.command()
@click.argument("source", metavar="RECORD")
@click.option("--match", "match_key", metavar="N|ID", help="Which match of several: its number from 1, or its id.")
@click.option("--action", "action_index", type=click.IntRange(0), metavar="N", help="The index in `actions`, from 0.")
@click.option("--bot", "player", metavar="FILE:FUNCTION", help="Also show what this bot or AI level does.")
@define_move_timeout_option(DEFAULT_MOVE_TIMEOUT_S)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each position, with its Table.")
def command(
    source: str,
    match_key: str | None,
    action_index: int | None,
    player: str | None,
    move_timeout_s: float,
    as_json: bool,
) -> None:
    """Show a position from a match, and what a bot does there.

    RECORD is as for `sergeant verify`. Without --action, it lists every action.
    """
    try:
        replay = RecordReplay(parse_record(_select_record(source, match_key)))
        action_count = len(replay.record.actions)
        if action_index is not None and action_index >= action_count:
            raise click.BadParameter(f"The record has {action_count} actions, numbered from 0.", param_hint="--action")
        process = click.get_current_context().with_resource(closing(PlayerProcess(player, seed=""))) if player else None
        if process:
            process.wait_until_loaded()
        for index in range(action_count if action_index is None else action_index + 1):
            table = replay.simulator.get_view(replay.open_turn(index))
            if action_index in (None, index):
                chosen = _request_action(process, replay, table, move_timeout_s) if process else None
                position = {"index": index, "table": table, "action": replay.get_action(index), "bot_action": chosen}
            replay.apply_action(index)
            if action_index in (None, index):
                format_position = json.dumps if as_json else _format_row if action_index is None else _format_position
                click.echo(format_position(position))
    except (InvalidRecordError, PlayerError) as error:
        raise click.ClickException(str(error)) from None


def _select_record(source: str, match_key: str | None) -> Record:
    records = read_source(source)
    if match_key is None:
        first_record, *others = islice(records, 2)
        if others:
            click.echo(f"{source} has several matches, and this is the first. Choose another with --match.", err=True)
        return first_record
    for number, record in enumerate(records, start=1):
        if match_key.strip().lower() in (str(number), parse_record(record).id):
            return record
    raise click.BadParameter(f"{source} has {number} matches, and none has that number or id.", param_hint="--match")


def _request_action(process: PlayerProcess, replay: RecordReplay, table: Table, timeout_s: float) -> Action:
    """Raises PlayerError unless the bot returns a legal action."""
    assert table["you"] is not None
    decision, position = process.request_decision(table, timeout_s), replay.simulator.table
    if decision.action is None:
        raise PlayerError(f"{process.name} {decision.error and decision.error.message}")
    action = serialize_action(decision.action)
    try:
        replay.simulator.apply_parsed_action(table["you"], decision.action)
    except IllegalActionError as error:
        raise PlayerError(f"{process.name} chose {json.dumps(action)}, which is illegal. {error}") from None
    replay.simulator.table = position
    return action


def _format_action(action: Json) -> str:
    if action["type"] == "vote":
        return "accept" if action["accept"] else "object"
    return " ".join([action["type"], *action.get("cards", ()), action.get("card") or action.get("suit") or ""]).strip()


def _format_row(position: Json) -> str:
    table, recorded = position["table"], _format_action(position["action"])
    row = f"{position['index']:4}  deal {table['deal']['number']}  seat {table['you']}  {recorded}"
    chosen = position["bot_action"] and _format_action(position["bot_action"])
    return f"{row:45} bot: {chosen}" if chosen and chosen != recorded else row


def _format_position(position: Json) -> str:
    table = position["table"]
    heading = f"Match {table['id']} ({table['settings']['ruleset']}), deal {table['deal']['number']}"
    rows = [*_list_table_rows(table), ("Recorded", _format_action(position["action"]))]
    if position["bot_action"]:
        rows.append(("Bot", _format_action(position["bot_action"])))
    lines = (f"{label:10}{text}" for label, text in rows if text)
    return "\n".join([f"{heading}, action {position['index']}, as seat {table['you']} saw it", *lines])


def _list_table_rows(table: Json) -> Iterator[tuple[str, str]]:
    deal, turn = table["deal"], table["turn"]
    for seat, item in enumerate(table["seats"]):
        tricks = f"{deal['taken'][seat]} of {deal['targets'][seat]} tricks"
        # A record's names are untrusted, so `repr` escapes any terminal control characters.
        yield f"Seat {seat}", f"{item['player']['name']!r}: {tricks}, score {item['score']}"
    yield "Contract", f"{deal['contract'] or 'to be named'}, by seat {deal['declarer']}"
    for exchange in deal["exchanges"]:
        cards = "".join(f", {field} {' '.join(exchange[field])}" for field in ("given", "returned") if exchange[field])
        yield "Exchange", f"{exchange['count']} from seat {exchange['giver']} to seat {exchange['receiver']}{cards}"
    yield "Talon", " ".join(deal["talon"])
    yield "Discards", " ".join(deal["discards"])
    for seat, cards in enumerate(deal["shown"]):
        yield "Shown", cards and f"{' '.join(cards)} by seat {seat}"
    for number, trick in enumerate([*deal["tricks"], deal["trick"]], start=1):
        winner = f", won by seat {trick['winner']}" if "winner" in trick else ""
        yield f"Trick {number}", trick["cards"] and f"{' '.join(trick['cards'])}, led by seat {trick['leader']}{winner}"
    yield "Hand", " ".join(deal["hand"])
    choices = " ".join(turn.get("cards") or turn.get("suits") or ("accept", "object"))
    yield "Turn", f"{turn['type']} {turn.get('count', 1)} of {choices}"
