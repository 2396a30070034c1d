"""One address space for the launches that these tests bind by hand."""

from warplab.analysis.binding.launch import DeviceView, Kernel
from warplab.compiler.loading import load_module
from warplab.sim import AddressSpace, ModuleVariables

ADDRESS_SPACE = AddressSpace()


def on_device(array):
    return DeviceView.copy_of(array, ADDRESS_SPACE)


def kernel_of(source, name, opt_in=None):
    return Kernel(load_module(source), name, ModuleVariables(ADDRESS_SPACE), opt_in)
