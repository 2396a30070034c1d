"""`warplab.load`, and the text that it gives the compiler."""

from pathlib import Path

import numpy as np
import pytest

import warplab
from warplab import KernelError, cp, trace
from warplab.compiler.loading import default_compiler
from warplab.compiler.source.host_code import host_parts, kernels_only

COURSES = Path(__file__).parent / "courses"

EXTENSION = r"""#include <torch/extension.h>
#include <c10/cuda/CUDAException.h>
#include <cfloat>
#include <limits>
#include <vector>
using namespace std;

#define CHECK_INPUT(x) TORCH_CHECK(x.is_cuda(), #x " must be on the GPU")
#define BOTH __host__ __device__
#define FILL(name, value) __global__ void name(float* out) { out[threadIdx.x] = value; }
static const int WIDTH = 4;
const int UNUSED = 5;
const std::string greeting = "}{";
int calls = 0;
enum class Mode { plain, doubled };
__constant__ float bias;

struct Timer { cudaEvent_t start; Timer() { cudaEventCreate(&start); } };
struct View {
  float* data;
  View(std::vector<float>& from) : data{from.data()} {}
  BOTH View(float* data) : data{data} {}
  void describe() const { std::cout << data; }
  __device__ float& operator[](int i) { return data[i]; }
};
constexpr int twice(int x) { return 2 * x; }
BOTH inline float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
float total(const std::vector<float>& values);

FILL(ones, 1)
namespace ops {
template <typename T, int N = twice(WIDTH)>
__global__ void __launch_bounds__(256) sum(const T* in, T* out) {
  T total = 0;
  for (uint32_t i = 0; i < N; ++i) total += in[i];
  *out = total + bias;
}
static __global__ void lowest(float* out, int n) {
  View view(out);
  view[0] = -FLT_MAX, view[1] = std::numeric_limits<float>::infinity();
  view[n] = (make_float2(1, 2) + make_float2(3, 4)).y + std::sqrt(4.0f) * (int)Mode::doubled + bias;
}
}  // namespace ops
__global__ void by_accessor(torch::PackedTensorAccessor32<float, 1> x) { x[0] = 0; }

torch::Tensor lowest(torch::Tensor x) {
  CHECK_INPUT(x);
#pragma unroll
  for (int i = 0; i < 1; ++i) ops::lowest<<<1, 1>>>(x.data_ptr<float>(), 2);
#ifdef DEBUG
  C10_CUDA_KERNEL_LAUNCH_CHECK();
#endif
  return x;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("lowest", &lowest); }
"""


def line_of(text):
    return EXTENSION[: EXTENSION.index(text)].count("\n") + 1


def test_a_pytorch_extension_gives_its_kernels_by_plain_name():
    out = cp.zeros(3, np.float32)
    warplab.load(EXTENSION).get_function("lowest")((1,), (1,), (out, np.int32(2)))
    assert out.get().tolist() == [np.finfo(np.float32).min, np.inf, 8]


@pytest.mark.parametrize("name, expected", [("sum<float, 3>", 3), ("ops::sum<float>", 28), ("sum<float, UNUSED>", 10)])
def test_a_template_is_found_with_its_arguments(name, expected):
    run = trace(warplab.load(EXTENSION).get_function(name), (1,), (1,), (cp.arange(8, dtype="f4"), cp.zeros(1, "f4")))
    assert run.outputs[1] == expected


def test_a_kernel_that_a_macro_makes_is_found():
    assert trace(warplab.load(EXTENSION).get_function("ones"), (1,), (2,), (cp.zeros(2, "f4"),)).outputs[0].sum() == 2


def test_findings_are_on_the_files_own_lines():
    run = trace(warplab.load(EXTENSION).get_function("lowest"), (1,), (1,), (cp.zeros(3, "f4"), np.int32(3)))
    assert [(each.kind, each.line) for each in run.findings] == [("out-of-bounds", line_of("view[n] ="))]


def test_kernels_that_are_named_at_the_start_share_variables():
    file = warplab.load(EXTENSION, name_expressions=["sum<float, 2>"])
    cp.ndarray((1,), np.float32, file.get_global("bias")).fill(100)
    out = cp.zeros(1, "f4")
    file.get_function("sum<float, 2>")((1,), (1,), (cp.ones(2, "f4"), out))
    assert out.get() == 102
    with pytest.raises(ValueError, match="name_expressions"):
        file.get_function("sum<float, 5>")


@pytest.mark.parametrize("name, said", [("sum", r"is a template.*sum<float, 256>"), ("lowst", "It has: ops::sum, ops")])
def test_a_wrong_name_is_explained(name, said):
    with pytest.raises(KernelError, match=said):
        warplab.load(EXTENSION).get_function(name)


def test_a_missing_file_is_not_taken_for_source():
    with pytest.raises(FileNotFoundError):
        warplab.load("no_such_file.cu")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_loads(tmp_path, encoding):
    (tmp_path / "k.cu").write_text(EXTENSION, encoding=encoding, newline="\r\n")
    assert "ops::lowest" in warplab.load(str(tmp_path / "k.cu")).kernels


@pytest.mark.parametrize("path", sorted(COURSES.rglob("*.cu")), ids=lambda path: path.stem)
def test_every_kernel_of_a_course_program_compiles(path):
    if path.stem == "samples_pitch" and default_compiler().name == "clang":
        pytest.skip("clang's prelude has no cudaPitchedPtr")
    templates = {"product": "product<16>", "for_each": None}
    file = warplab.load(path)
    assert len(file.kernels) == path.read_text().count("__global__")
    for name in filter(None, (templates.get(name, name) for name in file.kernels)):
        file.get_function(name).compile()


def test_a_kernel_file_is_left_as_it_is():
    source = "#include <cuda_fp16.h>\nstruct P { P() {} };\nint one() { return 1; }\n"
    source += 'extern "C" __global__ void k(int* x) { P p; *x = one(); }  // and a comment\n'
    assert (kernels_only(source).source, host_parts(source)) == (source, ([], []))


def test_all_the_host_code_is_named():
    headers, functions = host_parts(EXTENSION)
    assert [name for _, name in headers] == [
        "torch/extension.h",
        "c10/cuda/CUDAException.h",
        "cfloat",
        "limits",
        "vector",
    ]
    assert functions == [(line_of("torch::Tensor lowest"), "lowest"), (line_of("PYBIND11"), "PYBIND11_MODULE")]
