"""Rooms, chat, quick match, rematch, tournaments and profiles."""

import re

from playwright.sync_api import expect

from tests import support
from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    build_table_path,
    click,
    create_page_client,
    find_button,
    find_heading,
    find_link,
    play_until_result,
    read_table_id,
    send_message,
)
from tests.support.community import forfeit_after_one_trick

MARKUP = "<img src=x>"


def test_a_room_shows_its_people_chat_and_tables_as_they_change(open_page, server):
    host = open_page("/rooms/main", server.create_guest(MARKUP))
    guest = open_page("/rooms/main", server.create_guest("Newcomer"))
    expect(find_link(host, "Newcomer")).to_be_visible()
    send_message(host, f"{MARKUP} & hello")
    expect(guest.get_by_role("log")).to_contain_text(f"{MARKUP} {MARKUP} & hello")

    find_button(host, "New table").click()
    host.get_by_label("Sergeant Major").check()
    host.get_by_label("Third seat").select_option("Easy AI")
    host.get_by_label("Deal limit").fill("7")
    assert_accessible(host)
    find_button(host, "Create table").click()
    listed = guest.get_by_role("listitem").filter(has_text=f"{MARKUP} and Easy AI")
    expect(listed).to_contain_text("Sergeant Major · 10 min + 5 s · 7 deals")
    assert_accessible(guest)
    find_button(listed, "Join").click()
    for page in (host, guest):
        expect(page.locator(".hand-card")).to_have_count(16)
        expect(page.locator("img")).to_have_count(0)

    guest.set_viewport_size(PHONE)
    send_message(host, "Good luck")
    find_button(guest, re.compile("Chat 1 unread")).click()
    expect(guest.get_by_role("log", name="Messages")).to_contain_text("Good luck")

    spectator = open_page("/rooms/main")
    find_link(spectator.get_by_role("listitem").filter(has_text=MARKUP), "Watch").click()
    assert read_table_id(spectator) == read_table_id(host)


def test_a_rejected_table_is_explained_and_the_form_is_kept(open_page):
    page = open_page("/rooms/main")
    find_button(page, "New table").click()
    page.get_by_label("Clock").select_option("None (two AI only)")
    find_button(page, "Create table").click()
    expect(page.locator("dialog .toast")).to_contain_text("AI")
    expect(page.get_by_label("Clock")).to_have_value("")


def test_a_quick_match_survives_a_reload_and_gives_a_provisional_rating(open_page, server):
    ann = server.create_guest("Quick Ann")
    page = open_page("/quick-match", ann)
    page.get_by_label("Sergeant Major").check()
    page.get_by_label("Fill free seats").select_option("Never")
    assert_accessible(page)
    find_button(page, "Find a match").click()
    expect(find_heading(page, "Looking for two players…")).to_be_visible()
    page.reload()
    find_button(page, "Stop looking").click()

    page.get_by_label("Sergeant Major").check()
    page.get_by_label("Fill free seats").select_option("After 5\N{NO-BREAK SPACE}s")
    find_button(page, "Find a match").click()
    expect(page.locator(".hand-card")).to_have_count(16)
    forfeit_after_one_trick(read_table_id(page), [ann])
    expect(page.get_by_text("Your rating is now")).to_be_visible()

    find_link(page, "Leaders").click()
    page.get_by_label("Sergeant Major").check()
    expect(find_link(page, "Hard AI")).to_be_visible()
    assert_accessible(page)
    page.goto(f"/players/{ann.id}")
    expect(page.get_by_role("row", name="Sergeant Major")).to_contain_text(re.compile(r"\d+\?"))
    expect(page.get_by_role("listitem").filter(has_text="Against")).to_contain_text("Forfeit")
    assert_accessible(page)


def test_a_rematch_starts_when_all_agree(open_page, server):
    table, players = server.create_seated_table()
    pages = [open_page(build_table_path(table), player) for player in players[:2]]
    players[2].leave_table(table)
    find_button(pages[0], "Rematch").click()
    expect(pages[0].get_by_text("Rematch offered.")).to_be_visible()
    find_button(pages[1], "Accept").click()
    expect(pages[1].get_by_text("Rematch offered.")).to_be_visible()
    rematch = support.assert_status(players[2].post(f"/v1/tables/{table['id']}/rematch"))
    for page in pages:
        expect(page).to_have_url(re.compile(rematch["table"]))
        expect(page.locator(".hand-card")).to_have_count(16)


def test_a_tournament_round(open_page, server):
    organiser = open_page("/tournaments")
    assert_accessible(organiser)
    find_button(organiser, "New tournament").click()
    organiser.get_by_role("textbox", name="Name").fill("Evening Cup")
    organiser.get_by_label("Rounds").fill("1")
    organiser.get_by_label("Deals per round").fill("1")
    organiser.get_by_label("I approve each entry").check()
    find_button(organiser, "Create tournament").click()
    expect(find_heading(organiser, "Evening Cup")).to_be_visible()

    entrant = open_page("/tournaments", server.create_guest("Entrant"))
    find_link(entrant, "Evening Cup").click()
    find_button(entrant, "Ask to enter").click()
    find_button(organiser, "Approve").click()
    expect(entrant.get_by_text("You're in.")).to_be_visible()
    click(find_button(organiser, "Start now"))

    expect(entrant.locator(".hand-card")).to_have_count(16)
    expect(find_heading(organiser, "Round 1 of 1")).to_be_visible()
    expect(find_link(organiser, "Watch")).to_have_attribute("href", f"/tables/{read_table_id(entrant)}")
    play_until_result(entrant)
    find_link(entrant, "Back to the tournament").click()
    for page in (organiser, entrant):
        expect(find_heading(page, "Finished")).to_be_visible()
        expect(find_link(page, "Result")).to_be_visible()
    standings = server.create_client().get("/v1/tournaments/" + organiser.url.rpartition("/")[2]).json()["standings"]
    points = next(row["points"] for row in standings if row["player"]["name"] == "Entrant")
    expect(organiser.get_by_role("row", name="Entrant").locator("b")).to_have_text(f"{points:g}")
    assert_accessible(entrant)


def test_my_profile_moves_to_another_device_and_can_be_deleted(open_page, server):
    page = open_page("/me", server.create_guest("Old name"))
    page.get_by_label("My name").fill("Новое имя")
    find_button(page, "Save").click()
    expect(find_heading(page, "Новое имя")).to_be_visible()
    assert_accessible(page)
    find_button(page, "Play on another device").click()
    token = page.get_by_role("textbox", name="Token").input_value()
    find_button(page, "Close").click()

    other = open_page("/me")
    find_button(other, "Sign in with a token").click()
    dialog = other.get_by_role("dialog")
    dialog.get_by_role("textbox").fill("not a token")
    find_button(dialog, "Sign in").click()
    expect(other.get_by_text("That isn't a token of this server")).to_be_visible()
    dialog.get_by_role("textbox").fill(f" {token} ")
    find_button(dialog, "Sign in").click()
    expect(find_heading(other, "Новое имя")).to_be_visible()

    find_button(page, "Revoke").click()
    find_button(page.get_by_role("dialog"), "Revoke").click()
    expect(other.get_by_text("This browser has been signed out")).to_be_visible()
    me = create_page_client(page, server)
    find_button(page, "Delete my profile").click()
    find_button(page, "Delete for good").click()
    expect(find_button(page, "Deal me in")).to_be_visible()
    assert me.get("/v1/me").status_code == 401
    assert_accessible(page)
