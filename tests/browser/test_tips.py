"""A first match explains each phase once."""

from playwright.sync_api import expect

from tests.browser.page_helpers import (
    PHONE,
    answer_prompt,
    assert_accessible,
    assert_fully_visible,
    build_table_path,
    click,
    find_button,
    wait_for_prompt,
)
from tests.browser.scenarios import create_ai_table


def test_each_phase_is_explained_once_until_tips_are_stopped(open_page, server):
    ann = server.create_guest()
    page = open_page(build_table_path(create_ai_table(ann)), ann, PHONE, tips="on")
    tip = page.get_by_role("note")
    expect(tip).to_contain_text("You need 8 tricks, so choose a suit")
    assert_fully_visible(page.locator(".tip, .hand-card, .tool"))
    assert_accessible(page)
    answer_prompt(page, "trump")
    expect(tip).to_contain_text("Discards stay out of this deal")

    page.reload()
    assert wait_for_prompt(page) == "discard"
    expect(tip).to_have_count(0)
    answer_prompt(page, "discard")
    expect(tip).to_contain_text("you must play a trump")
    click(find_button(page, "No more tips"))
    expect(tip).to_have_count(0)

    click(find_button(page, "Settings"))
    setting = page.get_by_role("group", name="Explain each phase once")
    expect(setting.get_by_label("Off")).to_be_checked()
    setting.get_by_label("On", exact=True).check()
    click(find_button(page, "Close"))
    expect(tip).to_be_visible()
