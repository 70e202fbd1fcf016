import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from sergeant.identity.token_uses import parse_user_agent
from tests.support import Deployment, assert_status, parse_problem, wait_until
from tests.support.community import create_client_at, get_json, list_items

PASSWORD = "pi\u00f1a colada 8"
FIREFOX = "Mozilla/5.0 (Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("service"), workers=(), trusted_proxies=1) as running:
        yield running


def register(service, username=None):
    """Return a new account's client, its sign-in body, and the reply to its registration."""
    guest = service.create_guest()
    login = {"username": username or secrets.token_hex(6), "password": PASSWORD}
    return guest, login, assert_status(guest.put("/v1/me/credentials", json=login))


def sign_in(service, login, address="192.0.2.1", **changes):
    return create_client_at(service, address).post("/v1/sessions", json=login | changes)


def test_an_account_keeps_its_player_and_signs_in_however_its_credentials_are_typed(service):
    guest, login, _ = register(service, "Zo\u00eb \u0130nan")
    table = guest.create_table()

    typed = {"username": " zOE\u0308  \uff49nan", "password": unicodedata.normalize("NFD", PASSWORD)}
    session = assert_status(sign_in(service, typed), 201)

    phone = service.create_client(session["token"])
    assert session["player"] == guest.player
    assert [item["id"] for item in list_items(phone, "/v1/me/tables")] == [table["id"]]
    assert get_json(phone, "/v1/me/account")["username"] == login["username"]
    assert "nan" not in guest.get(f"/v1/players/{guest.id}").text
    wrong_password, wrong_username = sign_in(service, login, password="x"), sign_in(service, login, username="nobody")
    assert parse_problem(wrong_password) == (401, "unauthenticated")
    assert wrong_password.json() == wrong_username.json()


def test_one_of_several_players_gets_a_username_and_deleting_them_frees_it(service):
    guests = [service.create_guest() for _ in range(4)]

    def claim_username(guest, username):
        return guest.put("/v1/me/credentials", json={"username": username, "password": PASSWORD}).status_code

    with ThreadPoolExecutor() as pool:
        statuses = list(pool.map(claim_username, guests, ["straße", "STRASSE", "Strasse", "stras\u200dse"]))

    assert sorted(statuses) == [200, 409, 409, 409]
    assert_status(guests[statuses.index(200)].delete("/v1/me"), 204)
    assert claim_username(guests[statuses.index(409)], "strasse") == 200


@pytest.mark.parametrize(
    ("username", "password", "field"),
    [
        ("Admin", PASSWORD, "username"),
        ("\u200b", PASSWORD, "username"),
        ("ann", "short", "password"),
        ("anne-marie", "Anne-Marie", "password"),
    ],
)
def test_bad_credentials_name_their_field(service, username, password, field):
    reply = service.create_guest().put("/v1/me/credentials", json={"username": username, "password": password})

    assert list(assert_status(reply, 422)["fields"]) == [field]


def test_a_repeated_registration_gives_new_codes_and_a_token_alone_cannot_replace_credentials(service):
    guest, login, first = register(service)

    second = assert_status(guest.put("/v1/me/credentials", json=login))

    assert len(second["recovery_codes"]) == 8 and not set(first["recovery_codes"]) & set(second["recovery_codes"])
    for change in {"password": "another password"}, {"username": "another"}:
        assert parse_problem(guest.put("/v1/me/credentials", json=login | change)) == (409, "conflict")
    assert parse_problem(guest.put("/v1/me/password", json={"password": "another password"})) == (403, "forbidden")
    assert parse_problem(guest.post("/v1/me/recovery-codes", json={"password": ""})) == (403, "forbidden")


def test_only_an_account_can_sign_out_of_its_last_token(service):
    owner, login, _ = register(service)
    assert parse_problem(service.create_guest().delete("/v1/sessions/current")) == (409, "conflict")

    assert_status(owner.delete("/v1/sessions/current"), 204)

    assert parse_problem(owner.get("/v1/me")) == (401, "unauthenticated")
    assert_status(sign_in(service, login), 201)


@pytest.mark.parametrize(("keep_tokens", "expected_status"), [(False, 401), (True, 200)])
def test_changing_the_password_revokes_other_tokens_unless_they_are_kept(service, keep_tokens, expected_status):
    owner, login, _ = register(service)
    other_device = service.create_client(assert_status(sign_in(service, login), 201)["token"])

    change = {"current_password": PASSWORD, "password": "a new password", "keep_tokens": keep_tokens}
    assert_status(owner.put("/v1/me/password", json=change))

    assert [client.get("/v1/me").status_code for client in (owner, other_device)] == [200, expected_status]
    assert [sign_in(service, login, password=text).status_code for text in (PASSWORD, "a new password")] == [401, 201]


