"""Real Chromium, against the real server. Every test fails on a script error, a CSP violation or an outside request."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.page_helpers import DESKTOP, INSECURE_HOST, TEST_PREFERENCES
from tests.support.waiting import DEFAULT_TIMEOUT_S

expect.set_options(timeout=DEFAULT_TIMEOUT_S * 1000)


@pytest.fixture(scope="package")
def browser():
    """The system's Chromium, or else Playwright's own."""
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(installed, None),
            # Chromium's sandbox can't run as root.
            chromium_sandbox=os.geteuid() != 0,
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-pings",
                f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
            ],
        )


@pytest.fixture
def open_page(browser, server):
    """`open_page("/rules")` opens a page in a new browser context, signed in as `player` and with `preferences`.

    With `fake_clock`, the page's time runs normally until the test moves it through `page.clock`.
    """
    contexts, errors = [], []

    def open_in_new_context(
        path, player=None, size=DESKTOP, *, url=server.url, locale="en-GB", fake_clock=False, **preferences
    ):
        stored = {"preferences": TEST_PREFERENCES | preferences, "token": player and player.token}
        items = [{"name": f"sergeant.{name}", "value": json.dumps(value)} for name, value in stored.items()]
        context = browser.new_context(
            base_url=url,
            viewport=size,
            locale=locale,
            has_touch=size != DESKTOP,
            storage_state={"origins": [{"origin": url, "localStorage": items}]},
        )
        contexts.append(context)
        context.set_default_timeout(DEFAULT_TIMEOUT_S * 1000)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on("console", lambda message: _is_script_error(message) and errors.append(message.text))
        context.on("request", lambda request: request.url.startswith(url) or errors.append(request.url))
        if fake_clock:
            context.clock.install()
        page = context.new_page()
        page.goto(path)
        return page

    yield open_in_new_context
    for context in contexts:
        context.close()
    assert not errors


def _is_script_error(message):
    """Chromium also logs each failed request and WebSocket, and tests cause those on purpose."""
    return message.type == "error" and not message.text.startswith(
        ("Failed to load resource", "WebSocket connection to")
    )
