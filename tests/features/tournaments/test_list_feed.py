import time

from tests.features.tournaments.driver import TournamentDriver
from tests.support import assert_status
from tests.support.community import get_json, iterate_events


def test_the_list_feed_has_the_latest_summary_and_throttles_changes(server):
    client, guests = server.create_client(), [server.create_guest() for _ in range(12)]
    with client.open_stream("/v1/tournaments/stream") as messages:
        after, started_at = next(messages).data["last"], time.monotonic()
        driver = TournamentDriver(server, guests)
        elapsed_s = time.monotonic() - started_at
        summaries = (event["tournament"] for event in iterate_events(messages) if event["id"] == driver.id)
        event_count = next(count for count, summary in enumerate(summaries, 1) if summary["entrants"] == 12)
        assert event_count <= elapsed_s / 2 + 2

        assert_status(driver.organiser.post(f"{driver.path}/cancel"))
        assert any(summary["status"] == "cancelled" for summary in summaries)

    events = get_json(client, "/v1/tournaments/events", after=after)["events"]
    assert [event["tournament"]["status"] for event in events if event["id"] == driver.id] == ["cancelled"]
