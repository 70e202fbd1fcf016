"""Schemas of a player's notices."""

from typing import get_args

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    SanctionSchema,
    define_enum,
    define_integer,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.feeds import define_event_schema, define_update_schema
from sergeant.api.schemas.players import PlayerSchema
from sergeant.features.announcements.schemas import ANNOUNCEMENT_EVENTS
from sergeant.features.challenges.schemas import CHALLENGE_STATUSES
from sergeant.features.matchmaking.models import TicketStatus
from sergeant.features.tables.schemas.table import OriginSchema
from sergeant.features.tournaments.schemas import ENTRY_STATUSES

NoticeUpdateSchema = define_update_schema(
    "Notice",
    define_event_schema(
        "match_started",
        "A quick match, rematch or tournament table of yours has started. People are also told of a hosted one.",
        table=define_string("Its id."),
        origin=define_nested(OriginSchema),
    ),
    *(
        define_event_schema(
            name,
            description,
            table=define_string("The finished table's id."),
            player=define_nested(PlayerSchema),
            since=define_timestamp(),
        )
        for name, description in (
            ("rematch_offered", "A player has agreed to a rematch, which has been on offer since `since`."),
            ("rematch_declined", "A player has declined a rematch, or taken back their offer."),
        )
    ),
    define_event_schema(
        "rematch_lapsed",
        "A rematch is off, because a person who had agreed started another timed match, or a player was removed.",
        table=define_string("The finished table's id."),
        since=define_timestamp("When it was first offered."),
    ),
    define_event_schema(
        "seat_freed",
        "You have lost your seat at a waiting table, because you were `idle` or are `playing` another timed match.",
        table=define_string("Its id."),
        invite=define_string("To join again, if it is private.", allow_none=True),
        reason=define_enum(("idle", "playing")),
    ),
    define_event_schema(
        "round_skipped",
        "You sit out a tournament round, because you were in another timed match when it was paired.",
        tournament=define_string("Its id."),
        round=define_integer(),
    ),
    define_event_schema(
        "challenge_received",
        "A player has challenged you.",
        challenge=define_string("Its id."),
        player=define_nested(PlayerSchema),
    ),
    define_event_schema(
        "challenge_changed",
        "A challenge that you issued or received has ended, or one of its two opponents has accepted.",
        challenge=define_string("Its id."),
        status=define_enum(CHALLENGE_STATUSES),
        table=define_string("The table's id, once everyone has accepted.", allow_none=True),
    ),
    define_event_schema(
        "player_changed", "You, or an admin, have changed your name.", player=define_nested(PlayerSchema)
    ),
    define_event_schema(
        "mute_changed",
        "An admin has muted you, or your mute has ended.",
        mute=define_nested(SanctionSchema, allow_none=True),
    ),
    *ANNOUNCEMENT_EVENTS,
    define_event_schema(
        "queue_changed", "Your quick-match ticket has changed.", status=define_enum(get_args(TicketStatus.__value__))
    ),
    define_event_schema(
        "entry_changed",
        "You have been approved for a tournament, removed from it, or withdrawn for not turning up.",
        tournament=define_string("Its id."),
        status=define_enum(ENTRY_STATUSES),
    ),
    define_event_schema(
        "tournament_cancelled",
        "A tournament that you have entered or applied to has been cancelled.",
        tournament=define_string("Its id."),
    ),
    define_event_schema(
        "rating_corrected",
        "An admin has voided one or more of your matches.",
        ruleset=game.define_ruleset(),
        before=define_integer(),
        after=define_integer(),
    ),
    define_event_schema(
        "rating_changed",
        "A rated match of yours has been counted.",
        table=define_string("Its id."),
        ruleset=game.define_ruleset(),
        before=define_integer(),
        after=define_integer(),
    ),
)
