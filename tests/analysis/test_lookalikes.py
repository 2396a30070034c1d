"""Correct code, in the styles of real CUDA, that looks like a mistake of rows, grids, warps or scopes."""

# ruff: noqa: E501
import numpy as np
import pytest

from warplab.compiler.loading import default_compiler

GROUPS = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
ALGORITHMS = "".join(f"#include <cooperative_groups/{name}.h>\n" for name in ("reduce", "scan", "memcpy_async"))
TILE = "__shared__ __align__(16) int tile[8][8];\n  int y = t / 8, x = t % 8;\n  "
READ_TILE = "\n  __syncthreads();\n  out[t] = tile[x][y];"
BIG_TILE = "__shared__ cg::block_tile_memory<128> scratch;\n  auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));\n  "  # fmt: skip

# name: (grid, block, body). `a` and `out` have 1,000 elements, n is 200 and `zero` is 0.
KERNELS = {
    "flat_walk_from_the_first_element": (1, 64, TILE + "(&tile[0][0])[t] = t;" + READ_TILE),
    "flat_walk_along_row_zero": (1, 64, TILE + "tile[0][t] = t;" + READ_TILE),
    "flat_walk_by_a_pointer": (1, 64, TILE + "int* flat = &tile[t / 32 * 4][0];\n  flat[t % 32] = a[t];" + READ_TILE),
    "flat_walk_from_a_row": (1, 64, TILE + "int* rows = tile[t / 32 * 4];\n  rows[t % 32] = a[t];" + READ_TILE),
    "flat_walks_in_one_expression": (1, 64, TILE + """(&tile[t / 32 * 4][0])[t % 32] = 1;
  *(&tile[t / 32 * 4][0] + t % 32) += 1;
  tile[y][x] += ((int*)tile[t / 32 * 4])[t % 32];
  tile[y][x] += *(tile[t / 32 * 4] + t % 32);""" + READ_TILE),
    "flat_walks_beside_subscripts": (1, 64, TILE + """int* rows = &tile[t / 32 * 4][0]; rows[t % 32] = 1;
  int* flat = &tile[0][0];
  __syncthreads();
  out[t] = tile[2][x] + flat[t];"""),
    "flat_walk_of_one_stage": (1, 64, "__shared__ int stages[2][8][8];\n  stages[zero][0][t] = t;\n  __syncthreads();\n  out[t] = stages[zero][t % 8][t / 8];"),
    "vectors_along_rows": (1, 64, TILE + """if (x < 2) reinterpret_cast<int4*>(tile[y])[x] = make_int4(1, 2, 3, 4);
  __syncthreads();
  if (x < 2) *reinterpret_cast<int4*>(&tile[y][x * 4]) = reinterpret_cast<const int4*>(&a[y * 8])[x];""" + READ_TILE),
    "the_end_of_a_row": (1, 8, TILE + """int width = 8 + zero;
  for (int* p = &tile[t][0]; p != &tile[t][width]; ++p) *p = t;
  __syncthreads();
  out[t] = tile[7 - t][t];"""),
    "rows_of_a_dynamic_buffer": (1, 64, """extern __shared__ int memory[];
  auto rows = reinterpret_cast<int (*)[9]>(memory);
  rows[t / 8][t % 8] = t;
  __syncthreads();
  out[t] = rows[t % 8][t / 8] + a[(size_t)(t / 8) * 8 + t];"""),
    "rows_by_pointers": (1, 64, "const int* rows[2] = {a, a + 100};\n  out[t] = rows[t & 1][t];"),
    "an_offset_pointer_beside_a_tile": (1, 64, TILE + "tile[y][x] = *(a + (size_t)y * 2 + t) + *((const char*)(a + y) + t);" + READ_TILE),
    "a_guarded_neighbour": (1, 64, TILE + "tile[y][x] = t;\n  __syncthreads();\n  out[t] = x > 0 && tile[y][x - 1] > 3 ? tile[y][x] : 0;"),

    "grid_stride_loop": (2, 32, "for (; i < n; i += gridDim.x * blockDim.x) out[i] = a[i];"),
    "loop_with_a_stride_from_the_host": (2, 32, "for (; i < n; i += 64 + zero) out[i] = a[t];"),
    "block_stride_loop": (1, 32, "for (int j = t; j < n; j += 32) out[j] = a[t];"),
    "first_chunk": (2, 32, "if (zero + i < n) out[zero + i] = 1;"),
    "first_chunk_by_what_is_left": (2, 32, "if (i < n - zero) out[zero + i] = 1;"),
    "first_chunk_by_blocks": (2, 32, "i = (blockIdx.x + zero) * blockDim.x + t;\n  if (i < n) out[i] = 1;"),
    "four_a_thread": (2, 25, "if (i * 4 < n) for (int j = 0; j < 4; ++j) out[i * 4 + j] = 1;"),
    "two_a_thread_a_block_apart": (4, 25, "i += blockIdx.x * 25;\n  if (i < n) out[i] = 1;\n  if (i + 25 < n) out[i + 25] = 1;"),
    "two_a_thread_a_grid_apart": (4, 25, "if (i < n) out[i] = 1;\n  if (i + 100 < n) out[i + 100] = 1;"),
    "the_shorter_of_two_lengths": (2, 32, "if (i < n && i < 60) out[i] = 1;"),
    "a_threshold": (2, 32, "out[i] = i < 256 ? a[i] : 0;"),
    "an_exact_fit_on_part_of_an_array": (8, 25, "if (i < n) out[i] = 1;"),
    "a_warp_a_row": (25, 256, "if (i / 32 < n && t % 32 == 0) out[i / 32] = 1;"),

    "one_buffer_carved_in_two": (1, 64, """extern __shared__ int keys[];
  float* values = (float*)&keys[64];
  keys[t] = t, values[t] = a[t];
  __syncthreads();
  out[t] = keys[63 - t] + values[63 - t];"""),
    "two_names_with_an_offset": (1, 64, """extern __shared__ int keys[];
  extern __shared__ float values[];
  keys[t] = t, values[64 + t] = a[t];
  __syncthreads();
  out[t] = keys[63 - t] + values[127 - t];"""),
    "two_names_in_turn": (1, 64, """extern __shared__ int keys[];
  extern __shared__ float values[];
  for (int round = 0; round < 2; ++round) {
    keys[t] = t;
    __syncthreads();
    out[t] += keys[63 - t];
    __syncthreads();
    values[t] = a[t];
    __syncthreads();
    out[t] += values[63 - t];
    __syncthreads();
  }"""),
    "two_names_for_the_same_data": (1, 64, """extern __shared__ int4 wide[];
  extern __shared__ int narrow[];
  if (t < 16) wide[t] = ((const int4*)a)[t];
  __syncthreads();
  narrow[t] += 1;
  __syncthreads();
  if (t < 16) ((int4*)out)[t] = wide[t];"""),

    "warp_aggregated_atomic": (2, 64, """if (a[i] % 3 == 0) {
    unsigned active = __activemask();
    int leader = __ffs(active) - 1, lane = t % 32, first = 0;
    if (lane == leader) first = atomicAdd(&out[999], __popc(active));
    out[__shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] = i;
  }"""),
    "peers_of_the_active_lanes": (1, 64, """unsigned peers = __match_any_sync(__activemask(), a[t] % 4);
  if (t % 32 == __ffs(peers) - 1) atomicAdd(&out[a[t] % 4], __popc(peers));"""),
    "a_sum_only_if_all_are_active": (1, 48, """int v = a[t];
  unsigned active = __activemask();
  if (active == 0xffffffff) {
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(active, v, d);
    if (t % 32 == 0) atomicAdd(out, v);
  } else atomicAdd(out, v);"""),
    "every_legal_width": (1, 32, "for (int width = 1; width <= 32; width *= 2) out[t] += __shfl_xor_sync(0xffffffff, a[t], width / 2, width);"),
    "a_shuffle_after_a_syncwarp": (1, 32, """__shared__ int s[32];
  s[t] = t;
  int first = __shfl_sync(0xffffffff, t, 0);
  __syncwarp();
  first += __shfl_sync(0xffffffff, t, 1);
  out[t] = s[31 - t] + first;"""),

    "block_scope_in_a_blocks_own_bins": (4, 64, "atomicAdd_block(&out[blockIdx.x * 8 + a[i] % 8], 1);\n  atomicAdd(&out[blockIdx.x * 8], 1);"),
    "block_scope_in_shared_memory": (4, 64, """__shared__ int sum;
  if (t == 0) sum = 0;
  __syncthreads();
  atomicAdd_block(&sum, a[i]);
  __syncthreads();
  if (t == 0) atomicAdd(out, sum);"""),
    "block_scope_under_a_lock": (3, 32, """if (t == 0) {
    while (atomicCAS(&out[1], 0, 1)) {}
    __threadfence();
    atomicAdd_block(out, 1);
    __threadfence();
    atomicExch(&out[1], 0);
  }"""),
}  # fmt: skip

