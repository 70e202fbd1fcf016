"""Usernames, passwords, recovery, devices, records and ratings."""

import json
import re
import secrets

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    assert_fully_visible,
    build_table_path,
    click,
    create_page_client,
    find_button,
    find_heading,
    find_link,
    read_table_id,
    submit_form,
)
from tests.browser.scenarios import create_ai_table
from tests.support import assert_status
from tests.support.community import get_json
from tests.support.waiting import wait_until

PASSWORD = "correct horse"


def test_a_guest_adds_a_password_signs_in_elsewhere_and_recovers(open_page, server):
    username = f"<b>{secrets.token_hex(4)}"
    page = open_page("/me", server.create_guest("Owl"), PHONE)
    assert_fully_visible(find_button(page, "Add a username and password"))
    click(find_button(page, "Add a username and password"))
    page.route("**/credentials", lambda route: (route.fetch(), route.abort()), times=1)
    submit_form(page, username=username, new_password=PASSWORD)
    expect(page.locator("dialog .toast")).to_contain_text("can't be reached")
    click(find_button(page.get_by_role("dialog"), "Save"))
    expect(find_heading(page, "Your recovery codes")).to_be_focused()
    with page.expect_download() as download:
        click(find_button(page, "Download"))
    codes = page.locator(".recovery-codes li").all_inner_texts()
    assert download.value.path().read_text().split()[-8:] == codes
    assert_accessible(page)
    click(find_button(page, "I've saved them"))
    expect(page.get_by_text(f"Signed in as {username}")).to_be_visible()

    guest = server.create_guest("Other guest")
    other = open_page("/me", guest)
    click(find_button(other, "Sign in"))
    submit_form(other, username=username.upper(), password="wrong password")
    expect(other.get_by_text("The username or the password is wrong.")).to_be_visible()
    assert create_page_client(other, server).token == guest.token
    submit_form(other, password=PASSWORD)
    expect(find_heading(other, "Owl")).to_be_visible()
    expect(other.get_by_role("listitem").filter(has_text="This browser")).to_contain_text("Linux")
    expect(other.get_by_role("listitem").filter(has_text="Last used")).to_have_count(1)

    click(find_button(other, "Change password"))
    submit_form(other, current_password="wrong password", new_password="second password")
    expect(other.get_by_text("That isn't your current password.")).to_be_visible()
    submit_form(other, current_password=PASSWORD)
    expect(other.get_by_text("Last used")).to_have_count(0)
    expect(page.get_by_text("This browser has been signed out")).to_be_visible()

    click(find_button(page, "Forgot your password?"))
    submit_form(page, username=username, recovery_code=f" {codes[0]} ", new_password="third password")
    expect(page.get_by_text("Recovery codes left: 7")).to_be_visible()
    click(find_button(page, "New recovery codes"))
    submit_form(page, password="third password")
    click(find_button(page, "I've saved them"))
    expect(page.get_by_text("Recovery codes left: 8")).to_be_visible()

    client = create_page_client(page, server)
    click(find_button(page, "Sign out"))
    click(find_button(page.get_by_role("dialog"), "Sign out"))
    expect(find_heading(page, "Already have an account?")).to_be_visible()
    assert client.get("/v1/me").status_code == 401
    with page.expect_request("**/v1/sessions") as request:
        submit_form(page, username=username, password="third password")
    assert request.value.post_data_json["device_key"]
    expect(find_heading(page, "Owl")).to_be_visible()


def test_an_admins_token_sets_a_password_without_the_old_one(open_page, server):
    player, credentials = server.create_guest(), {"username": secrets.token_hex(4), "password": PASSWORD}
    assert_status(player.put("/v1/me/credentials", json=credentials))
    token = assert_status(server.create_admin_client().post(f"/v1/admin/players/{player.id}/tokens"), 201)["token"]
    page = open_page("/me")
    click(find_button(page, "Sign in with a token"))
    submit_form(page, token=token)
    click(find_button(page, "Change password"))
    submit_form(page, new_password="second password")
    expect(page.get_by_text("Your new password is saved.")).to_be_visible()
    assert_status(server.create_client().post("/v1/sessions", json=credentials | {"password": "second password"}), 201)


def test_an_ai_levels_profile_has_its_leaderboard_rating(open_page):
    page = open_page("/leaderboards?ruleset=5-3-2")
    rating = page.get_by_role("row", name="Hard AI").locator("b").inner_text()
    click(find_link(page, "Hard AI"))
    expect(page.get_by_role("row", name="5-3-2").locator("b")).to_have_text(rating)


def test_my_profile_counts_and_exports_private_matches(open_page, server):
    player = server.create_guest()
    table = create_ai_table(player, private=True)
    player.leave_table(table)
    wait_until(lambda: get_json(player, f"/v1/players/{player.id}")["statistics"]["matches"], "the statistics")
    page = open_page("/me", player)
    expect(page.locator(".statistics dd").first).to_have_text("1")
    expect(page.get_by_role("listitem").filter(has_text="Against")).to_contain_text("Private")
    with page.expect_download() as download:
        click(find_button(page, "Download my records"))
    assert [json.loads(line)["id"] for line in download.value.path().read_text().splitlines()] == [table["id"]]


def test_quick_matches_with_no_move_are_unrated_and_cost_a_wait(open_page, server):
    player = server.create_guest()
    page = open_page("/quick-match", player, PHONE)
    expect(page.get_by_text("Make your first move within 30 seconds")).to_be_visible()
    for _ in range(2):
        page.goto("/rules")
        assert_status(player.post("/v1/matchmaking", json={"ai_after_s": 0}), 201)
        table_id = wait_until(lambda: get_json(player, "/v1/matchmaking")["table"], "a quick match")
        table = player.leave_table(table_id)
    page.goto(build_table_path(table))
    expect(page.locator(".panel.result")).to_contain_text("Unrated")
    assert read_table_id(page) == table_id
    wait_until(lambda: player.post("/v1/matchmaking", json={}).status_code == 429, "the cooldown")
    player.delete("/v1/matchmaking")
    click(find_link(page, "Sergeant"))
    click(find_link(page, re.compile("^Quick match")))
    click(find_button(page, "Find a match"))
    expect(page.get_by_text(re.compile(r"You can look for another in \d:\d\d"))).to_be_visible()
    expect(find_button(page, "Find a match")).to_be_disabled()
