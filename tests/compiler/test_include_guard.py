import random

import pytest

from warplab.compiler.source import include_guard
from warplab.findings import KernelError

from .builds import compile_cuda

KERNEL = 'extern "C" __global__ void k(float* a) { a[0] = 1; }\n'
SECRET = "the_secret_text"


@pytest.fixture
def secret(tmp_path):
    """A file that announces itself when it is included."""
    path = tmp_path / "private.h"
    path.write_text(f"#error {SECRET}\n")
    return path


def outcome(source, untrusted=True):
    try:
        return "compiled " + compile_cuda(source, untrusted=untrusted).ptx
    except KernelError as error:
        return f"refused {error}"


WAYS_IN = [
    '#include "PATH"',
    "#include <PATH>",
    '#define FILE "PATH"\n#include FILE',
    '%:include "PATH"',
    '#inc\\\nlude "PATH"',
    '#\\\ninclude \\\n"PATH"',
    '#/*\n*/include/**/"PATH"',
    '/* */ # include "PATH"',
    '\f#\vinclude "PATH"',
    '#include_next "PATH"',
    "#include <" + "../" * 20 + "PATH>",
    "#include <cuda/" + "../" * 20 + "PATH>",
    'const char* s = "/*";\n#include "PATH"\n// */',
    "int n = 1'000; char c = '\"';\n#include \"PATH\"",
    'const char* s = R"x(\n/*)x";\n#include "PATH"\n// */',
]


@pytest.mark.parametrize("way", WAYS_IN)
def test_no_spelling_of_an_include_reaches_a_host_file(way, secret):
    source = way.replace("PATH", str(secret)) + "\n" + KERNEL
    assert SECRET in outcome(source, untrusted=False)
    result = outcome(source)
    assert result.startswith("refused") and "CUDA's own headers" in result and SECRET not in result


@pytest.mark.parametrize("way", WAYS_IN)
def test_the_last_pass_holds_where_the_lexer_sees_nothing(way, secret, monkeypatch):
    monkeypatch.setattr(include_guard, "as_preprocessed", lambda source: "")
    result = outcome(way.replace("PATH", str(secret)) + "\n" + KERNEL)
    assert result.startswith("refused") and SECRET not in result


def test_random_disguises_show_nothing(secret):
    rng = random.Random(5)
    noise = [
        "\\\n",
        "/**/",
        "/*\n*/",
        " ",
        "\t",
        "\f",
        "\\\r\n",
        "\r",
        "\\ \n",
        "//\\\n\n",
        "\ufeff",
        'R"(',
        "'",
        "\\\\\n\n",
    ]
    for _ in range(60):
        parts = [rng.choice(["#", "%:"]), *"include", f'"{secret}"']
        for _ in range(rng.randint(1, 3)):
            parts.insert(rng.choice([0, 1, 1, rng.randrange(len(parts))]), rng.choice(noise))
        assert SECRET not in outcome("".join(parts) + "\n" + KERNEL), parts


@pytest.mark.parametrize(
    "way",
    [
        '#if __has_include("PATH")\n#endif',
        '#define JOIN(a, b) a##b\nint there = JOIN(__has_, include)("PATH");',
        '#include <cuda/std/cstdint>\nint there = _CCCL_HAS_INCLUDE("PATH");',
        '#embed "PATH"',
        '#line 1 "PATH"',
        '# 1 "PATH"',
    ],
)
def test_other_ways_to_name_a_file_are_refused(way, secret):
    result = outcome(way.replace("PATH", str(secret)) + "\n" + KERNEL)
    assert result.startswith("refused") and "an answer may" in result and SECRET not in result


@pytest.mark.parametrize(
    "way",
    [
        '#pragma include_alias("cuda_fp16.h", "PATH")\n#include "cuda_fp16.h"',
        '_Pragma("GCC dependency \\"PATH\\"")',
        "#define __CUDA_FP16_H__\n#define cuda_fp16 PATH\n#include <cuda_fp16.h>",
    ],
)
def test_pragmas_and_macros_cannot_steer_a_cuda_header(way, secret):
    assert SECRET not in outcome(way.replace("PATH", str(secret)) + "\n" + KERNEL)


@pytest.mark.parametrize(
    "harmless",
    [
        "#include <cuda_fp16.h> // halves\n__device__ __half h;",
        '#include "cuda_runtime.h"',
        "#include <cuda/std/cstdint>\n__device__ cuda::std::uint32_t u;",
        "// #include <stdio.h>\n/*\n#include <stdio.h>\n*/",
        "#ifndef __CUDACC_RTC__\n#include <stdio.h>\n#endif",
        "__device__ int f(bool include, int line) {\n  include = !include;\n  return include ? line : 0; }",
        "#define JOIN(a, b) a##b\n__device__ int JOIN(x, y);",
    ],
)
def test_right_answers_still_compile(harmless):
    assert outcome(harmless + "\n" + KERNEL).startswith("compiled")


def test_lines_keep_their_numbers():
    with pytest.raises(KernelError) as caught:
        compile_cuda("#include \\\n<cuda_fp16.h>\nint x = nothing;\n", untrusted=True)
    assert caught.value.findings[0].line == 3
