"""The main journeys in Firefox and WebKit."""

import json
import re
import secrets
import shutil

import pytest

from tests.browser.page_helpers import TEST_PREFERENCES
from tests.browser.scenarios import cast_vote
from tests.browser.webdriver import open_firefox, open_webkit
from tests.features.tournaments.driver import TournamentDriver
from tests.support import play_until, wait_until
from tests.support.community import list_items

ENTER = "\ue007"
TAB = "\ue004"
LEGAL_CARD = ".hand-card[aria-disabled=false]"


@pytest.fixture(scope="module", params=["firefox-esr", "WebKitWebDriver"])
def window(request, tmp_path_factory):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} isn't installed. scripts/setup --dev installs it on Debian.")
    open_browser = open_firefox if request.param == "firefox-esr" else open_webkit
    with open_browser(tmp_path_factory.mktemp("browser")) as window:
        yield window


@pytest.fixture
def page(window, server):
    """The front page, for a new visitor. The test fails if it ends with an error on screen."""
    window.goto(f"{server.url}/static/icon.svg")
    window.evaluate(
        "localStorage.clear(); localStorage['sergeant.preferences'] = arguments[0]", json.dumps(TEST_PREFERENCES)
    )
    window.goto(server.url)
    yield window
    assert window.evaluate("return document.querySelector('.toast.error')?.textContent ?? null") is None


def create_page_client(page, server):
    client = server.create_client(
        json.loads(wait_until(lambda: page.evaluate("return localStorage['sergeant.token']")))
    )
    client.player = client.get("/v1/me").json()
    return client


def read_table_id(page):
    page.wait_for_element(".table-page")
    return re.search(r"/tables/(\w+)", page.evaluate("return location.pathname"))[1]


def test_a_match_against_the_ai_and_its_replay(page, server):
    page.click("button", "Deal me in")
    table_id, player = read_table_id(page), create_page_client(page, server)
    for uses_mouse in (True, False):
        table = play_until(table_id, [player], lambda table: table["turn"]["type"] == "play")
        page.wait_for_element(f".table-page[data-version='{table['version']}'] .prompt[data-turn]")
        if uses_mouse:
            page.click(LEGAL_CARD)
            page.click(LEGAL_CARD)
        else:
            page.wait_for_element(f"{LEGAL_CARD}:focus")
            page.press_keys(ENTER * 2)
        player.wait_for_table(table, lambda latest, table=table: latest["version"] > table["version"])

    page.click(".tool", "Leave")
    page.click("dialog button", "Leave and forfeit")
    page.click(".result a", "Replay and analysis")
    page.wait_for_element("p", "Checked.")
    page.click("[aria-label='End of the deal']")
    page.wait_for_element(".caption", "You left the match")
    page.wait_for_element("h2", "Analysis")


def test_a_hosted_table_with_chat_a_claim_a_reload_and_a_rematch(page, server):
    page.click("nav a", "Lobby")
    page.click("input[name=text]")
    page.press_keys(f"hi{ENTER}")
    page.wait_for_element(".chat [role=log]", "hi")
    page.click("button", "New table")
    page.click("dialog button", "Create table")
    table_id = read_table_id(page)
    players = [create_page_client(page, server), server.create_guest("Bea"), server.create_guest("Cal")]
    for player in players[1:]:
        player.join_table(table_id)

    table = play_until(table_id, players, lambda table: table["you"] == 1 and table["turn"]["type"] == "play")
    players[1].answer_turn(table, type="claim")
    cast_vote(players[2], table, accept=True)
    page.wait_for_element(".claim", "Accepted by Cal")
    page.click("button", "Object")
    page.wait_for_element(".latest-outcome")
    page.goto(f"{server.url}/tables/{table_id}")
    page.wait_for_element(".latest-outcome", "You objected to Bea's claim.")

    players[1].leave_table(table)
    for player in players[1:]:
        player.post(f"/v1/tables/{table_id}/rematch")
    page.wait_for_element(".rematch-status", "Bea and Cal")
    page.click("button", "Accept")
    page.wait_for_element(".hand-card")
    assert read_table_id(page) != table_id


def test_a_search_and_a_tournament(page, server):
    page.click("a.tile", "Quick match")
    page.click("button", "Find a match")
    page.wait_for_element(".searching")
    tournament = TournamentDriver(server, [])
    page.goto(f"{server.url}/tournaments/{tournament.id}")
    page.wait_for_element("h1", "Test Swiss")
    page.click(".activity-bar button", "Stop looking")
    page.wait_for_element(".activity-bar:empty")
    page.click("button", "Enter")
    page.wait_for_element("p", "You're in.")
    tournament.start()
    page.wait_for_element(".deal-info", "Round 1 · Test Swiss")
    assert [table["id"] for table in list_items(tournament.spectator, f"{tournament.path}/tables")] == [
        read_table_id(page)
    ]


def test_a_password_a_challenge_and_the_admins_charts(page, server):
    page.click("nav a", "Lobby")
    player = create_page_client(page, server)
    page.click("a.me")
    page.click("button", "Add a username and password")
    page.click("input[name=username]")
    page.press_keys(f"{secrets.token_hex(4)}{TAB}correct horse{ENTER}")
    page.wait_for_element(".recovery-codes")

    challenge = server.create_guest("Bea").post("/v1/challenges", json={"opponents": [player.id]}).json()
    page.click(".activity-bar button", "Answer")
    page.click("dialog button", "Accept")
    assert read_table_id(page) == player.get(f"/v1/challenges/{challenge['id']}").json()["table"]

    page.goto(f"{server.url}/admin")
    page.click("input[name=token]")
    page.press_keys(server.admin_token + ENTER)
    page.wait_for_element(".load-chart", "Players online")
