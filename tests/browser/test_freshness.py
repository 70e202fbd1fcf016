"""What a page shows stays true."""

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
    send_message,
)
from tests.browser.scenarios import play_to_first_lead, seat_players
from tests.features.tournaments.driver import TournamentDriver
from tests.support import assert_status, play_until


def fulfill_with_problem(route, status, code):
    route.fulfill(status=status, json={"code": code, "detail": "From the server."}, headers={"Retry-After": "90"})


def test_spectators_hear_each_other_and_players_hear_them_at_the_end(open_page, server):
    table, players = seat_players(server)
    other_spectator, chat_path = server.create_guest(), f"/v1/tables/{table['id']}/chat"
    assert_status(other_spectator.post(chat_path, json={"text": "First"}), 201)
    player_page, page = open_page(build_table_path(table), players[0]), open_page(build_table_path(table))
    expect(page.get_by_text("The players can't read spectators' messages")).to_be_visible()

    send_message(page, "Second")
    expect(page.get_by_role("log", name="Messages")).to_contain_text("First")
    assert_status(other_spectator.post(chat_path, json={"text": "Third"}), 201)
    assert_status(players[1].post(chat_path, json={"text": "Fourth"}), 201)
    expect(page.locator(".chat p > bdi")).to_have_text(["First", "Second", "Third", "Fourth"])
    expect(player_page.locator(".chat p > bdi")).to_have_text(["Fourth"])

    players[1].leave_table(table)
    expect(player_page.locator(".chat p > bdi")).to_have_text(["First", "Second", "Third", "Fourth"])


def test_the_lobby_the_tournament_list_and_my_name_follow_changes(open_page, server):
    table, players = seat_players(server, ("Dee", "Eve", "Fay"), ruleset="5-3-2")
    ann, bea = server.create_guest(), server.create_guest("Before")
    bea.get("/v1/rooms/main/events")
    page = open_page("/rooms/main", ann)
    table_row = page.get_by_role("listitem").filter(has_text="Dee, Eve and Fay")
    expect(table_row).to_contain_text("Deal 1")
    expect(find_link(page, "Before")).to_be_visible()

    play_until(table, players, lambda table: table["deal"]["number"] == 2)
    assert_status(bea.patch("/v1/me", json={"name": "After"}))
    assert_status(ann.patch("/v1/me", json={"name": "From my phone"}))
    expect(find_link(page, "My profile: From my phone")).to_be_visible()
    expect(table_row).to_contain_text("Deal 2")
    expect(find_link(page, "After")).to_be_visible()

    find_link(page, "Tournaments").click()
    expect(find_heading(page, "Open for entries")).to_be_visible()
    TournamentDriver(server, [], name="Just created")
    expect(find_link(page, "Just created")).to_be_visible()


def test_a_failed_leaderboard_replaces_the_old_one_and_can_be_retried(open_page):
    page = open_page("/leaderboards")
    expect(find_heading(page, "The AI, for comparison")).to_be_visible()
    page.route("**/v1/leaderboards*", lambda route: fulfill_with_problem(route, 500, "internal_error"), times=1)
    page.get_by_label("Bots").check()
    expect(page.get_by_role("alert")).to_contain_text("The server failed.")
    expect(page.get_by_role("table")).to_have_count(0)
    find_button(page, "Try again").click()
    expect(find_heading(page, "The AI, for comparison")).to_be_visible()


def test_opening_a_replay_starts_no_analysis_and_a_failed_one_is_explained(open_page, server):
    table, _, leader = play_to_first_lead(server)
    leader.leave_table(table)
    page = open_page(build_table_path(table, "/replay"), leader)
    expect(find_button(page, "Analyse")).to_be_visible()
    assert leader.get(f"/v1/tables/{table['id']}/analysis").json()["status"] == "unasked"

    page.route("**/analysis", lambda route: fulfill_with_problem(route, 429, "rate_limited"), times=1)
    find_button(page, "Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("Try again in 2 min.")
    expect(page.locator(".toast")).to_have_count(0)
    click(find_button(page, "Try again"))
    expect(page.get_by_text("Accuracy is the average mark")).to_be_visible()


def test_a_dialog_closes_with_the_turn_or_match_that_it_asks_about(open_page, server):
    table, players, leader = play_to_first_lead(server)
    page = open_page(build_table_path(table), leader)
    find_button(page, "I take the rest").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    leader.make_random_move(table)
    expect(page.get_by_role("dialog")).to_have_count(0)

    find_button(page, "Leave").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    players[table["you"] - 1].leave_table(table)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".result")).to_be_focused()
