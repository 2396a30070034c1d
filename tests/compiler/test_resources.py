"""Registers, as the assembler counts them."""

import pytest

from warplab.compiler.loading import default_compiler, load_module
from warplab.compiler.resources import may_need_more_registers, resources_of
from warplab.hardware import most_registers, most_threads

HOARDER = """extern "C" __global__ void %s k(float* a, int rounds) {
  float r[COUNT];
  #pragma unroll
  for (int j = 0; j < COUNT; ++j) r[j] = a[j * blockDim.x + threadIdx.x];
  for (int s = 0; s < rounds; ++s) {
    #pragma unroll
    for (int j = 0; j < COUNT; ++j) r[j] = r[j] * a[s] + r[(j + 1) %% COUNT];
  }
  #pragma unroll
  for (int j = 0; j < COUNT; ++j) a[j * blockDim.x + threadIdx.x] = r[j];
}"""
needs_the_assembler = pytest.mark.skipif(default_compiler().name != "nvrtc", reason="only NVRTC has an assembler")


def hoarder(count, bounds=""):
    return load_module(HOARDER % bounds, (f"-DCOUNT={count}",))


@pytest.mark.parametrize(
    ("threads", "registers"), [(1024, 64), (897, 64), (896, 72), (513, 96), (512, 128), (256, 255)]
)
def test_what_a_block_leaves_each_thread(threads, registers):
    assert most_registers(threads) == registers
    assert threads <= most_threads(registers) < threads + 128


@needs_the_assembler
@pytest.mark.parametrize("count", [1, 12, 24, 40])
def test_the_quick_guess_is_never_below_the_assemblers_count(count):
    registers = resources_of(hoarder(count), "k").registers
    assert registers > count and may_need_more_registers(hoarder(count), "k", registers - 1)


@needs_the_assembler
def test_a_small_kernel_is_spared_the_assembler():
    assert not may_need_more_registers(hoarder(1), "k", 64)


@needs_the_assembler
def test_launch_bounds_trade_registers_for_spills():
    resources = resources_of(hoarder(72, "__launch_bounds__(1024)"), "k")
    assert resources.registers == 64 and resources.spill_store_bytes > 0 and resources.stack_bytes > 0
