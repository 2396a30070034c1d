"""ci/publish, against a repository in a temporary folder, and the workflows that call it."""

import re
import shutil
import subprocess

import pytest
import yaml

from warplab.publishing.sources import ROOT

WORKFLOWS = {path.stem: yaml.safe_load(path.read_text()) for path in (ROOT / ".github" / "workflows").iterdir()}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments], capture_output=True, text=True, check=True
    ).stdout


@pytest.fixture
def clone(tmp_path):
    git(tmp_path, "init", "--bare", "origin")
    git(tmp_path, "clone", "origin", "clone")
    (tmp_path / "clone" / "ci").mkdir()
    shutil.copy(ROOT / "ci" / "publish", tmp_path / "clone" / "ci")
    shutil.copy(ROOT / ".gitignore", tmp_path / "clone")
    git(tmp_path / "clone", "add", ".")
    git(tmp_path / "clone", "commit", "-m", "Begin")
    return tmp_path / "clone"


def publish(clone, *names):
    shutil.rmtree(clone / "_build", ignore_errors=True)
    for name in names:
        path = clone / "_build" / "html" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return subprocess.run([clone / "ci" / "publish"], capture_output=True, text=True)


def published(clone):
    return set(git(clone.parent / "origin", "ls-tree", "-r", "--name-only", "gh-pages").split())


def test_earlier_wheels_stay_and_earlier_pages_go(clone):
    publish(clone, "index.html", "old.html", "CNAME", "wheels/aa/w.whl")
    publish(clone, "index.html", ".nojekyll", "wheels/bb/w.whl")
    assert published(clone) == {"index.html", ".nojekyll", "CNAME", "wheels/aa/w.whl", "wheels/bb/w.whl"}
    assert "up to date" in publish(clone, "index.html", ".nojekyll", "wheels/bb/w.whl").stdout
    assert git(clone, "status", "--porcelain") == ""


def commits(clone):
    return int(git(clone.parent / "origin", "rev-list", "--count", "gh-pages"))


def test_the_branch_never_holds_two_engines(clone):
    clang, newer_clang = (f"_static/live/engine/llvm.core.wasm-{name}.bin" for name in "ab")
    publish(clone, "index.html", "wheels/aa/w.whl", clang, "_static/live/engine/warplab.tar-a.bin")
    publish(clone, "index.html", "new.html", clang, "_static/live/engine/warplab.tar-b.bin")
    assert commits(clone) == 2
    publish(clone, "index.html", newer_clang)
    assert commits(clone) == 1
    assert published(clone) == {"index.html", "wheels/aa/w.whl", newer_clang}


def test_a_site_that_cannot_run_kernels_is_published_with_a_warning(clone):
    assert "ci/live add" in publish(clone, "index.html").stderr
    assert published(clone) == {"index.html"}


def test_nothing_is_published_without_a_site_or_a_remote(clone):
    assert "no site to publish" in publish(clone).stderr
    git(clone, "remote", "set-url", "origin", str(clone.parent / "nowhere"))
    assert publish(clone, "index.html").returncode != 0


def test_workflows_only_call_the_ci_scripts():
    jobs = [job for workflow in WORKFLOWS.values() for job in workflow["jobs"].values()]
    commands = [step["run"] for job in jobs for step in job["steps"] if "run" in step]
    assert commands
    assert all(re.fullmatch(r"\./ci/[\w-]+( [\w-]+)*", command) for command in commands)


def test_only_a_push_to_main_reaches_a_self_hosted_runner():
    hosting = [w for w in WORKFLOWS.values() if any("self-hosted" in job["runs-on"] for job in w["jobs"].values())]
    assert [workflow[True] for workflow in hosting] == [{"push": {"branches": ["main"]}}]  # YAML reads `on` as True
