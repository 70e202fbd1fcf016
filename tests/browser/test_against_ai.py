"""One person and two AI seats."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    answer_prompt,
    assert_accessible,
    build_table_path,
    click_card,
    create_page_client,
    find_button,
    find_hand_card,
    find_heading,
    find_link,
    list_cards,
    read_table_id,
    wait_for_prompt,
    wait_for_table_version,
)
from tests.browser.scenarios import create_ai_table
from tests.support import play_to_end, play_until


def test_one_click_from_the_front_page_deals_a_hand(open_page, server):
    page = open_page("/")
    find_button(page, "Deal me in").click()
    expect(page.locator(".hand-card")).to_have_count(16)
    table = create_page_client(page, server).get_table(read_table_id(page))
    assert [seat["player"]["kind"] for seat in table["seats"]] == ["human", "ai", "ai"]

    page.go_back()
    page.get_by_label("9-5-2").check()
    page.get_by_label("Easy").check()
    expect(find_heading(page, "Your unfinished matches")).to_be_visible()
    find_button(page, "Deal me in").click()
    table = create_page_client(page, server).get_table(read_table_id(page))
    assert (table["settings"]["ruleset"], table["seats"][1]["player"]["id"]) == ("9-5-2", "ai-easy")


def test_a_match_through_an_exchange(open_page, server):
    ann = server.create_guest("Ann")
    table = create_ai_table(ann, ruleset="9-5-2", max_deals=2)
    page = open_page(build_table_path(table), ann)
    while (prompt_type := wait_for_prompt(page)) != "summary":
        answer_prompt(page, prompt_type)
    scored = ann.get_table(table)["last_deal"]
    expect(page.locator(".summary").get_by_role("row", name="You")).to_contain_text(f"{scored['taken'][0]} of 9")
    assert scored["results"][0] < 0, "Playing the leftmost card should miss a target of nine"

    answer_prompt(page, "summary")
    prompt_type = wait_for_prompt(page)
    deal = ann.get_table(table)["deal"]
    returned = [card for exchange in deal["exchanges"] for card in exchange["returned"] or []]
    assert returned
    expect(page.locator(".side-panel .note-part", has_text="and took").locator(".card")).to_have_count(len(returned))
    assert sorted(list_cards(page)) == sorted(deal["hand"])

    while prompt_type != "result":
        answer_prompt(page, prompt_type)
        prompt_type = wait_for_prompt(page)
    expect(page.locator(".score-sheet tbody tr")).to_have_count(2)
    score = ann.get_table(table)["seats"][0]["score"]
    expect(page.locator(".result").get_by_role("row", name="Ann").locator("b")).to_have_text(
        f"\N{MINUS SIGN}{-score}" if score < 0 else re.compile(rf"^\+?{score}$")
    )
    find_link(page, "Replay and analysis").click()
    expect(page.get_by_text("this browser saved before the match ended")).to_be_visible()


def test_a_whole_deal_by_keyboard_alone(open_page, server):
    ann = server.create_guest()
    table = create_ai_table(ann, max_deals=1)
    page = open_page(build_table_path(table), ann)
    press = page.keyboard.press
    expect(page.locator(".hand-card:focus")).to_be_visible()
    press("Shift+Tab")
    expect(page.locator(".name-suit:focus")).to_have_accessible_name(re.compile("Diamonds"))
    press("Enter")
    assert wait_for_prompt(page) == "discard"
    for _ in range(4):
        press("Space")
        press("ArrowRight")
    press("Shift+Tab")
    expect(find_button(page, "Discard 4 of 4")).to_be_focused()
    press("Enter")
    expect(page.get_by_role("log", name="Play by play")).to_contain_text("You took the talon: ")
    while wait_for_prompt(page) != "result":
        expect(page.locator(".hand-card:focus")).to_have_attribute("aria-disabled", "false")
        press("Enter")
        press("Enter")
        expect(page.locator(".hand:focus-within, .result:focus")).to_be_visible()
    assert ann.get_table(table)["last_deal"]["trump"] == "D"
    expect(page.locator(".result")).to_be_focused()


def test_twenty_cards_are_easy_to_tap_on_a_phone(open_page, server):
    ann = server.create_guest()
    table = ann.answer_turn(create_ai_table(ann, ruleset="9-5-2"), type="trump", suit="H")
    page = open_page(build_table_path(table), ann, PHONE)
    expect(page.locator(".hand-card")).to_have_count(20)
    for hand_card in page.locator(".hand-card").all():
        expect(hand_card).to_be_in_viewport(ratio=1)
        box = hand_card.bounding_box()
        assert box["width"] >= 40 and box["height"] >= 55
        hand_card.click()
        expect(hand_card).to_have_attribute("aria-pressed", "true")
    assert sorted(list_cards(page, ".hand-card:has(.badge)")) == sorted(table["deal"]["talon"])
    assert set(list_cards(page, ".hand-card:has(.trump)")) == {card for card in table["deal"]["hand"] if card[1] == "H"}
    assert_accessible(page)


def test_an_illegal_card_is_dimmed_and_cannot_be_picked(open_page, server):
    ann = server.create_guest()
    table = play_until(create_ai_table(ann), [ann], lambda table: 0 < len(table["turn"].get("cards", [])) < 10)
    page = open_page(build_table_path(table), ann)
    wait_for_table_version(page, table)
    assert sorted(list_cards(page, ".hand-card[aria-disabled=false]")) == sorted(table["turn"]["cards"])
    page.locator(".hand-card[aria-disabled=true]").last.dispatch_event("click")
    expect(find_button(page, "Play")).to_be_disabled()
    chosen = table["turn"]["cards"][0]
    click_card(find_hand_card(page, chosen))
    find_button(page, re.compile("Play the")).click()
    expect(find_hand_card(page, chosen)).to_have_count(0)


@pytest.mark.parametrize(
    ("clock", "expected_wait_ms"), [(None, range(2000, 4000)), ({"initial_s": 600, "increment_s": 0}, range(800, 1700))]
)
def test_a_finished_trick_is_shown_but_costs_a_timed_player_little(open_page, server, clock, expected_wait_ms):
    ann = server.create_guest()
    table = play_until(create_ai_table(ann, clock=clock), [ann], lambda table: table["turn"]["type"] == "play")
    page = open_page(build_table_path(table), ann, pace="relaxed", motion="system")
    wait_for_table_version(page, table)
    # The page's clock is stopped, and moved manually, so the test doesn't depend on the machine's speed.
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    answer_prompt(page, "play")
    table = ann.wait_for_table(table, lambda table: table["turn"] and table["deal"]["tricks"])
    page.wait_for_function("document.title.includes('Your turn')", polling=20)
    waited, saw_winner = 0, False
    while not page.locator(".prompt[data-turn]").count():
        page.clock.run_for(100)
        waited += 100
        saw_winner |= page.locator(".trick:has(.winning) .card").count() == 3
    assert saw_winner
    assert waited in expected_wait_ms


def test_the_replay_shows_every_hand_and_checks_the_shuffle(open_page, server):
    ann = server.create_guest("Ann")
    table = play_to_end(create_ai_table(ann, ruleset="9-5-2", max_deals=2), ann)
    record = ann.get(f"/v1/tables/{table['id']}/record").json()
    page = open_page(build_table_path(table, "/replay"))
    open_cards = page.locator(".seat-cards .card")
    expect(open_cards).to_have_count(48)
    expect(page.get_by_text("Checked.")).to_be_visible()
    find_button(page, "Next step").click()
    expect(open_cards).to_have_count(52)
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".trick .card")).to_have_count(3)
    expect(page.locator(".caption")).to_contain_text("took the trick")

    page.get_by_role("combobox").select_option("2")
    expect(page.locator(".caption")).to_contain_text("Deal 2, dealt by")
    find_button(page, "End of the deal").click()
    expect(page).to_have_url(re.compile(r"deal=2&step=\d\d"))
    page.reload()
    expect(page.locator(".caption")).to_contain_text("Deal 2 is over")
    expect(open_cards).to_have_count(0)
    expect(page.locator(".seat-info .tricks b")).to_have_text([str(count) for count in record["deals"][1]["taken"]])
    assert_accessible(page)

    hands = record["deals"][1]["hands"]
    hands[0][0], hands[1][0] = hands[1][0], hands[0][0]
    page.route("**/record", lambda route: route.fulfill(json=record))
    page.reload()
    expect(page.get_by_text("The cards of deal 2 don't follow from the secret.")).to_be_visible()
