"""Runs the client's DOM-free modules in Node.js."""

import json
import subprocess

from sergeant.server.client import STATIC_DIRECTORY


def run_in_node(script, argument=None):
    """Return the result of an async function body, which has `argument` and `load(path)` to import a client module."""
    program = f"""
        import {{ readFileSync }} from "node:fs";
        const argument = JSON.parse(readFileSync(0, "utf8"));
        const load = (path) => import(`{STATIC_DIRECTORY.as_uri()}/${{path}}`);
        console.log(JSON.stringify(await (async () => {{ {script} }})()));
    """
    process = subprocess.run(
        ["node", "--input-type=module", "--eval", program], input=json.dumps(argument), capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
