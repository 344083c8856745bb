"""Building the package builds the web app into it, where Node.js is present."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithPage(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:  # a checkout serves web/dist, which `make web` builds
            return
        page = Path(self.build_lib, "tutorgraph", "server", "built_page")
        shutil.rmtree(page, ignore_errors=True)
        if not (npm := shutil.which("npm")):
            self.warn("Node.js is missing, so the package will have no web app.")
            return
        try:
            build_page(npm, page)
        except subprocess.CalledProcessError:
            self.warn("The web app did not build, and is left out. It needs Node.js 26+.")


def build_page(npm: str, page: Path) -> None:
    """In a copy, since `npm ci` would replace a developer's node_modules."""
    with TemporaryDirectory() as folder:
        web = Path(folder, "web")
        shutil.copytree("web", web, ignore=shutil.ignore_patterns("node_modules", "dist"))
        subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=web, check=True)
        subprocess.run([npm, "run", "build"], cwd=web, check=True)
        shutil.copytree(web / "dist", page)


setup(cmdclass={"build_py": BuildWithPage})
