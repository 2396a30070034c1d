import numpy as np
import pytest

from warplab.analysis.binding.arguments import bind
from warplab.findings import KernelError

from .memory import kernel_of

SOURCE = """extern "C" __global__ void plain(int* a) {}
extern "C" __global__ void __launch_bounds__(128) bounded(int* a) {}
extern "C" __global__ void tiled(int* a) { __shared__ int s[8192]; s[a[0]] = 1; a[0] = s[1]; }
extern "C" __global__ void huge(int* a) {
  __shared__ int s[12289]; s[a[0]] = 1; a[0] = s[1];
}"""


def launch(grid=(1,), block=(1,), shared_mem=0, name="plain", opt_in=None, source=SOURCE):
    return bind(kernel_of(source, name, opt_in), grid, block, (None,), shared_mem)


@pytest.mark.parametrize(
    "good",
    [
        {"grid": (2**31 - 1, 65535, 65535)},
        {"grid": (np.int64(3),), "block": (1024,)},
        {"block": (4, 4, 64)},
        {"block": (128,), "name": "bounded"},
        {"shared_mem": 49152},
        {"shared_mem": 16384, "name": "tiled"},
        {"shared_mem": 65536, "opt_in": 65536},
    ],
)
def test_launches_at_the_limits_are_accepted(good):
    assert launch(**good).warnings == ()


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        ({"grid": 4}, "(4,)"),
        ({"block": [32]}, "tuple"),
        ({"grid": (1000 / 256,)}, "//"),
        ({"grid": (np.ceil(3.9),)}, "float"),
        ({"grid": ()}, "one, two or three"),
        ({"block": (1, 1, 1, 1)}, "one, two or three"),
        ({"grid": (-1,)}, "at least 1"),
        ({"block": (0,)}, "at least 1"),
        ({"block": (1025,)}, "at most 1024"),
        ({"grid": (256,), "block": (3907,)}, "swapped"),
        ({"block": (64, 64)}, "product"),
        ({"block": (1, 1, 65)}, "64"),
        ({"grid": (1, 65536)}, "65535"),
        ({"grid": (2**31,)}, "2147483647"),
        ({"block": (129,), "name": "bounded"}, "__launch_bounds__"),
        ({"shared_mem": 49153}, "max_dynamic_shared_size_bytes"),
        ({"shared_mem": 16385, "name": "tiled"}, "32768 static"),
        ({"shared_mem": 65537, "opt_in": 65536}, "Raise it"),
        ({"shared_mem": 2**20, "opt_in": 2**20}, "more than a block can have"),
        ({"shared_mem": -1}, "whole number"),
        ({"shared_mem": 128.0}, "whole number"),
    ],
)
def test_launches_that_a_gpu_refuses_are_explained(bad, says):
    with pytest.raises(KernelError) as caught:
        launch(**bad)
    (finding,) = caught.value.findings
    assert (finding.kind, finding.severity) == ("launch", "error") and says in finding.message, finding


def test_an_empty_grid_runs_one_block_as_in_cupy():
    bound = launch(grid=(0, 2))
    assert bound.launch.grid == (1, 2, 1)
    assert [(finding.kind, finding.severity) for finding in bound.warnings] == [("launch", "warning")]


@pytest.mark.parametrize(
    ("name", "extra", "line", "says"),
    [("huge", "", 5, "48 KB"), ("plain", "\n__constant__ float table[16385];", 7, "64 KB")],
)
def test_what_the_assembler_would_refuse_is_a_compile_error(name, extra, line, says):
    with pytest.raises(KernelError) as caught:
        launch(name=name, source=SOURCE + extra)
    (finding,) = caught.value.findings
    assert (finding.kind, finding.line) == ("compile", line) and says in finding.message
