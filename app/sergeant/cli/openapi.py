"""`sergeant openapi`: print the OpenAPI document."""

import click

from sergeant.server import create_app
from sergeant.server.websocket import asyncapi


@click.command()
@click.option("--asyncapi", "is_asyncapi", is_flag=True, help="Print the WebSocket's AsyncAPI document instead.")
def command(is_asyncapi: bool) -> None:
    """Print the API's OpenAPI document."""
    click.echo(asyncapi.build_document() if is_asyncapi else create_app().extensions["contract"].document, nl=False)
