"""Tables in particular states, set up through the API."""

import itertools

from sergeant.rules import shuffle
from tests.support import play_until


def find_secret(first_dealer):
    return next(secret for n in itertools.count() if shuffle.get_dealer(secret := f"{n:064x}", 1) == first_dealer)


SEAT_ZERO_DEALS_SECRET = find_secret(first_dealer=0)

LONG_NAME = "W" * 32


def create_ai_table(player, **settings):
    """Create an untimed table against two AI seats, at which `player` deals first."""
    return player.create_table(**{"ai": ["easy", "easy"], "clock": None, "secret": SEAT_ZERO_DEALS_SECRET} | settings)


def seat_players(server, names=("Ann", "Bea", "Cal"), **settings):
    """Start a match of new guests, and return it and the players by seat."""
    players = [server.create_guest(name) for name in names]
    table = players[0].create_table(**settings)
    for player in players[1:]:
        table = player.join_table(table, invite=table["invite"])
    return table, players


def play_to(server, condition, **settings):
    """Play random matches until a mover's Table meets `condition`. Return that Table and the players by seat."""
    while True:
        table, players = seat_players(server, **settings)
        if not (table := play_until(table, players, condition))["result"]:
            return table, players


def play_to_first_lead(server, **settings):
    """Return the Table, the players by seat, and the player who is to lead."""
    table, players = play_to(server, lambda table: table["turn"]["type"] == "play", **settings)
    return table, players, players[table["you"]]


def cast_vote(player, table, accept):
    return player.answer_turn(player.get_table(table), type="vote", accept=accept)
