"""`sergeant verify`: checks finished matches."""

import json
from itertools import chain, islice

import click

from sergeant.cli._records import read_source
from sergeant.rules.rulesets import RULESETS, serialize_rules
from sergeant.sdk.records import InvalidRecordError, ParsedRecord, parse_match_config, parse_record
from sergeant.sdk.verify import verify_record

_GUARANTEE = "every action is legal, and the cards, scores and result follow from them"


@click.command()
@click.argument("source", metavar="RECORD")
@click.option("--commitment", help="The commitment that the table showed before play, to hold the record to.")
def command(source: str, commitment: str | None) -> None:
    """Check a finished match's shuffle, and replay it.

    RECORD is a file of one record or many, - for standard input, the URL of a record, or a match's address in the
    browser.
    """
    records = read_source(source)
    first_records = list(islice(records, 2))
    has_several = len(first_records) > 1
    for number, raw_record in enumerate(chain(first_records, records), start=1):
        try:
            record = parse_record(raw_record)
            if commitment is not None and commitment.strip().strip("\"'").lower() != record.commitment:
                raise InvalidRecordError(f"The record's commitment is {record.commitment}, not the one given.")
            verify_record(record)
        except InvalidRecordError as error:
            raise click.ClickException(f"Match {number}: {error}" if has_several else str(error)) from None
    if has_several:
        click.echo(f"Verified {number:,} matches: in each, {_GUARANTEE}.")
    else:
        _print_summary(record)


def _print_summary(record: ParsedRecord) -> None:
    click.echo(f"The secret matches the commitment {record.commitment}.")
    config = parse_match_config(record)
    preset, rules = serialize_rules(RULESETS[config.ruleset].rules), serialize_rules(config.resolved_rules)
    if differences := {name: value for name, value in rules.items() if value != preset.get(name)}:
        click.echo(f"Its rules differ from {config.ruleset}: {json.dumps(differences)}.")
    counts = f"actions: {len(record.actions)}, deals: {len(record.deals)}, ending: {record.result['reason']}"
    click.echo(f"Verified: {_GUARANTEE} ({counts}).")
