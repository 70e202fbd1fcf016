"""Many tabs, a lost network, a restarted server and bad URLs."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.page_helpers import (
    INSECURE_HOST,
    answer_prompt,
    build_table_path,
    create_page_client,
    find_button,
    find_heading,
    find_link,
    list_cards,
    read_table_id,
    wait_for_prompt,
    wait_for_table_version,
)
from tests.browser.scenarios import play_to_first_lead
from tests.support import Server, play_until, wait_until


def test_a_tab_has_one_socket_and_sends_no_requests_while_idle_or_playing(open_page, server):
    table, _, leader = play_to_first_lead(server)
    page = open_page("/healthz", leader, fake_clock=True)
    socket_urls, request_urls, unanswered_ids = [], [], set()

    def record_socket(socket):
        socket_urls.append(socket.url)
        socket.on("framesent", lambda frame: unanswered_ids.add(json.loads(frame)["id"]))
        socket.on("framereceived", lambda frame: unanswered_ids.discard(json.loads(frame).get("id")))

    page.on("websocket", record_socket)
    page.on("request", lambda request: "/v1/" in request.url and request_urls.append(request.url))
    page.goto("/")
    for path in ("/rooms/main", "/tournaments", "/", build_table_path(table)):
        page.evaluate("path => { history.pushState(null, '', path); dispatchEvent(new Event('popstate')); }", path)
        wait_for_requests_to_stop(page, request_urls)
        request_urls.clear()
        # In steps, so that the replies to pings arrive in time.
        for _ in range(8):
            page.clock.run_for(2000)
            wait_until(lambda: page.wait_for_timeout(10) or not unanswered_ids, "the replies")
        assert not request_urls, path

    answer_prompt(page, wait_for_prompt(page))
    expect(page.locator(".trick .card")).to_have_count(1)
    assert not request_urls
    assert socket_urls == [f"{server.url.replace('http', 'ws')}/v1/socket"]


def wait_for_requests_to_stop(page, request_urls):
    def is_idle():
        request_count = len(request_urls)
        page.wait_for_timeout(700)
        return len(request_urls) == request_count

    wait_until(is_idle, "the page's requests to stop")


@pytest.mark.parametrize("is_socket_blocked", [False, True])
def test_more_tabs_than_the_browser_has_connections(open_page, server, is_socket_blocked):
    table, players, leader = play_to_first_lead(server)
    tabs = [open_page("/rules", leader)]
    if is_socket_blocked:
        tabs[0].context.route_web_socket("**/v1/socket", lambda socket: socket.close())
    tabs[0].goto(build_table_path(table))
    for _ in range(7):
        tabs.append(tabs[0].context.new_page())
        tabs[-1].goto(build_table_path(table))
        assert wait_for_prompt(tabs[-1]) == "play"
    answer_prompt(tabs[2], "play")
    leader.wait_for_table(table, lambda table: not table["turn"])
    table = play_until(table, players, lambda table: table["deal"]["tricks"])
    for tab in tabs:
        wait_for_table_version(tab, table)
        expect(tab.locator(".hand-card")).to_have_count(15)


def test_a_card_played_while_offline_arrives_when_the_network_returns(open_page, server):
    table, _, leader = play_to_first_lead(server)
    page = open_page(build_table_path(table), leader)
    assert wait_for_prompt(page) == "play"
    page.context.set_offline(True)
    answer_prompt(page, "play")
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    expect(page.locator(".prompt")).to_have_text("Sending your move…")
    assert leader.get_table(table)["turn"]
    page.context.set_offline(False)
    expect(page.locator(".trick .card")).to_have_count(1)
    expect(page.get_by_role("status")).to_have_text("Online")


def test_play_goes_on_after_a_server_restart(open_page, tmp_path):
    with Server(tmp_path, ai_workers=1) as server:
        table, _, leader = play_to_first_lead(server)
        page = open_page(build_table_path(table), leader, url=server.url, fake_clock=True)
        assert wait_for_prompt(page) == "play"
        server.stop()
        expect(page.get_by_role("status")).to_have_text("Reconnecting…")
        expect(page.get_by_text("Clocks stop while the server is down.")).to_be_visible()
        clocks = page.get_by_role("timer").all_inner_texts()
        page.clock.fast_forward(60_000)
        page.clock.run_for(500)
        assert page.get_by_role("timer").all_inner_texts() == clocks
        server.start()
        table = leader.make_random_move(table)
        wait_for_table_version(page, table)
        expect(page.get_by_role("status")).to_have_text("Online")


def test_a_move_that_gets_no_answer_shows_as_pending_and_is_sent_again(open_page, server):
    table, _, leader = play_to_first_lead(server)
    page = open_page("/rules", leader)
    dropped_messages = []

    def drop_from_first_move(socket):
        upstream = socket.connect_to_server()
        is_first = not dropped_messages
        socket.on_message(
            lambda message: (
                dropped_messages.append(message)
                if is_first and (dropped_messages or '"act"' in message)
                else upstream.send(message)
            )
        )

    page.route_web_socket("**/v1/socket", drop_from_first_move)
    page.goto(build_table_path(table))
    answer_prompt(page, wait_for_prompt(page))
    expect(page.locator(".prompt")).to_have_text("Sending your move…")
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    expect(page.locator(".trick .card")).to_have_count(1)
    expect(page.get_by_role("status")).to_have_text("Online")


def test_a_frozen_tab_catches_up_when_it_wakes(open_page, server):
    table, players, leader = play_to_first_lead(server, ruleset="9-5-2")
    page = open_page(build_table_path(table), leader, pace="relaxed")
    assert wait_for_prompt(page) == "play"
    devtools = page.context.new_cdp_session(page)
    # Chromium won't freeze a page that Playwright keeps visible. A paused debugger stops its scripts likewise.
    devtools.send("Debugger.enable")
    devtools.send("Debugger.pause")
    you = table["you"]
    table = play_until(table, players, lambda table: table["you"] == you and len(table["deal"]["tricks"]) >= 13)
    devtools.send("Debugger.disable")
    with page.expect_websocket():
        page.evaluate("document.dispatchEvent(new Event('resume'))")

    wait_for_table_version(page, table)
    assert sorted(list_cards(page)) == sorted(table["deal"]["hand"])
    expect(page.locator(".history [data-type=trick_won]")).to_have_count(len(table["deal"]["tricks"]))
    answer_prompt(page, wait_for_prompt(page))
    leader.wait_for_table(table, lambda latest: latest["version"] > table["version"])


def test_a_background_tab_shows_my_turn(open_page, server):
    table, players, leader = play_to_first_lead(server)
    page = open_page(build_table_path(table), players[table["you"] - 2])
    wait_for_table_version(page, table)
    # A headless browser's tabs all claim to have the focus.
    page.evaluate("() => { document.hasFocus = () => false; }")
    find_button(page, "Rules").click()
    leader.make_random_move(table)
    expect(page).to_have_title(re.compile("Your turn"))
    expect(page.locator("link[rel=icon]")).to_have_attribute("href", re.compile("icon-turn"))
    expect(page.get_by_role("dialog")).to_contain_text("Your turn")


def test_copying_and_the_shuffle_check_work_on_plain_http(open_page, server):
    page = open_page("/rooms/main", url=server.url.replace("127.0.0.1", INSECURE_HOST))
    assert not page.evaluate("isSecureContext")
    find_button(page, "New table").click()
    find_button(page, "Create table").click()
    find_button(page, "Copy: Invite link").click()
    page.get_by_role("textbox", name="Message").press("ControlOrMeta+v")
    expect(page.get_by_role("textbox", name="Message")).to_have_value(page.url)

    for _ in range(2):
        server.create_guest().join_table(read_table_id(page))
    create_page_client(page, server).leave_table(read_table_id(page))
    find_link(page, "Replay and analysis").click()
    expect(page.get_by_text("Checked.")).to_be_visible()


def test_a_missing_table_is_explained_and_back_works(open_page):
    page = open_page("/tables/nosuchtable")
    expect(find_heading(page, "Nothing here")).to_be_visible()
    find_link(page, "Rules").click()
    page.get_by_label("9-5-2").check()
    expect(page.get_by_text("The dealer needs 9 tricks")).to_be_visible()
    page.go_back()
    expect(find_heading(page, "Nothing here")).to_be_visible()
    page.go_forward()
    expect(page.get_by_text("The dealer needs 9 tricks")).to_be_visible()


def test_a_token_that_the_server_rejects_is_replaced_by_a_new_guest(open_page, server):
    page = open_page("/", server.create_client("forgotten"))
    expect(page.get_by_text("This browser has been signed out")).to_be_visible()
    find_button(page, "Deal me in").click()
    expect(page.locator(".hand-card")).to_have_count(16)


def test_settings_persist_and_reach_other_tabs(open_page):
    page = open_page("/")
    other = page.context.new_page()
    other.goto("/")
    find_button(page, "Settings").click()
    page.get_by_label("Four colours").check()
    page.get_by_label("Dark").check()
    page.keyboard.press("Escape")
    expect(find_button(page, "Settings")).to_be_focused()
    page.reload()
    for tab in (page, other):
        expect(tab.locator(".card.suit-D")).to_have_css("color", "rgb(21, 88, 201)")
        expect(tab.locator("html")).to_have_css("color-scheme", "dark")
