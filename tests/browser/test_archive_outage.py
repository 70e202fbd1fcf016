"""The client while the SQL archive is down."""

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    build_table_path,
    click,
    find_button,
    find_heading,
    find_link,
    sign_in_as_admin,
    submit_form,
)
from tests.features.history.helpers import wait_until_archived
from tests.features.tournaments.driver import TournamentDriver
from tests.support import Deployment, assert_status
from tests.support.community import create_forfeited_table

PASSWORD = "correct horse"
OUTAGE_TEXT = "unavailable while the server's archive is down"


def test_accounts_play_and_moderation_work_without_the_archive(open_page, tmp_path):
    with Deployment(tmp_path, postgres=True, archive_delay_s=0) as service:
        archived_table, players = create_forfeited_table(service)
        player = players[0]
        assert_status(player.put("/v1/me/credentials", json={"username": "owl", "password": PASSWORD}))
        other_device = service.create_client(assert_status(player.post("/v1/me/tokens", json={}), 201)["token"])
        tournament = TournamentDriver(service, players)
        wait_until_archived(service)
        service.kill("postgres")

        page = open_page("/me", player, PHONE, url=service.url)
        expect(page.get_by_text(OUTAGE_TEXT)).to_have_count(2)
        expect(page.locator(".connection")).to_have_text("Online")
        click(page.get_by_role("listitem").get_by_role("button"))
        click(page.locator("dialog .danger"))
        expect(page.get_by_role("listitem")).to_have_count(1)
        assert other_device.get("/v1/me").status_code == 401
        click(find_button(page, "Change password"))
        submit_form(page, current_password=PASSWORD, new_password="second password")
        expect(page.get_by_text("Your new password is saved.")).to_be_visible()
        click(find_button(page, "Sign out"))
        click(page.locator("dialog .danger"))
        expect(find_heading(page, "Already have an account?")).to_be_visible()
        submit_form(page, username="owl", password="second password")
        expect(page.get_by_text("Signed in as owl")).to_be_visible()

        page.goto(build_table_path(archived_table))
        expect(page.get_by_text(OUTAGE_TEXT)).to_be_visible()
        for path in ("/", "/rooms/main", "/quick-match", "/players", "/leaderboards"):
            page.goto(path)
            expect(page.locator("h1")).not_to_have_text("This page won't open")
            expect(page.get_by_role("alert").filter(has_text=OUTAGE_TEXT)).to_have_count(0)
        page.goto("/tournaments")
        expect(page.get_by_text(OUTAGE_TEXT)).to_have_count(1)
        click(find_link(page, "Test Swiss"))
        expect(find_heading(page, "Test Swiss")).to_be_visible()
        tournament.start()
        expect(page.locator(".hand-card")).to_have_count(16)
        expect(page.locator(".connection")).to_have_text("Online")

        admin = open_page("/admin", url=service.url)
        sign_in_as_admin(admin, service.admin_token)
        expect(admin.get_by_text("The SQL database can't be read.")).to_be_visible()
        admin.goto(f"/admin?section=players&id={player.id}")
        expect(find_button(admin, "Ban")).to_be_visible()
        expect(admin.get_by_text(OUTAGE_TEXT)).to_have_count(1)

        page.goto("/me")
        expect(page.get_by_text(OUTAGE_TEXT)).to_have_count(2)
        service.start()
        click(find_button(page, "Try again").last)
        expect(page.locator(".match-result")).to_have_count(1)
