"""Prometheus's endpoint."""

from typing import Any

from flask import Response, current_app
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from sergeant.api.operation import Resource
from sergeant.features.admin.service import exposition

_TEXT_CONTENT = {"schema": {"type": "string"}, "example": "sergeant_moves_total 7.204118e+06\n"}


class _TextResource(Resource):
    def doc(self, **docs: Any) -> Any:
        errors = {status: response for status, response in docs["responses"].items() if status != "204"}
        success = {"200": {"description": "Prometheus's text format.", "content": {"text/plain": _TEXT_CONTENT}}}
        return super().doc(**docs | {"responses": success | errors})


blueprint = _TextResource("metrics", "For Prometheus. It needs the admin token.")

_OTHER_OPERATIONS = ("none", "socket.act", "socket.authenticate", "socket.subscribe")


@blueprint.operation("GET", "/metrics", access="admin")
def get_metrics() -> Response:
    """Read the metrics

    Any web process answers for the whole service, so scrape one address.
    """
    return Response(
        exposition.render_metrics([*current_app.view_functions, *_OTHER_OPERATIONS]),
        content_type=CONTENT_TYPE_PLAIN_0_0_4,
    )
