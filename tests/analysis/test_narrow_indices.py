"""In a browser, NumPy's own indices have 32 bits. No count and no finding may depend on that."""

import numpy as np
import pytest

from warplab.sim import launch

SOURCE = """extern "C" __global__ void k(const float* a, float* out) {
  __shared__ float s[128];
  int t = threadIdx.x;
  s[t] = a[t & 31];
  __syncwarp();
  out[blockIdx.x * 128 + t] = s[t ^ %d];
}"""


@pytest.mark.parametrize(("partner", "kinds"), [(1, []), (32, ["race"])])
def test_counts_and_findings_are_the_same(analysed, monkeypatch, partner, kinds):
    def observe():
        analysis = analysed(SOURCE % partner, (3,), (128,), (np.ones(32, np.float32), np.ones(384, np.float32)))
        return dict(analysis.counters), analysis.findings

    wide = observe()
    numbering, cumsum = launch._numbering, np.cumsum
    monkeypatch.setattr(launch, "_numbering", lambda *shape: [each.astype(np.int32) for each in numbering(*shape)])
    monkeypatch.setattr(np, "cumsum", lambda values: cumsum(values).astype(np.int32))
    assert observe() == wide
    assert (wide[0]["global_load_sectors"], [finding.kind for finding in wide[1]]) == (48, kinds)
