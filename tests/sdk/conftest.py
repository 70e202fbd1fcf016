import shutil

import pytest

from tests.support import ROOT


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """A bot author's directory, where the bot's token is kept too."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    shutil.copy(ROOT / "app/sergeant/sdk/starter.py", tmp_path / "mine.py")
    return tmp_path
