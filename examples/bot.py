"""Plays a match against two AI seats, on the standard library alone: python bot.py [URL]"""

import json
import random
import sys
import urllib.request

URL = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8358"


def post_json(path: str, body: dict, token: str | None = None) -> dict:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with urllib.request.urlopen(urllib.request.Request(URL + path, json.dumps(body).encode(), headers)) as response:
        return json.load(response)


def choose_action(table: dict) -> dict:
    turn = table["turn"]  # Its "cards" are the legal choices.
    match turn["type"]:
        case "trump":
            suits = [card[1] for card in table["deal"]["hand"]]
            return {"type": "trump", "suit": max(turn["suits"], key=suits.count)}
        case "give" | "discard":
            return {"type": turn["type"], "cards": random.sample(turn["cards"], turn["count"])}
        case "play":
            return {"type": "play", "card": random.choice(turn["cards"])}
        case _:
            return {"type": "vote", "accept": False}


token = post_json("/v1/players", {"name": "Python example", "kind": "bot"})["token"]
batch = post_json("/v1/turns", {}, token)  # With its cursor, later calls report every finished match.
post_json("/v1/tables", {"ai": ["easy", "easy"], "max_deals": 3}, token)

# The same loop serves any number of tables.
while not batch["finished"]:
    actions = [{"table": table["id"], "turn": table["turn"]["id"], **choose_action(table)} for table in batch["tables"]]
    batch = post_json("/v1/turns", {"actions": actions, "wait": 20, "since": batch["since"]}, token)
    for result in batch["results"]:
        if result["problem"]:
            print(result["problem"]["detail"], file=sys.stderr)
print(json.dumps(batch["finished"][0]))
