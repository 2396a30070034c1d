import json
import os
import shlex
import subprocess
import sys

import pytest

from warplab.doctor import Installation, chosen_device, describe, diagnose


def gpu_machine(**facts):
    sound = {"driver_cuda": 12080, "cupy": {"cupy-cuda12x": "14.0.1"}, "nvrtc": (12, 8), "capability": 7.5}
    return Installation("linux", **{**sound, **facts})


def doctor(*arguments, **environment):
    command = [sys.executable, "-m", "warplab", "doctor", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})


@pytest.mark.parametrize(
    ("facts", "problem", "remedy"),
    [
        ({"cupy": {}, "cupy_error": "no module"}, "CuPy is not installed", "install 'cupy-cuda12x[ctk]'"),
        ({"cupy": {}, "cupy_error": "no module", "driver_cuda": 13000}, "not installed", "'cupy-cuda13x[ctk]'"),
        ({"cupy": {}, "cupy_error": "no", "driver_cuda": 13000, "capability": 7.0}, "not installed", "cuda12x[ctk]"),
        ({"cupy": {"cupy-cuda12x": "14", "cupy": "13"}}, "More than one", "uninstall --yes cupy cupy-cuda12x &&"),
        ({"cupy": {"cupy-cuda13x": "14"}, "cupy_error": "old driver"}, "built for CUDA 13", "'cupy-cuda12x[ctk]'"),
        ({"cupy": {"cupy-cuda11x": "13"}}, "built for CUDA 11", "uninstall --yes cupy-cuda11x &&"),
        ({"cupy_error": "libnvrtc is missing"}, "libnvrtc is missing", "'cupy-cuda12x[ctk]'"),
        ({"missing_headers": ["cuda_fp16.h"]}, "cuda_fp16.h", "'nvidia-cuda-runtime-cu12==12.8.*'"),
        ({"nvrtc": None}, "NVRTC 12.8 or later", "'nvidia-cuda-nvrtc-cu12==12.8.*'"),
        ({"driver_cuda": 11080}, "too old", "WARPLAB_DEVICE=cpu"),
        ({"driver_cuda": None, "setting": "gpu"}, "no NVIDIA GPU", "unset WARPLAB_DEVICE"),
    ],
)
def test_each_fault_has_one_command(facts, problem, remedy):
    [fault] = diagnose(gpu_machine(**facts))
    assert problem in fault.problem
    assert remedy in fault.remedy


@pytest.mark.parametrize(
    "facts",
    [{"cupy": {}, "cupy_error": "no module"}, {"cupy_error": "PTX is too new", "nvrtc": (13, 0)}, {"nvrtc": None}],
)
def test_a_remedy_for_cuda_12_leaves_no_nvrtc_13_for_cupy_to_load(facts):
    [fault] = diagnose(gpu_machine(**facts))
    *_, removal, install = map(shlex.split, fault.remedy.split(" && "))
    assert {"uninstall", "nvidia-cuda-nvrtc", "nvidia-cuda-runtime", "nvidia-cuda-cccl"} <= set(removal)
    assert {"install", "cuda-bindings==12.*", "nvidia-cuda-nvrtc-cu12==12.8.*"} <= set(install)


@pytest.mark.parametrize(
    ("machine", "device"),
    [
        (gpu_machine(), "gpu"),
        (gpu_machine(driver_cuda=13000), "gpu"),
        (gpu_machine(setting="cpu", cupy={}, cupy_error="no module"), "simulator"),
        (Installation("linux", nvrtc=(13, 0)), "simulator"),
        (Installation("linux", clang="22.1"), "simulator"),
    ],
)
def test_a_sound_machine_has_no_fault(machine, device):
    assert (list(diagnose(machine)), chosen_device(machine)) == ([], device)


def test_a_mac_with_clang_is_well_and_is_told_what_needs_colab():
    mac = Installation("darwin", clang="22.1")
    report = describe(mac, list(diagnose(mac)))
    assert all(words in report for words in ("clang 22.1", "simulator", "Colab", "All is well."))


@pytest.mark.parametrize(
    ("machine", "remedy"),
    [
        (Installation("darwin"), "install 'ziglang"),
        (Installation("darwin", compiler_setting="nvrtc"), "unset WARPLAB_COMPILER"),
        (Installation("linux", nvrtc=(13, 0), compiler_setting="clang"), "install 'ziglang"),
        (Installation("linux", nvrtc=(13, 0), compiler_setting="gcc"), "unset WARPLAB_COMPILER"),
        (Installation("linux"), "nvidia-cuda-nvrtc==13"),
        (gpu_machine(nvrtc=None, clang="22.1"), "nvidia-cuda-nvrtc-cu12"),
    ],
)
def test_a_missing_compiler_has_one_command(machine, remedy):
    [fault] = diagnose(machine)
    assert remedy in fault.remedy


def test_what_whole_programs_lack_is_named_and_is_no_fault():
    machine = Installation("linux", nvrtc=(13, 0), whole_programs_lack=[("There is no g++.", "apt install g++")])
    report = describe(machine, list(diagnose(machine)))
    assert "apt install g++" in report and report.endswith("All is well.")


def test_this_machine_is_examined():
    result = doctor("--json", WARPLAB_DEVICE="cpu")
    report = json.loads(result.stdout)
    assert (result.returncode, report["device"], report["missing_headers"]) == (0, "simulator", [])
    assert report["nvrtc"] >= [12, 8]


def test_a_machine_without_nvrtc_is_told_what_to_install(tmp_path):
    (tmp_path / "cuda").mkdir()
    (tmp_path / "cuda" / "__init__.py").touch()  # hides the real bindings
    result = doctor(WARPLAB_DEVICE="cpu", WARPLAB_COMPILER="nvrtc", PYTHONPATH=str(tmp_path))
    assert result.returncode == 1
    assert "pip install 'cuda-bindings==13.*'" in result.stdout


@pytest.mark.gpu
def test_a_card_is_found():
    report = json.loads(doctor("--json", WARPLAB_DEVICE="gpu").stdout)
    assert (report["device"], report["faults"]) == ("gpu", [])
    assert report["gpus"]
    assert report["capability"] >= 5
