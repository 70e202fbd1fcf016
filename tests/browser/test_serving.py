"""How the client's files are served."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from sergeant.server.client import PAGES, STATIC_DIRECTORY
from tests.browser.page_helpers import create_page_client, find_button, find_heading, find_link, read_table_id
from tests.browser.prefix_proxy import run_prefix_proxy
from tests.support import parse_problem


def test_every_route_of_the_client_has_a_path_on_the_server(server):
    routes = re.findall(r'"(/[^"]*)":', (STATIC_DIRECTORY / "routes.js").read_text())
    assert sorted(route.replace(":id", "<id>") for route in routes) == sorted(PAGES)
    client = server.create_client()
    for route in routes:
        for path in (route.replace(":id", "abc"), route.replace(":id", "abc").rstrip("/") + "/"):
            response = client.get(path)
            assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
            assert "unsafe" not in response.headers["Content-Security-Policy"]
            script_path = urljoin(f"/cards{path}", re.search(r'src="(.+?)"', response.text)[1])
            assert re.fullmatch(r"/cards/static/@\w+/main.js", script_path)


def test_files_are_revalidated_and_only_the_client_is_served(server):
    client = server.create_client()
    first = client.get("/static/main.js", headers={"Accept-Encoding": "identity"})
    assert "/**" not in first.text
    assert first.text.count("\n") == (STATIC_DIRECTORY / "main.js").read_text().count("\n")
    assert first.headers["Cache-Control"] == "no-cache"
    assert client.get("/static/main.js", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    for path in ("/static/core/types.d.ts", "/static/%2e%2e/settings.py", "/nowhere"):
        assert parse_problem(client.get(path)) == (404, "not_found")


def test_the_document_is_revalidated_and_its_files_are_immutable(server):
    client = server.create_client()
    page = client.get("/")
    assert page.headers["Cache-Control"] == "no-cache"
    script_path = urljoin("/", re.search(r'src="(.+?)"', page.text)[1])
    assert "immutable" in client.get(script_path).headers["Cache-Control"]
    assert client.get("/static/@another/main.js").headers["Cache-Control"] == "no-cache"


def test_a_first_visit_transfers_under_150_kb_up_to_the_first_hand(open_page):
    page = open_page("/healthz", locale="hi-IN")
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto("/")
    page.locator(".hero button.primary").click()
    expect(page.locator(".hand-card").first).to_be_visible()
    sizes = [request.sizes() for request in list(requests)]
    total_bytes = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    print(f"{len(sizes)} responses, {total_bytes} bytes")
    assert 50_000 < total_bytes < 150_000
    assert len([request for request in requests if "/catalogs/" in request.url]) == 1
    assert len([request for request in requests if request.url.endswith(".css")]) == 1


def test_the_site_works_and_can_be_installed_under_a_path_prefix(open_page, server):
    with run_prefix_proxy(server.url, "/cards") as (origin, outside_paths):
        page = open_page("/cards/", url=origin)
        find_link(page, "Lobby").click()
        find_button(page, "New table").click()
        page.get_by_label("Private").check()
        find_button(page, "Create table").click()
        expect(page).to_have_url(re.compile(rf"^{origin}/cards/tables/\w+\?invite="))
        expect(page.get_by_role("textbox", name="Invite link")).to_have_value(page.url)
        host, table_id = create_page_client(page, server), read_table_id(page)
        for _ in range(2):
            host.join_table(table_id, ai="easy")
        expect(page.locator(".hand-card").first).to_be_visible()
        host.leave_table(table_id)
        find_link(page, "Replay and analysis").click()
        expect(find_heading(page, "Replay")).to_be_visible()
        page.reload()
        find_link(page, "Rules").click()
        expect(find_link(page, "Rules")).to_have_attribute("aria-current", "page")
        icon_url = page.locator("link[rel=icon]").evaluate("link => link.href")
        assert icon_url.startswith(f"{origin}/cards/static/")
        assert page.request.get(icon_url).ok

        devtools = page.context.new_cdp_session(page)
        manifest = devtools.send("Page.getAppManifest")
        assert manifest["errors"] == []
        assert manifest["manifest"]["startUrl"] == manifest["manifest"]["scope"] == f"{origin}/cards/"
        install_errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in install_errors} <= {"in-incognito"}

        page.goto("/cards/docs")
        expect(page.get_by_role("combobox")).to_have_value(f"{origin}/cards")
        assert outside_paths == []
        page.close()
