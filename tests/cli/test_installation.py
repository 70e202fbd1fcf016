"""The package, installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import ROOT, Server, build_environment, play_to_end

BOT_IMPORTS = """
import app, workers
assert (app.OWNER, workers.OWNER) == ("bot", "bot")
"""


def run_command(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_wheel(source, output_directory):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--wheel-dir", output_directory]
    run_command(sys.executable, "-m", "pip", "wheel", *options, source)
    (path,) = output_directory.glob("*.whl")
    return path


def read_checksums(wheel):
    with ZipFile(wheel) as archive:
        return {member.filename: member.CRC for member in archive.infolist()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(ROOT, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def sergeant(wheel, tmp_path_factory):
    """The `sergeant` command of a new virtual environment that has `wheel` installed."""
    venv = tmp_path_factory.mktemp("venv")
    run_command(sys.executable, "-m", "venv", "--without-pip", venv)
    run_command(sys.executable, "-m", "pip", "--python", venv, "install", "--no-deps", "--no-index", wheel)
    # The libraries come from this environment, so that the test needs no network. The checkout stays off the path.
    site_packages = Path(sysconfig.get_path("purelib", "venv", {"base": venv}))
    (site_packages / "libraries.pth").write_text("\n".join(path for path in sys.path if path.endswith("-packages")))
    module_path = run_command(venv / "bin/python", "-Pc", "import sergeant; print(sergeant.__file__)")
    assert Path(module_path.strip()).is_relative_to(site_packages)
    return venv / "bin/sergeant"


@pytest.fixture(scope="module")
def installed_server(sergeant, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), sergeant=[sergeant]) as server:
        yield server


def test_the_wheel_serves_a_match_and_its_pages(installed_server):
    player = installed_server.create_guest()

    assert play_to_end(player.create_table(ai=["easy", "hard"], max_deals=1), player)["status"] == "finished"
    for path in ("/", "/docs", "/openapi.json"):
        assert player.get(path, follow_redirects=True).status_code == 200, path


def test_a_bot_imports_its_own_app_and_workers_modules(sergeant, installed_server, tmp_path):
    bot = tmp_path / "bots" / "mine.py"
    run_command(sergeant, "new-bot", bot)
    bot.write_text(bot.read_text() + BOT_IMPORTS)
    for name in ("app.py", "workers.py"):
        bot.with_name(name).write_text('OWNER = "bot"')
    options = {"cwd": tmp_path, "env": build_environment() | {"XDG_STATE_HOME": str(tmp_path / "state")}}

    arena_output = run_command(sergeant, "arena", bot, "easy", "easy", "--deals", "2", **options)
    bot_output = run_command(sergeant, "bot", bot, "--url", installed_server.url, "--max-deals", "1", **options)

    assert "mine.py" in arena_output
    assert "Played 1" in bot_output


def test_a_git_url_of_the_docker_build_context_builds_the_same_wheel(wheel, tmp_path):
    """So neither .gitignore nor .dockerignore excludes a file that the package needs."""
    repository = tmp_path / "repository"
    repository.mkdir()
    included_names = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    for name in (*included_names, ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--message=Test"]):
        run_command("git", *identity, *arguments, cwd=repository)

    git_wheel = build_wheel(f"git+{repository.as_uri()}", tmp_path / "wheel")

    checksums = read_checksums(git_wheel)
    assert checksums == read_checksums(wheel)
    assert {name.partition("/")[0] for name in checksums if ".dist-info/" not in name} == {
        "sergeant",
        "sergeant_workers",
    }
