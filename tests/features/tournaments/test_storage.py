"""Large tournaments, whose changes are stored as patches."""

from tests.features.tournaments.driver import TournamentDriver, get_standings_column
from tests.support import assert_status
from tests.support.community import get_json

ENTRANT_COUNT = 150


def test_an_entry_writes_about_as_much_to_disk_however_many_came_before(deployment):
    players = [deployment.create_guest(kind="bot") for _ in range(ENTRANT_COUNT)]
    driver = TournamentDriver(deployment, players[:-50])
    deployment.kill("scheduler")

    with deployment.connect_to_primary(0) as primary, primary.monitor() as monitor:
        for player in players[-50:]:
            driver.enter(player)
        primary.echo("end")
        commands = iter(lambda: monitor.next_command()["command"], "ECHO end")
        rewrite_count = sum(
            command.startswith("SET ") and f"tournament:{driver.id} " in command for command in commands
        )

    assert rewrite_count <= 3
    deployment.start()
    assert_status(players[3].delete(f"{driver.path}/entries/me"))
    assert set(get_standings_column(get_json(driver.spectator, driver.path), "points")) == {
        player.id for player in players if player is not players[3]
    }
    assert_status(driver.organiser.post(f"{driver.path}/cancel"))
    assert driver.wait_until_ended()["status"] == "cancelled"
