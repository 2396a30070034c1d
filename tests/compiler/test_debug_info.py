import re

import numpy as np
import pytest

from warplab.compiler.loading import load_module
from warplab.compiler.source.probes import with_probes
from warplab.findings import KernelError

from .builds import compile_cuda


def shapes(module):
    return sorted((v.name, v.element.name, v.shape) for v in module.variables.values())


def test_parameters_are_seen_through_typedefs_and_macros():
    module = load_module("""#include <cuda_fp16.h>
typedef float real;
#define INPUT(name) const real* __restrict__ name
struct Node { char tag; double weight[2]; Node* next; };
enum class Mode : unsigned char { A };
extern "C" __global__ void k(INPUT(a), float4* b,
                             __half* h, Node node, size_t n, bool flag, Mode mode, void* raw, int) {}""")
    signature = module.signature("k")
    a, b, h, node, n, flag, mode, raw, unnamed = signature.parameters
    assert (a.name, a.line, a.type.name, a.type.target.dtype) == ("a", 6, "const real*", np.float32)
    assert a.type.target.const and not b.type.target.const
    assert (b.type.target.size, b.type.target.numbers()) == (16, {np.dtype(np.float32)})
    assert (h.line, h.type.target.dtype) == (7, np.float16)
    assert [(m.name, m.offset) for m in node.type.members] == [("tag", 0), ("weight", 8), ("next", 24)]
    assert [p.type.dtype for p in (n, flag, mode, unnamed)] == [np.uint64, np.bool_, np.uint8, np.int32]
    assert raw.type.target.numbers() == set() and unnamed.name == ""
    assert [p.type.size for p in signature.parameters] == [p.size for p in module.optimised.kernels["k"].params]


def test_each_instance_of_a_template_has_its_own_types():
    module = load_module(
        """template <class T, int N> __global__ void k(T* a) {
             __shared__ T tile[N][N + 1];
             tile[0][threadIdx.x] = a[0];
             a[1] = tile[1][1];
           }""",
        name_expressions=["k<float, 4>", "k<int, 4>"],
    )
    for name, dtype in (("k<float, 4>", np.float32), ("k<int, 4>", np.int32)):
        signature = module.signature(name)
        assert signature.parameters[0].type.target.dtype == dtype
        ((tile, _),) = module.debug.shared_layout(signature.entry)
        assert (module.variables[tile.name].element.dtype, module.variables[tile.name].shape) == (dtype, (4, 5))
        assert module.signature(signature.entry) == signature


VARIABLES = """#define SIDE (1 << 3)
__constant__ float weights[3][2];
namespace stats { __device__ int count; }
__shared__ short outside[5];
static __device__ __forceinline__ float helper(int i) { __shared__ double inner[7]; inner[i] = i; return inner[1]; }
extern "C" {
__global__ void k(float* a, int i) {
  __shared__ __align__(16) float tile[SIDE][SIDE + 1], edge[2] __attribute__((aligned(8)));
  volatile __shared__ int total;  // __shared__ int commented;
  __shared__ struct { int x; float y; } pair;
  extern __shared__ float4 spare[];
  tile[i][i] = edge[i] = total = pair.x = outside[i] = stats::count;
  { __shared__ char tile[3]; tile[i] = 1; a[1] = tile[1]; }
  a[0] = tile[1][1] + edge[1] + total + pair.y + spare[i].x + weights[i][0] + helper(i) + outside[1];
}
}"""


def test_variables_have_their_names_elements_and_shapes():
    module = load_module(VARIABLES)
    assert [shape for shape in shapes(module) if shape[0] != "pair"] == [
        ("count", "int", ()),
        ("edge", "float", (2,)),
        ("inner", "double", (7,)),
        ("outside", "short", (5,)),
        ("spare", "float4", (0,)),
        ("tile", "char", (3,)),
        ("tile", "float", (8, 9)),
        ("total", "int", ()),
        ("weights", "float", (3, 2)),
    ]
    assert all(module.debug.variables[symbol].size == v.size for symbol, v in module.variables.items())
    assert module.symbol("weights") == "weights"
    with pytest.raises(KernelError, match="It has: weights"):
        module.symbol("wieghts")


def test_probes_change_no_instruction():
    def instructions(source):
        without_labels = re.sub(r"\$L__\w+", "", compile_cuda(source, debug=True).ptx)
        return re.findall(r"(?m)^\t[a-z@].*;$", without_labels)

    assert with_probes(VARIABLES) != VARIABLES
    assert instructions(with_probes(VARIABLES)) == instructions(VARIABLES)


def test_a_probe_that_does_not_compile_costs_only_its_description():
    module = load_module("""#define NAME(x) x
extern "C" __global__ void k(int* a) { __shared__ int NAME(s)[2]; s[a[0]] = 1; a[0] = s[1]; }""")
    assert module.signature("k").parameters[0].name == "a"
    assert module.variables == {}


def test_local_arrays_lie_apart_within_their_depot():
    module = load_module("""extern "C" __global__ void k(float* a, int i) {
      float wide[2][3]; char narrow[5];
      wide[i][i] = narrow[i] = 1;
      a[0] = wide[0][1] + narrow[1];
    }""")
    ((depot, arrays),) = module.debug.local_arrays.items()
    assert sorted((name, size, item) for name, _, size, item in arrays) == [("narrow", 5, 1), ("wide", 24, 4)]
    (_, first, first_size, _), (_, second, second_size, _) = arrays
    assert first + first_size <= second <= module.debug.kernels["k"].body.locals[depot][1] - second_size


def test_cub_and_cooperative_groups_compile_when_untrusted():
    module = load_module(
        """#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
extern "C" __global__ void k(float* a) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  a[0] = Reduce(storage).Sum(a[cooperative_groups::this_thread_block().thread_rank()]);
}""",
        untrusted=True,
    )
    assert [variable.name for variable in module.variables.values()] == ["storage"]
    assert module.warnings == ()


def test_equal_sources_share_a_module():
    assert load_module("int a;\r\n") is load_module("int a;\n") is not load_module("int a;\n", untrusted=True)
