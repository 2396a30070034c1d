"""Mistakes of indices, sizes and types. Each repair does what the words in `says` tell the reader to do."""

# ruff: noqa: C408, E501
import numpy as np

from .detector_cases import case, floats, zeros

A_OUT, OUT_N = "const float* a, float* out", "float* out, int n"
INDEX = "\n  int i = blockIdx.x * blockDim.x + t;"
TILE = """
  __shared__ float tile[8][8];
  int y = threadIdx.y;
  tile[y][t] = a[y * 8 + t];
  __syncthreads();"""
MANY_REGISTERS = """
  float r[96];
  #pragma unroll
  for (int j = 0; j < 96; ++j) r[j] = a[j * blockDim.x + t];
  for (int s = 0; s < rounds; ++s) {
    #pragma unroll
    for (int j = 0; j < 96; ++j) r[j] = r[j] * w[s] + r[(j + 1) % 96];
  }
  #pragma unroll
  for (int j = 0; j < 96; ++j) a[j * blockDim.x + t] = r[j];"""


def row(says, body, parameters=A_OUT, args=None, block=(8, 8), **rest):
    return case("out-of-bounds", says, parameters, body, args or (floats(64), floats(64)), block=block, **rest)


def short(says, body, args, grid, needed, parameters=OUT_N, block=32, **rest):
    return case("launch", says, parameters, body, args, needed, block, wrong=dict(grid=grid), may_warn=True, **rest)


def negative(says, body, parameters=A_OUT, args=None, **rest):
    return case("out-of-bounds", says, parameters, body, args or (floats(64), floats(64)), never=["left"], **rest)


def retyped(says, parameters, body, wrong, right, **rest):
    return case(
        "argument", says, parameters, body, (right,), block=8, wrong=dict(args=(wrong,)), never=["astype"], **rest
    )


registers = case("launch", ["registers", "blocks of at most 256"], "float* a, const float* w, int rounds", MANY_REGISTERS, (floats(96 * 1024), floats(2), 2), block=256, wrong=dict(block=(1024,)), nvrtc_only=True, fixed_launch="__launch_bounds__(1024)")  # fmt: skip
PIXELS = np.arange(32, dtype=np.uint8)

