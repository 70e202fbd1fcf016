"""Outcomes stay readable, and give the right reason."""

import re

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
)
from tests.browser.scenarios import cast_vote, play_to, play_to_first_lead
from tests.features.tournaments.driver import TournamentDriver
from tests.support import play_until
from tests.support.community import backdate_last_seen


def test_a_claims_outcome_stays_in_view_and_in_the_replay(open_page, server):
    table, players, claimant = play_to_first_lead(server)
    accepter, objector = players[table["you"] - 1], players[table["you"] - 2]
    page = open_page(build_table_path(table), claimant, PHONE)
    claimant.answer_turn(table, type="claim")
    cast_vote(accepter, table, accept=True)
    cast_vote(objector, table, accept=False)
    objection = f"{objector.player['name']} objected to your claim."
    expect(page.get_by_role("log", name="Play by play")).to_contain_text(objection)

    table = play_until(table, players, lambda table: len(table["deal"]["tricks"]) == 3 and table["turn"]["can_claim"])
    page.reload()
    expect(page.locator(".latest-outcome")).to_have_text(f"{objection} Your hand is open to all until the deal ends.")
    find_button(page, "History").click()
    expect(page.locator(".history")).to_contain_text(objection)
    expect(page.locator(".history [data-type=trick_won] .card")).to_have_count(9)
    assert_accessible(page)

    winner = players[table["you"]]
    winner.answer_turn(table, type="claim")
    for seat in (table["you"] - 1, table["you"] - 2):
        cast_vote(players[seat], table, accept=True)
    award = f"{winner.player['name']} got the remaining 13 tricks."
    expect(page.locator(".result")).to_contain_text(f"{winner.player['name']}'s claim was accepted. {award}")
    expect(page.get_by_role("dialog")).to_have_count(0)
    click(find_link(page, "Replay and analysis"))
    click(find_button(page, "End of the deal"))
    expect(page.locator(".caption")).to_contain_text(re.compile(f"{award}.* reached 12 tricks"))
    expect(page.locator(".history")).to_contain_text(objection)


def test_the_last_deals_summary_can_be_reopened_by_whoever_moves_next(open_page, server):
    table, players = play_to(server, lambda table: table["turn"]["type"] == "give")
    page = open_page(build_table_path(table), players[table["you"]], PHONE)
    expect(page.locator(".prompt")).to_contain_text("get back their highest")
    find_button(page, "Summary").click()
    summary_row = page.get_by_role("dialog").get_by_role("row", name="You").first
    expect(summary_row).to_contain_text(f"{table['last_deal']['taken'][table['you']]} of")


def test_a_dealer_is_told_which_talon_cards_they_showed_and_the_replay_says_why_it_stops(open_page, server):
    def has_been_shown_talon(table):
        deal = table["deal"]
        return deal["shown"][deal["dealer"]] and not deal["tricks"] and not deal["trick"]["cards"]

    table, players = play_to(server, has_been_shown_talon, ruleset="sergeant-major")
    deal, partner = table["deal"], players[table["you"]]
    page = open_page(build_table_path(table), players[deal["dealer"]], PHONE)
    label = f"You showed {partner.player['name']}"
    shown_count = len(deal["shown"][deal["dealer"]])
    expect(page.locator(".before-play .note-part", has_text=label).locator(".card")).to_have_count(shown_count)

    partner.leave_table(table)
    page.goto(build_table_path(table, f"/replay?deal={deal['number']}&step=99"))
    expect(page.locator(".caption")).to_contain_text(f"{partner.player['name']} left the match")
    expect(page.locator(".history .note-part", has_text=label).locator(".card")).to_have_count(shown_count)


def test_a_waiting_table_that_everyone_left_says_so(open_page, server):
    host = server.create_guest()
    table = host.create_table()
    page = open_page(build_table_path(table), host)
    expect(find_heading(page, "Waiting for 2 more players")).to_be_visible()
    host.join_table(table, ai="easy")
    expect(find_heading(page, "Waiting for 1 more player")).to_be_visible()
    host.leave_table(table)
    expect(page.locator(".result")).to_contain_text("Everyone left before the match began.")
    expect(page.locator(".result").get_by_role("link")).to_have_text("Go to the lobby")
    page.reload()
    expect(page.get_by_text("This table has closed, or its link is incomplete.")).to_be_visible()
    assert_accessible(page)


def test_a_tournament_says_who_sits_out_and_who_called_it_off(open_page, server):
    present, absent = server.create_guest(), server.create_guest()
    tournament = TournamentDriver(server, [present, absent], rounds=2, name="Evening Cup")
    backdate_last_seen(server, absent, minutes=6)
    tournament.start()
    tournament.wait_for_tables(1)
    page = open_page(f"/tournaments/{tournament.id}", absent)
    expect(page.get_by_text("You sit out this round")).to_be_visible()

    find_link(page, "Watch").click()
    expect(page.locator(".deal-info")).to_contain_text("Round 1 · Evening Cup")
    tournament.organiser.post(f"{tournament.path}/cancel")
    expect(page.locator(".result")).to_contain_text("The organiser called off the tournament.")
    click(find_link(page, "Back to the tournament"))
    expect(find_heading(page, "Cancelled")).to_be_visible()
    expect(page.get_by_text("The organiser called off the tournament.")).to_be_visible()


def test_a_last_round_takes_no_entries_and_one_duplicate_table_is_scored_by_place(open_page, server):
    players = [server.create_guest() for _ in range(3)]
    tournament = TournamentDriver(server, players, duplicate=True, entry="open")
    tournament.start()
    tournament.wait_for_tables(1)
    page = open_page(f"/tournaments/{tournament.id}")
    expect(page.get_by_text("Entries are closed.")).to_be_visible()
    expect(find_button(page, "Enter")).to_have_count(0)

    tournament.play_round(1)
    find_link(page, "Result").click()
    expect(page.locator(".result")).to_contain_text("This was the round's only table, so points go by place.")
