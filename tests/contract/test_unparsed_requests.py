"""Requests that gunicorn rejects before they reach the app."""

import pytest

from tests.support import parse_problem


@pytest.mark.parametrize(
    ("options", "status"),
    [({"params": {"cursor": "x" * 9000}}, 414), ({"headers": {"Cookie": "x" * 9000}}, 431)],
    ids=["url", "header"],
)
def test_an_overlong_request_returns_a_problem_document(server, options, status):
    response = server.create_client().get("/v1/tables", **options)
    assert parse_problem(response) == (status, "too_large")
    assert response.headers["Access-Control-Allow-Origin"] == "*"
