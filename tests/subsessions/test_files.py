"""Downloads stay in the child's folder, and evolution on its branch."""

import os
import subprocess

import pytest

from tutorgraph.errors import NotFoundError
from tutorgraph.graph.conversation import Conversations
from tutorgraph.library import documents
from tutorgraph.store.subsessions import Subsession
from tutorgraph.subsessions.workspace import Workspace


@pytest.fixture
def workspace(home, tmp_path):
    row = Subsession(id="c", parent="p", mode="geek", language="en", briefing="")
    workspace = Workspace(home, "owner", row)
    work, outside = workspace.work, tmp_path / "outside"
    (work / "plots").mkdir(parents=True)
    (work / "plots" / "图 1.txt").write_text("mine")
    outside.mkdir()
    for secret in (outside / "secret", outside / "other", workspace.root / "beside"):
        secret.write_text("secret")
    (work / "link").symlink_to(outside / "secret")
    (work / "door").symlink_to(outside)
    (work / "twin").hardlink_to(outside / "other")
    os.mkfifo(work / "pipe")
    return workspace


def test_lists_and_opens_only_its_own_files(workspace):
    assert [(file.path, file.size) for file in workspace.files()] == [("plots/图 1.txt", 4)]
    with workspace.open("plots/图 1.txt") as file:
        assert file.read() == b"mine"


@pytest.mark.parametrize(
    "path",
    [
        *("../beside", "plots/../../beside", "{outside}/secret", "link", "door/secret", "twin"),
        *("pipe", "plots", "", "a\0b", "\ud800", "x" * 5000),
    ],
    ids=range(12),
)
def test_no_path_leads_out(workspace, tmp_path, path):
    with pytest.raises(NotFoundError):
        workspace.open(path.format(outside=tmp_path / "outside"))


def test_the_folder_itself_may_not_become_a_link(workspace, tmp_path):
    workspace.work.rename(workspace.root / "old")
    workspace.work.symlink_to(tmp_path / "outside")
    assert workspace.files() == []
    with pytest.raises(NotFoundError):
        workspace.open("secret")


def test_files_with_text_become_documents(owner):
    owner(
        "/geek write a.py # adds\n\nwrite b.csv x,y\n\nrun printf '\\0\\377' > c.bin; touch d.txt"
    )
    owner("/exit")
    assert owner.child.result.files == ["a.py", "b.csv", "c.bin", "d.txt"]
    with owner.records() as records:
        assert {one.title for one in documents.listed(records)} == {"a.py", "b.csv"}


def git(folder, *arguments):
    named = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
    return subprocess.check_output(["git", "-C", folder, *named, *arguments], text=True).strip()


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "project"
    git(tmp_path, "init", "-q", "-b", "main", "project")
    git(tmp_path, "init", "-q", "--bare", "remote")
    git(folder, "remote", "add", "origin", str(tmp_path / "remote"))
    (folder / "app.py").write_text("old\n")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    (folder / "app.py").write_text("the owner's unsaved work\n")
    return folder


@pytest.mark.parametrize(
    "mischief", ["true", "git push origin HEAD", "git checkout -b other", "rm .git"]
)
def test_evolution_ends_with_a_diff_and_touches_nothing_else(learner, repository, mischief):
    before = git(repository, "status", "--porcelain=2", "--branch")
    owner = learner(agent_repository=repository)
    owner(f"/evolve write app.py new\n\nwrite lib/新.py added\n\nrun {mischief}")
    digest, branch = owner("/exit"), f"tutor/{owner.child.id}"
    assert branch in digest
    assert "lib/新.py" in digest
    with owner.workspace.open("changes.diff") as file:
        assert {"-old", "+new", "+added"} <= set(file.read().decode().splitlines())
    assert git(repository, "show", f"{branch}:app.py") == "new"
    assert git(repository, "status", "--porcelain=2", "--branch") == before
    assert (repository / "app.py").read_text() == "the owner's unsaved work\n"
    assert git(repository, "ls-remote", "origin") == ""
    assert len(git(repository, "worktree", "list").splitlines()) == 1


def test_deleting_an_open_evolution_leaves_no_worktree(learner, repository):
    owner = learner(agent_repository=repository)
    owner("/evolve say hi")
    Conversations(owner.chat.services).delete(owner.child.id)
    assert owner.child is None
    assert len(git(repository, "worktree", "list").splitlines()) == 1


def test_evolution_needs_a_repository(learner, tmp_path):
    owner = learner(agent_repository=tmp_path / "nowhere")
    assert "must be a git repository" in owner("/evolve say hi")
    assert owner.child is None
