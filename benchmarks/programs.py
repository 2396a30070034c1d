"""How long a small program takes from source to findings: python benchmarks/programs.py

Times the whole `warplab run` command on two cores, from the start of Python. The first run finds an empty cache, and
builds Warplab's runtime too; nothing of the program itself is ever cached. It writes benchmarks/results/programs.json,
and exits with 1 if the first run or the median of the others takes five seconds.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from check_support import finish, use_cores

TARGET_SECONDS = 5
REPEATS = 5
PROGRAM = """#include <cstdio>
#include <vector>
__global__ void halve(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] /= 2; }
int main() {
    std::vector<float> host(1000, 3);
    float* device;
    cudaMalloc(&device, 4000);
    cudaMemcpy(device, host.data(), 4000, cudaMemcpyHostToDevice);
    halve<<<4, 256>>>(device);
    cudaMemcpy(host.data(), device, 4000, cudaMemcpyDeviceToHost);
    std::printf("%g\\n", host[999]);
    cudaFree(device);
}
"""


def seconds_to_findings(source: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "warplab", "run", source, "--json"], capture_output=True, text=True)
    taken = time.perf_counter() - start
    result = json.loads(done.stdout)
    assert (result["stdout"], [each["kind"] for each in result["findings"]]) == ("1.5\n", ["out-of-bounds"]), result
    return round(taken, 2)


def main() -> None:
    use_cores(2)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WARPLAB_CACHE_DIR"] = folder
        source = Path(folder, "halve.cu")
        source.write_text(PROGRAM)
        first, *later = (seconds_to_findings(source) for _ in range(1 + REPEATS))
    results = {"first_s": first, "median_s": statistics.median(later), "slowest_s": max(later)}
    missed = [f"{name} under {TARGET_SECONDS}" for name in ("first_s", "median_s") if results[name] >= TARGET_SECONDS]
    finish("programs", results, missed, store=True)


if __name__ == "__main__":
    main()
