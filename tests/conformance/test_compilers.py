"""Clang's builds give what the card and NVRTC's builds give: outputs, counters and findings."""

import numpy as np
import pytest

from . import fuzz, test_replay
from .varied_kernels import KERNELS, summary

# What the two optimisers choose differently. Outputs and findings still agree.
OTHER_COUNTS = {
    "tables_and_strings": "clang reads a string's length from a table",
    "private_histogram": "NVRTC unrolls the loop, and its remainder diverges",
    "register_tile": "clang moves loads into the branch that uses them",
}
# One of each family of the prelude.
RECORDED = [
    *("int_intrinsics", "simd_bytes", "float_rounding_modes", "half_pairs", "math_special", "math_exponentials"),
    *("atomics_returned", "shuffle_wide_types", "groups_collectives", "virtual_calls", "scalar_arguments"),
]


@pytest.fixture(autouse=True)
def clang(monkeypatch):
    monkeypatch.setenv("WARPLAB_COMPILER", "clang")


@pytest.mark.parametrize(("file", "name"), KERNELS)
def test_both_compilers_say_the_same(file, name, monkeypatch):
    got = summary(file, name)
    monkeypatch.setenv("WARPLAB_COMPILER", "nvrtc")
    want = summary(file, name)
    assert [finding[:3] for finding in got["findings"]] == [finding[:3] for finding in want["findings"]]
    assert bool(got["findings"]) == (file == "mistakes")
    if file != "mistakes":
        np.testing.assert_allclose(got["floats"], want["floats"], rtol=1e-4, atol=1e-4)
        assert (got["integers"], got["printed"]) == (want["integers"], want["printed"])
        assert any(got["floats"]) or any(got["integers"]) or got["printed"]
        assert got["counters"] == want["counters"] or name in OTHER_COUNTS


@pytest.mark.parametrize("name", test_replay.SAMPLE_CASES)
def test_textbook_samples(name):
    test_replay.test_textbook_samples(name)


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_outputs(name):
    run = test_replay.traced.__wrapped__(name)
    test_replay.assert_outputs(test_replay.CASES[name], run.outputs, ["out"])
    assert [finding for finding in run.findings if finding.code != "non-finite"] == []


@pytest.mark.parametrize("seed", range(4))
def test_random_kernels_agree_with_the_card(seed):
    assert fuzz.differences(seed, fuzz.load(fuzz.SAMPLE)[seed]) == []
