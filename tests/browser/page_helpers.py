"""Locators, actions and assertions for the client's pages."""

import re

from playwright.sync_api import expect

from tests.support import ROOT

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 640}
LANDSCAPE_PHONE = {"width": 640, "height": 360}

TEST_PREFERENCES = {"pace": "instant", "motion": "reduced", "tips": "off"}

INSECURE_HOST = "cards.test"
"""A name for the test server that, like a LAN address, isn't a secure context."""

AXE_SCRIPT = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def build_table_path(table, subpage=""):
    return f"/tables/{table['id']}{subpage}"


def read_table_id(page):
    expect(page).to_have_url(re.compile("/tables/"))
    return re.search(r"/tables/(\w+)", page.url)[1]


def create_page_client(page, server):
    """Return an API client with the page's token."""
    return server.create_client(page.evaluate("JSON.parse(localStorage.getItem('sergeant.token'))"))


def find_button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def find_link(page, name):
    return page.get_by_role("link", name=name, exact=isinstance(name, str))


def find_heading(page, name):
    return page.get_by_role("heading", name=name, exact=isinstance(name, str))


def find_hand_card(page, name):
    return page.locator(f".hand-card[data-card='{name}']")


def list_cards(page, selector=".hand-card"):
    return page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")


def wait_for_table_version(page, table):
    expect(page.locator(".table-page")).to_have_attribute("data-version", str(table["version"]))


def wait_for_prompt(page):
    """Wait until the page needs input, and return a turn's type, "summary" or "result"."""
    prompt = page.locator(".prompt[data-turn], .panel.summary, .panel.result").first
    return prompt.evaluate("element => element.dataset.turn ?? element.classList[1]")


def answer_prompt(page, prompt_type):
    """Answer what `wait_for_prompt` returned, with the mouse."""
    legal_cards = page.locator(".hand-card[aria-disabled=false]")
    match prompt_type:
        case "summary":
            click(find_button(page, "Next deal"))
        case "trump":
            click(page.locator(".name-suit:enabled").first)
        case "vote":
            click(find_button(page, "Object"))
        case "play":
            card = find_hand_card(page, legal_cards.first.get_attribute("data-card"))
            click_card(card)
            click_card(card)
        case _:
            confirm_button = find_button(page, re.compile(r"(Give|Discard) \d+ of"))
            for index in range(int(confirm_button.inner_text().split()[-1])):
                expect(confirm_button).to_be_disabled()
                click_card(legal_cards.nth(index))
            click(confirm_button)


def click(locator, **options):
    """Click from a distance, so that the client can't take it for the second half of a double click."""
    locator.page.mouse.move(0, 0)
    locator.click(**options)


def click_card(card):
    """Cards overlap on a wide screen, so click the visible corner."""
    click(card, position={"x": 12, "y": 24})


def play_until_result(page):
    while (prompt_type := wait_for_prompt(page)) != "result":
        answer_prompt(page, prompt_type)


def send_message(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def submit_form(page, **values_by_label):
    """Fill the dialog's fields, or else the page's, whose labels start with the keywords, and press Enter."""
    container = page.locator("dialog, main").last
    for label, value in values_by_label.items():
        container.get_by_label(re.compile(f"^{label.replace('_', ' ')}", re.IGNORECASE)).fill(value)
    page.keyboard.press("Enter")


def sign_in_as_admin(page, token):
    page.get_by_label("Admin token").fill(token)
    page.keyboard.press("Enter")


def assert_accessible(page):
    """At both sizes and in both themes: no serious finding by axe-core, and no horizontal scrolling."""
    page.evaluate(AXE_SCRIPT.read_text())
    options = {"preload": False, "resultTypes": ["violations"]}
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        # A theme changes only colours.
        for theme, rules in (("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})):
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            violations = page.evaluate("options => axe.run(options).then(run => run.violations)", options | rules)
            serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
            assert not serious, [(node["html"], node["failureSummary"]) for found in serious for node in found["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def assert_fully_visible(locator):
    """Every match of `locator` is in the viewport, and isn't clipped by a scrolling ancestor."""
    expect(locator.first).to_be_visible()
    ratios = locator.evaluate_all(
        """elements => new Promise(resolve => {
            const observer = new IntersectionObserver(entries => resolve(entries.map(e => e.intersectionRatio)));
            elements.forEach(element => observer.observe(element));
        })"""
    )
    assert min(ratios) > 0.98, ratios


def assert_fits_phone(page, *selectors):
    """In both orientations, `selectors` are fully visible and nothing scrolls horizontally. It ends in portrait."""
    for size in (LANDSCAPE_PHONE, PHONE):
        page.set_viewport_size(size)
        for selector in selectors:
            assert_fully_visible(page.locator(selector))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
