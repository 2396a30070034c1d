"""The set-up cell's choices. ci/colab runs it for real."""

import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from warplab.publishing import colab
from warplab.publishing.sources import ROOT, project

PINS = tomllib.loads((ROOT / "ci" / "colab.toml").read_text())


def image(name):
    pinned = dict(pin.split("==") for pin in [*PINS["common"], *PINS["images"][name]])
    return {"packaging": "26.0", "pygments": "2.19.2", "cuda-pathfinder": "1.3.5", **pinned}


@pytest.mark.parametrize("name", ["cuda12", "cuda13"])
def test_a_gpu_image_gets_nothing_of_cuda(name):
    assert [Requirement(text).name for text in colab.missing_requirements(image(name))] == ["resvg-py"]


def test_the_cpu_image_gets_the_compiler_that_made_the_book():
    assert {"cuda-bindings==13.*", "nvidia-cuda-nvrtc==13.0.*"} <= set(colab.missing_requirements(image("cpu")))


def test_missing_headers_follow_the_compiler_that_is_there():
    installed = {**image("cpu"), "cupy-cuda12x": "14.0.1", "nvidia-cuda-nvrtc-cu12": "12.9.86"}
    missing = colab.missing_requirements(installed)
    assert {"cuda-bindings==12.*", "nvidia-cuda-cccl-cu12==12.9.*"} <= set(missing)
    assert not any("13" in text or "nvrtc" in text for text in missing)


def test_of_two_compilers_the_newer_gets_its_headers():
    missing = colab.missing_requirements({**image("cuda12"), "nvidia-cuda-nvrtc": "13.5.1"})
    assert "nvidia-cuda-runtime==13.5.*" in missing
    assert not any("bindings" in text for text in missing)


@pytest.mark.parametrize("name", PINS["images"])
def test_the_package_accepts_what_colab_has_but_for_chardet(name):
    installed = image(name)
    requirements = [Requirement(text) for text in project()["project"]["dependencies"]]
    assert [r for r in requirements if r.name in installed and installed[r.name] not in r.specifier] == [
        Requirement("chardet>=7.7")
    ]


@pytest.fixture
def pip_calls(monkeypatch):
    calls = []

    def run(command, **options):
        calls.append(Path(command[command.index("--constraint") + 1]).read_text().split())
        return subprocess.CompletedProcess(command, len(calls) > 1, "", "no network")

    monkeypatch.setattr(colab, "installed_versions", lambda: {**image("cpu"), "distro-info": "1.1build1"})
    monkeypatch.setattr(colab.subprocess, "run", run)
    monkeypatch.setattr(colab.shutil, "which", lambda name: None)
    return calls


def test_pip_may_replace_only_chardet_and_a_cpu_runtime_hears_of_the_gpu(pip_calls, capsys):
    colab.finish_setup()
    assert set(pip_calls[0]) == {f"{name}=={release}" for name, release in image("cpu").items() if name != "chardet"}
    assert "Change runtime type" in capsys.readouterr().out


def test_a_failure_of_pip_says_how_to_try_again(pip_calls):
    colab.finish_setup()
    with pytest.raises(RuntimeError, match=r"(?s)%pip install .*no network"):
        colab.finish_setup()


def test_an_old_chardet_that_was_imported_already_is_forgotten(pip_calls, monkeypatch):
    monkeypatch.setitem(colab.sys.modules, "chardet", "the old one")
    colab.finish_setup()
    assert "chardet" not in colab.sys.modules
