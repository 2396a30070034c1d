"""How each kernel in kernels/ is launched."""

import numpy as np
from numpy import zeros

from .case import ConformanceCase, table
from .inputs import f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64

OPERATIONS = [
    table("int_arithmetic", lambda r: r.edge_pairs(i32, 3), [(i32, 23)]),
    table("unsigned_arithmetic", lambda r: r.edge_pairs(u32, 3), [(u32, 18)]),
    table("int_division", lambda r: r.edge_pairs(i32, 2), [(i32, 11)]),
    table("long_arithmetic", lambda r: r.edge_pairs(i64, 2), [(i64, 21)]),
    table("unsigned_long_arithmetic", lambda r: r.edge_pairs(u64, 2), [(u64, 18)]),
    table("short_arithmetic", lambda r: r.edge_pairs(i16, 2), [(i16, 10), (i32, 5)]),
    table("char_arithmetic", lambda r: r.edge_pairs(i8, 2), [(i8, 6), (u8, 4), (i32, 4)]),
    table("shifts", lambda r: r.edge_pairs(u32, 2), [(u32, 13), (i64, 2)]),
    table("bit_intrinsics", lambda r: [r.edges(u64)], [(i32, 9), (u64, 1)]),
    table("int_intrinsics", lambda r: r.edge_pairs(i32, 3), [(i32, 16)]),
    table("simd_bytes", lambda r: r.edge_pairs(u32, 2), [(u32, 26)]),
    table("simd_halfwords", lambda r: r.edge_pairs(u32, 2), [(u32, 26)]),
    table("int_conversions", lambda r: [r.edges(i64)], [(i64, 10)]),
    table("float_arithmetic", lambda r: r.edge_pairs(f32, 3), [(f32, 15)]),
    table("float_comparisons", lambda r: r.edge_pairs(f32, 2), [(i32, 13)]),
    table("float_rounding_modes", lambda r: r.edge_pairs(f32, 3), [(f32, 28)]),
    table("float_denormals", lambda r: r.edge_pairs(f32, 3), [(f32, 6)]),
    table("fma_single_rounding", lambda r: [r.floats(128, 1, 2), r.floats(128, 1, 2)], [(f32, 4), (f64, 3)]),
    table("float_to_whole", lambda r: [r.edges(f32)], [(f32, 13), (i32, 2)]),
    table("float_to_int", lambda r: [r.edges(f32)], [(i32, 6), (u32, 5), (i64, 6), (u64, 4)]),
    table("int_to_float", lambda r: [r.edges(i64)], [(f32, 18), (f64, 10)]),
    table("double_arithmetic", lambda r: r.edge_pairs(f64, 3), [(f64, 13), (i32, 13)]),
    table("double_rounding_modes", lambda r: r.edge_pairs(f64, 3), [(f64, 24)]),
    table("double_conversions", lambda r: [r.edges(f64)], [(f64, 7), (f32, 4), (i32, 5), (u32, 4), (i64, 4), (u64, 4)]),
    table("remainders", lambda r: [r.floats(128, -1000, 1000), r.floats(128, -7, 7)], [(f32, 2), (f64, 2)]),
    table("half_arithmetic", lambda r: r.edge_pairs(f16, 3), [(f16, 12), (i32, 12)]),
    table("half_pairs", lambda r: r.edge_pairs(f16, 3), [(f16, 12), (i32, 3)]),
    table("half_from_others", lambda r: [r.edges(f32)], [(f16, 15)]),
    table("half_to_others", lambda r: [r.edges(f16)], [(f32, 1), (f16, 4), (i32, 10), (i64, 2)]),
    table("bfloat16", lambda r: [r.floats(128, -300, 300), r.floats(128, -2, 2)], [(f32, 6)]),
    table("inline_assembly", lambda r: r.edge_pairs(u32, 2), [(u32, 8)]),
    table("half_math", lambda r: [r.floats(128, 0.1, 6, f16), r.floats(128, -4, 4, f16)], [(f16, 11)], rtol=1e-3),
    table("math_exponentials", lambda r: [r.edges(f32)], [(f32, 17)], rtol=1e-6),
    table("math_trigonometry", lambda r: [r.edges(f32)], [(f32, 10)], rtol=1e-6, counters=False),
    table("math_two_arguments", lambda r: r.edge_pairs(f32, 2), [(f32, 7)], rtol=1e-6),
    table("math_special", lambda r: [r.floats(128, 0.05, 7.5)], [(f32, 12)], rtol=2e-6, atol=1e-6),
    table("math_double", lambda r: [r.edges(f64)], [(f64, 24)], rtol=2e-15, counters=False),
    table(
        "fast_intrinsics",
        lambda r: [r.floats(128, -3.1, 3.1), r.floats(128, 0.1, 9)],
        [(f32, 11)],
        rtol=2e-6,
        atol=1e-6,
    ),
    table("fast_intrinsic_edges", lambda r: [r.edges(f32)], [(f32, 5)], rtol=2e-6, atol=1e-6),
]

