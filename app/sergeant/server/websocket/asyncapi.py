"""The AsyncAPI document of the socket. It refers to the OpenAPI document's schemas, which must be beside it."""

from functools import cache

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema
from msgspec import json

from sergeant.features.tables.schemas.events import UpdateSchema
from sergeant.rules.value import Json
from sergeant.server.websocket import messages
from sergeant.server.websocket.channels import CHANNELS, Channel

_DESCRIPTION = """\
One WebSocket carries any number of feeds and moves, as JSON text messages. A request may have an `id`, which its
reply repeats. A refusal leaves the connection open. Ignore fields and types that you don't know."""

_SCHEMAS = "openapi.json#/components/schemas"


@cache
def build_document() -> bytes:
    """Return the AsyncAPI document, as formatted JSON."""
    requests = [
        messages.AuthenticateSchema(),
        *(channel.request_schema for channel in CHANNELS),
        messages.UnsubscribeSchema(),
        messages.ActSchema(),
        messages.PingSchema(),
    ]
    received = {_get_name(type(schema)): _convert_schema(schema) for schema in requests}
    received["Act"]["properties"]["action"] = {"$ref": f"{_SCHEMAS}/Action"}
    sent = {_get_name(schema): _convert_schema(schema()) for schema in (messages.OkSchema, messages.ErrorSchema)}
    sent["Error"]["properties"]["problem"] = {"$ref": f"{_SCHEMAS}/Problem"}
    sent |= {f"{channel.name}Update": _describe_update(channel) for channel in CHANNELS}
    payloads = received | sent
    document = {
        "asyncapi": "3.0.0",
        "info": {"title": "Sergeant", "version": "1", "description": _DESCRIPTION, "license": {"name": "MIT"}},
        "defaultContentType": "application/json",
        "channels": {
            "socket": {
                "address": "/v1/socket",
                "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in payloads},
                "bindings": {"ws": {"method": "GET"}},
            }
        },
        "operations": {
            "receiveRequest": _describe_operation("receive", "What a client sends.", received),
            "sendMessage": _describe_operation("send", "What the server sends.", sent),
        },
        "components": {
            "messages": {
                name: {"summary": payload.pop("description"), "payload": payload} for name, payload in payloads.items()
            }
        },
    }
    return json.format(json.encode(document), indent=1) + b"\n"


def _get_name(schema: type[Schema]) -> str:
    return schema.__name__.removesuffix("Schema")


def _convert_schema(schema: Schema) -> Json:
    plugin = MarshmallowPlugin()
    APISpec("", "", "3.1.0", plugins=[plugin])
    assert plugin.converter
    return {"description": schema.__doc__, **plugin.converter.schema2jsonschema(schema)}  # type: ignore[no-untyped-call]


def _describe_operation(action: str, summary: str, payloads: Json) -> Json:
    return {
        "action": action,
        "summary": summary,
        "channel": {"$ref": "#/channels/socket"},
        "messages": [{"$ref": f"#/channels/socket/messages/{name}"} for name in payloads],
    }


def _describe_update(channel: Channel) -> Json:
    source = f"{_SCHEMAS}/{_get_name(channel.update_schema)}/properties"
    fields: Json = {name: {"$ref": f"{source}/{name}"} for name in channel.update_schema().fields if name != "id"}
    if channel.update_schema is UpdateSchema:
        fields["table"] = {"anyOf": [fields["table"], {"type": "null"}]}
    envelope = {
        "type": {"type": "string", "const": "update"},
        "channel": {"type": "string", "pattern": channel.pattern.pattern},
        "id": {"type": ["string", "integer"], "description": "In the first update: the request's, if it had one."},
        "ended": {"type": "boolean", "const": True, "description": "In the last update. It is then unsubscribed."},
    }
    return {
        "description": f"An update of `{channel.address}`. One comes at once, and one after each change.",
        "type": "object",
        "properties": envelope | fields,
        "required": ["type", "channel", *fields],
    }
