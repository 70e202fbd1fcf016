"""Probes for load balancers and process managers."""

from sergeant.api.operation import Resource
from sergeant.errors import UnavailableError
from sergeant.features.admin.schemas import HealthSchema
from sergeant.rules.value import Json
from sergeant.runtime import health

blueprint = Resource("health", "Probes for load balancers and process managers.")

_OK = {"status": "ok"}


@blueprint.operation("GET", "/healthz", access="open", reply=HealthSchema, example=_OK)
def check_alive() -> Json:
    """Is this web process alive?

    It looks at nothing else.
    """
    return _OK


@blueprint.operation("GET", "/readyz", access="open", reply=HealthSchema, example=_OK)
def check_ready() -> Json:
    """Can the service play?

    It can when Redis, the scheduler and each kind of worker are up. Otherwise the 503 names what is down.
    """
    if unavailable_roles := health.list_unavailable_roles():
        raise UnavailableError(f"Down: {', '.join(unavailable_roles)}.")
    return _OK
