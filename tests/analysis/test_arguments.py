import numpy as np
import pytest

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import DeviceView
from warplab.findings import KernelError

from .memory import kernel_of, on_device

TYPES = [
    *("int", "unsigned", "long long", "short", "bool", "float", "double", "__half", "float2", "Pair"),
    *("float*", "const int*", "unsigned*", "char*", "bool*", "float4*", "__half2*", "void*", "Pair*", "float**"),
    *("uchar4*", "uint4*", "const int&", "Mode", "Word"),
]
DECLARATIONS = (
    "struct Pair { char tag; float value; }; enum class Mode : unsigned char { A }; union Word { float f; int i; };"
    "__device__ uint4 quad; __device__ uchar4 pixel;\n"  # a type that is only pointed at has no debug data
)
SOURCE = (
    "#include <cuda_fp16.h>\n"
    + DECLARATIONS
    + "\n".join(f'extern "C" __global__ void k{number}({declared} x) {{}}' for number, declared in enumerate(TYPES))
)
PAIR = np.dtype([("tag", "i1"), ("value", "f4")], align=True)


def device(dtype, shape=8):
    return on_device(np.zeros(shape, dtype))


def give(declared, *args):
    return bind(kernel_of(SOURCE, f"k{TYPES.index(declared)}"), (1,), (1,), args)


def refusal(launch):
    with pytest.raises(KernelError) as caught:
        launch()
    (finding,) = caught.value.findings
    return finding


@pytest.mark.parametrize(
    ("declared", "value", "expected"),
    [
        ("int", 60, np.int32(60)),
        ("int", -(2**31), np.int32(-(2**31))),
        ("int", np.int64(-7), np.int32(-7)),
        ("int", np.uint32(7), np.int32(7)),
        ("int", True, np.int32(1)),
        ("int", np.array([5], np.int32), np.int32(5)),
        ("unsigned", 2**32 - 1, np.uint32(2**32 - 1)),
        ("long long", 2**40, np.int64(2**40)),
        ("short", np.int32(3), np.int16(3)),
        ("bool", True, np.True_),
        ("bool", np.False_, np.False_),
        ("float", np.float32(1.5), np.float32(1.5)),
        ("float", np.array(1.5, np.float32), np.float32(1.5)),
        ("double", 1.5, np.float64(1.5)),
        ("__half", np.float16(2), np.float16(2)),
        ("float2", np.complex64(1 + 2j), np.float32([1, 2])),
        ("Pair", np.zeros(1, PAIR), None),
        ("float*", None, np.uint64(0)),
        ("Mode", 200, np.uint8(200)),
        ("Word", np.float32(2), np.float32(2)),
        ("float*", 0, np.uint64(0)),
    ],
)
def test_values_that_a_gpu_reads_rightly_are_bound(declared, value, expected):
    bound = give(declared, value)
    (param,) = bound.launch.params
    assert len(param) == 8 if expected is None else param == expected.tobytes()
    assert bound.warnings == ()


@pytest.mark.parametrize(
    ("declared", "dtype"),
    [
        ("float*", "f4"),
        ("float*", "c8"),
        ("const int*", "u4"),
        ("unsigned*", "i4"),
        ("char*", "u1"),
        ("bool*", "?"),
        ("float4*", "f4"),
        ("__half2*", "f2"),
        ("void*", "f8"),
        ("Pair*", PAIR),
        ("Pair*", "u1"),
        ("float**", "u8"),
        ("uchar4*", "u4"),
    ],
)
def test_arrays_of_the_right_elements_are_bound(declared, dtype):
    array = device(dtype)
    bound = give(declared, array)
    assert bound.launch.params == (array.address.to_bytes(8, "little"),)
    assert (bound.arrays[0].name, bound.arrays[0].allocation, bound.warnings) == ("x", array.allocation, ())


