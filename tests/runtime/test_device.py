"""Two devices in one process share nothing."""

import numpy as np
import pytest

from warplab import KernelError
from warplab import standin as cp
from warplab.runtime.device import Device
from warplab.runtime.errors import CUDARuntimeError
from warplab.standin.current import using_device

COUNT = cp.RawKernel('__device__ int calls;\nextern "C" __global__ void k(int* out) { *out = ++calls; }', "k")


def count():
    out = cp.zeros(1, np.int32)
    COUNT((1,), (1,), (out,))
    return int(out.get()[0])


def test_each_has_its_own_module_variables():
    one, other = Device(), Device()
    seen = []
    for device in (one, one, other, one):
        with using_device(device):
            seen.append(count())
    assert seen == [1, 2, 1, 3]


def test_an_address_means_nothing_on_the_other():
    one, other = Device(), Device()
    address, pinned = one.malloc(64), one.host_memory.malloc(64)
    assert one.locate(address)[0].size == one.locate(pinned)[0].size == 64
    for call in (other.locate, other.free, other.host_memory.free):
        for foreign in (address, pinned):
            with pytest.raises(CUDARuntimeError) as caught:
                call(foreign)
            assert caught.value.code == "cudaErrorInvalidValue"


def test_a_kernel_refuses_the_others_array():
    with using_device(Device()):
        foreign = cp.zeros(1, np.int32)
    with using_device(Device()), pytest.raises(KernelError, match="another device"):
        COUNT((1,), (1,), (foreign,))


def test_each_has_its_own_pools_and_current_stream():
    with using_device(Device()):
        kept, stream = cp.zeros(1000, np.uint8), cp.cuda.Stream().use()
        with using_device(Device()):
            assert cp.get_default_memory_pool().used_bytes() == 0
            assert cp.cuda.get_current_stream() == cp.cuda.Stream.null
        assert cp.get_default_memory_pool().used_bytes() == kept.data.mem.size == 1024
        assert cp.cuda.get_current_stream() == stream


def test_work_and_captures_on_one_are_not_seen_by_the_other():
    one, other = Device(), Device()
    with one.streams.logging() as order, other.streams.logging() as idle, using_device(one):
        count()
        cp.cuda.Stream().begin_capture()
        other.streams.synchronize()
    assert [operation.name for operation in order.log().operations if operation.kind == "kernel"][-1] == "k"
    assert idle.log().operations == ()