CASES = {
    "past_the_row": row(["tile", "index of 8", "below 8"], TILE + """
  if (y < 7) out[y * 8 + t] = tile[y + 1][t] + @[tile[y][t + 1]|(t + 1 < 8 ? tile[y][t + 1] : 0)]@; // here"""),
    "before_the_row_and_the_array": row(["tile", "index of -1", "at least 0"], TILE + """
  @[|if (t - 1 >= 0)]@ out[y * 8 + t] = tile[y][t - 1]; // here"""),
    "before_the_row_unsigned": row(["index of -1"], TILE + """
  if (y > 0 @[|&& t > 0]@) out[y * 8 + t] = tile[y][threadIdx.x - 1]; // here"""),
    "axes_of_a_tile_swapped": row(["a row of tile has 4 elements", "large enough"], """
  __shared__ float tile@[[16][4]|[4][16]]@;
  if (threadIdx.y == 0) tile[threadIdx.y][t] = a[t]; // here
  __syncthreads();
  out[threadIdx.y * 16 + t] = tile[0][0];""", block=(16, 4)),
    "a_constant_past_the_row": row(["index of 8"], TILE + """
  if (y < 7) out[y * 8 + t] = tile[y][@[WIDTH|WIDTH - 1]@]; // here""", prelude="#define WIDTH 8\n", only=False),
    "past_the_row_in_a_macro": row(["tile"], TILE + """
  if (y < 7 @[|&& t < 7]@) out[y * 8 + t] = AT(y, t + 1); // here""", prelude="#define AT(i, j) tile[i][j]\n"),
    "past_the_row_in_a_statement_of_two_lines": row(["tile"], TILE + """
  if (y < 7 @[|&& t < 7]@) // here
    out[y * 8 + t] = tile[y][t] + // here
                     tile[y][t + 1]; // here"""),
    "past_the_row_of_a_parameter": row(["m a last index of 8"], TILE + """
  if (y < 7 @[|&& t < 7]@) out[y * 8 + t] = at(tile, y, t + 1);""",
        prelude="__device__ float at(float m[][8], int y, int x) { return m[y][x]; } // here\n"),
    "past_the_row_of_a_local_array": row(["sums", "3 elements"], """
  float sums[4][3] = {};
  for (int r = 0; r < 3; ++r) for (int c = 0; c @[<=|<]@ 3; ++c) sums[r][c] += a[t]; // here
  out[t] = sums[1][0];""", block=32),
    "past_a_constant_row": row(["weights", "3 elements"], """
  out[t] = a[t] * weights[1][t % @[4|3]@]; // here""", block=32, prelude="__constant__ float weights[3][3];\n"),
    "past_the_middle_axis": row(["stage", "4 rows"], """
  __shared__ char stage[2][4][8];
  int y = threadIdx.y;
  if (y < @[5|4]@) stage[blockIdx.x][y][t] = 1; // here
  if (y + t == 0) *out = stage[0][0][0];"""),
    "past_the_row_in_an_atomic": row(["bins", "16 elements"], """
  __shared__ int bins[3][16];
  if (t < 48) bins[t / 16][t % 16] = 0;
  __syncthreads();
  atomicAdd(&bins[t / 32][t % @[17|16]@], 1); // here""", block=64),
    "past_the_row_in_a_struct": row(["s.cells"], """
  __shared__ Board s;
  if (threadIdx.y == 1) s.cells[threadIdx.y][t + @[1|0]@] = a[t]; // here
  if (threadIdx.y == 1 && t == 0) *out = s.cells[1][@[1|0]@];""", prelude="struct Board { int n; float cells[8][8]; };\n"),

    "grid_rounded_down": short(["4 of the 100 elements of out", "Launch 4 blocks"], INDEX + """
  if (i < n) out[i] = 1;""", (floats(100), 100), (3,), 4, fixed_launch="grid-stride loop"),
    "grid_too_small_for_a_student": case("launch", [], OUT_N, INDEX + """
  @[if (i < n)|for (; i < n; i += gridDim.x * blockDim.x)]@ out[i] = 1;""", (floats(100), 100), 3, 32, may_warn=True),
    "grid_too_small_for_a_sum": short(["36 of the 100 elements of a were never read", "Launch 4 blocks"], INDEX + """
  if (i >= n) return;
  atomicAdd(total, a[i]);""", (floats(100), floats(1), 100), (2,), 4, "const float* a, float* total, size_t n"),
    "grid_too_small_for_a_constant": short(["Launch 4 blocks"], INDEX + """
  if (i <= N - 1) out[i] = 1;""", (floats(100),), (3,), 4, "float* out", prelude="#define N 100\n"),
    "grid_too_small_for_part_of_an_array": short(["Launch 4 blocks"], INDEX + """
  if (i < n) out[i] = 1;""", (floats(1000), 100), (1,), 4),
    "grid_too_small_for_a_stencil": short(["Launch 4 blocks"], """
  int i = place();
  if (i > 0 && i < n - 1) out[i] = a[i - 1] + a[i + 1];""", (floats(100), floats(100), 100), (3,), 4, A_OUT + ", int n",
        prelude="__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }\n"),
    "grid_too_small_for_vectors": short(["Launch 2 blocks"], INDEX + """
  if (i < n / 4) ((float4*)out)[i] = make_float4(1, 1, 1, 1);""", (floats(200), 200), (1,), 2),
    "grid_with_its_axes_swapped": short(["Launch 4 blocks along x"], """
  int col = blockIdx.x * blockDim.x + t, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < h && col < w) out[row * w + col] = 1;""", (floats(12, 30), 12, 30), (2, 4), (4, 2), "float* out, int h, int w", (8, 8)),
    "grid_too_small_for_a_matmul": short(["Launch 3 blocks"], """
  int col = blockIdx.x * blockDim.x + t, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) {
    float sum = 0;
    for (int j = 0; j < n; ++j) sum += a[row * n + j] * a[j * n + col];
    out[row * n + col] = sum;
  }""", (floats(20, 20), floats(20, 20), 20), (2, 2), (3, 3), A_OUT + ", int n", (8, 8)),
    "index_without_its_block": case("launch", ["Add blockIdx.x * blockDim.x"], OUT_N, """
  @[|t += blockIdx.x * blockDim.x;]@
  if (t < n) out[t] = 1;""", (floats(40), 40), 2, 32, may_warn=True, only=False),
    "block_narrower_than_a_row": case("launch", ["in steps of blockDim.x"], OUT_N, """
  @[if (t < n)|for (; t < n; t += blockDim.x)]@ out[blockIdx.x * n + t] = 1;""", (floats(3, 40), 40), 3, 32, may_warn=True),

    "two_extern_arrays": case("race", ["left and right", "float* right = left + n"], "const float* a, float* out", """
  extern __shared__ float left[];
  @[extern __shared__ float right[];|float* right = left + 32;]@ // here
  left[t] = a[t];
  right[t] = a[t + 32];
  __syncthreads();
  out[t] = left[31 - t] - right[31 - t];""", (floats(64), floats(32)), block=32, shared_mem=256),
    "two_extern_arrays_of_two_types": case("race", ["Declare only values", "short* places = (short*)(values + n)"], A_OUT, """
  @[extern __shared__ short places[];|]@ // here
  extern __shared__ double values[];
  @[|short* places = (short*)(values + 64);]@
  values[t] = a[t];
  places[t] = t;
  __syncthreads();
  out[blockIdx.x * 64 + t] = values[63 - t] + places[63 - t];""", (floats(64), floats(128)), 2, shared_mem=640),
    "two_extern_arrays_for_two_steps": case("race", ["last and next"], A_OUT, """
  extern __shared__ float last[];
  @[extern __shared__ float next[];|float* next = last + 64;]@ // here
  last[t] = a[t];
  __syncthreads();
  next[t] = last[t] + last[(t + 1) % 64];
  __syncthreads();
  out[t] = next[63 - t];""", (floats(64), floats(64)), shared_mem=512),
    "too_little_dynamic_shared_memory": case("out-of-bounds", ["shared_mem=256"], "float* out", """
  extern __shared__ float s[];
  s[t] = 1; // here""", (floats(1),), shared_mem=256, wrong=dict(shared_mem=64), fixed_launch="a fixed size"),
    "more_registers_than_a_block_has": registers,
    "more_registers_than_a_students_block_has": registers | dict(block=(1024,), source=registers["source"].replace("void k", "void @[|__launch_bounds__(1024)]@ k")),

    "negative_from_a_mirror": negative(["past the end of the data", "Guard"], """
  @[|if (t < n)]@ out[t] = a[n - 1 - t]; // here""", A_OUT + ", int n", (floats(40), floats(64), 40)),
    "negative_from_a_remainder": negative(["(i + n) % n"], """
  int from = (t - 1 @[|+ 64]@) % 64;
  out[t] = a[from]; // here"""),
    "negative_from_the_data": negative(["a value in labels", "at least 0"], """
  int label = labels[t];
  @[|if (label >= 0)]@ atomicAdd(&counts[label], 1); // here""", "const int* labels, int* counts", (np.int32([0, 2, -1, 1]), zeros(3)), block=4),
    "negative_from_a_signed_char": negative(["Cast it to unsigned char"], """
  atomicAdd(&counts[@[|(unsigned char)]@text[t]], 1); // here""", "const char* text, int* counts", (np.uint8([65, 200]), zeros(256)), block=2),
    "negative_from_the_row_above": negative(["row and the column"], """
  int y = threadIdx.y;
  @[|if (y - 1 >= 0)]@ out[y * 8 + t] = a[(y - 1) * 8 + t]; // here""", block=(8, 8)),

    "array_without_shared": case("uninitialized", ["Declare it __shared__"], A_OUT, """
  @[|__shared__]@ float tile[64];
  tile[t] = a[t];
  __syncthreads();
  out[t] = tile[63 - t]; // here""", (floats(64), floats(64)), never=["= {}"]),
    "scalar_without_shared": case("uninitialized", ["own first", "Declare it __shared__"], A_OUT, """
  @[|__shared__]@ float first;
  if (t == 0) first = a[0];
  __syncthreads();
  out[t] = a[t] - first; // here""", (floats(64), floats(64)), only=False),
    "accumulators_that_are_rightly_local": case("uninitialized", ["= {}"], A_OUT, """
  float sums[4] @[|= {}]@;
  for (int j = 0; j < 3; ++j) sums[j] = a[t];
  __syncthreads();
  out[t] = sums[t % 4]; // here""", (floats(64), floats(64)), never=["__shared__"]),

    "bytes_packed_in_words": retyped([".view(np.uint32)"], "unsigned* words", "words[t] >>= 8;", PIXELS, PIXELS.view(np.uint32)),
    "bytes_that_are_not_packed": retyped(["declare it unsigned char*"], "@[int|unsigned char]@* x", "x[t] += 1;", PIXELS, PIXELS),
    "words_read_as_bytes": retyped([".view(np.uint8)"], "unsigned char* x", "x[t] += 1;", PIXELS.view(np.uint32), PIXELS),
    "complex_of_the_wrong_width": retyped(["dtype=np.complex64"], "cuFloatComplex* z", "z[t] = cuConjf(z[t]);", np.full(8, 1 + 2j), np.full(8, 1 + 2j, np.complex64), prelude="#include <cuComplex.h>\n", nvrtc_only=True),
    "complex_for_cupys_header": retyped(["holds complex128", "dtype=np.complex64"], "complex<float>* z", "z[t] *= complex<float>(0, 1);", np.ones(8, np.complex128), np.ones(8, np.complex64), prelude="#include <cupy/complex.cuh>\n"),
    "complex_as_pairs": retyped(["dtype=np.complex128"], "double2* z", "z[t].y = 0;", np.ones(8, np.complex64), np.ones(8, np.complex128)),
    "complex_scalar": case("argument", ["np.complex64(1j)"], "complex<float>* z, complex<float> by", "z[t] *= by;", (np.ones(64, np.complex64), np.complex64(1j)), wrong=dict(args=(np.ones(64, np.complex64), 1j)), prelude="#include <cupy/complex.cuh>\n"),
    "integer_matrix_as_pointers": case("out-of-bounds", ["flat", "declare it long long*"], "@[int**|long long*]@ m", """
  @[m[threadIdx.y][t]|m[threadIdx.y * 4 + t]]@ += 1;""", (np.arange(16, dtype=np.int64).reshape(4, 4),), block=(4, 4)),
}  # fmt: skip
