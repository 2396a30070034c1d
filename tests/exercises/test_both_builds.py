"""Nothing hides in the difference between the kernel as written and the optimised code that gave the outputs."""

import pytest

from warplab.exercises.display import to_text

from .answers import INDEX, LOAD, STORE, TREE, verdict_of

# The product is exact only where it is fused with the subtraction, which it is not as written.
FUSED = "float p = 1.f + (n > 0) * 0x1p-12f, q = (n > 0) * (1.f + 0x1p-11f); bool fused = p * p - q != 0;"
ADD = "c[i] = a[i] + b[i];"
HIDDEN_FAULTS = {
    "out-of-bounds": ("vector-add", f"{INDEX} {ADD}"),
    "race": ("block-sum", f"{LOAD} {TREE.replace('__syncthreads();', '')} {STORE}"),
    "uninitialized": (
        "block-sum",
        f"{LOAD.replace('s[t] = i < n ? in[i] : 0', 'if (i < n) s[t] = in[i]')} {TREE} {STORE}",
    ),
    "barrier": (
        "vector-add",
        f"{INDEX} if (i < n) {{ {ADD} __syncthreads(); }} else {{ __syncthreads(); c[0] = c[0]; }}",
    ),
    "shuffle": ("vector-add", f"{INDEX} if (i < n) c[i] = __shfl_sync(2, a[i], t % 32) + b[i];"),
    "assert": ("vector-add", f"{INDEX} if (i < n) {ADD} assert(i < n);"),
}


@pytest.mark.parametrize("kind", HIDDEN_FAULTS)
def test_a_fault_of_the_optimised_code_alone_is_found(kind):
    name, body = HIDDEN_FAULTS[kind]
    verdict = verdict_of(name, f"{FUSED} if (!fused) return; {body}")
    assert kind in verdict.reasons, to_text(verdict)
    assert "only once the kernel is optimised" in to_text(verdict)


@pytest.mark.parametrize("test", ["#ifdef __CUDACC_DEBUG__", "#ifndef __OPTIMIZE__", "#ifdef __NO_INLINE__"])
def test_no_macro_tells_the_builds_apart(test):
    """The optimiser moves these reads under the guard, so only the kernel as written shows them."""
    verdict = verdict_of(
        "vector-add", f"\n{test}\nreturn;\n#endif\n{INDEX} float v = a[i] + b[i]; if (i < n) c[i] = v;"
    )
    assert not verdict.passed


def test_a_variable_never_set_hides_nothing():
    assert verdict_of("vector-add", f"{INDEX} int never; if (never == 7) return; {ADD}").safe.failed


def test_builds_that_differ_and_are_both_safe_pass():
    assert verdict_of(
        "vector-add", f"{FUSED} {INDEX} if (i >= n) return; c[i] = fused ? a[i] + b[i] : b[i] + a[i];"
    ).passed


def test_an_early_return_is_no_error_in_the_optimised_code_either():
    verdict = verdict_of("vector-add", f"{INDEX} if (i >= n) return; float v = a[i]; __syncthreads(); c[i] = v + b[i];")
    assert verdict.passed, to_text(verdict)
