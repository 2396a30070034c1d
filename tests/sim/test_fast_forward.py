"""Running a loop's turns side by side changes no result, event or count, and saves most of the work."""

from dataclasses import fields

import numpy as np
import pytest

from warplab.analysis.binding.arguments import bind
from warplab.analysis.context import LaunchContext
from warplab.analysis.counters.collector import CounterCollector
from warplab.analysis.races.screen import RaceScreen
from warplab.analysis.replay import Replay
from warplab.sim import Limits, Observer
from warplab.standin import RawKernel, asarray

TURNS = 247
EACH = "for (int j = 0; j < n; j++)"
QUICK = {
    "in place": f"{EACH} x[t * n + j] *= 2;",
    "sum": f"float s = 0; {EACH} s += x[j * T + t]; y[t] = s;",
    "dot product": f"float s = 0; {EACH} s += x[t * n + j] * x[j]; y[t] = s;",
    "sum of doubles": f"double s = 0; {EACH} s -= x[j + t]; y[t] = s;",
    "sum of a library call": f"float s = 0; {EACH} s += expf(x[t * n + j]); y[t] = s;",
    "sum of some": f"float s = 0; {EACH} if (x[j + t] > 0) s += x[j + t]; y[t] = s;",
    "scan": f"float s = 0; {EACH} {{ s += x[j]; y[j * T + t] = s; }}",
    "sum stored each turn": f"float s = 0; {EACH} y[t] = s += x[j];",
    "maximum": f"float m = -1e30f; {EACH} m = fmaxf(m, x[t * n + j] + j * 0.01f); y[t] = m;",
    "argmin": f"float m = 1e30f; int at = -1; {EACH} if (x[t * n + j] < m) {{ m = x[t * n + j]; at = j; }} o[t] = at;",
    "compaction": f"int c = 0; {EACH} if (x[t * n + j] > 0) y[t * n + c++] = j;",
    "previous value": f"float p = 0; {EACH} {{ y[t * n + j] = x[j + t] - p; p = x[j + t]; }}",
    "shared memory": f"__shared__ float s[5 * 512]; {EACH} s[j * T + t] = x[j]; __syncthreads();"
    f"float v = 0; {EACH} v += s[(j * 7 + t * 32) % (n * T)]; y[t] = v;",
    "vectors": f"{EACH} ((float2*)y)[j * T + t] = ((float2*)x)[j];",
    "an inner loop": f"{EACH} {{ float s = 0; for (int k = 0; k < j % 3; k++) s += x[j + k]; y[j * T + t] = s; }}",
    "sum in memory": f"{EACH} y[t] += x[j];",
    "scan in memory": f"{EACH} x[t * 512 + j + 1] += x[t * 512 + j];",
    "histogram": f"{EACH} y[t * 64 + o[j] % 64] += 1;",
}
OTHERS = {
    "all add to one": f"{EACH} y[0] += x[j + t];",
    "bubbling": f"float* a = x + t * 512; {EACH} if (a[j] > a[j + 1])"
    "{ float v = a[j]; a[j] = a[j + 1]; a[j + 1] = v; }",
    "two tables": f"float s = 0; {EACH} {{ int b = t * 8 + j * j % 7; if (x[j] > 0) y[b] += o[b];"
    "o[b]++; s += y[b]; } x[999 + t] = s;",
    "generator": f"unsigned h = t; {EACH} {{ h = h * 1664525 + 1013904223; if (h & 64) h ^= j; }} o[t] = h;",
    "running mean": f"float m = 0; {EACH} m += (x[j] - m) / (j + 1); y[t] = m;",
    "fibonacci": f"unsigned a = t, b = 1; {EACH} {{ unsigned c = a + b; a = b; b = c; }} o[t] = a;",
    "far dependence": f"{EACH} x[t * 800 + j + 100] += x[t * 800 + j];",
    "shift down": f"{EACH} x[t * 512 + j] = x[t * 512 + j + 1];",
    "scatter": f"{EACH} y[t * 64 + o[j] % 64] = j;",
    "bytes over words": f"{EACH} {{ ((char*)y)[t * 2048 + j] = j; x[j * T + t] = y[t * 512 + j / 4]; }}",
    "pointer chase": f"int p = t; {EACH} p = o[p]; y[t] = p;",
    "lanes leave early": "float s = 0; for (int j = 0; j < n - 37 * t; j++) s += x[j]; y[t] = s;",
    "break": f"{EACH} {{ y[j * T + t] = 1; if (j > 150 && x[j + t] > 1.5f) break; }}",
    "overrun": f"{EACH} y[j * 23 + t] = x[j * 22];",
    "local array": f"float a[8] = {{}}; {EACH} a[o[j] % 8] += x[j]; y[t] = a[t];",
    "local table": f"float a[4] = {{1, x[t], 3, 4}}; {EACH} y[j * T + t] = a[o[j] % 4];",
    "unwritten late": f"__shared__ float s[512]; for (int j = t; j < 200; j += T) s[j] = j; __syncthreads();"
    f"{EACH} y[j * T + t] = s[j];",
    "an atomic now and then": f"{EACH} if (j % 150 == 149) atomicAdd(y, x[j]);",
    "prints late": f'{EACH} if (j == 200) printf("%d\\n", t);',
    "a race": f"{EACH} y[j] = x[j] + t;",
}


def plain(value):
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return getattr(value, "instruction", None) or getattr(value, "base", value)


class Everything(Observer):
    def __init__(self, steers):
        self.steers, self.events = steers, []

    def keep(self, event):
        skipped = ("serial", "source")
        self.events.append([plain(getattr(event, each.name)) for each in fields(event) if each.name not in skipped])

    on_step = on_branch = on_access = on_local_access = on_fault = on_poison = keep


def outcome(body, build, singly):
    opening = "int t = blockIdx.x * blockDim.x + threadIdx.x; [[maybe_unused]] int T = blockDim.x;"
    kernel = RawKernel(f'extern "C" __global__ void k(float* x, float* y, int* o, int n) {{ {opening}\n{body} }}', "k")
    random = np.random.default_rng(0)
    arrays = random.standard_normal(4500, "f4"), np.zeros(4500, "f4"), random.permutation(4500).astype("i4")
    bound = bind(kernel.__warplab_kernel__(), (1,), (5,), (*map(asarray, arrays), np.int32(TURNS)), 0)
    everything, screen = Everything(singly), RaceScreen()
    collector = CounterCollector(LaunchContext.of(bound).names, bound.module, build)
    result = Replay(bound, Limits()).run(build, [everything, screen, collector])
    places = {array.allocation.base: array.index for array in bound.arrays}
    events = [[places.get(part, part) if isinstance(part, int) else part for part in e] for e in everything.events]
    seen = {
        "arrays": [result.contents(array.allocation).tobytes() for array in bound.arrays],
        "printed": result.printed,
        "events": events,
        "counters": collector.counters().by_line,
        "footprints": [shadow.flags.tobytes() for shadow in screen.shadows.values()],
        "suspects": [found.cells.tobytes() for found in screen.suspects().values()],
    }
    return seen, result.work


@pytest.mark.parametrize(
    ("name", "build"), [*((name, "as written") for name in QUICK | OTHERS), *((name, "optimised") for name in QUICK)]
)
def test_turns_side_by_side_give_what_single_turns_give(name, build):
    body = (QUICK | OTHERS)[name]
    (together, work), (singly, usual_work) = outcome(body, build, False), outcome(body, build, True)
    assert [key for key in singly if together[key] != singly[key]] == []
    if build == "as written":
        assert work < usual_work * (0.65 if name in QUICK else 1.4)