def test_a_recovery_code_sets_a_password_once_and_revokes_every_token(service):
    owner, login, registration = register(service)
    code = registration["recovery_codes"][3].lower().replace("-", " ").replace("o", "0")
    recovery = login | {"recovery_code": code, "password": "a new password"}

    session = assert_status(service.create_client().post("/v1/recoveries", json=recovery), 201)

    assert parse_problem(owner.get("/v1/me")) == (401, "unauthenticated")
    assert get_json(service.create_client(session["token"]), "/v1/me/account")["recovery_codes_left"] == 7
    assert parse_problem(service.create_client().post("/v1/recoveries", json=recovery)) == (401, "unauthenticated")
    assert_status(sign_in(service, login, password="a new password"), 201)


def test_an_admins_token_resets_the_password_once_and_is_audited(service):
    owner, login, _ = register(service)
    admin = service.create_admin_client()
    assert get_json(admin, "/v1/admin/account", username=login["username"].upper())["player"] == owner.player

    token = assert_status(admin.post(f"/v1/admin/players/{owner.id}/tokens"), 201)["token"]

    recovered = service.create_client(token)
    assert [recovered.put("/v1/me/password", json={"password": "a new password"}).status_code for _ in range(2)] == [
        200,
        403,
    ]
    assert_status(sign_in(service, login, password="a new password"), 201)
    audit = admin.get("/v1/admin/audit", params={"limit": 1})
    assert [(entry["action"], entry["subject"]) for entry in audit.json()["items"]] == [
        ("issue_player_token", owner.id)
    ]
    assert token not in audit.text


def test_guesses_are_throttled_by_address_and_by_account_without_locking_out_the_owner(service):
    _, login, registration = register(service)
    assert_status(sign_in(service, login, "198.51.100.200"), 201)

    def guess(address, count):
        return [sign_in(service, login, address, password="wrong").status_code for _ in range(count)]

    assert guess("198.51.100.1", 12) == [401] * 10 + [429] * 2
    assert parse_problem(sign_in(service, login, "198.51.100.1")) == (429, "rate_limited")
    assert_status(sign_in(service, login, "198.51.100.201"), 201)
    for host in range(2, 7):
        guess(f"198.51.100.{host}", 9)
    assert 429 in guess("198.51.100.7", 3)

    assert_status(sign_in(service, login, "198.51.100.200"), 201)
    assert sign_in(service, login, "198.51.100.1", device_key="forged.00").status_code == 429
    assert_status(sign_in(service, login, "198.51.100.1", device_key=registration["device_key"]), 201)
    recovery = login | {"recovery_code": registration["recovery_codes"][0]}
    assert_status(create_client_at(service, "198.51.100.1").post("/v1/recoveries", json=recovery), 201)


def test_a_twenty_first_sign_in_replaces_an_unused_token(service):
    owner, login, _ = register(service)
    unused = [assert_status(owner.post("/v1/me/tokens"), 201) for _ in range(19)]
    oldest_in_use = service.create_client(unused[0]["token"])
    assert_status(oldest_in_use.get("/v1/me"))

    assert_status(sign_in(service, login), 201)

    assert len(list_items(oldest_in_use, "/v1/me/tokens")) == 20


def test_a_token_shows_the_device_that_used_it_last(server):
    guest = server.create_guest()
    issued = assert_status(guest.post("/v1/me/tokens"), 201)
    assert (issued["device"], issued["last_used_at"]) == (None, None)

    assert_status(server.create_client(issued["token"]).get("/v1/me", headers={"User-Agent": FIREFOX}))

    token = wait_until(lambda: (item := list_items(guest, "/v1/me/tokens")[1])["device"] and item)
    assert token["device"] == {"client": "Firefox", "system": "Android"}
    assert token["last_used_at"] >= token["created_at"]


@pytest.mark.parametrize(
    ("user_agent", "expected"),
    [
        ("Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/140.0 Safari/537.36 Edg/140.0", ("Edge", "Windows")),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1", ("Safari", "iOS")),
        ("curl/8.5.0", ("curl", None)),
        ("<script>", (None, None)),
    ],
)
def test_user_agents_are_parsed(user_agent, expected):
    assert parse_user_agent(user_agent) == expected


def test_neither_storage_nor_logs_hold_a_password_or_a_recovery_code(service):
    _, _, registration = register(service)

    with service.connect_to_primary(0) as primary:
        stored = b"".join(primary.get(key) for key in primary.scan_iter("*:player:*"))

    assert b"$argon2id$" in stored
    for secret in PASSWORD, *registration["recovery_codes"]:
        assert secret.encode() not in stored and secret not in service.read_output()
