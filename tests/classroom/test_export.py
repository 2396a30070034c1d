"""The exported scripts, run in each platform's documented layout. Dependencies are borrowed, to need no network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import yaml

from warplab.classroom import export
from warplab.classroom.assignment import load_assignment
from warplab.classroom.pins import pins_for
from warplab.publishing.wheel import wheel_name

WEEK = Path(__file__).parent / "fixtures" / "format-1.toml"
SUM, RELU = (task.exercise.solution for task in load_assignment(WEEK).tasks)
OFFLINE = {"PIP_COMPILE": "0", "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}


def run(command, folder, **settings):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", **settings}
    environment.pop("PYTHONPATH", None)
    return subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def autograder(tmp_path_factory, warplab):
    """Gradescope unpacks the zip in /autograder/source, runs setup.sh, and copies run_autograder one folder up."""
    root = tmp_path_factory.mktemp("autograder")
    path = json.loads(warplab("export", "gradescope", WEEK, "-o", root / "export", "--json").out)["path"]
    with zipfile.ZipFile(path) as archive:
        archive.extractall(root / "source")
    result = run("bash source/setup.sh", root, **OFFLINE)
    assert result.returncode == 0, result.stdout + result.stderr
    packages, borrowed = next(root.glob("venv/lib/*/site-packages")), Path(sysconfig.get_path("purelib"))
    assert (packages / "warplab" / "cli.py").is_file()
    (packages / "dependencies.pth").write_text(str(borrowed))
    (packages / "nvidia").symlink_to(borrowed / "nvidia")
    shutil.copy(root / "source" / "run_autograder", root)
    return root


@pytest.fixture
def results_for(autograder, make, tmp_path):
    def grade(files):
        shutil.rmtree(autograder / "submission", ignore_errors=True)
        make.folder(autograder / "submission", files)
        result = run(f"bash {autograder}/run_autograder", tmp_path)
        assert result.returncode == 0, result.stderr
        return json.loads((autograder / "results" / "results.json").read_text())

    return grade


def test_gradescope_gets_the_same_points_and_no_hidden_launch(results_for, make):
    # It is racy in the assignment's hidden launch alone.
    racy = SUM.replace("__syncthreads();  // this level is done", "if (n % 97 != 1 || n < 700) __syncthreads();")
    results = results_for({"w.ipynb": make.notebook(f"%%exercise block-sum\n{racy}", f"%%exercise format-1\n{RELU}")})
    assert results["score"] == 6.5
    marks = [(test["score"], test["max_score"], test["status"]) for test in results["tests"]]
    assert marks == [(4, 6, "failed"), (2.5, 2.5, "passed")]
    assert "race" in results["tests"][0]["output"] and "777" not in json.dumps(results)


def test_gradescope_tells_a_student_that_a_file_was_unreadable(results_for):
    results = results_for({"w.ipynb": "{"})
    assert "w.ipynb is cut short" in results["output"] and "submit again" in results["output"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory, warplab):
    folder = tmp_path_factory.mktemp("repository")
    assert warplab("export", "github", WEEK, "-o", folder).status == 0
    return folder


def test_the_github_template_holds_public_launches_only(repository):
    assignment = json.loads((repository / ".github/warplab/assignment.json").read_text())["assignment"]
    assert assignment["seed"] == 0
    for exercise in (task["exercise"]["exercise"] for task in assignment["tasks"]):
        assert (exercise["hidden"], exercise["solution"], exercise["samples"]) == ([], "", [])


def test_the_workflows_commands_pass_a_right_answer_and_fail_a_starter(repository):
    workflow = yaml.safe_load((repository / ".github/workflows/classroom.yml").read_text())
    *_, install, first, second, reporter = workflow["jobs"]["run-autograding-tests"]["steps"]
    named = [word for word in install["run"].split() if word.startswith(".github/")]
    assert named[-1].endswith(wheel_name()) and all((repository / name).is_file() for name in named)
    assert reporter["with"]["runners"] == f"{first['id']},{second['id']}"
    assert reporter["env"]["EXERCISE2_RESULTS"] == "${{ steps.exercise2.outputs.result }}"
    (repository / "format-1.cu").write_text(RELU)
    assert [run(step["with"]["command"], repository).returncode for step in (first, second)] == [1, 0]


def test_an_export_does_not_overwrite_a_repository(repository, warplab):
    result = warplab("export", "github", WEEK, "-o", repository)
    assert result.status == 2 and "is not empty" in result.err


def test_the_grader_action_gets_whole_numbers_in_the_same_proportions(repository):
    workflow = yaml.safe_load((repository / ".github/workflows/classroom.yml").read_text())
    steps = workflow["jobs"]["run-autograding-tests"]["steps"]
    assert [step["with"]["max-score"] for step in steps if "max-score" in step.get("with", {})] == [60, 25]
    assert "10 times the points" in (repository / "README.md").read_text()


def test_the_plain_template_is_the_same_but_for_a_workflow_without_classroom(repository, tmp_path, warplab, snapshot):
    assert warplab("export", "template", WEEK, "-o", tmp_path).status == 0
    workflow = Path(".github/workflows/check.yml")
    assert snapshot(tmp_path).keys() - snapshot(repository).keys() == {workflow}
    steps = yaml.safe_load((tmp_path / workflow).read_text())["jobs"]["check"]["steps"]
    assert [step["uses"] for step in steps if "uses" in step] == ["actions/checkout@v6", "actions/setup-python@v6"]
    assert "Classroom" not in (tmp_path / "README.md").read_text()
    (tmp_path / "block-sum.cu").write_text(SUM)
    assert [run(step["run"], tmp_path).returncode for step in steps[-2:]] == [0, 1]


CUDA_13 = {"cuda-bindings": "13.0.3", "nvidia-cuda-nvrtc": "13.0.88", "nvidia-cuda-cccl": "13.0.85"}
CUDA_12 = {"cuda-bindings": "12.9.1", "nvidia-cuda-nvrtc-cu12": "12.8.93"}


@pytest.mark.parametrize(
    ("compiler", "installed", "pinned"),
    [
        ("nvrtc 13.0", CUDA_13, ["cuda-bindings==13.0.3", "nvidia-cuda-nvrtc==13.0.88", "nvidia-cuda-cccl==13.0.85"]),
        ("nvrtc 13.0", CUDA_13 | CUDA_12, ["nvidia-cuda-nvrtc==13.0.88"]),
        ("nvrtc 12.8", CUDA_12, ["nvidia-cuda-nvrtc-cu12==12.8.93", "nvidia-cuda-cccl-cu12==12.8.*"]),
        ("nvrtc 12.9", CUDA_12, ["cuda-bindings==12.9.1", "nvidia-cuda-nvrtc-cu12==12.9.*"]),
        ("clang 22.1", {"ziglang": "0.17.1", **CUDA_13}, ["ziglang==0.17.1"]),
    ],
)
def test_the_compiler_that_is_in_use_is_pinned(compiler, installed, pinned):
    assert set(pinned) <= set(pins_for(*compiler.split(), installed).constraints)


@pytest.mark.parametrize("script", ["setup.sh", "check.yml", "classroom.yml"])
def test_an_export_from_cuda_12_installs_its_nvrtc_and_then_removes_the_newer(script):
    text = export._script(script, pins_for("nvrtc", "12.8", CUDA_12), tasks=[], folder="support", scale=1).decode()
    install, removal = (line.split() for line in text.splitlines() if "-m pip" in line)
    assert {"install", "nvidia-cuda-nvrtc-cu12"} <= set(install) and {"uninstall", "nvidia-cuda-nvrtc"} <= set(removal)
