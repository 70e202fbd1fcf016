"""Metrics and logs."""

import json
import re
import subprocess
import sys

from prometheus_client.parser import text_string_to_metric_families

from tests.support import ROOT, Deployment, assert_status, build_environment, play_to_end, wait_until


def scrape_metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return {(item.name, *item.labels.values()): item.value for family in families for item in family.samples}


def test_any_web_server_reports_the_counts_of_every_process(service):
    admins = [service.create_client(service.admin_token, url) for url in service.urls]
    ann = service.create_guest()
    for url, requests in zip(service.urls, (7, 5), strict=True):
        for _ in range(requests):
            assert_status(ann.get(f"{url}/v1/me"))
    table = play_to_end(ann.create_table(ai=["easy", "easy"], max_deals=1), ann)
    actions = assert_status(ann.get(f"/v1/tables/{table['id']}/record"))["actions"]
    expected = {
        ("sergeant_requests_total", "players.get_me", "200"): 12,
        ("sergeant_request_seconds_count", "players.get_me"): 12,
        ("sergeant_moves_total",): len(actions),
        ("sergeant_finished_total", table["result"]["reason"]): 1,
        ("sergeant_tables", "finished"): 1,
        ("sergeant_processes", "web"): 2,
    }

    for admin in admins:
        wait_until(lambda admin=admin: expected.items() <= scrape_metrics(admin).items(), str(expected))
    ai_action_count = sum(action["seat"] != 0 for action in actions)
    wait_until(lambda: scrape_metrics(admins[0])["sergeant_ai_think_seconds_count", "easy"] >= ai_action_count)


def test_streams_are_counted_while_open(service):
    admin, ann = service.create_admin_client(), service.create_guest()

    with service.create_client().open_stream(f"/v1/tables/{(table := ann.create_table())['id']}/stream") as stream:
        wait_until(lambda: scrape_metrics(admin)["sergeant_open_streams",] == 1)
        ann.leave_table(table)
        list(stream)

    wait_until(lambda: scrape_metrics(admin)["sergeant_open_streams",] == 0)


def test_series_exist_before_the_first_failure_and_redis_latency_is_measured(service):
    metrics = scrape_metrics(service.create_admin_client())

    assert metrics["sergeant_requests_total", "play.act", "500"] == 0
    assert metrics["sergeant_job_failures_total", "ai_turn"] == 0
    wait_until(lambda: scrape_metrics(service.create_admin_client()).get(("sergeant_redis_seconds_count", "heartbeat")))


def test_the_alert_rules_name_only_metrics_that_exist(service):
    declared = set(re.findall(r"# TYPE (\w+)", service.create_admin_client().get("/metrics").text))
    used = set(re.findall(r"sergeant_\w+", (ROOT / "examples/operations/alerts.yml").read_text()))

    assert used and {re.sub("_(bucket|count)$", "", name) for name in used} <= declared


def test_a_delayed_ai_turn_gets_a_reduced_budget_and_is_counted(deployment):
    ann, admin = deployment.create_guest(), deployment.create_admin_client()
    deployment.kill("scheduler")
    table = ann.create_table(ai=["medium", "medium"], clock=None)
    while (table := ann.get_table(table))["turn"]:
        ann.make_random_move(table)
    wait_until(lambda: scrape_metrics(admin)["sergeant_oldest_job_seconds", "ai_turn"] > 1)

    deployment.start()

    assert wait_until(lambda: scrape_metrics(admin).get(("sergeant_ai_hurried_total", "medium")))
    assert scrape_metrics(admin)["sergeant_ai_fallbacks_total", "medium"] == 0


def test_every_response_has_its_own_id_unless_a_proxy_gave_a_plain_one(service):
    client = service.create_client()

    def get_request_id(path, proxy_id=None):
        return client.get(path, headers={"X-Request-Id": proxy_id} if proxy_id else {}).headers["X-Request-Id"]

    assert len({get_request_id("/healthz"), get_request_id("/healthz"), get_request_id("/nowhere")}) == 3
    assert get_request_id("/healthz", "from-proxy.1") == "from-proxy.1"
    assert "script" not in get_request_id("/healthz", "<script>")


def test_logs_are_json_with_request_ids_and_hold_no_token_or_card(tmp_path):
    with Deployment(tmp_path, log_level="debug") as deployment:
        ann, admin = deployment.create_guest(), deployment.create_admin_client()
        table = ann.wait_for_turn(ann.create_table(ai=["easy", "easy"], max_deals=1))
        refused = ann.post(f"/v1/tables/{table['id']}/actions", json={"turn": 0, "type": "play", "card": "AS"})
        play_to_end(table, ann)
        secret = assert_status(ann.get(f"/v1/tables/{table['id']}/record"))["secret"]
        ann.get(f"/v1/tables/{ann.token}", params={"token": ann.token})
        assert_status(admin.put("/v1/admin/drain"))
        output = deployment.read_output()

    lines = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    (line,) = [item for item in lines if item.get("request_id") == refused.headers["X-Request-Id"]]
    assert (line["part"], line["operation"], line["status"]) == ("web", "play.act", 409)
    assert any(item["event"] == "admin action" for item in lines)
    assert not [text for text in (ann.token, deployment.admin_token, secret) if text in output]
    assert not re.findall(r"\b[2-9TJQKA][CDHS]\b", "".join(map(str, lines)))


def test_a_secret_in_an_exceptions_message_is_masked():
    token, secret = f"abcdefghijkl.{'x' * 43}", "0123456789abcdef" * 4
    program = f"""
import structlog
from sergeant import logs
logs.configure_logging("web")
structlog.get_logger().error("failed", exc_info=ValueError("{token} holds 4H, TD under {secret}; ask hunter2"))
"""
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, env=build_environment(admin_token="hunter2"), capture_output=True
    )

    assert json.loads(result.stderr)["exception"] == "ValueError: *** holds ***, *** under ***; ask ***"
