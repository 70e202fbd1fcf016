"""5-3-2, the contract game and house rules."""

import re

from playwright.sync_api import expect

from sergeant.features.matchmaking.models import DEAL_COUNT
from sergeant.rules.house_rules import HOUSE_RULES
from sergeant.rules.rulesets import RULESETS
from sergeant.server.client import STATIC_DIRECTORY
from tests.browser.page_helpers import (
    PHONE,
    answer_prompt,
    assert_accessible,
    assert_fits_phone,
    assert_fully_visible,
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
    list_cards,
    play_until_result,
    read_table_id,
    wait_for_prompt,
    wait_for_table_version,
)
from tests.browser.scenarios import create_ai_table, find_secret, play_to
from tests.support import play_to_end, play_until

SEAT_ZERO_DECLARES_SECRET = find_secret(first_dealer=2)


def test_no_script_names_a_rule_set():
    for path in STATIC_DIRECTORY.rglob("*.js"):
        if "catalogs" not in path.parts:
            source = path.read_text()
            assert [ruleset for ruleset in RULESETS if f'"{ruleset}"' in source] == [], path


def test_a_misere_deal_and_then_a_used_contract(open_page, server):
    ann = server.create_guest("Ann")
    table = create_ai_table(ann, ruleset="3-5-8-contracts", secret=SEAT_ZERO_DECLARES_SECRET, max_deals=4)
    page = open_page(build_table_path(table), ann, PHONE, tips="on")
    expect(page.locator(".hand-card")).to_have_count(6)
    expect(page.get_by_role("note")).to_contain_text("Name each contract once")
    expect(page.get_by_role("group", name="Ann (you)").get_by_role("img")).to_have_accessible_name("Declarer")
    assert_fits_phone(page, ".name-suit, .contract-grid, .notes li, .tip, .hand-card, .tool")
    find_button(page, "Misère").press("Enter")

    expect(page.locator(".hand-card")).to_have_count(20)
    expect(page.locator(".notes")).to_contain_text("You named misère. Take no more than 3 tricks.")
    assert_fits_phone(page, ".notes li, .tip, .hand-card, .tool")
    answer_prompt(page, "discard")
    expect(page.get_by_role("note")).to_contain_text("Your limit is 3 tricks")
    while (prompt_type := wait_for_prompt(page)) != "summary":
        answer_prompt(page, prompt_type)
    taken = ann.get_table(table)["last_deal"]["taken"][0]
    expect(page.locator(".summary").get_by_role("row", name="You")).to_contain_text(f"{taken}, max 3")

    table = play_until(table, [ann], lambda table: table["turn"]["type"] == "trump")
    page.reload()
    expect(find_button(page, "Misère: already named")).to_be_disabled()
    expect(page.locator(".name-suit:enabled")).to_have_count(5)
    expect(page.locator(".centre").get_by_role("img", name="already named")).to_have_count(3)
    assert_accessible(page)
    click(find_button(page, "No-trump"))
    expect(page.locator(".deal-info strong")).to_have_text("No-trump")
    expect(page.locator(".hand-card .trump")).to_have_count(0)

    ann.leave_table(table)
    page.goto(build_table_path(table, "/replay?deal=4&step=1"))
    own_row = page.locator(".contract-grid").get_by_role("row", name="You")
    expect(own_row.get_by_role("img", name="already named")).to_have_count(2)
    expect(page.get_by_text("Checked.")).to_be_visible()


def test_a_spectator_sees_the_face_up_talon_during_the_first_trick(open_page, server):
    table, _ = play_to(server, lambda table: table["deal"]["trick"]["cards"], ruleset="3-5-8-contracts")
    page = open_page(build_table_path(table), size=PHONE)
    expect(page.locator(".latest-outcome", has_text="The talon").locator(".card")).to_have_count(4)


