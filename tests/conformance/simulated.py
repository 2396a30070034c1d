"""One unobserved run of either build on the simulator, whether or not there is a GPU."""

import numpy as np

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import DeviceView, Kernel
from warplab.compiler.loading import load_module
from warplab.sim import AddressSpace, ModuleVariables, simulate


def run_build(build, source, name, grid, block, arguments, shared_mem=0, expressions=(), constants=(), module=None):
    """Return the arguments as they are after the launch, and what the kernel printed."""
    module = module or load_module(source, name_expressions=expressions)
    variables = ModuleVariables(AddressSpace())
    for symbol, values in dict(constants).items():
        variables.allocation(module.optimised, module.symbol(symbol)).data[:] = values.view(np.uint8)
    views = tuple(DeviceView.copy_of(value, variables.address_space) if value.ndim else value for value in arguments)
    bound = bind(Kernel(module, name, variables), grid, block, views, shared_mem)
    result = simulate(getattr(module, build), bound.signature.entry, bound.launch, variables)
    after = list(arguments)
    for array in bound.arrays:
        after[array.index] = array.read(result.contents(array.allocation))
    return after, result.printed
