"""Installed in the ways that users install it, it runs outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.conftest import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_tutor_ask_runs_from_an_install(standin, tmp_path, source):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    # Node is off the path: an install must work without it, and the page has tests of its own.
    (tools := tmp_path / "tools").mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    bare = os.environ | {"PATH": str(tools)}
    pip, wanted = [sys.executable, "-m", "pip"], f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", wanted, env=bare)
        (wanted,) = tmp_path.glob("*.whl")
        assert {
            name.partition("/")[0].partition("-")[0] for name in zipfile.ZipFile(wanted).namelist()
        } == {"tutorgraph"}
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", "site", wanted, env=bare)
    standin.use("openai").script("Tides rise.")
    # -S leaves out the editable install, so that only the new one can answer.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    asked = [sys.executable, "-S", "site/bin/tutor", "ask", "Explain tides"]
    assert run(*asked, env=os.environ | {"PYTHONPATH": path}) == "Tides rise.\n"