def test_a_whole_deal_of_5_3_2(open_page, server):
    ann = server.create_guest()
    table = create_ai_table(ann, ruleset="5-3-2", secret=SEAT_ZERO_DECLARES_SECRET, max_deals=1)
    page = open_page(build_table_path(table), ann, PHONE)
    expect(page.locator(".hand-card")).to_have_count(5)
    expect(page.locator(".notes")).to_contain_text("Only 5 cards each")
    answer_prompt(page, "trump")
    expect(page.locator(".hand-card")).to_have_count(10)
    play_until_result(page)
    taken = ann.get_table(table)["last_deal"]["taken"][0]
    expect(page.locator(".result")).to_contain_text(f"{taken} of 5")


def test_only_the_two_traders_see_a_pull(open_page, server):
    def is_first_of_two_pulls(table):
        first_pulls = [(pull["giver"], pull["done"]) for pull in table["deal"]["exchanges"][:2]]
        return table["turn"]["type"] == "give" and first_pulls == [(table["you"], False)] * 2

    table, players = play_to(server, is_first_of_two_pulls, ruleset="5-3-2", max_deals=2)
    pull = table["deal"]["exchanges"][0]
    giver, receiver = pull["giver"], pull["receiver"]
    page, receiver_page, third_page = (
        open_page(build_table_path(table), players[seat], PHONE, tips="on")
        for seat in (giver, receiver, 3 - giver - receiver)
    )
    expect(page.locator(".prompt")).to_contain_text(re.compile(r"Pull 1 of \d: the \w+ of \w+\. Give \w+ another card"))
    expect(page.get_by_role("note")).to_contain_text("you pull a random card")
    assert list_cards(page, ".hand-card:has(.badge)") == pull["returned"]
    assert sorted(list_cards(page, ".hand-card[aria-disabled=false]")) == sorted(table["turn"]["cards"])
    assert_fits_phone(page, ".notes li, .tip, .hand-card, .tool")
    expect(receiver_page.locator(".notes li", has_text="pulled from you").locator(".card")).to_have_count(1)
    wait_for_table_version(third_page, table)
    expect(third_page.locator(".notes")).to_contain_text(re.compile(r"pulls \d cards? from"))
    expect(third_page.locator(".notes .card")).to_have_count(0)
    assert_accessible(page)

    page.locator(".hand-card[tabindex='0']").focus()
    for key in ("Enter", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".prompt")).to_contain_text("Pull 2 of")
    expect(page.locator(".hand-card:focus")).to_have_attribute("aria-disabled", "false")
    expect(receiver_page.get_by_role("log")).to_contain_text(re.compile(r"gave you \w+ of \w+ in return"))
    expect(third_page.get_by_role("log")).to_contain_text("1 card in return")
    receiver_page.close()
    third_page.close()

    page.goto("/rules")
    play_to_end(table, *players)
    page.goto(build_table_path(table, "/replay"))
    expect(page.get_by_text("It checked every pull too.")).to_be_visible()

    def tamper_with_pull(route):
        record = route.fetch().json()
        exchange = record["deals"][1]["exchanges"][0]
        exchange["returned"] = exchange["given"]
        route.fulfill(json=record)

    page.route("**/record", tamper_with_pull)
    page.reload()
    expect(page.get_by_text("A card pulled in deal 2 doesn't follow from the secret.")).to_be_visible()


