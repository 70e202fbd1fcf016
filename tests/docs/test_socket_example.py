import re
import subprocess
import sys

from tests.support import ROOT


def test_the_socket_guides_example_plays_a_match(server):
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "socket.md").read_text(), re.DOTALL)
    source = source.replace("127.0.0.1:8358", server.url.removeprefix("http://"))

    output = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=120)

    assert "'winners'" in output.stdout, output.stderr
