"""Blocks and reports, the admin's page, and what its actions show to players."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
    send_message,
    sign_in_as_admin,
    submit_form,
)
from tests.browser.prefix_proxy import run_prefix_proxy
from tests.support import assert_status
from tests.support.community import (
    forfeit_after_one_trick,
    get_json,
    list_items,
    start_quick_match,
    wait_for_notice,
)

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def server(service):
    """An admin's actions affect everyone, so these tests don't use the shared server."""
    return service


@pytest.fixture
def open_admin_page(open_page, server):
    def open_and_sign_in(query):
        page = open_page(f"/admin?{query}")
        sign_in_as_admin(page, server.admin_token)
        return page

    return open_and_sign_in


def run_action(page, label, **values_by_name):
    """Press the button with `label`, fill its dialog's fields, and confirm."""
    click(find_button(page, label))
    dialog = page.get_by_role("dialog")
    for name, value in values_by_name.items():
        dialog.locator(f"[name={name}]").fill(value)
    click(find_button(dialog, label))
    expect(find_button(dialog, label)).to_have_count(0)


def test_a_message_is_reported_and_its_author_is_blocked_muted_and_banned(open_page, open_admin_page, server):
    spammer, reader = server.create_guest(MARKUP), server.create_guest("Reader")
    spammer_page, page = open_page("/rooms/main", spammer), open_page("/rooms/main", reader, PHONE)
    for text in (f"first {MARKUP}", "second"):
        assert_status(spammer.post("/v1/rooms/main/chat", json={"text": text}), 201)
    expect(page.get_by_role("log")).to_contain_text("second")
    page.get_by_role("textbox", name="Message").focus()
    for key in ("Shift+Tab", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    click(find_button(page, "Report this message"))
    page.get_by_label("Reason").select_option("Spam")
    page.get_by_label("What happened?").fill("<b>again</b>")
    assert_accessible(page)
    click(find_button(page, "Send the report"))
    expect(page.get_by_text("The admins have your report.")).to_be_visible()
    click(find_button(page, MARKUP).last)
    click(find_button(page, "Block"))
    expect(page.get_by_role("dialog")).to_contain_text("You won't see their chat")
    click(find_button(page, "Block"))
    expect(page.get_by_role("log")).not_to_contain_text("second")
    page.goto("/me")
    click(find_button(page, "Unblock"))
    expect(find_heading(page, "Blocked players")).to_have_count(0)
    assert list_items(reader, "/v1/me/blocks") == []

    admin = open_admin_page("section=reports")
    expect(admin.locator(".admin-row")).to_contain_text(re.compile(f"Message · Spam.*first {MARKUP}.*<b>again</b>"))
    run_action(admin, "Remove the message")
    expect(spammer_page.get_by_role("log")).not_to_contain_text("first")
    click(find_link(admin, MARKUP))
    expect(find_link(admin, "Reader")).to_have_count(2)
    assert_accessible(admin)
    run_action(admin, "Resolve", note="Muted")
    expect(admin.locator(".admin-row")).to_have_count(0)
    run_action(admin, "Remove all messages")
    expect(spammer_page.get_by_role("log")).not_to_contain_text("second")

    run_action(admin, "Mute", reason=MARKUP)
    mute_text = re.compile(f"You are muted until .+ Reason: {MARKUP}")
    expect(spammer_page.locator(".activity-bar")).to_contain_text(mute_text)
    send_message(spammer_page, "third")
    expect(spammer_page.locator(".toast")).to_contain_text(mute_text)
    click(find_button(admin, "Unmute"))
    expect(spammer_page.locator(".activity-bar")).to_have_text("You can chat again.")

    run_action(admin, "Ban", reason="Spam")
    ban_text = re.compile("banned you or your network until .+ Reason: Spam")
    expect(spammer_page.locator(".activity-bar")).to_contain_text(ban_text)
    spammer_page.goto("/")
    expect(spammer_page.locator(".activity-bar")).to_contain_text(ban_text)
    spammer_page.goto("/admin")
    sign_in_as_admin(spammer_page, server.admin_token)
    expect(find_link(spammer_page, "Audit log")).to_be_visible()
    click(find_link(admin, "Players"))
    expect(admin.locator(".rows li")).to_contain_text(re.compile("Banned until .+: Spam"))
    click(find_link(admin, "Audit log"))
    expect(admin.locator(".rows li").first).to_contain_text(f"ban_player {spammer.id}")
    expect(admin.locator("img")).to_have_count(0)
    admin.route("**/v1/admin/**", lambda route: route.abort())
    click(find_link(admin, "Reports"))
    expect(admin.locator(".connection")).to_have_text("Reconnecting…")


def test_a_reported_match_is_voided_and_deleted(open_page, open_admin_page, server):
    players = [server.create_guest(name) for name in ("Ann", "Bea", "Cal")]
    table = forfeit_after_one_trick(start_quick_match(players), players)
    wait_for_notice(players[1], type="rating_changed")
    page = open_page(build_table_path(table), players[1], PHONE)
    click(find_button(page, "Report"))
    page.get_by_label("Player").select_option("Cal")
    click(find_button(page, "Send the report"))
    expect(page.get_by_text("The admins have your report.")).to_be_visible()
    page.goto("/me")
    expect(page.get_by_text("3-5-8: provisional for 10 more verified matches.")).to_be_visible()

    admin = open_admin_page("section=reports")
    expect(admin.locator(".admin-row")).to_contain_text(re.compile("Match · Cheating.*About Cal"))
    run_action(admin, "Dismiss")
    click(find_link(admin, "Dismissed"))
    click(find_link(admin, f"Table {table['id']}"))
    run_action(admin, "Void")
    expect(page.locator(".activity-bar")).to_contain_text("Your 3-5-8 rating is now 1000")
    assert_accessible(admin)
    run_action(admin, "Delete")
    expect(admin.get_by_text("There are none.")).to_be_visible()
    assert players[1].get(f"/v1/tables/{table['id']}").status_code == 404


def test_a_tables_chat_is_moderated_and_its_match_is_stopped(open_page, open_admin_page, server):
    table, players = server.create_seated_table()
    for player, text in zip(players, ("Hello", "Rude"), strict=False):
        assert_status(player.post(f"/v1/tables/{table['id']}/chat", json={"text": text}), 201)
    page = open_page(build_table_path(table), players[0], PHONE)
    expect(find_button(page, re.compile("Chat 1 unread"))).to_be_visible()

    admin = open_admin_page(f"section=matches&id={table['id']}")
    click(find_button(admin, "Chat"))
    rows = admin.locator("dialog li")
    expect(rows).to_contain_text(["Rude", "Hello"])
    click(find_button(rows.first, "Remove"))
    click(admin.locator("dialog .danger"))
    expect(rows).to_have_text([re.compile("Hello")])
    expect(find_button(page, "Chat")).to_be_visible()
    click(find_button(admin, "Close"))
    run_action(admin, "Stop")
    expect(page.locator(".panel.result")).to_contain_text("An admin stopped the match.")


def test_reports_are_resolved_together_and_reopened_and_an_address_ban_is_lifted(open_admin_page, server):
    visitor = server.create_client()
    player_id = assert_status(visitor.post("/v1/players"), 201)["player"]["id"]
    for _ in range(2):
        assert_status(server.create_guest().post("/v1/reports", json={"player": player_id, "reason": "name"}), 201)
    admin = open_admin_page(f"section=players&id={player_id}")
    click(find_button(admin, "Ban"))
    admin.get_by_label("Also refuse new guests").check()
    submit_form(admin, reason="Spam")
    expect(admin.get_by_text("(their address too)")).to_be_visible()
    assert visitor.post("/v1/players").status_code == 403
    click(find_button(admin, "Lift the ban"))
    expect(find_button(admin, "Ban")).to_be_visible()
    assert_status(visitor.post("/v1/players"), 201)

    run_action(admin, "Resolve all")
    expect(admin.locator(".admin-row")).to_have_count(0)
    admin.goto("/admin?section=reports&status=resolved")
    rows = admin.locator(".admin-row").filter(has_text="An offensive name")
    expect(rows).to_have_count(2)
    click(find_button(rows.first, "Reopen"))
    click(find_button(admin.get_by_role("dialog"), "Reopen"))
    expect(rows).to_have_count(1)
    assert_status(
        server.create_admin_client().post("/v1/admin/report-closures", json={"player": player_id, "status": "resolved"})
    )


def test_a_player_is_found_renamed_given_a_token_and_deleted(open_admin_page, server):
    player = server.create_guest("Rude name")
    assert_status(player.put("/v1/me/credentials", json={"username": "night-owl", "password": "correct horse"}))
    admin = open_admin_page("section=players")
    admin.get_by_role("searchbox").fill("Night-Owl")
    admin.keyboard.press("Enter")
    click(find_link(admin, "Rude name"))
    run_action(admin, "Rename", name="Polite name")
    expect(find_heading(admin, "Polite name")).to_be_visible()
    run_action(admin, "Issue a token")
    assert get_json(server.create_client(admin.get_by_role("textbox").input_value()), "/v1/me")["name"] == "Polite name"
    click(find_button(admin, "Close"))
    run_action(admin, "Delete the player")
    assert player.get("/v1/me").status_code == 401
    admin.reload()
    expect(admin.get_by_text("No account has this id.")).to_be_visible()
    run_action(admin, "Void all matches")


def test_the_overview_and_announcements_work_under_a_path_prefix(open_page, server):
    player, api = server.create_guest(), server.create_admin_client()
    page = open_page("/rules", player, PHONE)
    with run_prefix_proxy(server.url, "/cards") as (origin, outside_paths):
        admin = open_page("/cards/admin", url=origin, fake_clock=True)
        sign_in_as_admin(admin, player.token)
        expect(admin.get_by_text("That isn't this server's admin token.")).to_be_visible()
        sign_in_as_admin(admin, server.admin_token)
        expect(admin.get_by_role("img", name=re.compile("Redis memory .+ Now [1-9]"))).to_be_visible()
        assert_accessible(admin)
        assert_status(api.put("/v1/admin/drain"))
        admin.clock.fast_forward(15_000)
        expect(admin.get_by_text("The server is draining")).to_be_visible()
        assert_status(api.delete("/v1/admin/drain"))

        click(find_link(admin, "Announcements"))
        admin.get_by_role("textbox").fill(f"Back at noon {MARKUP}")
        find_button(admin, "Post").dblclick()
        expect(page.locator(".activity-bar")).to_have_text(f"Announcement: Back at noon {MARKUP}")
        assert len(list_items(api, "/v1/announcements")) == 1
        visitor = open_page("/rules")
        click(find_button(visitor, "Dismiss"))
        expect(visitor.locator(".activity-bar p")).to_have_count(0)
        run_action(admin, "Remove")
        expect(page.locator(".activity-bar p")).to_have_count(0)

        click(find_button(admin, "Sign out"))
        admin.reload()
        expect(admin.get_by_label("Admin token")).to_be_visible()
        assert outside_paths == []
        admin.close()
