"""Drives the system's Firefox and WebKit, which Playwright can't: it needs its own builds of them."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.support import Process, reserve_port, wait_until
from tests.support.waiting import DEFAULT_TIMEOUT_S

_FIND_ELEMENT = """
    const [selector, text] = arguments;
    const element = [...document.querySelectorAll(selector)].find((candidate) => candidate.textContent.includes(text));
    return element ?? null;
"""


class WebDriverPage:
    """One window. `send_command(name, parameters)` runs a W3C WebDriver command, named as Marionette names it."""

    def __init__(self, send_command):
        self._send_command = send_command

    def goto(self, url):
        self._send_command("Navigate", {"url": url})

    def evaluate(self, script, *arguments):
        """Return the result of a function body."""
        return self._send_command("ExecuteScript", {"script": script, "args": arguments})

    def wait_for_element(self, selector, text=""):
        """Wait for an element that matches `selector` and contains `text`, and return its reference."""
        return wait_until(lambda: self.evaluate(_FIND_ELEMENT, selector, text), f"{selector} with {text!r}")

    def click(self, selector, text=""):
        """Click the left end of the element, which no other card overlaps, coming from a corner of the window."""
        x, y = self.evaluate(
            """arguments[0].scrollIntoView({ block: "nearest" });
            const { left, top, height } = arguments[0].getBoundingClientRect();
            return [left + 8, top + height / 2].map(Math.round);""",
            self.wait_for_element(selector, text),
        )
        moves = [{"type": "pointerMove", "x": x, "y": y, "duration": 0} for x, y in ((1, 1), (x, y))]
        presses = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        self._send_command(
            "PerformActions", {"actions": [{"type": "pointer", "id": "mouse", "actions": moves + presses}]}
        )

    def press_keys(self, keys):
        actions = [{"type": name, "value": key} for key in keys for name in ("keyDown", "keyUp")]
        self._send_command("PerformActions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})


@contextmanager
def _run_process(name, command, directory, **variables):
    process = Process(name, command, directory / f"{name}.log", env=os.environ | {"HOME": str(directory)} | variables)
    process.start()
    try:
        yield process
    finally:
        process.kill()


def _connect(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), DEFAULT_TIMEOUT_S)


@contextmanager
def open_firefox(directory):
    """Yield a page of a headless Firefox, through its built-in Marionette server, since Debian has no geckodriver."""
    port = reserve_port()
    preferences = {"marionette.port": port, "network.dns.disabled": True, "intl.accept_languages": "en-GB"}
    (directory / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", directory]
    with (
        _run_process("firefox", command, directory),
        wait_until(lambda: _connect(port), "Firefox") as connection,
        connection.makefile("rb") as reader,
    ):

        def read_message():
            return json.loads(reader.read(int(b"".join(iter(lambda: reader.read(1) or b":", b":")))))

        def send_command(name, parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = read_message()
            assert not error, error
            return result and result.get("value")

        read_message()
        send_command("NewSession", {})
        yield WebDriverPage(send_command)


@contextmanager
def open_webkit(directory):
    """Yield a page of WebKitGTK's MiniBrowser, on a virtual display."""
    port = reserve_port()
    with ExitStack() as stack:
        xvfb = stack.enter_context(
            subprocess.Popen(
                ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24"], stdout=subprocess.PIPE, text=True
            )
        )
        stack.callback(xvfb.terminate)
        variables = {
            "DISPLAY": f":{xvfb.stdout.readline().strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "LC_ALL": "C.UTF-8",
        }
        stack.enter_context(_run_process("webkit", ["WebKitWebDriver", f"--port={port}"], directory, **variables))
        wait_until(lambda: _connect(port), "WebKitWebDriver").close()
        client = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=DEFAULT_TIMEOUT_S, trust_env=False)
        )

        def post(path, parameters):
            response = client.post(path, json=parameters)
            assert response.is_success, response.text
            return response.json()["value"]

        session_path = f"/session/{post('/session', {'capabilities': {}})['sessionId']}"
        stack.callback(client.delete, session_path)
        paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
        yield WebDriverPage(lambda name, parameters: post(f"{session_path}/{paths[name]}", parameters))
