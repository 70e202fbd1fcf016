"""A Redis that needs TLS or a password."""

import shutil
import subprocess
from urllib.parse import urlsplit

import pytest

from sergeant.cli.processes.private_redis import is_redis_ready
from sergeant.cli.processes.redis_servers import find_redis_server
from tests.support import Deployment, play_to_end, reserve_port, run_sergeant, wait_until

PASSWORD, ENCODED_PASSWORD = "p@ss/word", "p%40ss%2Fword"


def assert_play_and_backup_work(directory, url):
    with Deployment(directory / "service", redis_url=url) as service:
        ann = service.create_guest()
        assert play_to_end(ann.create_table(ai=["easy", "easy"], max_deals=1), ann)["result"]["winners"]
        backup = run_sergeant("backup", directory / "backup.zip", **service.storage_settings)
        assert backup.returncode == 0, backup.stderr
        assert PASSWORD not in service.read_output() and ENCODED_PASSWORD not in service.read_output()


@pytest.mark.skipif(not shutil.which("openssl"), reason="It makes a certificate with openssl.")
def test_over_tls_every_role_verifies_the_certificate(tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", reserve_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    store = Deployment(tmp_path / "store", web_count=0, workers=())
    store.add_redis("tls", tls_port=port, tls_cert_file=certificate, tls_key_file=key, tls_auth_clients="no")
    url = f"rediss://127.0.0.1:{port}/2"

    with store:
        assert_play_and_backup_work(tmp_path, f"{url}?ssl_ca_certs={certificate}")
        with Deployment(
            tmp_path / "untrusting", web_count=0, workers=["clocks"], redis_url=store.redis_url, broker_url=url
        ) as untrusting:
            wait_until(lambda: "certificate verify failed" in untrusting.read_output())


def test_behind_sentinel_the_servers_and_the_sentinels_have_their_own_passwords(tmp_path):
    store, port = Deployment(tmp_path / "store", web_count=0, workers=()), reserve_port()
    store["redis"].command += "--requirepass", PASSWORD
    primary = urlsplit(store.redis_url).port
    store.redis_urls["redis"] = f"redis://:{ENCODED_PASSWORD}@127.0.0.1:{primary}"
    (store.directory / "sentinel.conf").write_text(
        f"port {port}\nbind 127.0.0.1\nrequirepass watch\n"
        f"sentinel monitor cards 127.0.0.1 {primary} 1\nsentinel auth-pass cards {PASSWORD}\n"
    )
    store.add_process("sentinel", [find_redis_server(), "sentinel.conf", "--sentinel"], store.directory)

    with store:
        wait_until(lambda: is_redis_ready(f"redis://:watch@127.0.0.1:{port}"))
        # Nothing listens at the first address, as when one Sentinel is down.
        sentinels = f"127.0.0.1:{reserve_port()},127.0.0.1:{port}"
        assert_play_and_backup_work(
            tmp_path, f"redis+sentinel://:{ENCODED_PASSWORD}@{sentinels}/cards/3?sentinel_password=watch"
        )
