"""Player search, and challenges from sending to their end."""

import re
import secrets

from playwright.sync_api import expect

from sergeant.identity.last_seen import ROOM_PRESENCE_TTL_MS, get_room_presence_key
from sergeant.storage.redis.shards import get_shard
from tests.browser.page_helpers import (
    PHONE,
    assert_accessible,
    assert_fully_visible,
    build_table_path,
    click,
    find_button,
    find_link,
    read_table_id,
)
from tests.browser.scenarios import LONG_NAME, create_ai_table
from tests.support import assert_status, wait_until
from tests.support.community import list_items


def send_challenge(challenger, *opponents, **settings):
    body = {"opponents": [opponent.id for opponent in opponents]} | settings
    return assert_status(challenger.post("/v1/challenges", json=body), 201)


def test_a_found_player_declines_one_challenge_and_accepts_the_next(open_page, server):
    suffix = secrets.token_hex(3)
    ann, zoe = server.create_guest("<img src=x>"), server.create_guest(f"Zoë {suffix}")
    page, other = open_page("/rooms/main", ann, PHONE), open_page("/rules", zoe, PHONE)
    click(find_link(page, "Find a player"))
    page.get_by_role("searchbox").fill(f" ZOE {suffix}")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator(".rows li")).to_have_count(1)
    click(find_button(page, f"Challenge Zoë {suffix}"))
    assert_accessible(page)
    find_button(page, "Send the challenge").dblclick()
    expect(page.locator(".activity-bar")).to_contain_text(f"waiting for Zoë {suffix}")
    assert len(list_items(zoe, "/v1/challenges")) == 1

    expect(other).to_have_title(re.compile("A challenge"))
    other.reload()
    expect(other.locator(".activity-bar")).to_contain_text("<img src=x> challenges you")
    click(find_button(other, "Answer"))
    assert_accessible(other)
    click(find_button(other, "Decline"))
    other.get_by_label("Reason").select_option("That clock is too slow for me.")
    click(find_button(other, "Decline"))
    expect(other.get_by_role("dialog")).to_have_count(0)
    page.reload()
    expect(page.locator(".activity-bar")).to_contain_text("declined the challenge: “That clock is too slow for me.”")
    click(find_button(page, "Dismiss"))

    click(find_button(page, f"Challenge Zoë {suffix}"))
    page.get_by_label("Third seat").select_option("Easy AI")
    page.get_by_label("Deal limit").fill("2")
    click(find_button(page, "Send the challenge"))
    click(find_button(other, "Answer"))
    expect(other.get_by_role("dialog")).to_contain_text(re.compile("2 deals.*Easy AI"))
    other.route("**/accept", lambda route: route.abort(), times=1)
    click(find_button(other, "Accept"))
    expect(other.locator("dialog .toast")).to_contain_text("can't be reached")
    click(find_button(other, "Accept"))
    assert read_table_id(other) == read_table_id(page)
    for each_page in (page, other):
        expect(each_page.locator(".activity-bar p, img")).to_have_count(0)


def test_the_lobby_lists_an_online_bot_whose_acceptance_opens_the_table(open_page, service):
    early_bot, bot = service.create_guest("Early", kind="bot"), service.create_guest("Robot", kind="bot")
    assert_status(early_bot.post("/v1/turns", json={}))
    wait_until(lambda: list_items(bot, "/v1/rooms/bots/players"), "the bot's presence")
    page = open_page("/rooms/main", url=service.url)
    bot_list = page.get_by_role("region", name="Bots online")
    expect(bot_list.get_by_role("link")).to_have_text(["Early"])
    with service.connect_to_primary(get_shard("bots")) as primary:
        primary.zincrby(get_room_presence_key("bots"), -ROOM_PRESENCE_TTL_MS, early_bot.id)
    assert_status(service.create_guest("Person").get("/v1/rooms/bots/events"))
    assert_status(bot.post("/v1/turns", json={}))
    expect(bot_list.get_by_role("link")).to_have_text(["Robot"])

    click(find_button(bot_list, "Challenge Robot"))
    click(find_button(page, "Send the challenge"))
    click(find_button(page.locator(".activity-bar"), "Cancel"))
    expect(page.locator(".activity-bar p")).to_have_count(0)
    assert list_items(bot, "/v1/challenges") == []

    click(find_button(page, "Challenge Robot"))
    click(find_button(page, "Send the challenge"))
    expect(page.locator(".activity-bar")).to_contain_text("waiting for Robot")
    (challenge,) = list_items(bot, "/v1/challenges")
    assert assert_status(bot.post(f"/v1/challenges/{challenge['id']}/accept"))["table"] == read_table_id(page)


def test_a_challenge_is_not_lost_when_its_code_fails_to_load(open_page, server):
    player = server.create_guest()
    page = open_page("/rules", player)
    page.route("**/banner-rows.js", lambda route: route.abort(), times=1)
    send_challenge(server.create_guest("Bea"), player)
    click(find_button(page.locator(".activity-bar"), "Try again"))
    expect(page.locator(".activity-bar")).to_contain_text("Bea challenges you")


def test_challenges_leave_a_table_playable_on_a_phone(open_page, server):
    player, rivals = server.create_guest(), [server.create_guest(LONG_NAME) for _ in range(3)]
    send_challenge(player, rivals[0])
    challenges = [send_challenge(rival, player) for rival in rivals]
    page = open_page(build_table_path(create_ai_table(player)), player, PHONE)
    expect(page.locator(".activity-bar")).to_contain_text("Challenges for you: 3")
    for rival, challenge in zip(rivals[1:], challenges[1:], strict=True):
        assert_status(rival.delete(f"/v1/challenges/{challenge['id']}"))
    expect(page.locator(".activity-bar")).to_contain_text(LONG_NAME)
    assert_fully_visible(page.locator(".hand-card, .tool, .activity-bar button"))


def test_a_challenge_that_is_cancelled_expires_or_lapses_says_so(open_page, server):
    player, rival, third = server.create_guest("Ann"), server.create_guest(LONG_NAME), server.create_guest("Cal")
    page = open_page("/rules", player, PHONE)
    bar = page.locator(".activity-bar")
    challenge = send_challenge(rival, player, third, house_rules={"claims": False})
    click(find_button(bar, "Answer"))
    expect(page.locator("dialog .house-rules li")).to_have_count(1)
    click(find_button(page, "Accept"))
    expect(bar).to_contain_text("waiting for Cal")
    assert_status(rival.delete(f"/v1/challenges/{challenge['id']}"))
    expect(bar).to_contain_text(f"{LONG_NAME} cancelled their challenge.")
    expect(page.get_by_role("dialog")).to_have_count(0)

    send_challenge(player, rival, expires_in_s=1)
    expect(bar).to_contain_text("Your challenge expired with no answer")
    send_challenge(rival, player)
    create_ai_table(rival, clock={"initial_s": 600, "increment_s": 5})
    expect(bar).to_contain_text("A challenge has lapsed")
    expect(bar.locator("p")).to_have_count(2)
    assert_fully_visible(bar.get_by_role("button"))
    assert_accessible(page)
