"""`scripts/setup`'s functions, with a PATH that has only stand-ins for the system's tools."""

import shutil
import subprocess

import pytest

from sergeant.cli.processes.private_redis import find_redis_server
from tests.support import ROOT


@pytest.fixture
def bin_directory(tmp_path):
    directory = tmp_path / "bin"
    directory.mkdir()
    for name in "sh", "ln", "dirname":
        (directory / name).symlink_to(shutil.which(name))
    return directory


def add_script(directory, name, source):
    (directory / name).write_text(f"#!/bin/sh\n{source}\n")
    (directory / name).chmod(0o755)


def run_function(name, bin_directory):
    return subprocess.run(
        [shutil.which("bash"), "-c", f'source "$1"; {name}', "test", ROOT / "scripts/setup"],
        env={"PATH": str(bin_directory), "PREFIX": str(bin_directory.parent)},
        cwd=bin_directory,
        capture_output=True,
        text=True,
    )


def test_on_debian_it_gets_a_server_without_the_package_that_has_a_service(bin_directory, tmp_path):
    add_script(bin_directory, "id", "echo 0")
    install_tools = f"ln -s '{find_redis_server()}' '{bin_directory}/redis-check-rdb'"
    add_script(bin_directory, "apt-get", f"echo $* >>'{tmp_path}/apt.log'; [ $1 = update ] || {install_tools}")

    for _ in range(2):
        run_function("set_up_redis", bin_directory).check_returncode()

    assert (tmp_path / "apt.log").read_text().splitlines() == ["update -qq", "install -y -qq redis-tools"]
    assert "v=" in subprocess.check_output([bin_directory / "redis-server", "--version"], text=True)


@pytest.mark.parametrize(("platform", "status"), [("Darwin x86_64", 1), ("Darwin arm64", 0), ("Linux x86_64", 0)])
def test_an_intel_mac_is_told_why_it_is_unsupported(bin_directory, platform, status):
    add_script(bin_directory, "uname", f"echo {platform}")

    result = run_function("require_supported_platform", bin_directory)

    assert (result.returncode, "Numba" in result.stderr) == (status, bool(status))
