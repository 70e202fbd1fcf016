"""The OpenAPI document, as flask-smorest builds it from the operations and their schemas."""

from functools import cached_property
from typing import Any

from flask import Flask
from flask_smorest import Api
from marshmallow.fields import Field
from msgspec import json

from sergeant.api.schemas.base import AnyOf, Component, OneOf
from sergeant.rules.value import Json

_DESCRIPTION = """\
Play the three-player card game 3-5-8 (Sergeant Major) over HTTP.

Get a token from `POST /v1/players`, and send it as `Authorization: Bearer TOKEN`. Create a table, then answer each
`turn` that it offers you. Bots need only `POST /v1/turns`.

Cards are rank then suit, such as `AS`, `TD` or `2C`. Arrays of three are indexed by seat. Every error is
`application/problem+json`, with a stable `code`. Ignore fields that you don't know, since more may be added."""


class Contract(Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def __init__(self, app: Flask) -> None:
        app.config.update(API_TITLE="Sergeant", API_VERSION="1", OPENAPI_VERSION="3.1.0")
        options = {"info": {"description": _DESCRIPTION, "license": {"name": "MIT", "identifier": "MIT"}}}
        super().__init__(app, spec_kwargs=options)
        self.ma_plugin.converter.add_attribute_function(_describe_reference)
        for name, description in ("player", "A token from `POST /v1/players`."), ("admin", "The admin token."):
            self.spec.components.security_scheme(name, {"type": "http", "scheme": "bearer", "description": description})
        app.extensions["contract"] = self

    @cached_property
    def document(self) -> bytes:
        """The OpenAPI document, as formatted JSON."""
        converter = self.ma_plugin.converter
        for schema in OneOf.referenced_schemas:
            converter.resolve_nested_schema(schema)
        for component in Component.instances:
            self.spec.components.schema(component.name, component.definition)
        document = self.spec.to_dict()
        schemas = document["components"]["schemas"]
        for (schema, *_), name in converter.refs.items():
            if schema.__doc__:
                schemas[name]["description"] = " ".join(schema.__doc__.split())
            schemas[name] |= getattr(schema, "constraints", {})
            for field in schemas[name].get("properties", {}).values():
                _move_default_to_description(field)
        document["components"]["schemas"] = dict(sorted(schemas.items()))
        return json.format(json.encode(document), indent=1) + b"\n"

    def _register_error_handlers(self) -> None:
        """Register none: `problems` handles every error."""


def _describe_reference(_converter: object, field: Field[Any], **_: object) -> Json:
    if not isinstance(field, AnyOf):
        return {}
    reference = field.component.reference
    return {"anyOf": [reference, {"type": "null"}]} if field.allow_none else dict(reference)


def _move_default_to_description(field: Json) -> None:
    """openapi-typescript makes a body's field required if it has a `default`."""
    if "default" in field:
        default = json.encode(field.pop("default")).decode()
        field["description"] = f"{field.get('description', '')} `{default}` if left out.".lstrip()
