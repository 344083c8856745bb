"""Each peer's own virtual environment, outside the checkout."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

FOLDER = Path(os.environ.get("PEERS_FOLDER") or user_cache_path("tutorgraph") / "peers")
_AGENT = [
    "langchain==1.7.1",
    "langchain-openai==1.8.11",
    "langgraph==1.3.6",
    "langgraph-checkpoint-sqlite==3.2.0",
    "uvicorn[standard]",
]
REQUIREMENTS = {
    "create_agent": [*_AGENT, "fastapi"],
    "deepagents": [*_AGENT, "deepagents==0.7.32"],
    "deeptutor": ["deeptutor==1.6.15"],
    "bm25": ["bm25s==0.3.18", "pystemmer"],
}


class NotRunError(Exception):
    """A system could not be installed, or failed. It gets no figure."""

    def __init__(self, name: str, output: str) -> None:
        super().__init__(f"{name}: {(output.strip().splitlines() or ['it ended'])[-1]}")


@cache
def python_of(peer: str | None) -> Path:
    """Installs the peer if need be. None is tutorgraph."""
    if peer is None:
        return Path(sys.executable)
    uv = shutil.which("uv") or Path(__file__).parents[2] / ".uv/bin/uv"
    python = FOLDER / peer / "bin/python"
    for step in (
        ["venv", "--allow-existing", "--python", sys.executable, FOLDER / peer],
        ["pip", "install", "--python", python, *REQUIREMENTS[peer]],
    ):
        done = subprocess.run([uv, "--quiet", *step], capture_output=True, text=True, check=False)
        if done.returncode:
            raise NotRunError(f"installing {peer}", done.stderr)
    return python
