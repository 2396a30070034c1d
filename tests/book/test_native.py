"""The whole programs of "From CuPy to CUDA C++", each of which checks its own results."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import pytest

NATIVE = Path(__file__).parents[2] / "book" / "native"
PROGRAMS = sorted(path.stem for path in NATIVE.glob("*.cu"))
# Managed memory can hang a shared GPU.
ONLY_COMPILED = {"unified"}


def find_nvcc():
    """A toolkit's, or else the wheel's that requirements-dev.txt names."""
    return shutil.which("nvcc") or metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13/bin/nvcc")


def nvcc(name, output, *flags):
    command = [find_nvcc(), "-std=c++17", "--Werror", "all-warnings", *flags, NATIVE / f"{name}.cu", "-o", output]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return output


@pytest.fixture(scope="module")
def executables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("native")
    with ThreadPoolExecutor() as pool:
        built = pool.map(lambda name: nvcc(name, folder / name, "-arch=native"), PROGRAMS)
        return dict(zip(PROGRAMS, built, strict=True))


@pytest.mark.gpu
@pytest.mark.parametrize("name", sorted(set(PROGRAMS) - ONLY_COMPILED))
def test_program_finds_its_own_results_right(name, executables):
    result = subprocess.run([executables[name]], capture_output=True, text=True, timeout=60)
    print(result.stdout)
    assert result.returncode == 0, result.stderr
    assert "elements are right" in result.stdout


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_compiles_for_a_t4(name, tmp_path):
    assert nvcc(name, tmp_path / "program.o", "-arch=sm_75", "-c").stat().st_size > 0


def test_no_program_that_is_run_uses_managed_memory():
    assert {path.stem for path in NATIVE.iterdir() if "Managed" in path.read_text()} == ONLY_COMPILED


def test_the_page_shows_every_file():
    page = (NATIVE.parent / "cuda_cpp.md").read_text()
    assert [path.name for path in NATIVE.iterdir() if f"{{literalinclude}} native/{path.name}" not in page] == []
