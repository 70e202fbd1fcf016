"""Plays a match with nothing but the client that openapi-python-client generates: python play.py URL"""

import json
import sys

from generated import AuthenticatedClient, Client, models
from generated.api.events import get_events
from generated.api.play import act, take_turns
from generated.api.players import create_player
from generated.api.records import get_record
from generated.api.tables import create_table


def choose_action(turn):
    match turn:
        case models.GiveTurn():
            return models.GiveAction(turn=turn.id, type_=models.GiveActionType.GIVE, cards=turn.cards[: turn.count])
        case models.TrumpTurn():
            return models.TrumpAction(turn=turn.id, type_=models.TrumpActionType.TRUMP, suit=turn.suits[0])
        case models.DiscardTurn():
            cards = turn.cards[: turn.count]
            return models.DiscardAction(turn=turn.id, type_=models.DiscardActionType.DISCARD, cards=cards)
        case models.PlayTurn(can_claim=True):
            return models.ClaimAction(turn=turn.id, type_=models.ClaimActionType.CLAIM)
        case models.PlayTurn():
            return models.PlayAction(turn=turn.id, type_=models.PlayActionType.PLAY, card=turn.cards[-1])
        case models.VoteTurn():
            return models.VoteAction(turn=turn.id, type_=models.VoteActionType.VOTE, accept=False)


def assert_instance(expected_type, value):
    """The generated code falls back to plain JSON where a model doesn't fit, so check that it didn't."""
    assert isinstance(value, expected_type), value
    return value


url = sys.argv[1]
guest = assert_instance(models.Guest, create_player.sync(client=Client(url), body=models.NewPlayer(name="Generated")))
client = AuthenticatedClient(url, token=guest.token, raise_on_unexpected_status=True)
settings = models.NewTable(ai=[models.NewTableAiItem.EASY] * 2, max_deals=3, secret="58" * 32)
table = assert_instance(models.Table, create_table.sync(client=client, body=settings))
since = assert_instance(models.Turns, take_turns.sync(client=client, body=models.TurnsRequest())).since

events = []
while table.result is None:
    update = assert_instance(models.Update, get_events.sync(table.id, client=client, after=len(events), wait=20))
    events += update.events
    table = update.table
    if table.turn is not None:
        assert_instance(models.Deal, table.deal)
        assert_instance(models.Table, act.sync(table.id, client=client, body=choose_action(table.turn)))

(ending,) = assert_instance(
    models.Turns, take_turns.sync(client=client, body=models.TurnsRequest(since=since))
).finished
record = assert_instance(models.Record, get_record.sync(table.id, client=client))
assert assert_instance(models.Result, table.result) == ending.result == record.result
problem = assert_instance(models.Problem, get_record.sync("nowhere", client=client))
event_types = [event.to_dict()["type"] for event in events]
print(json.dumps({"table": table.id, "events": event_types, "error_code": problem.code}))
