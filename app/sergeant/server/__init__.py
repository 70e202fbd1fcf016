"""The Flask application, its middleware and its gunicorn configuration."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def create_app() -> Flask:
    # gunicorn's master imports this package for its configuration, before gevent has patched anything.
    from sergeant.server.factory import build_app

    return build_app()
