"""Operations for admins. Each one that isn't a GET goes in the audit log."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import request

from sergeant.api.addresses import get_client_address
from sergeant.api.operation import Resource, View
from sergeant.runtime import audit


class AdminResource(Resource):
    def admin(self, method: str, path: str, **options: Any) -> Callable[[View], View]:
        """Declare an operation under `/v1/admin` that needs the admin token. `options` are those of `operation`."""
        declare = self.operation(method, f"/v1/admin{path}", access="admin", **options)
        return declare if method == "GET" else lambda view: declare(_wrap_with_audit(view))


def _wrap_with_audit(view: View) -> View:
    @wraps(view)
    def call_with_audit(**arguments: Any) -> Any:
        subject = "/".join(map(str, (request.view_args or {}).values())) or None
        with audit.record_action(
            view.__name__, subject, arguments.get("body", {}), get_client_address(request.environ)
        ):
            return view(**arguments)

    return call_with_audit
