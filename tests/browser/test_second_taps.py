"""A second tap never acts on what the first one moved under it."""

from playwright.sync_api import expect

from tests.browser.page_helpers import PHONE, assert_accessible, build_table_path, click, find_button, find_heading
from tests.features.tournaments.driver import TournamentDriver
from tests.support.community import create_forfeited_table, get_json, list_items


def tap_twice(locator, wait_for_effect):
    """Tap, wait until the page has changed, and tap the same point 200 ms later by the page's clock."""
    page = locator.page
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 5)
    page.touchscreen.tap(x, y)
    wait_for_effect()
    page.clock.run_for(200)
    page.evaluate("() => { window.clickCount = 0; document.addEventListener('click', () => window.clickCount++); }")
    page.touchscreen.tap(x + 4, y + 4)
    assert page.evaluate("clickCount") == 0
    page.clock.run_for(3000)
    page.clock.resume()


def test_accepting_a_rematch_twice_keeps_the_agreement(open_page, server):
    table, players = create_forfeited_table(server)
    path = f"/v1/tables/{table['id']}/rematch"
    players[1].post(path)
    page = open_page(build_table_path(table), players[0], PHONE, fake_clock=True)
    tap_twice(find_button(page, "Accept"), expect(find_button(page, "Withdraw the offer")).to_be_visible)
    assert get_json(players[0], path)["agreed"] == [0, 1]

    players[1].delete(path)
    expect(page.locator(".rematch-status")).to_have_text(
        f"{players[1].player['name']} withdrew their offer of a rematch."
    )

    find_button(page, "Rematch").tap()
    expect(page.locator(".rematch-status")).to_contain_text("Rematch offered.")
    # The server's answer five minutes later.
    page.route(f"**{path}", lambda route: route.fulfill(json={"status": "none", "agreed": [], "declined": None}))
    page.clock.fast_forward(300_000)
    expect(page.locator(".rematch-status")).to_have_text("The rematch offer has lapsed.")


def test_adding_an_ai_twice_leaves_the_friends_seat_and_can_be_undone(open_page, server):
    host = server.create_guest()
    table = host.create_table()
    page = open_page(build_table_path(table), host, PHONE, fake_clock=True)
    tap_twice(find_button(page, "Add an AI"), expect(find_heading(page, "Waiting for 1 more player")).to_be_visible)
    find_button(page, "Remove the AI").tap()
    expect(find_heading(page, "Waiting for 2 more players")).to_be_visible()

    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 5)
    find_button(page, "Add an AI").press("Enter")
    expect(find_heading(page, "Waiting for 1 more player")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.keyboard.press("Enter")
    assert page.locator("[aria-busy]").count() == 0
    assert host.get_table(table)["status"] == "waiting"


def test_an_organiser_decides_one_entry_for_each_double_tap_and_can_reverse_it(open_page, server):
    tournament = TournamentDriver(
        server, [server.create_guest(name) for name in ("Ann", "Bea", "Cal")], entry="approval"
    )
    page = open_page(f"/tournaments/{tournament.id}", tournament.organiser, PHONE, fake_clock=True)
    expect(page.get_by_text("3 players are waiting for approval.")).to_be_visible()
    expect(page.get_by_text("Nobody has entered")).to_have_count(0)
    pending, active, removed = (
        page.get_by_role("list", name=name) for name in ("Waiting for approval", "Entrants", "Refused or removed")
    )

    def list_statuses():
        return [entry["status"] for entry in list_items(tournament.organiser, f"{tournament.path}/entries")]

    tap_twice(find_button(pending, "Refuse").first, expect(removed).to_be_visible)
    tap_twice(find_button(pending, "Approve").first, expect(active).to_be_visible)
    assert list_statuses() == ["removed", "active", "pending"]
    assert_accessible(page)

    click(find_button(removed, "Approve"))
    expect(removed).to_have_count(0)
    click(find_button(active, "Remove").last)
    click(find_button(page.get_by_role("dialog"), "Remove"))
    expect(removed).to_contain_text("Bea")
    assert list_statuses() == ["active", "removed", "pending"]
