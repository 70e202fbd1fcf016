"""The client in the browser's language."""

import re

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    assert_fully_visible,
    build_table_path,
    click,
    find_button,
    find_link,
)
from tests.browser.scenarios import play_to
from tests.features.tournaments.driver import TournamentDriver

LIST_TEXTS = """main => [main.innerText, ...[...main.querySelectorAll("[aria-label], [title], [placeholder]")]
    .flatMap(element => ["aria-label", "title", "placeholder"].map(name => element.getAttribute(name)))].join(" ")"""


def test_no_english_is_left_in_hindi(open_page, server):
    names = ("अनु", "बीना", "चेतन")
    table, players = play_to(server, lambda table: table["turn"]["type"] == "give", names=names)
    player = players[table["you"]]
    tournament = TournamentDriver(server, [player], name="कप")
    tournament.organiser.patch("/v1/me", json={"name": "आयोजक"})
    page = open_page(build_table_path(table), player, locale="hi-IN", tips="on")

    def assert_translated(selector):
        expect(page.locator(selector).first).to_be_visible()
        words = set(re.findall(r"[A-Za-z]{2,}", page.locator("#app").evaluate(LIST_TEXTS)))
        device_words = {"python", "httpx", "Chrome", "Linux"}  # A token names the client that used it last.
        assert words <= {"Sergeant", "Major", "API", "SHA", "am", "pm"} | device_words

    assert_translated(".tip")
    expect(page.locator("html")).to_have_attribute("lang", "hi-IN")
    player.leave_table(table)
    assert_translated(".result")
    paths = ["/", "/rules", "/me", "/quick-match", f"/players?name={names[0]}", f"/tournaments/{tournament.id}"]
    for path in (build_table_path(table, "/replay?step=99"), *paths):
        page.goto(path)
        assert_translated("main h1")


def test_the_browsers_language_is_used_for_problems_too_and_can_be_changed(open_page, server):
    table = server.create_guest().create_table(ai=["easy"])
    page = open_page("/rules", server.create_guest(), PHONE, locale="pl-PL")
    assert_fully_visible(page.locator(".site-header nav a"))
    assert_accessible(page)
    page.goto(build_table_path(table))
    page.route("**/seats", lambda route: (server.create_guest().join_table(table), route.continue_()))
    find_button(page, "Usiądź").click()
    expect(page.locator(".toast")).to_have_text("Wszystkie trzy miejsca są zajęte.")

    click(find_button(page, "Ustawienia"))
    page.get_by_label("Język").select_option("Türkçe")
    expect(find_link(page, "Turnuvalar")).to_be_visible()
    expect(find_link(open_page("/rules", locale="de-DE"), "Tournaments")).to_be_visible()
