"""Submitting actions, at one table or many."""

import re

from sergeant.api import inputs
from sergeant.api.operation import Resource
from sergeant.api.problems import serialize_problem
from sergeant.errors import (
    CannotClaimError,
    CardNotHeldError,
    MustFollowSuitError,
    MustTrumpError,
    NotPlayingError,
    NotSeatedError,
    SergeantError,
    StaleTurnError,
    ValidationError,
    WrongActionError,
    WrongCardCountError,
)
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.actions import ACTION
from sergeant.features.tables.schemas.table import TableSchema
from sergeant.features.tables.schemas.turns import MAX_ACTIONS, TurnsRequestSchema, TurnsSchema
from sergeant.features.tables.service import moves
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.actions import parse_action
from sergeant.rules.table import TurnAction
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView
from sergeant.storage.redis.shards import SHARDS

blueprint = Resource("play", "Answering turns.")

_turns_request_schema = TurnsRequestSchema()
_is_cursor = re.compile(r"\.".join("[0-9]{1,9}" for _ in SHARDS)).fullmatch


@blueprint.operation(
    "POST",
    "/v1/tables/<table_id>/actions",
    access="player",
    is_move=True,
    body=ACTION,
    parses_body=True,
    reply=TableSchema,
    example=table_examples.TABLE,
    errors=[
        NotSeatedError,
        NotPlayingError,
        StaleTurnError,
        WrongActionError,
        CannotClaimError,
        WrongCardCountError,
        CardNotHeldError,
        MustFollowSuitError,
        MustTrumpError,
    ],
)
def act(principal: PlayerPrincipal, table_id: str, body: Json) -> TableView:
    """Answer my turn

    It is always safe to retry: your latest accepted action, sent again, gets 200 and changes nothing. A refused
    action changes nothing either.
    """
    return moves.submit_action(principal, table_id, parse_turn_action(body, ("turn",)))


@blueprint.operation(
    "POST",
    "/v1/turns",
    access="player",
    is_move=True,
    cost=8,
    max_body_values=16 * MAX_ACTIONS,
    body=TurnsRequestSchema,
    parses_body=True,
    body_example={"actions": [{"table": table_examples.TABLE["id"], **table_examples.ACTION}], "wait": 20},
    reply=TurnsSchema,
    example={
        "results": [{"table": table_examples.TABLE["id"], "problem": None}],
        "tables": [table_examples.TABLE],
        "finished": [],
        "challenges": [],
        "since": ".".join("0" for _ in SHARDS),
    },
)
def take_turns(principal: PlayerPrincipal, body: Json) -> Json:
    """Answer turns and get the next ones

    A bot's whole loop, for one table or hundreds: send an action for each Table of the previous reply, with its
    `since`. One refused or malformed action doesn't stop the rest.
    """
    body = inputs.validate_input(_turns_request_schema, body)
    ending_offsets = _parse_ending_offsets(body.get("since")) or moves.count_endings(principal)
    results: list[Json] = []
    requests, pending_results = [], []
    for raw_action in body.get("actions", ()):
        table_id = raw_action.get("table") if isinstance(raw_action, dict) else None
        result: Json = {"table": table_id if isinstance(table_id, str) else None, "problem": None}
        results.append(result)
        try:
            turn_action = parse_turn_action(raw_action, ("turn", "table"))
            if not isinstance(table_id, str):
                raise ValidationError.from_field("table", "Must be the table's id.")
        except SergeantError as error:
            result["problem"] = serialize_problem(error)
        else:
            requests.append((table_id, turn_action))
            pending_results.append(result)
    for result, rejection in zip(pending_results, moves.submit_actions(principal, requests), strict=True):
        result["problem"] = rejection and serialize_problem(rejection)

    has_problem = any(result["problem"] for result in results)
    report, ending_offsets = moves.poll_turns(principal, ending_offsets, 0 if has_problem else body["wait"])
    return {"results": results, **report, "since": ".".join(map(str, ending_offsets))}


def parse_turn_action(raw_action: Json, envelope_fields: tuple[str, ...]) -> TurnAction:
    """Return the action with its `turn`, ignoring other `envelope_fields`. Raises ValidationError."""
    action = parse_action(raw_action, envelope_fields)
    turn = raw_action.get("turn")
    if type(turn) is not int:
        raise ValidationError.from_field("turn", "Must be the whole number that the table gives as `turn.id`.")
    return TurnAction(turn, action)


def _parse_ending_offsets(since: str | None) -> list[int] | None:
    if since and not _is_cursor(since):
        raise ValidationError.from_field("since", "Must be the `since` of an earlier reply.")
    return [int(count) for count in since.split(".")] if since else None
