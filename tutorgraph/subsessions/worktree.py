"""Evolution's worktree. The repository gains one branch, and nothing else in it changes."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from tutorgraph.errors import TutorError
from tutorgraph.store.permissions import create_private_directory, create_private_file
from tutorgraph.subsessions.workspace import Workspace

DIFF = "changes.diff"
NO_REMOTES = {"GIT_ALLOW_PROTOCOL": "none"}
"""In the agent's environment, this makes its own `git push` fail."""

_RECORD = "worktree.json"
_CONFIG = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "user.name=tutorgraph",
    "user.email=tutorgraph@localhost",
)


class Worktree(BaseModel):
    repository: Path
    git_dir: Path
    """Noted at the start. Were it looked up later, a lost `.git` could lead to another checkout."""
    branch: str
    base: str


def create(workspace: Workspace, repository: Path, branch: str) -> None:
    repository, work = repository.resolve(), workspace.work
    try:
        base = _text(repository, "rev-parse", "--verify", "HEAD^{commit}")
    except TutorError:
        raise TutorError(
            f"TUTOR_AGENT_REPOSITORY must be a git repository with a commit: {repository} is not."
        ) from None
    create_private_directory(workspace.root)
    _git(repository, "worktree", "add", "--no-track", "-b", branch, str(work), base)
    git_dir = Path(_text(work, "rev-parse", "--absolute-git-dir"))
    made = Worktree(repository=repository, git_dir=git_dir, branch=branch, base=base)
    create_private_file(workspace.root / _RECORD)
    (workspace.root / _RECORD).write_text(made.model_dump_json(), "utf-8")


def find(workspace: Workspace) -> Worktree | None:
    record = workspace.root / _RECORD
    return Worktree.model_validate_json(record.read_bytes()) if record.exists() else None


def conclude(workspace: Workspace, tree: Worktree, subject: str) -> str:
    """Commit the work to its branch and write the diff. Returns a line for each changed file."""
    branch, repository = f"refs/heads/{tree.branch}", tree.repository
    if workspace.work.exists():
        # By plumbing, so that the commit lands on our branch whichever one the agent checked out.
        own = (workspace.work, f"--git-dir={tree.git_dir}", f"--work-tree={workspace.work}")
        _git(*own, "add", "--all")
        content = _text(*own, "write-tree")
        if content != _text(repository, "rev-parse", f"{branch}^{{tree}}"):
            commit = _text(repository, "commit-tree", content, "-p", branch, "-m", subject)
            _git(repository, "update-ref", branch, commit)
    compare = (repository, "diff-tree", "-r", "-M", tree.base, branch)
    if diff := _git(*compare, "--patch", "--binary"):
        create_private_directory(workspace.products)
        create_private_file(workspace.products / DIFF)
        (workspace.products / DIFF).write_bytes(diff)
    remove(workspace, tree)
    return _git(*compare, "--stat").decode(errors="replace").rstrip()


def remove(workspace: Workspace, tree: Worktree) -> None:
    """The branch stays."""
    shutil.rmtree(workspace.work, ignore_errors=True)
    with suppress(TutorError):  # it is gone already, or the repository is
        _git(tree.repository, "worktree", "remove", "--force", str(workspace.work))


def _text(folder: Path, *arguments: str) -> str:
    return os.fsdecode(_git(folder, *arguments)).strip()


def _git(folder: Path, *arguments: str) -> bytes:
    options = [word for setting in _CONFIG for word in ("-c", setting)]
    # GIT_DIR and its kin would win over the folder.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *options, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
        )
    except FileNotFoundError:
        raise TutorError("Evolution mode needs git, which is not installed.") from None
    if done.returncode:
        raise TutorError(f"git failed: {' '.join(done.stderr.decode(errors='replace').split())}")
    return done.stdout
