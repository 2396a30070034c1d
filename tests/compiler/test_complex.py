"""`cupy/complex.cuh`, against NumPy. Where CuPy is installed, its own header is the one that is tried."""

import numpy as np
import pytest

from warplab import standin as cp

FUNCTIONS = {
    "z + w - T(2) * z": lambda z, w: z + w - 2 * z,
    "z * conj(w) / (T(1) - w)": lambda z, w: z * w.conj() / (1 - w),
    "T(3) / z + norm(w)": lambda z, w: 3 / z + abs(w) ** 2,
    "C(abs(z), arg(z))": lambda z, w: abs(z) + 1j * np.angle(z),
    "thrust::polar(real(z), imag(z))": lambda z, w: z.real * np.exp(1j * z.imag),
    "pow(z, w) + pow(z, T(2))": lambda z, w: z**w + z**2,
    "max(z, w)": np.maximum,
    **{f"{name}(z)": lambda z, w, name=name: getattr(np, name)(z) for name in ("exp", "log", "log10", "sqrt")},
    **{f"{name}(z)": lambda z, w, name=name: getattr(np, name)(z) for name in ("sin", "cos", "tan", "tanh")},
    **{f"a{name}(z)": lambda z, w, name=name: getattr(np, f"arc{name}")(z) for name in ("sin", "cos", "tan", "cosh")},
}


@pytest.mark.parametrize(("real", "dtype", "tolerance"), [("float", "c8", 1e-4), ("double", "c16", 1e-11)])
def test_the_functions_agree_with_numpy(real, dtype, tolerance):
    functions = FUNCTIONS if real == "float" else dict(list(FUNCTIONS.items())[:4])
    lines = "\n".join(f"out[{row} * 32 + t] = {text};" for row, text in enumerate(functions))
    source = f"""#include <cupy/complex.cuh>
    using T = {real};
    using C = complex<T>;
    extern "C" __global__ void k(const C* a, C w, C* out) {{
      int t = threadIdx.x;
      C z = a[t];
      {lines}
    }}"""
    z = (np.random.default_rng(0).uniform(-2, 2, (32, 2)) @ [1, 1j]).astype(dtype)
    w, out = np.dtype(dtype).type(0.5 - 1.25j), cp.zeros((len(functions), 32), dtype)
    cp.RawKernel(source, "k")((1,), (32,), (cp.asarray(z), w, out))
    for (text, function), values in zip(functions.items(), out.get(), strict=True):
        np.testing.assert_allclose(values, function(z, w), rtol=tolerance, err_msg=text)
