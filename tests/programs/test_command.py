"""`warplab run` and `%%cuda`, as they are called."""

import json

import pytest
from IPython.core.error import UsageError

from warplab import cli
from warplab.compiler.nvcc import toolkit
from warplab.programs import magic

PROGRAM = """#include <stdio.h>
#include <size.h>
__global__ void fill(int* x) { x[threadIdx.x] = 1; }
int main(int argc, char** argv) {
  int* x;
  cudaMalloc(&x, SIZE * sizeof(int));
  fill<<<1, THREADS>>>(x);
  printf("Zoë %s %s\\n", argv[1], argv[2]);
  cudaFree(x);
}"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers" / "size.h").write_text("#define SIZE 32\n")
    return tmp_path


def test_a_file_from_windows_with_options_arguments_and_a_report(nvcc, folder, capsys):
    (folder / "Übung 1.cu").write_text(PROGRAM, encoding="utf-16", newline="\r\n")
    call = [
        "run",
        "-DTHREADS=33",
        "Übung 1.cu",
        "-I",
        "my headers",
        "--json",
        "--report",
        "run.html",
        "--",
        "--json",
        "a b",
    ]
    assert cli.main(call) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["exit_code"], result["stdout"]) == (0, "Zoë --json a b\n")
    assert [(f["kind"], f["file"], f["line"]) for f in result["findings"]] == [("out-of-bounds", "Übung 1.cu", 3)]
    assert "x[32]" in (folder / "run.html").read_text()


def test_a_library_is_refused_by_name(nvcc, folder, capsys):
    (folder / "a.cpp").write_text("// a product\n#include <cutlass/gemm.h>\nint main() {}")
    assert cli.main(["run", "a.cpp"]) == 1
    assert "a.cpp:2: error (unsupported): cutlass/gemm.h is part of CUTLASS" in capsys.readouterr().err


def test_a_missing_file_of_the_program_is_named(nvcc, folder, capsys):
    (folder / "a.cpp").write_text("void helper();\nint main() {\n  helper();\n}")
    assert cli.main(["run", "a.cpp"]) == 1
    assert "a.cpp:3: error (compile): helper() is called, but no file defines it" in capsys.readouterr().err


def test_a_cell_counts_its_lines_as_the_editor_does(nvcc, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    magic.cuda("-I 'my headers'", PROGRAM)
    assert shown[0]["text/plain"].startswith('cell.cu:8: error (compile): identifier "THREADS" is undefined')
    with pytest.raises(UsageError, match="--fast"):
        magic.cuda("--fast", PROGRAM)


@pytest.mark.parametrize(
    "call, said",
    [
        ([], "name the program's source"),
        (["absent.cu"], "cannot read absent.cu"),
        (["a.cu", "100"], "arguments go after --"),
        (["a.cu", "-I", "nowhere"], "not a folder"),
        (["a.cu", "--report", "a.cu"], "takes an .html file"),
    ],
)
def test_a_bad_call_says_why(folder, capsys, call, said):
    (folder / "a.cu").write_text(PROGRAM)
    assert cli.main(["run", *call]) == 2
    assert said in capsys.readouterr().err


def test_a_missing_host_compiler_is_named(nvcc, folder, monkeypatch, capsys):
    (folder / "a.cu").write_text(PROGRAM)
    monkeypatch.setenv("PATH", str(folder))
    assert cli.main(["run", "a.cu"]) == 2
    assert toolkit.INSTALL_GXX in capsys.readouterr().err
