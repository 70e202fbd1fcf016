"""Nobody misses their own match."""

import re

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
    read_table_id,
)
from tests.browser.scenarios import create_ai_table
from tests.features.tournaments.driver import TournamentDriver
from tests.support import assert_status, play_until, wait_until
from tests.support.community import backdate_last_seen, wait_for_notice


def test_a_search_shows_on_other_pages_and_its_match_interrupts_a_practice_game(open_page, server):
    ann = server.create_guest()
    page = open_page("/quick-match", ann, PHONE)
    page.get_by_label("9-5-2").check()
    page.get_by_label("Fill free seats").select_option("Never")
    find_button(page, "Find a match").click()
    expect(find_heading(page, "Looking for two players…")).to_be_visible()
    find_link(page, "Play").click()
    find_button(page, "Deal me in").click()
    practice_id = read_table_id(page)
    expect(page.get_by_role("region", name="Activity")).to_contain_text("Looking for a quick match…")

    opponents = [server.create_guest(), server.create_guest()]
    for opponent in opponents:
        assert_status(opponent.post("/v1/matchmaking", json={"ruleset": "9-5-2"}), 201)
    table_id = wait_for_notice(ann, type="match_started")["table"]
    assert table_id != practice_id
    expect(page).to_have_url(re.compile(table_id))
    play_until(table_id, [ann, *opponents], lambda table: table["seats"][table["you"]]["player"] == ann.player)
    expect(page.get_by_text(re.compile(r"Move within 0:\d\d"))).to_be_visible()
    expect(page.locator(".activity-bar")).to_be_empty()


def test_every_page_shows_a_timed_match_and_then_that_it_ended(open_page, server):
    ann = server.create_guest()
    table = create_ai_table(ann, clock={"initial_s": 600, "increment_s": 0})
    page = open_page("/rules", ann, PHONE)
    activity_bar = page.get_by_role("region", name="Activity")
    expect(activity_bar).to_contain_text("Your clock is running.")
    expect(page).to_have_title(re.compile("Your turn at another table"))
    assert_accessible(page)
    find_link(page, "Go to it").click()
    assert read_table_id(page) == table["id"]
    expect(page.locator(".activity-bar")).to_be_empty()

    with page.expect_response("**/v1/me/tables?status=playing"):
        page.go_back()
    expect(activity_bar).to_contain_text("Your clock is running.")
    ann.leave_table(table)
    expect(activity_bar).to_have_text(re.compile("^A match of yours ended"))


def test_a_withdrawn_entrant_is_told_on_their_return_until_they_dismiss_it(open_page, server):
    ann = server.create_guest()
    tournament = TournamentDriver(server, [ann], rounds=2, clock={"initial_s": 1, "increment_s": 0})
    tournament.start()
    wait_for_notice(ann, type="entry_changed", status="withdrawn")
    page = open_page("/", ann)
    expect(page.get_by_role("region", name="Activity")).to_contain_text("you were withdrawn from a tournament")
    find_link(page, "Open").click()
    expect(find_heading(page, "Test Swiss")).to_be_visible()
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.reload()
    wait_until(lambda: page.wait_for_timeout(1) or "entry_changed" in "".join(frames), "the notices")
    expect(page.get_by_role("row", name="withdrawn")).to_be_visible()
    expect(page.locator(".activity-bar")).to_be_empty()


def test_an_entrant_is_told_that_the_tournament_is_cancelled(open_page, server):
    ann = server.create_guest()
    tournament = TournamentDriver(server, [ann])
    page = open_page("/rules", ann)
    assert_status(tournament.organiser.post(f"{tournament.path}/cancel"))
    expect(page.get_by_role("region", name="Activity")).to_contain_text("has been called off")


def test_a_host_who_was_away_is_told_and_offered_the_free_seat(open_page, server):
    host = server.create_guest("Host")
    table = host.create_table(private=True)
    server.create_guest().join_table(table, invite=table["invite"])
    backdate_last_seen(server, host, minutes=6)
    server.create_guest().join_table(table, invite=table["invite"])

    page = open_page(build_table_path(table), host, PHONE)
    expect(page.get_by_role("region", name="Activity")).to_contain_text("your seat was freed")
    find_link(page, "Open").click()
    expect(page.get_by_role("alert")).to_contain_text("You no longer have a seat here.")
    click(find_button(page, "Take a seat"))
    expect(page.get_by_role("group", name="Host (you)")).to_be_visible()

    page.goto(build_table_path(table))
    find_button(page, "Invite").click()
    expect(page).to_have_url(re.compile(table["invite"]))
    expect(page.get_by_role("textbox", name="Invite link")).to_have_value(page.url)
