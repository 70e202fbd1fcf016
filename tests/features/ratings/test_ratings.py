import subprocess
import sys

import pytest

from sergeant.features.ratings.jobs import RATING_JOB
from sergeant.identity.jobs import ACCOUNT_UPGRADE_JOB
from sergeant.storage.redis.documents import encode_document
from sergeant.storage.redis.shards import format_key, get_shard
from tests.features.history.helpers import wait_until_archived
from tests.support import (
    ROOT,
    Deployment,
    assert_status,
    build_environment,
    parse_problem,
    play_to_end,
    play_until,
    wait_until,
)
from tests.support.community import (
    create_forfeited_table,
    forfeit_after_one_trick,
    get_json,
    list_items,
    run_job_now,
    start_quick_match,
    wait_for_notice,
)

RULESET = "3-5-8"


@pytest.fixture
def admin(service):
    return service.create_admin_client()


def get_rating(player):
    return next(iter(get_json(player, f"/v1/players/{player.id}")["ratings"]), None)


def play_rated_forfeit(players):
    """Return the id of a rated match that the first player has forfeited, once it is applied."""
    table_id = forfeit_after_one_trick(start_quick_match(players), players)["id"]
    wait_for_notice(players[0], type="rating_changed", table=table_id)
    return table_id


def store_format_1_rating(service, player, mu, match_count, ruleset=RULESET):
    shard = get_shard(ruleset)
    with service.connect_to_primary(shard) as primary:
        primary.set(format_key(shard, f"rating:{ruleset}:{player.id}"), encode_document([mu, 7.0, match_count]))
        primary.zadd(format_key(shard, f"leaders:{ruleset}:human"), {player.id: 1000 + 40 * (mu - 21)})


def test_newcomers_provisional_ratings_move_once_and_get_no_rank(service):
    players = [service.create_guest() for _ in range(3)]

    table_id = play_rated_forfeit(players)
    run_job_now(service, RATING_JOB, table_id)

    changes = [wait_for_notice(player, type="rating_changed") for player in players]
    assert changes[0]["after"] < changes[0]["before"] == 1000 < changes[1]["after"] == changes[2]["after"]
    for player, change in zip(players, changes, strict=True):
        expected = {
            "rating": change["after"],
            "matches": 1,
            "provisional": True,
            "matches_until_firm": 10,
            "rank": None,
        }
        assert expected.items() <= get_rating(player).items()
        assert player.id not in player.get("/v1/leaderboards").text


def test_tables_that_players_could_fill_themselves_are_not_rated(service):
    hosted, players = create_forfeited_table(service)
    odd_clock = forfeit_after_one_trick(start_quick_match(players, clock={"initial_s": 999}), players)

    for table in (hosted, odd_clock):
        run_job_now(service, RATING_JOB, table["id"])
    assert get_rating(players[0]) is None


def test_leaving_before_the_others_have_moved_costs_only_the_leaver(service):
    players = [service.create_guest() for _ in range(3)]
    table = play_until(start_quick_match(players), players, lambda _: True)
    leaver = next(player for player in players if player.player == table["seats"][table["you"]]["player"])

    leaver.leave_table(leaver.make_random_move(table))

    assert wait_for_notice(leaver, type="rating_changed")["after"] < 1000
    assert [player for player in players if get_rating(player)] == [leaver]


def test_a_completed_match_with_a_firm_player_is_verified(service):
    firm, nearly_firm, newcomer = players = [service.create_guest() for _ in range(3)]
    store_format_1_rating(service, firm, 25, 10)
    store_format_1_rating(service, nearly_firm, 25, 9)

    play_to_end(start_quick_match(players), *players)

    wait_for_notice(newcomer, type="rating_changed")
    assert [get_rating(player)["matches_until_firm"] for player in players] == [0, 9, 9]
    assert get_rating(firm)["rank"] and not get_rating(nearly_firm)["rank"]


def test_format_1_leaderboards_are_upgraded_and_equal_ratings_share_a_rank(service, admin):
    players = [service.create_guest("\u00c9lo") for _ in range(6)]
    for player, mu in zip(players, (40, 30.001, 30.002, 30, 20, 50), strict=True):
        store_format_1_rating(service, player, mu, 3 if mu == 50 else 12, "9-5-2")
        with service.connect_to_primary(get_shard(player.id)) as primary:
            primary.zrem(format_key(get_shard(player.id), "names"), f"elo  {player.id}")
            primary.zadd(format_key(get_shard(player.id), "names"), {f"\u00e9lo  {player.id}": 0})

    run_job_now(service, ACCOUNT_UPGRADE_JOB, "")

    def list_ranks():
        return [row["rank"] for row in list_items(admin, "/v1/leaderboards", ruleset="9-5-2", limit=2)]

    assert list_ranks() == [1, 2, 2, 2, 5]
    assert [get_rating(player)["rank"] for player in players] == [1, 2, 2, 2, 5, None]
    assert get_rating(players[0])["rating"] == 1760
    assert len(list_items(admin, "/v1/players", name="elo")) == 6
    assert_status(admin.put(f"/v1/admin/players/{players[0].id}/ban"))
    assert list_ranks() == [1, 1, 1, 4]
    assert_status(admin.put(f"/v1/admin/players/{players[0].id}/ban", json={"duration_s": 1}))
    wait_until(lambda: list_ranks() == [1, 2, 2, 2, 5], "the ban to end")
    assert_status(admin.post(f"/v1/admin/players/{players[0].id}/void"), 204)
    wait_until(lambda: list_ranks() == [1, 1, 1, 4], "the rating to be reset")


