"""Validates responses against the spec, more strictly than a client should."""

import jsonschema_rs

from tests.support import assert_status


def forbid_extra_fields(schema):
    """Return `schema` with undocumented fields forbidden. Clients must allow them, but the server must send none."""
    if isinstance(schema, list):
        return list(map(forbid_extra_fields, schema))
    if not isinstance(schema, dict):
        return schema
    constraint = {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    return constraint | {key: forbid_extra_fields(value) for key, value in schema.items()}


class ResponseValidator:
    def __init__(self, spec):
        self._spec = forbid_extra_fields(spec)
        self._validators = {}

    def validate_body(self, method, path, body, status=200):
        """Validate a response body, or a stream message's data, against its operation's schema, and return it."""
        if (method, path, status) not in self._validators:
            (content,) = self._spec["paths"][path][method]["responses"][str(status)]["content"].values()
            self._validators[method, path, status] = jsonschema_rs.Draft202012Validator(
                content["schema"] | {"components": self._spec["components"]}, validate_formats=True
            )
        self._validators[method, path, status].validate(body)
        return body

    def fetch_validated(self, client, path, table):
        """GET `path` for `table`, and return the validated body."""
        return self.validate_body("get", path, assert_status(client.get(path.format(table_id=table["id"]))))
