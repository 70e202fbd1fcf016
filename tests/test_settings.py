import os
import re

import pytest

from sergeant.settings import Settings, SettingsError, count_usable_cores, get_variable_name, read_settings
from tests.support import ROOT


def test_defaults_are_local_and_hold_no_credential():
    settings = read_settings({"PATH": "/bin", "SERGEANT_ADMIN_TOKEN": " "})
    assert (settings.host, settings.port, settings.admin_token, settings.trusted_proxies) == (
        "127.0.0.1",
        8358,
        None,
        0,
    )


def test_whitespace_and_letter_case_are_tolerated():
    settings = read_settings(
        {"SERGEANT_PORT": " 80\r", "SERGEANT_LOG_LEVEL": "DEBUG", "SERGEANT_REDIS_MAX_MEMORY": "1GB"}
    )
    assert (settings.port, settings.log_level, settings.redis_max_memory) == (80, "debug", "1GB")


@pytest.mark.parametrize(
    "url",
    [
        "redis://localhost",
        "rediss://user:secret@localhost:6380/2",
        "redis://[::1]:6379/",
        "unix:///run/redis.sock",
        "redis+sentinel://localhost:26379,localhost:26380/main",
        "redis+sentinel://:secret@localhost:26379/main",
    ],
)
def test_the_broker_defaults_to_any_redis_url(url):
    settings = read_settings({"SERGEANT_REDIS_URL": url})
    assert settings.redis_url == settings.broker_url == url


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("PORT", "eighty", "must be a port number"),
        ("PORT", "70000", "must be a port number"),
        ("WEB_WORKERS", "0", "must be a whole number, 1 or more"),
        ("LOG_LEVEL", "loud", "must be debug, info, warning or error"),
        ("REDIS_MAX_MEMORY", "lots", "must be a size"),
        ("ADMIN_TOKEN", "my secret", "must be ASCII text without spaces"),
        ("REDIS_URL", "localhost:6379", "must look like"),
        ("REDIS_URL", "redis://:secret@localhost:port", "must look like"),
        ("BROKER_URL", "redis+sentinel://localhost:26379", "must look like"),
        ("REDIS_ULR", "redis://localhost", "is not a setting. Did you mean SERGEANT_REDIS_URL?"),
    ],
)
def test_a_bad_variable_gets_one_line_that_leaks_nothing(name, value, reason):
    with pytest.raises(SettingsError) as error:
        read_settings({f"SERGEANT_{name}": value})
    assert str(error.value).startswith(f"SERGEANT_{name} {reason}")
    assert "\n" not in str(error.value)
    assert "secret" not in str(error.value)


def test_the_docs_list_every_setting():
    documented = re.findall(r"^\| `(SERGEANT_\w+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(map(get_variable_name, Settings.__struct_fields__))


@pytest.mark.parametrize(
    ("cgroups", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"cpu.max": "max 100000\n"}, 64),
        ("0::/a/b", {"a/b/cpu.max": "max 100000\n", "a/cpu.max": "50000 100000\n"}, 1),
        ("3:memory:/x\n2:cpu,cpuacct:/docker/id", {"cpu,cpuacct/cpu.cfs_quota_us": "400000\n"}, 4),
        ("2:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n"}, 64),
        ("", {}, 64),
    ],
)
def test_the_core_count_respects_a_cpu_quota(tmp_path, monkeypatch, cgroups, files, expected):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    files |= {"proc/self/cgroup": cgroups, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert count_usable_cores(tmp_path) == expected