@pytest.mark.parametrize(
    ("declared", "value", "says"),
    [
        ("float", 2.0, "np.float32(2.0)"),
        ("float", 2, "np.float32(2)"),
        ("float", np.float64(2), "np.float32(2.0)"),
        ("double", np.float32(2), "np.float64(2.0)"),
        ("double", 2, "int64"),
        ("int", 2.0, "np.int32"),
        ("int", np.float32(2), "np.int32"),
        ("int", 2**31, "does not fit"),
        ("int", 2**70, "does not fit"),
        ("unsigned", -1, "does not fit"),
        ("long long", np.int32(1), "np.int64(1)"),
        ("int", np.True_, "np.int32"),
        ("int", "3", "a str"),
        ("int", None, "None"),
        ("int", np.arange(3), "3 elements"),
        ("int", device("i4"), "order"),
        ("float", device("f4", ()), ".get()"),
        ("float*", device("f8"), "float64"),
        ("float*", device("i4"), "int32"),
        ("const int*", device("i8"), "dtype=np.int32"),
        ("char*", device("i8"), "int64"),
        ("float4*", device("f8"), "float32"),
        ("float*", np.zeros(8, "f4"), "cp.asarray"),
        ("float*", np.zeros(1, "f4"), "cp.asarray"),
        ("float*", [1.0], "cp.asarray"),
        ("float*", 60, "order"),
        ("float*", np.float32(2), "order"),
        ("Pair*", device([("tag", "i1"), ("value", "f4")]), "align=True"),
        ("Pair*", device([("value", "f4"), ("tag", "i4")]), "same order"),
        ("float**", device("f4", (2, 4)), "row * cols + col"),
        ("uint4*", device("f4"), ".view(np.uint32)"),
        ("const int&", np.int32(2), "Remove the &"),
        ("int", (8,), ".size"),
        ("int", 2.5, "whole number"),
        ("int", 4.0, "np.int32(4)."),
        ("Pair", 3, "structured dtype"),
        ("float2", 3.0, "structured dtype"),
    ],
)
def test_values_that_a_gpu_would_misread_are_refused(declared, value, says):
    finding = refusal(lambda: give(declared, value))
    assert (finding.kind, finding.severity, finding.line) == ("argument", "error", TYPES.index(declared) + 3)
    assert finding.message.startswith("x is declared") and says in finding.message, finding


def test_an_integer_is_accepted_exactly_when_the_kernel_would_read_the_same_number():
    rng = np.random.default_rng(3)
    for _ in range(300):
        declared, dtype = [("short", "i2"), ("int", "i4"), ("unsigned", "u4")][rng.integers(3)]
        value = int(rng.choice([-1, 1]) * 2 ** rng.integers(34) + rng.integers(-1, 2))
        read = np.frombuffer(np.int64(value).tobytes(), dtype)[0]
        if int(read) == value:
            assert give(declared, value).launch.params == (read.tobytes(),)
        else:
            assert "does not fit" in refusal(lambda: give(declared, value)).message  # noqa: B023


@pytest.mark.parametrize("args", [(), (1, 2)])
def test_arguments_are_counted(args):
    assert f"takes 1 argument, but the launch gives {len(args)}" in refusal(lambda: give("int", *args)).message


def test_a_default_value_does_not_stand_in_for_an_argument():
    kernel = kernel_of('extern "C" __global__ void k(int n = 2) {}', "k")
    assert "default values" in refusal(lambda: bind(kernel, (1,), (1,), ())).message
    assert "default" not in refusal(lambda: give("int")).message


def test_a_missing_comma_is_noticed():
    kernel = kernel_of(SOURCE, "k0")
    assert "comma" in refusal(lambda: bind(kernel, (1,), (1,), (3))).message


@pytest.mark.parametrize(
    ("shape", "strides", "warns"),
    [((4, 2), (4, 16), True), ((4,), (8,), True), ((2, 4), (0, 4), True), ((1, 4), (0, 4), False), ((0,), (8,), False)],
)
def test_a_view_only_warns_and_keeps_its_address(shape, strides, warns):
    owner = device("f4", 16)
    bound = give("float*", DeviceView(owner.allocation, 4, owner.dtype, shape, strides))
    assert bound.launch.params == ((owner.address + 4).to_bytes(8, "little"),)
    assert [(f.severity, "ascontiguousarray" in f.message) for f in bound.warnings] == [("warning", True)] * warns


def test_a_bare_address_reaches_the_rest_of_its_allocation():
    owner = device("f4", 16)
    (array,) = give("float*", owner.address + 8).arrays
    assert (array.allocation, array.offset, array.shape, array.dtype) == (owner.allocation, 8, (14,), np.float32)
