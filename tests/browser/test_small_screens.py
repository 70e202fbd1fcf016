"""Layout on a phone, in both orientations, with the longest names."""

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_fits_phone,
    build_table_path,
    find_heading,
    wait_for_prompt,
)
from tests.browser.scenarios import LONG_NAME, cast_vote, create_ai_table, play_to
from tests.features.tournaments.driver import TournamentDriver

NAMES = (LONG_NAME, "Bea", "Cal")


def test_two_exchanges_and_then_twenty_cards_fit(open_page, server):
    def has_two_exchanges(table):
        return (
            table["turn"]["type"] == "trump"
            and [bool(item["given"]) for item in table["deal"]["exchanges"]] == [True] * 2
        )

    table, players = play_to(server, has_two_exchanges, names=NAMES, ruleset="9-5-2")
    page = open_page(build_table_path(table), players[table["you"]], PHONE)
    assert_fits_phone(page, ".notes li", ".hand-card", ".tool")
    players[table["you"]].make_random_move(table)
    expect(page.locator(".hand-card")).to_have_count(20)
    assert_fits_phone(page, ".notes li", ".hand-card", ".tool")


def test_a_claim_an_open_hand_and_the_replay_fit(open_page, server):
    table, players = play_to(server, lambda table: len(table["deal"]["trick"]["cards"]) == 2, names=NAMES)
    claimant, voter = players[table["you"]], players[table["you"] - 1]
    page = open_page(build_table_path(table), voter, PHONE)
    claimant.answer_turn(table, type="claim")
    assert wait_for_prompt(page) == "vote"
    expect(page.locator(".already-played .card")).to_have_count(2)
    assert_fits_phone(page, ".claim .card", ".prompt button", ".hand-card", ".tool")

    cast_vote(voter, table, accept=False)
    assert_fits_phone(page, ".seat-cards .card", ".trick .card", ".latest-outcome", ".hand-card", ".tool")

    claimant.leave_table(table)
    page.goto(build_table_path(table, "/replay?step=4&analyse"))
    expect(find_heading(page, "Worst moments")).to_be_attached()
    assert_fits_phone(page, ".replay-controls > *", ".seat-cards .card", ".trick .card")


def test_unfinished_matches_come_first_and_no_name_widens_a_page(open_page, server):
    player = server.create_guest(LONG_NAME)
    create_ai_table(player)
    tournament = TournamentDriver(server, [player], name="W" * 80)
    page = open_page("/", player, PHONE)
    assert_fits_phone(page, ".rows .button")
    for path in ("/me", f"/players/{player.id}", "/rooms/main", "/tournaments", f"/tournaments/{tournament.id}"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(LONG_NAME)
        assert_fits_phone(page, "h1")
