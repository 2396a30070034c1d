"""Arrays that a kernel reaches through a struct or a table of pointers."""

import numpy as np

from warplab import standin as cp
from warplab import trace

VECTOR = np.dtype([("n", "i4"), ("p", "u8")], align=True)
COPY = cp.RawKernel(
    """struct Vec { int n; float* p; };
    extern "C" __global__ void k(Vec from, Vec to) { to.p[threadIdx.x] = 2 * from.p[threadIdx.x % from.n]; }""",
    "k",
)


def vector(array):
    return np.array([(array.size, array.data.ptr)], VECTOR)[0]


def test_a_members_results_are_in_the_trace():
    source, target = cp.arange(4, dtype="f4"), cp.zeros(4, "f4")
    run = trace(COPY, (1,), (4,), (vector(source), vector(target)))
    assert not run.findings
    assert run.arrays["to.p"].tolist() == [0, 2, 4, 6] and run.arrays["to.p"].dtype == np.float32
    assert target.tolist() == [0, 0, 0, 0]
    assert "from.p" in run.index_map()._repr_html_()


def test_a_finding_names_the_member_and_counts_in_its_elements():
    source, target = cp.ones(4, "f4"), cp.zeros(4, "f4")
    (finding,) = trace(COPY, (1,), (5,), (vector(source), vector(target))).findings
    assert "wrote to.p[4], but to.p has 4 elements" in finding.message


def test_the_entries_of_a_table_have_their_names():
    kernel = cp.RawKernel(
        """struct Layer { const short* weights[2]; };
        extern "C" __global__ void k(const Layer* layers, float** rows) {
          rows[1][threadIdx.x] = layers[0].weights[1][threadIdx.x];
        }""",
        "k",
    )
    weights, rows = [cp.full(3, n, "i2") for n in (5, 7)], [cp.zeros(4, "f4") for _ in range(2)]
    tables = tuple(cp.asarray(np.uint64([each.data.ptr for each in arrays])) for arrays in (weights, rows))
    run = trace(kernel, (1,), (4,), tables)
    assert [finding.fields["array"] for finding in run.findings] == ["layers[0].weights[1]"]
    assert run.arrays["rows[1]"].tolist() == [7, 7, 7, 0]


def test_a_pointer_into_the_middle_may_look_back():
    kernel = cp.RawKernel(
        """struct Span { float *begin, *end; };
        extern "C" __global__ void k(Span s, float* out) { out[threadIdx.x] = s.end[-1 - (int)threadIdx.x]; }""",
        "k",
    )
    data = cp.arange(8, dtype="f4")
    span = np.array([(data.data.ptr + 8, data.data.ptr + 32)], [("begin", "u8"), ("end", "u8")])[0]
    run = trace(kernel, (1,), (4,), (span, cp.zeros(4, "f4")))
    assert not run.findings and run.arrays["out"].tolist() == [7, 6, 5, 4]
