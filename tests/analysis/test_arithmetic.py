"""Division by zero, signed overflow and infinities are named, their advice mends them, and look-alikes stay quiet.

In `@[wrong|right]@`, the right side is what the finding's advice asks for.
"""

import re

import numpy as np
import pytest

from warplab import trace
from warplab.standin import RawKernel, asarray

HELPERS = """typedef unsigned word;
struct __align__(8) Generator { __device__ int step(int k) { return state * k; } unsigned state; };
#define AT(row, column) ((row) * big + (column))
#define GOLDEN 2654435761u
#define STIR(k) (seed * k)
unsigned __device__ next(unsigned s) { return s * s + s; }
__device__ int scaled(int a, int b) { return a * b; }
template <typename T> __device__ T square(T a) { return a * a; }"""
FIRST_LINE = 11

MISTAKES = {
    "a count of zero": ("division-by-zero", "6 / 0", "o[t] = @[|o[t] == 0 ? 0 : ]@6 / o[t];"),
    "a remainder": ("division-by-zero", "% 0", "u[t] = @[|t == 0 ? 0 : ]@7u % threadIdx.x;"),
    "a wide division": ("division-by-zero", "by zero", "l[t] = @[|l[t] == 0 ? 0 : ]@big / l[t];"),
    "a late zero": ("division-by-zero", "1 / 0", "for (int j = 300; j >= 0; j--) l[t] = @[|j == 0 ? 0 : ]@1 / j;"),
    "widened too late": ("signed-overflow", "43 * 50,000,000", "l[t] = @[|(long long)]@t * big;"),
    "into a size_t": ("signed-overflow", "overflows an int", "size_t at = @[|(long long)]@t * big;\nl[t] = at;"),
    "in an index": ("signed-overflow", "outside x", "f[t] = f[t] + 0 * x[(@[|(long long)]@t * big) >> 26];"),
    "in a macro": ("signed-overflow", "overflows", "l[t] = AT(@[|(long long)]@t, 1);"),
    "a midpoint": ("signed-overflow", "+", "int a = 40 * big, b = a + t; o[t] = (@[|(long long)]@a + b) / 2;"),
    "a sum": ("signed-overflow", "+", "@[int|long long]@ s = 0; for (int j = 0; j < 300; j++) s += big / 4; l[t] = s;"),
    "a sentinel": ("signed-overflow", "2,147,483,647", "int far = 2147483647 - o[t]; l[t] = @[|(long long)]@far + 1;"),
    "a factorial": ("signed-overflow", "a long long", "@[long long|double]@ p = 1; for (int j = 1; j < t; j++) p *= j; "
                    "f[t] = p > 9;"),
    "below the least": ("signed-overflow", "-", "int a = -40 * big; l[t] = @[|(long long)]@a - t * 10000000;"),
    "beside an unsigned index": ("signed-overflow", "*", "unsigned i = t; l[i] = @[|(long long)]@t * big;"),
    "a float divided by zero": ("non-finite", "inf from 1 / 0", "f[t] = @[|x[t] == 0 ? 0 : ]@1 / x[t];"),
    "zero by zero": ("non-finite", "NaN", "float r = @[|x[t] == 0 ? 0 : ]@x[t] / x[t];\nf[t] = r + 1;"),
    "softmax": ("non-finite", "exp", "float e = expf(2 * x[t]@[| - 126]@);\nf[t] = e / (e + 1);"),
    "a logarithm": ("non-finite", "-inf from log", "f[t] = logf(@[x[t]|fmaxf(x[t], 1e-30f)]@);"),
    "a root": ("non-finite", "NaN from sqrt", "f[t] = sqrtf(@[x[t] - 1|fmaxf(x[t] - 1, 0.0f)]@);"),
    "a product": ("non-finite", "wider", "@[float|double]@ p = x[t] * 1e30f; p *= 1e30f;\nf[t] = p / 1e30f;"),
    "through a shuffle": ("non-finite", "reaches f", "float r = @[|t == 0 ? 0 : ]@1 / x[t];\n"
                          "f[t] = __shfl_sync(~0u, r, 0);"),
}  # fmt: skip
CORRECT = {
    "a guarded division": "if (o[t]) l[t] = 6 / o[t]; u[t] = t && 9 % t;",
    "unsigned wraps": "unsigned h = u[t] * big;\nh += h * h;\no[t] = (int)h >> 3;",
    "unsigned by typedef": "word w = t;\nword v = w * big;\nl[t] = (int)v;",
    "unsigned in a list": "unsigned a = 1, b = big;\no[t] = (int)(b * t) / 7 + a;",
    "unsigned in a struct": "Generator g = {u[t]};\no[t] = (int)(g.state * big) % 9;\nl[t] = g.step(big);",
    "unsigned inside a macro": "unsigned seed = t;\nl[t] = (int)STIR(big);",
    "unsigned by a macro": "o[t] = (int)(t * GOLDEN) >> 8;",
    "unsigned by a cast": "o[t] = static_cast<unsigned>(t) * big;\nl[t] = (int)((unsigned)t * big);",
    "unsigned by a call": "o[t] = next(big) * t;\nl[t] = (int)(__brev(t) * big);",
    "unsigned in a template": "u[t] = square(u[t] + big);",
    "unsigned by auto": "auto a = u[t];\nu[t] = a * big;",
    "a thread's number": "u[t] = threadIdx.x * big;\no[t] = threadIdx.x - 1;",
    "over two lines": "unsigned a = t;\no[t] = a\n* big;",
    "wide and unsigned": "unsigned long long z = big;\nz = z * z * z + t;\nl[t] = z;",
    "a spatial hash": "o[t] = (t * 73856093) ^ (o[t] * 19349663);",
    "a string's hash": "int h = 7;\nfor (int j = 0; j < 20; j++) h = h * 31 + o[j];\nl[t] = h;",
    "djb2": "int h = 5381;\nfor (int j = 0; j < 20; j++) h = (h << 5) + h + o[j];\nl[t] = h;",
    "a generator": "int s = t;\ns = s * 1103515245 + 12345;\no[t] = (s >> 16) % 100;",
    "just fits": "o[t] = 2147483584 + t; l[t] = -2147483585 - t + (long long)t * big;",
    "unused and unwritten": "__shared__ int s[64]; int v = s[t] * big; o[t] = t > big ? v : 0;",
    "a mask": "f[t] = t > 9 ? -__int_as_float(0x7f800000) : x[t];",
    "minus infinity by division": "f[t] = t > 9 ? -1.0f / 0.0f : logf(0.0f);",
    "softmax with a mask": "float m = -__int_as_float(0x7f800000); f[t] = expf(m - x[t]) + expf(fmaxf(m, -x[t]));",
    "a sigmoid": "f[t] = 1 / (1 + expf(9 * x[t]));",
    "a sigmoid beside a mask": "f[t] = t < 5 ? -__int_as_float(0x7f800000) : 1 / (1 + expf(9 * x[t]));",
    "thrown away": "float r = 1 / x[t]; f[t] = t ? r : __int_as_float(0x7fffffff);",
    "the library's insides": "f[t] = tanhf(1e9f * x[t]) + sinf(1e30f * x[t]) + powf(x[t], 0.5f) + erff(x[t] * 1e20f);",
}


