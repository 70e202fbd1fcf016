"""People at one table."""

import re

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    answer_prompt,
    assert_accessible,
    build_table_path,
    click,
    click_card,
    create_page_client,
    find_button,
    find_hand_card,
    find_heading,
    list_cards,
    wait_for_prompt,
    wait_for_table_version,
)
from tests.support import play_until


def test_an_invite_a_claim_a_reload_and_a_forfeit(open_page, server):
    host = server.create_guest("Ann")
    table = host.create_table(private=True)
    pages = [open_page(build_table_path(table), host)]
    invite = pages[0].get_by_role("textbox", name="Invite link").input_value()
    for name in ("Bea", "Cal"):
        pages.append(open_page(invite, size=PHONE))
        pages[-1].get_by_label("Your name").fill(name)
        find_button(pages[-1], "Take a seat").click()
        expect(pages[-1].get_by_role("group", name=f"{name} (you)")).to_be_visible()
    players = [create_page_client(page, server) for page in pages]

    dealer = host.get_table(table)["deal"]["dealer"]
    claimant, third = pages[(dealer + 1) % 3], pages[(dealer + 2) % 3]
    for expected in ("trump", "discard"):
        assert wait_for_prompt(pages[dealer]) == expected
        answer_prompt(pages[dealer], expected)

    find_button(claimant, "I take the rest").click()
    find_button(claimant, "Show my hand").click()
    expect(third.locator(".claim", has_text=re.compile(r"\d+ s to vote")).locator(".card")).to_have_count(16)
    find_button(third, "Accept").click()
    expect(pages[dealer].get_by_text("Accepted by")).to_be_visible()
    find_button(pages[dealer], "Object").click()
    assert wait_for_prompt(claimant) == "play"
    answer_prompt(claimant, "play")
    expect(third.locator(".seat-cards .card")).to_have_count(15)
    expect(claimant.locator(".hand-card")).to_have_count(15)
    expect(claimant.locator(".hand-card:focus")).to_be_visible()

    hand = list_cards(third)
    third.reload()
    assert wait_for_prompt(third) == "play"
    assert list_cards(third) == hand
    expect(third.locator(".trick .card")).to_have_count(1)
    expect(third.locator(".seat-cards .card")).to_have_count(15)
    expect(third).to_have_title(re.compile("Your turn"))
    expect(claimant).not_to_have_title(re.compile("Your turn"))

    find_button(pages[2], "Leave").click()
    expect(pages[2].get_by_role("dialog")).to_contain_text("forfeits")
    find_button(pages[2], "Cancel").click()
    assert players[2].get_table(table)["status"] == "playing"
    find_button(pages[2], "Leave").click()
    find_button(pages[2], "Leave and forfeit").click()
    for page, expected_heading in zip(pages, ("You and Bea win", "You and Ann win", "Ann and Bea win"), strict=True):
        expect(find_heading(page, expected_heading)).to_be_visible()
    expect(pages[0].locator(".result")).to_contain_text("Cal left the match")


def test_an_accepted_claim_ends_the_deal_and_can_win(open_page, server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda table: table["turn"]["type"] == "play")
    claimant = table["you"]
    page = open_page(build_table_path(table), players[claimant - 1])
    wait_for_table_version(page, table)
    players[claimant].answer_turn(table, type="claim")
    players[claimant - 2].answer_turn(players[claimant - 2].get_table(table), type="vote", accept=True)
    find_button(page, "Accept").click()
    expect(page.locator(".result")).to_contain_text("reached 12 tricks")
    assert_accessible(page)


def test_giving_names_the_receiver_and_shows_what_came_back(open_page, server):
    table, players = server.create_seated_table(ruleset="sergeant-major")
    while (table := play_until(table, players, lambda table: table["turn"]["type"] == "give"))["result"]:
        table, players = server.create_seated_table(ruleset="sergeant-major")
    giver = players[table["you"]]
    page = open_page(build_table_path(table), giver, PHONE)
    while (turn := giver.get_table(table)["turn"]) and turn["type"] == "give":
        receiver = players[turn["to"]].player["name"]
        expect(page.locator(".prompt")).to_contain_text(re.compile(f"Give {turn['count']} cards? to {receiver}"))
        for chosen in turn["cards"][: turn["count"]]:
            click_card(find_hand_card(page, chosen))
        find_button(page, f"Give {turn['count']} of {turn['count']}").click()
        giver.wait_for_table(table, lambda latest, answered=turn: latest["turn"] != answered)

    exchanges = [item for item in giver.get_table(table)["deal"]["exchanges"] if item["giver"] == table["you"]]
    returned_cards = page.locator(".before-play .note-part", has_text="and got back").locator(".card")
    expect(returned_cards).to_have_count(sum(exchange["count"] for exchange in exchanges))
    assert_accessible(page)


def test_a_spectator_follows_play_and_sees_no_hand(open_page, server):
    table, players = server.create_seated_table()
    page = open_page(build_table_path(table))
    table = play_until(table, players, lambda table: len(table["deal"]["trick"]["cards"]) == 2)
    wait_for_table_version(page, table)
    expect(page.locator(".card")).to_have_count(2)
    expect(find_button(page, "Leave")).to_have_count(0)


def test_the_host_fills_the_table_with_ai(open_page, server):
    ann = server.create_guest()
    page = open_page(build_table_path(ann.create_table()), ann)
    expect(find_heading(page, "Waiting for 2 more players")).to_be_visible()
    assert_accessible(page)
    find_button(page, "Add an AI").click()
    expect(find_heading(page, "Waiting for 1 more player")).to_be_visible()
    click(find_button(page, "Add an AI"))
    expect(page.locator(".hand-card")).to_have_count(16)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+:\d\d"))