def test_the_ais_ratings_count_matches_and_never_move(service):
    bot = service.create_guest(kind="bot")
    before = get_json(bot, "/v1/leaderboards")["landmarks"]

    forfeit_after_one_trick(start_quick_match([bot], ai_after_s=0), [bot])

    wait_for_notice(bot, type="rating_changed")
    after = get_json(bot, "/v1/leaderboards")["landmarks"]
    assert [row["rating"] for row in after] == [row["rating"] for row in before]
    assert sum(row["matches"] for row in after) == sum(row["matches"] for row in before) + 2


def test_voiding_an_earlier_match_gives_the_rating_of_a_player_who_never_played_it(service, admin):
    player, control = service.create_guest(), service.create_guest()
    voided_id = play_rated_forfeit([service.create_guest(), service.create_guest(), player])
    for loser in player, control:
        play_rated_forfeit([loser, service.create_guest(), service.create_guest()])
    assert get_rating(player) != get_rating(control)

    for _ in range(2):
        assert not assert_status(admin.post(f"/v1/admin/tables/{voided_id}/void"))["origin"]["rated"]

    assert wait_for_notice(player, type="rating_corrected")["after"] == get_rating(control)["rating"]
    assert get_rating(player) == get_rating(control)
    assert parse_problem(admin.post("/v1/admin/tables/nosuchtable2/void")) == (404, "not_found")


def test_voiding_and_renaming_reach_archived_matches(service, admin):
    helper, farmer, third = players = [service.create_guest(name) for name in ("Helper", "Rude name", "Third")]
    table_ids = [play_rated_forfeit(players), play_rated_forfeit([helper, farmer, service.create_guest()])]
    assert_status(helper.delete("/v1/me"), 204)
    wait_until_archived(service)

    assert_status(admin.post(f"/v1/admin/players/{helper.id}/void"), 204)
    assert_status(admin.patch(f"/v1/admin/players/{farmer.id}", json={"name": "Polite name"}))

    wait_until(lambda: get_rating(farmer) is get_rating(third) is None, "the ratings to be reset")
    wait_until(lambda: not any(third.get_table(table_id)["origin"]["rated"] for table_id in table_ids))
    wait_until(lambda: not any("Rude" in str(third.get_events(table_id)) for table_id in table_ids), "the name to go")


def test_a_match_counts_once_however_many_processes_count_it(tmp_path):
    with Deployment(tmp_path, workers=("scheduler", "background")) as deployment:
        players = [deployment.create_guest(kind="bot") for _ in range(3)]
        table_ids = [start_quick_match(players) for _ in range(4)]
        deployment.kill("background")
        for table_id in table_ids:
            forfeit_after_one_trick(table_id, players)

        program = (
            f"from sergeant.features.ratings.service.updates import rate_match; list(map(rate_match, {table_ids}))"
        )
        options = {"cwd": ROOT, "env": build_environment(**deployment.storage_settings)}
        processes = [subprocess.Popen([sys.executable, "-c", program], **options) for _ in range(4)]

        assert [process.wait() for process in processes] == [0] * 4
        assert [get_rating(player)["matches"] for player in players] == [4] * 3


def test_ratings_catch_up_after_a_postgresql_outage_and_voiding_and_reports_work_there(tmp_path):
    with Deployment(tmp_path, postgres=True, workers=("scheduler", "background", "coaching", "archive")) as deployment:
        players, admin = [deployment.create_guest() for _ in range(3)], deployment.create_admin_client()
        report = {"player": players[0].id, "comment": "Left\x00 early"}
        deployment.kill("postgres")
        table_id = forfeit_after_one_trick(start_quick_match(players), players)["id"]
        assert parse_problem(players[1].post("/v1/reports", json=report)) == (503, "unavailable")

        deployment.start()

        wait_for_notice(players[0], type="rating_changed", table=table_id)
        wait_until(lambda: players[1].post("/v1/reports", json=report).status_code == 201)
        assert [item["comment"] for item in list_items(admin, "/v1/admin/reports")] == ["Left early"]
        assert_status(admin.post(f"/v1/admin/players/{players[0].id}/void"), 204)
        wait_until(lambda: not any(map(get_rating, players)), "the ratings to be reset")
