import pytest

from warplab.compiler.loading import load_module
from warplab.compiler.source.lints import lint


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("if (0 <= i < n) a[i] = 1;", "0 <= i && i < n"),
        ("if (n && 1 > a[i] >= 0) a[i] = 1;", "1 > a[i] && a[i] >= 0"),
        ("if (i < min(n, 4));\n a[i] = 1;", "semicolon"),
        ("a[i] = 1 / 2 * a[i];", "1.0f / 2"),
        ("a[i] = powf(a[i], 1/3);", "1.0f / 3"),
        ("if (i = n) a[i] = 1;", "== compares"),
    ],
)
def test_a_line_that_compiles_but_misleads_gets_a_warning(statement, says):
    (finding,) = load_module(f'extern "C" __global__ void k(float* a, int i, int n) {{\n{statement}\n}}').warnings
    assert (finding.kind, finding.severity, finding.line) == ("compile", "warning", 2) and says in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "if (0 <= i && i < n) f();",
        "if (is<T>::value) f(); if (a < b == c < d) f(); if (x << 1 < n) f(); if (x >> 1 > n) f();",
        "if (f<A<B>>(x)) f(); if (p->x > 0) f();",
        "if (a) ; else f(); if (a) (f)(); while (f());",
        "x = y * 1 / 2; x = (float)1 / 2; x = 1.0f / 2; x = 1 / 2.0f; x = 0.1 / 2; x = 256 / 32; x = 1e-1 / 2;",
        "if ((i = n)) f(); if (int j = n) f(); if (i == n) f(); if (i <= n) f();",
        '// if (0 < i < n);\nprintf("x = 1 / 2;");',
    ],
)
def test_sound_code_gets_none(text):
    assert lint(text) == []
