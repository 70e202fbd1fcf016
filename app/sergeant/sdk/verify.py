"""Checks a finished match's record against its secret and the rules."""

from sergeant.rules import shuffle
from sergeant.rules.deal_records import DealtCardsView, record_deal_event
from sergeant.rules.match import Match, start_next_deal
from sergeant.rules.scoring import Result, build_forfeit_result, serialize_result
from sergeant.rules.value import Json
from sergeant.sdk.records import InvalidRecordError, ParsedRecord, RecordReplay

# The fields of a deal that are checked only if the record has them.
_OPTIONAL_FIELDS = ("declarer", "contract", "first_packets", "targets", "exchanges", "tricks")


def verify_record(record: ParsedRecord) -> None:
    """Raise InvalidRecordError at the first value that doesn't follow from the secret and the actions."""
    if shuffle.compute_commitment(record.secret) != record.commitment:
        raise InvalidRecordError("The secret doesn't match the commitment.")
    replay = RecordReplay(record)
    all_deals = _replay_deals(replay)
    deals = [deal for deal in all_deals if "results" in deal]
    if len(deals) != len(record.deals):
        raise InvalidRecordError(
            f"The record's count of deals is {len(record.deals)}, but its actions give {len(deals)}."
        )
    for replayed, recorded in zip(deals, record.deals, strict=True):
        _require_equal_fields(f"Deal {replayed['number']}", recorded, replayed)
    match = replay.simulator.table.match
    if record.scores is not None:
        _require_equal_fields("The match", {"scores": record.scores}, {"scores": list(match.scores)})
    if record.unfinished_deal is not None:
        if len(all_deals) == len(deals):
            raise InvalidRecordError("The record has an unfinished deal, but its actions finish every deal.")
        _require_equal_fields("The unfinished deal", record.unfinished_deal, all_deals[-1])
    result = match.result or _infer_early_result(replay)
    _require_equal_fields("The result", record.result, dict(serialize_result(result)))


def _replay_deals(replay: RecordReplay) -> list[Json]:
    """Take every action, and return the record's entry for each deal started."""
    config = replay.simulator.table.match.config
    deals: list[DealtCardsView] = []
    scored_fields: dict[int, Json] = {}
    record_deal_event(deals, start_next_deal(Match(config))[1][0], config)
    for index in range(len(replay.record.actions)):
        replay.open_turn(index)
        for event in replay.apply_action(index)[0].events:
            record_deal_event(deals, event, config)
            if event.type == "deal_scored":
                scored_fields[len(deals)] = {field: value for field, value in event.public.items() if field != "scores"}
    return [{**deal, **scored_fields.get(deal["number"], {})} for deal in deals]


def _infer_early_result(replay: RecordReplay) -> Result:
    """Return the result of a match that its cards didn't finish. The recorded reason is trusted if it is possible."""
    replay.expire_pending_vote()
    match replay.record.result:
        case {"reason": "abandoned" | "aborted" as reason}:
            return Result(reason, ())
        case {"reason": "left", "forfeited": int(seat)} if 0 <= seat <= 2:
            return build_forfeit_result("left", seat)
        case {"reason": "timeout"}:
            return build_forfeit_result("timeout", replay.simulator.pending_seats[0])
    raise InvalidRecordError(
        f"The actions stop before the match is over, which the result {replay.record.result} doesn't explain."
    )


def _require_equal_fields(subject: str, recorded: Json, replayed: Json) -> None:
    for field, value in replayed.items():
        if (field in recorded or field not in _OPTIONAL_FIELDS) and recorded.get(field) != value:
            raise InvalidRecordError(f"{subject} has {field} {recorded.get(field)!r}, but the replay gives {value!r}.")