PROGRAMS = [
    ConformanceCase(
        "struct_fields", (2,), (64,), lambda r: [r.ints(128 * 24, 0, 64, u8), zeros(128 * 24, u8), zeros(128, f64)]
    ),
    ConformanceCase(
        "struct_calls",
        (1,),
        (96,),
        lambda r: [r.floats(288, -4, 4), zeros(288, f32), zeros(96, i32)],
        rtol=1e-5,
        atol=1e-5,
    ),
    ConformanceCase(
        "vector_types",
        (1,),
        (64,),
        lambda r: [
            r.ints(256, -99, 99),
            r.ints(256, 0, 256, u8),
            r.floats(128, -9, 9, f64),
            r.ints(128, -999, 999, i16),
            r.floats(192, -9, 9),
            r.floats(128, -9, 9),
        ],
    ),
    ConformanceCase("fields_set_one_by_one", (1,), (64,), lambda r: [r.ints(64, -999, 999), zeros((64, 4), i32)]),
    ConformanceCase("unions_and_bit_fields", (1,), (64,), lambda r: [r.floats(64, -100, 100), zeros((64, 4), i32)]),
    ConformanceCase(
        "scalar_arguments",
        (1,),
        (32,),
        lambda r: [
            zeros((32, 9), f64),
            i8(-7),
            u8(200),
            i16(-30000),
            f64(0.1),
            i32(-5),
            i64(-(2**40)),
            f32(1.5),
            u32(4000000000),
            np.bool_(True),
        ],
    ),
    ConformanceCase(
        "templates_and_lambdas", (2,), (32,), lambda r: [r.ints(256, -50, 50), zeros(64, i32), zeros(64, f32)]
    ),
    ConformanceCase(
        "template_kernel",
        (2,),
        (32,),
        lambda r: [r.floats(192, -9, 9, f64), zeros(64, f64)],
        expression="template_kernel<double, 3>",
    ),
    # The card's lanes do not reconverge between these calls.
    ConformanceCase("recursion", (1,), (48,), lambda r: [r.ints(48, 0, 9), zeros((48, 3), i32)], counters=False),
    ConformanceCase("switch_cases", (2,), (64,), lambda r: [r.ints(128, -2, 20), zeros(128, i32)]),
    ConformanceCase("function_pointers", (1,), (64,), lambda r: [r.ints(64, 0, 100), zeros(64, i32)], counters=False),
    ConformanceCase("virtual_calls", (1,), (32,), lambda r: [r.ints(32, 1, 20), zeros(32, i32)], counters=False),
    ConformanceCase("loop_exits", (2,), (48,), lambda r: [r.ints(96, 2, 60), zeros(96, i32)]),
    ConformanceCase("irreducible_loop", (1,), (64,), lambda r: [r.ints(64, 1, 200), zeros(64, i32)], counters=False),
    ConformanceCase("local_arrays", (1,), (64,), lambda r: [r.ints((12, 64), 0, 8), zeros((8, 64), i32)]),
    ConformanceCase("generic_pointers", (1,), (64,), lambda r: [r.ints(128, -99, 99), zeros(64, i32)], counters=False),
    ConformanceCase(
        "dynamic_shared", (2,), (64,), lambda r: [r.ints(128, 0, 100), zeros(128, f64)], shared_mem=64 * 13
    ),
    ConformanceCase("shared_scan", (3,), (128,), lambda r: [r.ints(384, -9, 10), zeros(384, i32)]),
    ConformanceCase("bitonic_sort", (2,), (128,), lambda r: [r.floats(256, -100, 100)]),
    ConformanceCase("up_and_down_sweep", (1,), (128,), lambda r: [r.ints(256, 0, 10)]),
    ConformanceCase(
        "constant_memory",
        (2,),
        (64,),
        lambda r: [r.ints(132, -9, 9), zeros(128, i32)],
        constants={"weights": np.array([1, -4, 6, -4, 2], i32)},
    ),
    ConformanceCase("device_variables", (1,), (64,), lambda r: [zeros(64, f32)]),
    ConformanceCase("special_registers", (2, 3, 2), (5, 4, 3), lambda r: [zeros((720, 5), u32)]),
    ConformanceCase(
        "atomics_global",
        (3,),
        (96,),
        lambda r: [
            r.ints(288, -1000, 1000),
            np.array([0, 0, 9999, -9999, -1, 0, 0], i32),
            np.array([0, 0, 2**32 - 1, 0], u32),
            np.array([0, 2**63, 0, 0], u64),
            zeros(2, i64),
        ],
    ),
    ConformanceCase(
        "atomics_returned",
        (1,),
        (64,),
        lambda r: [r.ints(64, 0, 6, u32), r.ints(64, 0, 6, u32), zeros((64, 11), u32), zeros(64, u16), zeros(64, f32)],
        counters=False,  # the assembler builds a 16-bit atomic from a load and a wider atomic
    ),
    ConformanceCase(
        "atomics_shared", (2,), (128,), lambda r: [r.ints(256, 0, 500), zeros((2, 16, 4), i64)], counters=False
    ),
    ConformanceCase(
        "atomics_floating",
        (2,),
        (96,),
        lambda r: [r.ints(192, -8, 9), zeros(4, f32), zeros(4, f64), zeros(4, f16), zeros(4, f16)],
        counters=False,
    ),
    ConformanceCase(
        "compare_and_swap_loop",
        (2,),
        (64,),
        lambda r: [r.floats(128, -50, 50), np.full(3, -1000, f32), np.ones(1, u64)],
        counters=False,
    ),
    ConformanceCase(
        "atomic_tickets", (3,), (64,), lambda r: [r.ints(192, 0, 10), zeros(1, i32), zeros(192, i32)], counters=False
    ),
    ConformanceCase("spin_lock_blocks", (6,), (32,), lambda r: [zeros(1, i32), zeros(2, i32)], counters=False),
    ConformanceCase("spin_lock_lanes", (2,), (48,), lambda r: [zeros(2, i32)], counters=False),
    ConformanceCase(
        "last_block_sums",
        (5,),
        (64,),
        lambda r: [r.ints(320, -99, 99), zeros(5, i32), zeros(1, u32), zeros(1, i32)],
        counters=False,
    ),
    ConformanceCase(
        "flag_between_warps", (1,), (64,), lambda r: [zeros(32, i32), zeros(32, i32), zeros(32, i32)], counters=False
    ),
    ConformanceCase("shuffle_modes", (1,), (64,), lambda r: [r.ints(64, 0, 1000), zeros((64, 12), i32)]),
    ConformanceCase(
        "shuffle_wide_types", (1,), (64,), lambda r: [r.floats(64, -9, 9, f64), r.ints(64, -(2**50), 2**50, i64)]
    ),
    ConformanceCase("shuffle_partial_masks", (1,), (52,), lambda r: [r.ints(52, 0, 1000), zeros((3, 52), i32)]),
    ConformanceCase(
        "shuffle_across_branches", (1,), (32,), lambda r: [r.ints(32, 0, 1000), zeros(32, i32)], counters=False
    ),
    ConformanceCase("match_and_votes", (1,), (80,), lambda r: [r.ints(80, 0, 5), zeros((80, 9), u32)]),
    ConformanceCase("active_mask", (1,), (40,), lambda r: [r.ints(40, 0, 3), zeros((2, 40), u32)]),
    ConformanceCase("aggregated_atomics", (2,), (64,), lambda r: [r.ints(128, 0, 6), zeros(6, i32)]),
    ConformanceCase("counting_barriers", (3,), (80,), lambda r: [r.ints(240, 0, 40), zeros((240, 4), i32)]),
    ConformanceCase("syncwarp_reduction", (2,), (64,), lambda r: [r.ints(128, -99, 99), zeros(4, i32)]),
    ConformanceCase("barriers_in_uniform_branches", (4,), (64,), lambda r: [r.ints(256, 0, 100)]),
    ConformanceCase("printf_formats", (2,), (3,), lambda r: [r.floats(6, -1000, 1000)], counters=False),
    ConformanceCase("assert_holds", (2,), (64,), lambda r: [r.ints(100, 1, 50), i32(100)]),
    ConformanceCase("groups_block_and_tiles", (2,), (16, 4), lambda r: [r.ints(128, 0, 100), zeros((128, 8), i32)]),
    ConformanceCase(
        "groups_collectives", (1,), (64,), lambda r: [r.ints(64, 0, 100), zeros((64, 5), i32)], counters=False
    ),
    ConformanceCase("cub_warp", (1,), (64,), lambda r: [r.ints(64, -99, 99), zeros((64, 4), i32)]),
    ConformanceCase(
        "cub_block_reduce_and_scan",
        (2,),
        (96,),
        lambda r: [r.ints(384, -99, 99), zeros(384, i32), zeros((2, 2), f32)],
        counters=False,
    ),
    ConformanceCase("cub_load_and_store", (2,), (64,), lambda r: [r.ints(450, 0, 1000), zeros(450, i32), i32(450)]),
    ConformanceCase("cub_radix_sort", (1,), (64,), lambda r: [r.ints(128, 0, 256, u32)], counters=False),
    ConformanceCase(
        "gather_and_scatter",
        (3,),
        (64,),
        lambda r: [r.floats(500, -9, 9), r.ints(192, 0, 500), r.permutation(192), zeros(192, f32)],
    ),
    ConformanceCase(
        "narrow_elements",
        (2,),
        (80,),
        lambda r: [r.ints(500, 0, 256, u8), r.ints(500, -999, 999, i16), zeros(170, u8), zeros(330, i16)],
    ),
    ConformanceCase(
        "asynchronous_copies", (2,), (64,), lambda r: [r.floats(512, -9, 9), zeros(128, f32)], counters=False
    ),
    ConformanceCase("cache_hints", (2,), (64,), lambda r: [r.floats(640, -9, 9), zeros(384, f32)]),
    ConformanceCase("column_sums", (2, 2), (8, 8), lambda r: [r.ints((16, 40), -9, 9), zeros((16, 16), i32), i32(40)]),
    ConformanceCase(
        "divergent_requests",
        (2,),
        (64,),
        lambda r: [r.ints(128, 0, 3), r.floats(256, -9, 9), zeros(128, f32), zeros(128, i32), zeros(128, f32)],
    ),
    ConformanceCase("bank_narrow_elements", (1,), (32,), lambda r: [zeros(32, i32), i32(64)]),
    ConformanceCase(
        "bank_double_transpose", (1,), (16, 16), lambda r: [r.floats((16, 16), -9, 9, f64), zeros((16, 16), f64)]
    ),
    ConformanceCase("bank_float4_transpose", (1,), (8, 8), lambda r: [r.floats(256, -9, 9), zeros(256, f32)]),
]

CASES = {case.name: case for case in OPERATIONS + PROGRAMS}