def findings(body, x=None):
    head = 'extern "C" __global__ void k(float* f, const float* x, int* o, unsigned* u, long long* l, int big) {'
    source = f"{HELPERS}\n{head}\nint t = threadIdx.x;\n{body}\n}}"
    arrays = [np.arange(64, dtype=dtype) for dtype in ("f4", "f4", "i4", "u4", "i8")]
    arrays[1] = arrays[1] if x is None else x
    run = trace(RawKernel(source, "k"), (1,), (64,), (*map(asarray, arrays), np.int32(50_000_000)))
    return [finding for finding in run.findings if finding.kind != "compile"]


def twin(body, side):
    return re.sub(r"@\[(.*?)\|(.*?)\]@", rf"\{side}", body)


@pytest.mark.parametrize(("code", "words", "body"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_on_its_line_and_the_advice_mends_it(code, words, body):
    [finding] = findings(twin(body, 1))
    assert (finding.kind, finding.code, finding.line) == ("arithmetic", code, FIRST_LINE)
    assert words in finding.message
    assert findings(twin(body, 2)) == []


@pytest.mark.parametrize("body", CORRECT.values(), ids=CORRECT)
def test_correct_code_that_looks_alike_is_quiet(body):
    assert findings(body) == []


def test_an_overflow_in_a_function_is_named_there():
    assert [(f.code, f.line) for f in findings("o[t] = scaled(t, big);")] == [("signed-overflow", 7)]


def test_an_infinity_that_harms_nothing_is_passed_over():
    body = "float s = 1 / (1 + expf(9 * x[t]));\nf[t] = s + logf(x[t]);"
    assert [(f.code, f.line) for f in findings(body)] == [("non-finite", FIRST_LINE + 1)]


def test_a_nan_among_the_inputs_is_not_the_kernels_doing():
    assert findings("f[t] = 2 * x[t] + 1;", np.full(64, np.nan, "f4")) == []


def test_the_zero_that_a_stray_read_gives_is_not_a_second_mistake():
    assert [f.kind for f in findings("l[t] = 6 / o[t + 1];")] == ["out-of-bounds"]
