"""Entering and leaving tournaments."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.pages import define_page_schema, paginate_items
from sergeant.errors import AlreadyStartedError, ConflictError
from sergeant.features.tournaments.schemas import EXAMPLE_ENTRY, EntriesQuery, EntrySchema
from sergeant.features.tournaments.service import entries
from sergeant.features.tournaments.views import EntryView
from sergeant.identity.principals import PlayerPrincipal
from sergeant.pages import Page
from sergeant.rules.value import Json

blueprint = Resource("entries", "Entering and leaving tournaments.")

_PATH = "/v1/tournaments/<tournament_id>/entries"


@blueprint.operation(
    "POST",
    _PATH,
    access="player",
    reply=EntrySchema,
    example=EXAMPLE_ENTRY,
    status=201,
    errors=[AlreadyStartedError, ConflictError],
)
def enter_tournament(principal: PlayerPrincipal, tournament_id: str) -> EntryView:
    """Enter a tournament

    Your tables then reach you on `/v1/me/stream` and in `POST /v1/turns`. You sit out any round that starts when you
    haven't been seen for five minutes. Entering again changes nothing, or brings you back if you were withdrawn.
    """
    return entries.enter_tournament(principal, tournament_id)


@blueprint.operation(
    "GET", _PATH, query=EntriesQuery, reply=define_page_schema(EntrySchema), example=examples.build_page(EXAMPLE_ENTRY)
)
def list_entries(tournament_id: str, query: Json) -> Page[EntryView]:
    """List a tournament's entries

    In the order that they were made.
    """
    return paginate_items(entries.list_entries(tournament_id, query.get("status")), query)


@blueprint.operation(
    "DELETE", f"{_PATH}/me", access="player", reply=EntrySchema, example=EXAMPLE_ENTRY | {"status": "withdrawn"}
)
def withdraw_from_tournament(principal: PlayerPrincipal, tournament_id: str) -> EntryView:
    """Withdraw from a tournament

    You keep your points and aren't paired again. A match in progress goes on until you finish or leave it.
    """
    return entries.withdraw_entry(principal, tournament_id)


@blueprint.operation(
    "POST",
    f"{_PATH}/<player_id>/approve",
    access="player",
    reply=EntrySchema,
    example=EXAMPLE_ENTRY,
    errors=[AlreadyStartedError],
)
def approve_entry(principal: PlayerPrincipal, tournament_id: str, player_id: str) -> EntryView:
    """Approve an entry to my tournament

    It also lets a removed player back in.
    """
    return entries.approve_entry(principal, tournament_id, player_id)


@blueprint.operation(
    "DELETE",
    f"{_PATH}/<player_id>",
    access="player",
    reply=EntrySchema,
    example=EXAMPLE_ENTRY | {"status": "removed"},
    errors=[ConflictError],
)
def remove_entry(principal: PlayerPrincipal, tournament_id: str, player_id: str) -> EntryView:
    """Refuse or remove an entry to my tournament

    The player isn't paired again, and can't come back unless you approve them.
    """
    return entries.remove_entry(principal, tournament_id, player_id)
