"""Global memory that nothing has written, or that has been freed."""

import numpy as np
import pytest

from warplab import KernelError, trace
from warplab import standin as cp


def kernel(body, element="float"):
    return cp.RawKernel(
        "struct Pair { double x; int n; };\n"
        f'extern "C" __global__ void k({element}* a, {element}* out) {{ int t = threadIdx.x;\n{body}\n}}',
        "k",
    )


def findings(body, a, element="float", threads=32):
    return trace(kernel(body, element), (1,), (threads,), (a, cp.zeros(a.shape, a.dtype))).findings


def partly(dtype, written):
    a = cp.empty(32, dtype)
    a[written] = 1
    return a


MISTAKES = {
    "an atomic sum": ("atomicAdd(a, t);", lambda make: make(1, "f4"), "float"),
    "an atomic maximum": ("atomicMax(a, t);", lambda make: make(1, "i4"), "int"),
    "a sum in place": ("a[t] += 1;", lambda make: make(32, "f8"), "double"),
    "a branch": ("if (a[t] > 0) out[t] = 1;", lambda make: make(32, "i2"), "short"),
    "a flag of one byte": ("if (*a) out[t] = 1;", lambda make: make(1, "u1"), "unsigned char"),
    "a copy": ("out[t] = a[t];", lambda make: make(32, "f4").copy(), "float"),
    "a view": ("out[t] = 2 * a[t];", lambda make: make((2, 32), "f4")[1], "float"),
    "by way of shared memory": (
        "__shared__ float s[32]; s[t] = a[t]; __syncthreads(); out[t] = s[31 - t];",
        lambda make: make(32, "f4"),
        "float",
    ),
}


@pytest.mark.parametrize(("body", "array", "element"), MISTAKES.values(), ids=MISTAKES)
def test_reading_cp_empty_is_named_and_cp_zeros_mends_it(body, array, element):
    threads = 1 if "*a" in body else 32
    [finding] = findings(body, array(cp.empty), element, threads)
    assert (finding.code, finding.line, finding.fields["element"][:2]) == ("unwritten-global", 3, "a[")
    assert "cp.zeros" in finding.message
    assert findings(body, array(cp.zeros), element, threads) == []


@pytest.mark.parametrize(("dtype", "element"), [("f4", "float"), ("i4", "int"), ("i8", "long long")])
def test_the_one_element_that_was_left_out_is_named(dtype, element):
    [finding] = findings("out[t] = a[t] + 1;", partly(dtype, slice(31)), element)
    assert finding.fields["element"] == "a[31]"


CORRECT = {
    "written first": "a[t] = t; __syncthreads(); out[t] = a[31 - t];",
    "written, then summed into": "a[t] = 0; for (int j = 0; j < 200; j++) a[t] += j;",
    "exchanged": "atomicExch(a + t, 1.0f);",
    "read and dropped": "float v = a[t]; out[t] = t > 99 ? v : 0;",
    "one member of a vector": "if (t < 8) { a[4 * t] = t; float4 v = ((float4*)a)[t]; out[t] = v.x; }",
    "bytes that match the pattern": "unsigned char* b = (unsigned char*)a; b[4 * t + 1] = 127; out[t] = b[4 * t + 1];",
}


@pytest.mark.parametrize("body", CORRECT.values(), ids=CORRECT)
def test_correct_use_of_cp_empty_is_quiet(body):
    assert findings(body, cp.empty(32, "f4")) == []


def test_what_the_host_or_an_earlier_launch_wrote_is_written():
    assert findings("out[t] = a[t / 2];", partly("f4", slice(16))) == []
    a = cp.empty(32, "i2")
    kernel("a[t] = 32767;", "short")((1,), (32,), (a, a))
    assert findings("out[t] = a[t];", a, "short") == []


def test_padding_may_be_copied():
    a = cp.empty(32, np.dtype([("x", "f8"), ("n", "i4")], align=True))
    kernel("a[t].x = t; a[t].n = t;", "Pair")((1,), (32,), (a, a))
    assert findings("((int4*)out)[t] = ((int4*)a)[t];", a, "Pair") == []


def test_a_freed_array_is_named_by_its_parameter_and_keeping_it_mends_it():
    copy, out = kernel("out[t] = a[t];"), cp.zeros(32, "f4")
    [finding] = trace(copy, (1,), (32,), (cp.ones(32, "f4").data.ptr, out)).findings
    assert (finding.code, finding.line) == ("freed", 3)
    assert "through a, whose memory has been freed" in finding.message
    kept = cp.ones(32, "f4")
    assert trace(copy, (1,), (32,), (kept.data.ptr, out)).findings == []


def test_a_plain_launch_stops_at_freed_memory():
    address = cp.cuda.runtime.malloc(128)
    cp.cuda.runtime.free(address)
    with pytest.raises(KernelError, match="wrote through out, whose memory has been freed"):
        kernel("out[t] = a[t];")((1,), (32,), (cp.zeros(32, "f4"), address))
