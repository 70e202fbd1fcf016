"""Base schemas and field constructors.

A class `TableSchema` is the spec's `Table`, and its docstring the description.
"""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from marshmallow import EXCLUDE, Schema, fields, validate

from sergeant.api.errors import ERROR_SPECS
from sergeant.rules.value import Json


class BodySchema(Schema):
    """A request's body. Unknown fields are refused."""


class QuerySchema(Schema):
    """A query string. `inputs.validate_query_names` rejects unknown and repeated parameters."""


class ResponseSchema(Schema):
    """Part of a response. Every field is always present, and more may be added."""

    constraints: ClassVar[Json] = {}
    """JSON Schema keywords that relate several fields."""

    class Meta:
        unknown = EXCLUDE

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = "omitted" not in field_obj.metadata


class Component:
    """A JSON Schema that the spec lists under `name`, so that generated clients have a type for it."""

    instances: ClassVar[list[Component]] = []

    def __init__(self, name: str, definition: Json) -> None:
        self.name, self.definition = name, definition
        self.reference = {"$ref": f"#/components/schemas/{name}"}
        self.instances.append(self)


class OneOf(Component):
    """A named union of schemas, discriminated by the constant value of their `type` field.

    A request body of this type is documented with `examples`, by name.
    """

    referenced_schemas: ClassVar[list[type[Schema]]] = []

    def __init__(
        self, name: str, description: str, variants: Iterable[type[Schema]], examples: Json | None = None
    ) -> None:
        references = {variant().fields["type"].metadata["const"]: self.refer_to(variant) for variant in variants}
        discriminator = {
            "propertyName": "type",
            "mapping": {tag: reference["$ref"] for tag, reference in references.items()},
        }
        super().__init__(
            name, {"description": description, "oneOf": list(references.values()), "discriminator": discriminator}
        )
        self.examples = examples

    @classmethod
    def refer_to(cls, schema: type[Schema] | OneOf) -> Json:
        """Return a `$ref` to `schema`, and register it, for locations that apispec doesn't resolve."""
        if isinstance(schema, OneOf):
            return schema.reference
        cls.referenced_schemas.append(schema)
        return {"$ref": f"#/components/schemas/{schema.__name__.removesuffix('Schema')}"}


class AnyOf(fields.Raw):
    """A field that holds any value of `component`. It isn't checked on loading."""

    def __init__(self, component: Component, **options: Any) -> None:
        super().__init__(**options)
        self.component = component


class StrictBoolean(fields.Boolean):
    """JSON's true or false, with no coercion from other types."""

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **options: Any) -> bool:
        if not isinstance(value, bool):
            raise self.make_error("invalid")
        return value


class StrictNumber(fields.Float):
    """A JSON number, and not a string of digits."""

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **options: Any) -> float:
        if isinstance(value, str):
            raise self.make_error("invalid")
        return super()._deserialize(value, attr, data, **options)


def build_metadata(description: str = "", **schema: Any) -> Json:
    """Return a field's `metadata`: its description, and any other JSON Schema keywords."""
    return {"description": description, **schema} if description else schema


def define_tag(value: str) -> fields.String:
    """Return the `type` field of a union's variant."""
    return fields.String(required=True, metadata={"const": value, "enum": [value]})


def define_string(description: str = "", **options: Any) -> fields.String:
    """Return a string field."""
    return fields.String(metadata=build_metadata(description), **options)


def define_enum(values: Iterable[str], description: str = "", **options: Any) -> fields.String:
    """Return a string field that accepts only `values`."""
    return fields.String(validate=validate.OneOf(list(values)), metadata=build_metadata(description), **options)


def define_integer(
    description: str = "", minimum: int | None = None, maximum: int | None = None, **options: Any
) -> fields.Integer:
    """Return an integer field with inclusive bounds. For a query string, pass `strict=False`."""
    limits = None if minimum is None and maximum is None else validate.Range(minimum, maximum)
    return fields.Integer(validate=limits, metadata=build_metadata(description), **{"strict": True, **options})


def define_boolean(description: str = "", **options: Any) -> StrictBoolean:
    """Return a boolean field that accepts only JSON booleans."""
    return StrictBoolean(metadata=build_metadata(description), **options)


def define_timestamp(description: str = "", **options: Any) -> fields.String:
    """Return an RFC 3339 timestamp field. It isn't parsed on loading."""
    return fields.String(metadata=build_metadata(description, format="date-time"), **options)


def define_nested(schema: type[Schema], description: str = "", **options: Any) -> fields.Nested:
    """Return a field that holds an object of `schema`."""
    return fields.Nested(schema, metadata=build_metadata(description), **options)


def define_list(
    item: fields.Field[Any] | type[Schema] | OneOf, description: str = "", **options: Any
) -> fields.List[Any]:
    """Return a field that holds an array of `item`."""
    field = AnyOf(item) if isinstance(item, OneOf) else define_nested(item) if isinstance(item, type) else item
    return fields.List(field, metadata=build_metadata(description), **options)


class SanctionSchema(ResponseSchema):
    """A ban or a mute."""

    reason = define_string("Plain text from an admin.")
    until = define_timestamp("Null if it has no end.", allow_none=True)


class ProblemSchema(ResponseSchema):
    """An error, as RFC 9457 describes."""

    type = define_string()
    title = define_string()
    status = define_integer()
    code = define_enum(ERROR_SPECS, "What went wrong, for programs. It is stable.")
    detail = define_string("What went wrong and what to do, for people.")
    field_errors = fields.Dict(
        data_key="fields",
        keys=fields.String(),
        values=define_list(fields.String()),
        metadata=build_metadata("With `invalid_request`: what is wrong with each field at fault.", omitted=True),
    )
    sanction = fields.Nested(
        SanctionSchema, metadata=build_metadata("With `banned`, and with `forbidden` for a muted player.", omitted=True)
    )
    subsystem = fields.String(
        metadata=build_metadata(
            "With `unavailable`: `archive` if the request needs the SQL database, which is down. Play goes on.",
            omitted=True,
        )
    )