# name: (headers, block, body)
LIBRARIES = {
    "tiles_of_several_warps": (GROUPS + ALGORITHMS, 128, BIG_TILE + """int v = cg::reduce(tile, a[t], cg::plus<int>());
  v += cg::inclusive_scan(tile, v) + cg::exclusive_scan(tile, a[t]);
  v += tile.shfl(v, 40) + tile.any(v > 0);
  tile.sync();
  out[t] = v + cg::reduce(tile, v, cg::greater<int>());"""),
    "coalesced_groups_and_copies": (GROUPS + ALGORITHMS, 64, """__shared__ int s[70];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, s, a, sizeof(s));
  cg::wait(block);
  if (t % 3) out[t] = cg::reduce(cg::coalesced_threads(), s[t + 1], cg::plus<int>());
  out[t] += __popc(__activemask()) + cg::inclusive_scan(cg::coalesced_threads(), t);"""),
    "cub": ("".join(f"#include <cub/{name}.cuh>\n" for name in ("block/block_radix_sort", "block/block_scan", "warp/warp_reduce")), 96, """
  using Sort = cub::BlockRadixSort<unsigned char, 96, 2>;
  using Scan = cub::BlockScan<int, 96>;
  using Odd = cub::WarpReduce<int, 12>;
  __shared__ union { Sort::TempStorage sort; Scan::TempStorage scan; Odd::TempStorage odd; } storage;
  unsigned char keys[2] = {(unsigned char)(a[t] * 7), (unsigned char)t};
  Sort(storage.sort).Sort(keys);
  __syncthreads();
  int sum, total;
  Scan(storage.scan).ExclusiveSum(keys[0], sum, total);
  __syncthreads();
  if (t < 12) sum = Odd(storage.odd).Sum(sum);
  if (t == 0 || t >= 12) out[t] = sum + total;"""),
}  # fmt: skip


def findings(analysed, prelude, grid, block, body):
    source = f"""{prelude}
extern "C" __global__ void k(const int* a, int* out, int n, int zero) {{
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  {body}
}}"""
    args = np.arange(1000, dtype=np.int32), np.zeros(1000, np.int32), 200, 0
    analysis = analysed(source, (grid,), (block,), args, shared_mem=512 * ("extern" in body), log=False)
    return [finding for finding in analysis.findings if finding.kind != "compile"]


@pytest.mark.parametrize("name", KERNELS)
def test_no_false_alarm(analysed, name):
    assert findings(analysed, "", *KERNELS[name]) == []


@pytest.mark.parametrize("name", LIBRARIES)
def test_nothing_is_reported_inside_nvidias_headers(analysed, name):
    if default_compiler().name != "nvrtc":
        pytest.skip("needs NVIDIA's headers")
    headers, block, body = LIBRARIES[name]
    assert findings(analysed, headers, 1, block, body) == []