def test_house_rules_are_shown_before_a_seat_is_taken(open_page, server):
    host = server.create_guest("Variant host")
    page = open_page("/rooms/main", host, PHONE)
    click(find_button(page, "New table"))
    page.route("**/catalogs/rules/**", lambda route: route.abort(), times=1)
    page.get_by_text("House rules", exact=True).press("Enter")
    click(find_button(page, "Try again"))
    page.get_by_label("Everyone sees the talon").check()
    page.get_by_label("5-3-2").check()
    expect(page.get_by_label("Everyone sees the talon")).to_have_count(0)
    expect(page.get_by_label("Deal limit")).to_have_attribute("placeholder", "9")
    page.get_by_label("No-trump may be named").check()
    page.get_by_label("Extra tricks earn cards").uncheck()
    page.get_by_label("Score that wins the match").select_option("12")
    for is_checked in (True, False):
        page.get_by_label("You must play higher").set_checked(is_checked)
    expect(page.get_by_text("House rules: 3 changed")).to_be_visible()
    assert_accessible(page)
    click(find_button(page, "Create table"))
    table = host.get_table(read_table_id(page))
    assert table["settings"]["house_rules"] == {"no_trump": True, "exchange": "none", "winning_score": 12}

    visitor_page = open_page("/rooms/main", size=PHONE)
    click(find_link(visitor_page.get_by_role("listitem").filter(has_text="Variant host"), "See rules"))
    expect(visitor_page.locator(".house-rules li")).to_have_text(
        [
            "Score that wins the match: 12 (usually none)",
            "No-trump may be named: yes (usually no)",
            "Extra tricks earn cards in the next deal: no (usually yes)",
        ]
    )
    assert_fully_visible(visitor_page.locator(".house-rules, .waiting button"))
    click(find_button(visitor_page, "Rules"))
    expect(visitor_page.locator(".rules")).to_contain_text("may name no-trump instead")
    expect(visitor_page.locator(".rules")).not_to_contain_text("Pulls")
    host.leave_table(table)


def test_a_tournament_takes_and_shows_house_rules(open_page, server):
    page = open_page("/tournaments", server.create_guest())
    click(find_button(page, "New tournament"))
    page.get_by_label("Name", exact=True).fill("Must beat")
    page.get_by_text("House rules", exact=True).click()
    for name, house_rule in HOUSE_RULES.items():
        if house_rule.bounds:
            low, high = house_rule.bounds
            expect(page.locator(f"[name={name}] option")).to_have_text(["none", *map(str, range(low, high + 1))])
    page.get_by_label("You must play higher").check()
    click(find_button(page, "Create tournament"))
    expect(page.locator(".house-rules li")).to_have_text("You must play higher if you can: yes (usually no)")


def test_the_prompt_says_when_a_card_must_be_beaten(open_page, server):
    def must_beat(table):
        if table["turn"]["type"] != "play" or not table["deal"]["trick"]["cards"]:
            return False
        led_suit = table["deal"]["trick"]["cards"][0][1]
        return len(table["turn"]["cards"]) < sum(card[1] == led_suit for card in table["deal"]["hand"])

    table, players = play_to(server, must_beat, house_rules={"must_beat": True})
    page = open_page(build_table_path(table), players[table["you"]])
    expect(page.locator(".prompt")).to_contain_text("You must go higher in")


def test_the_rules_page_has_the_topics_of_each_rule_set(open_page):
    page = open_page("/rules", size=PHONE)
    for ruleset in RULESETS.values():
        page.get_by_label(ruleset.name, exact=True).check()
        rules = ruleset.rules
        expected_topics = {
            "The talon": rules.talon_size > 0,
            "The exchange": rules.exchange == "give",
            "Pulls": rules.exchange == "pull",
            "Misère": rules.contracts,
        }
        expect(page.get_by_text(ruleset.description)).to_be_visible()
        topics = page.locator(".rules dt").all_inner_texts()
        assert {topic: topic in topics for topic in expected_topics} == expected_topics
    expect(page.locator(".rules")).to_contain_text("The declarer's limit is 3 and the dealer's 8.")
    expect(page.locator(".rules")).to_contain_text("at most 18 deals")
    expect(find_heading(page, "House rules")).to_be_visible()
    assert_accessible(page)


def test_quick_match_states_each_rule_sets_deal_count(open_page):
    page = open_page("/quick-match", size=PHONE)
    for ruleset in RULESETS.values():
        page.get_by_label(ruleset.name, exact=True).check()
        expect(page.locator(".description")).to_contain_text(f"At most {ruleset.default_max_deals or DEAL_COUNT} deals")
    page.reload()
    expect(page.get_by_label(ruleset.name, exact=True)).to_be_checked()
    assert_fits_phone(page, "form button.primary")
