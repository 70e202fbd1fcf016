"""AI levels, hints, analysis, their reasons, and trying a position again."""

import re

import pytest
from playwright.sync_api import expect

from sergeant.rules.players import LEVELS
from sergeant.rules.reasons import DRAWBACKS, MERITS
from tests.browser.node import run_in_node
from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    assert_fits_phone,
    assert_fully_visible,
    build_table_path,
    click,
    create_page_client,
    find_button,
    find_heading,
    find_link,
    list_cards,
    read_table_id,
    wait_for_table_version,
)
from tests.browser.scenarios import create_ai_table
from tests.support import play_to_end, play_until


def test_a_hint_selects_the_best_card_and_rates_the_others(open_page, server):
    ann = server.create_guest()
    table = ann.create_table(ai=["easy", "easy"], clock=None, ruleset="sergeant-major")
    table = play_until(table, [ann], lambda table: table["turn"]["type"] == "play")
    page = open_page(build_table_path(table), ann)
    with page.expect_response("**/hint") as hint_response:
        find_button(page, "Hint").click()
    choices = hint_response.value.json()["choices"]
    expect(page.get_by_text("The AI would play the")).to_be_visible()
    assert list_cards(page, ".hand-card[aria-pressed=true]") == [choices[0]["action"]["card"]]
    expect(page.locator(".hint")).to_have_count(len(choices))
    ann.make_random_move(table)
    expect(page.locator(".hint, .tip")).to_have_count(0)


def test_no_hint_is_offered_against_people(open_page, server):
    table, players = server.create_seated_table()
    page = open_page(build_table_path(table), players[0])
    wait_for_table_version(page, table)
    expect(find_button(page, "Leave")).to_be_visible()
    expect(find_button(page, "Hint")).to_have_count(0)


def test_the_analysis_marks_the_worst_moments_and_leads_to_them(open_page, server):
    ann = server.create_guest()
    table = play_to_end(ann.create_table(ai=["easy", "easy"], clock=None, max_deals=1, secret="a" * 64), ann)
    page = open_page(build_table_path(table, "/replay?analyse"), ann)
    expect(find_heading(page, "Worst moments")).to_be_visible()
    players = ann.get(f"/v1/tables/{table['id']}/analysis").json()["players"]
    expect(page.locator(".chart circle")).to_have_count(sum(len(player["worst"]) for player in players))
    page.locator(".mistake").first.click()
    expect(page.locator(".caption")).to_contain_text("Better to ")
    assert page.get_by_role("slider").input_value() == str(players[0]["worst"][0] + 1)
    assert_accessible(page)


def test_every_reason_has_a_message_that_uses_only_the_fields_of_its_code():
    messages = run_in_node('return (await load("i18n/catalogs/coaching/en.js")).default;')
    reasons = {key.removeprefix("reason."): text for key, text in messages.items() if key.startswith("reason.")}
    assert reasons.keys() == MERITS.keys() | DRAWBACKS.keys()
    for code, meaning in (MERITS | DRAWBACKS).items():
        placeholders = set(re.findall(r"\{(\w+)\}", reasons[code].replace("{name}", "{seat}")))
        assert placeholders <= set(re.findall(r"`(\w+)`", meaning)), code


def test_a_hint_gives_its_reason_and_fits_a_phone(open_page, server):
    ann = server.create_guest()
    table = ann.answer_turn(create_ai_table(ann, ruleset="9-5-2"), type="trump", suit="H")
    page = open_page(build_table_path(table), ann, PHONE)

    def replace_reason(route):
        hint = route.fetch().json()
        hint["choices"][0]["reason"] = {"code": "keeps_winners", "cards": ["AS", "KS"], "suit": None, "seat": None}
        route.fulfill(json=hint)

    page.route("**/hint", replace_reason)
    find_button(page, "Hint").click()
    expect(page.locator(".reason")).to_contain_text("That keeps what no opponent can outrank")
    expect(page.locator(".reason").get_by_role("img").first).to_have_accessible_name("ace of spades")
    assert_fits_phone(page, ".tip, .hand-card, .tool")


def test_a_mistake_has_a_reason_and_can_be_tried_again(open_page, server):
    ann = server.create_guest()
    table = create_ai_table(ann, max_deals=1, private=True)
    suits = [card[1] for card in table["deal"]["hand"]]
    table = play_to_end(ann.answer_turn(table, type="trump", suit=min("CDHS", key=suits.count)), ann)
    page = open_page(build_table_path(table, f"/replay?invite={table['invite']}&analyse"), size=PHONE)
    expect(find_button(page, "Try it again")).to_be_disabled()
    expect(page.locator(".mistakes p").first).to_contain_text("Better to ")
    click(find_button(page, "Next step"))
    expect(page.locator(".caption .reason")).to_contain_text("The suit named is shorter")
    assert_fully_visible(page.locator(".caption .reason, .retry"))

    page.route("**/retries*", lambda route: route.fulfill(status=409, json={"code": "too_many_tables"}), times=1)
    click(find_button(page, "Try it again"))
    expect(page.get_by_text("You have too many unfinished matches")).to_be_visible()
    page.mouse.move(0, 0)
    find_button(page, "Try it again").dblclick()
    expect(page.locator(".prompt")).to_contain_text("Name trumps.")
    page.reload()
    expect(page.locator(".deal-info")).to_contain_text("Second try")
    assert sorted(card[1] for card in list_cards(page)) == sorted(suits)
    tables = create_page_client(page, server).get("/v1/me/tables?status=playing").json()["items"]
    assert [(retry["id"], retry["origin"]["parent"]) for retry in tables] == [(read_table_id(page), table["id"])]

    click(find_button(page, "Leave"))
    click(find_button(page.get_by_role("dialog"), "Leave"))
    expect(page.locator(".result")).to_contain_text("It doesn't count.")
    click(find_link(page, "Replay and analysis"))
    expect(page.get_by_text("before there was a decision to judge")).to_be_visible()


@pytest.mark.parametrize("locale", ["en-GB", "pl-PL", "tr-TR", "hi-IN"])
def test_all_levels_and_the_start_button_are_above_the_fold(open_page, locale):
    page = open_page("/", size=PHONE, locale=locale)
    expect(page.locator("[name=level]")).to_have_count(len(LEVELS))
    assert page.locator("[name=level]").evaluate_all("inputs => inputs.map(input => input.value)") == list(LEVELS)
    assert_fully_visible(page.locator(".hero button.primary"))


def test_the_front_page_selects_the_suggested_level_until_one_is_chosen(open_page, server):
    ann = server.create_guest()
    newcomer_level = ann.get("/v1/me/suggested-level").json()["level"]
    page = open_page("/")
    expect(page.locator("[name=level]:checked")).to_have_value(newcomer_level)

    page = open_page("/", ann)
    page.route("**/suggested-level", lambda route: route.fulfill(json={"level": "hard", "matches": 4}))
    page.reload()
    expect(page.get_by_role("group", name="Hard fits your recent results").get_by_label("Hard")).to_be_checked()
    page.get_by_label("Beginner").check()
    page.route("**/suggested-level", lambda route: route.fulfill(status=503, json={"code": "unavailable"}))
    page.reload()
    click(find_button(page, "Deal me in"))
    assert ann.get_table(read_table_id(page))["seats"][1]["player"]["id"] == "ai-beginner"
