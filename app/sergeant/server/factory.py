"""Builds the Flask application from the features' routes."""

from flask import Flask

from sergeant.api import problems
from sergeant.features.accounts.routes import credentials
from sergeant.features.accounts.routes import players as accounts
from sergeant.features.admin.routes import admin, health, metrics
from sergeant.features.announcements import routes as announcements
from sergeant.features.challenges import routes as challenges
from sergeant.features.chat import routes as chat
from sergeant.features.coaching import routes as coaching
from sergeant.features.history.routes import exports, retention
from sergeant.features.inbox import routes as inbox
from sergeant.features.lobby import routes as lobby
from sergeant.features.matchmaking import routes as matchmaking
from sergeant.features.moderation.routes import content as moderation
from sergeant.features.moderation.routes import players as player_moderation
from sergeant.features.moderation.routes import reports
from sergeant.features.profiles import routes as profiles
from sergeant.features.rematches import routes as rematches
from sergeant.features.tables.routes import events, play, records, rulesets, tables
from sergeant.features.tournaments.routes import entries, tournaments
from sergeant.server import client, explorer
from sergeant.server.compression import compress_response
from sergeant.server.contract import Contract
from sergeant.server.cors import wrap_with_cors
from sergeant.server.tracing import wrap_with_tracing

_API_MODULES = (
    accounts,
    tables,
    play,
    events,
    records,
    rulesets,
    challenges,
    matchmaking,
    rematches,
    inbox,
    lobby,
    chat,
    tournaments,
    entries,
    profiles,
    coaching,
    credentials,
    health,
    exports,
    admin,
    moderation,
    player_moderation,
    reports,
    announcements,
    retention,
    metrics,
)
"""In the order of the OpenAPI document."""


def build_app() -> Flask:
    """Return the application, with every route, error handler and middleware registered."""
    app = Flask("sergeant", static_folder=None)
    # No view is async, and the check costs twenty calls a request.
    app.ensure_sync = lambda func: func  # type: ignore[method-assign]
    app.url_map.merge_slashes = False
    contract = Contract(app)
    for module in _API_MODULES:
        contract.register_blueprint(module.blueprint)
    app.register_blueprint(client.blueprint)
    app.register_blueprint(explorer.blueprint)
    problems.register_error_handlers(app)
    app.after_request(compress_response)
    app.wsgi_app = wrap_with_cors(wrap_with_tracing(app.wsgi_app))  # type: ignore[method-assign,assignment]
    return app
