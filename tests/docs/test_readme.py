import json
import re
import subprocess

from tests.support import ROOT


def test_the_readme_curl_commands_start_a_match_and_make_a_move(server):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = next(block for block in blocks if "curl" in block).replace("http://127.0.0.1:8358", server.url)

    for _ in range(5):  # The dealer is random, and the first turn depends on it.
        result = subprocess.run(["bash", "-euo", "pipefail", "-c", script], capture_output=True, check=True, timeout=60)

        deal = json.loads(result.stdout)
        assert deal["trump"] == "S" if deal["dealer"] == 0 else len(deal["hand"]) == 15
