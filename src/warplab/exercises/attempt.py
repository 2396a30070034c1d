"""Runs an answer through one launch on the simulator."""

import math
from dataclasses import dataclass

import numpy as np

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import BoundLaunch, DeviceView, Kernel
from warplab.analysis.launch_analysis import Analysis
from warplab.analysis.pipeline import analyse
from warplab.compiler.module import Module
from warplab.exercises.case import Array, Case
from warplab.exercises.exercise import LaunchSettings, describe
from warplab.findings import Finding, KernelError
from warplab.hardware import DEFAULT_SHARED_BYTES
from warplab.sim import AddressSpace, Limits, ModuleVariables

# Enough for one thread to do all the work of an exercise's launch, and little enough that an endless loop ends soon.
LIMITS = Limits(batch_work=1_000_000, launch_work=2_000_000, threads=1 << 20, printed_characters=2_000)


@dataclass(frozen=True)
class Trial:
    """One of an exercise's launches, built."""

    parameters: LaunchSettings
    case: Case
    hidden: bool

    def __str__(self) -> str:
        grid, block = self.case.grid_shape, self.case.block_shape
        blocks = f"{' × '.join(map(str, grid))} blocks" if math.prod(grid) != 1 else "1 block"
        threads = f"{' × '.join(map(str, block))} thread{'s' * (math.prod(block) != 1)}"
        sizes = {name: value for name, value in self.parameters.items() if name not in ("grid", "block")}
        return f"{describe(sizes)}, in {blocks} of {threads}" if sizes else f"{blocks} of {threads}"


@dataclass(frozen=True)
class Attempt:
    trial: Trial
    bound: BoundLaunch
    analysis: Analysis

    @property
    def findings(self) -> list[Finding]:
        return self.analysis.findings

    def results(self) -> dict[int, Array]:
        """Each array after the launch, by its place among the arguments."""
        return {array.index: array.read(self.analysis.result.contents(array.allocation)) for array in self.bound.arrays}


def attempt(module: Module, kernel: str, trial: Trial, log: bool = False) -> Attempt:
    """Raises KernelError where the answer cannot run. `log` keeps what pictures need, which spares running it again."""
    case = trial.case
    address_space = AddressSpace()
    variables = ModuleVariables(address_space)
    for name, values in case.constants.items():
        memory = variables.allocation(module.optimised, module.symbol(name)).data
        raw = np.frombuffer(np.ascontiguousarray(values).tobytes(), np.uint8)
        if raw.size > memory.size:
            message = f"{name} has {memory.size} bytes, but the host copies {raw.size} into it. Declare it larger."
            raise KernelError([Finding("argument", "error", None, message, "constant-too-small")], module.source)
        memory[: raw.size] = raw
    runnable = Kernel(module, kernel, variables, max_dynamic_shared_bytes=opt_in(case))
    arguments = case.arguments(lambda array: DeviceView.copy_of(array, address_space))
    bound = bind(runnable, case.grid_shape, case.block_shape, arguments, case.shared_mem)
    return Attempt(trial, bound, analyse(bound, limits=LIMITS, log=log))


def opt_in(case: Case) -> int | None:
    """The dynamic shared memory that the host must ask for, if the launch wants more than the default."""
    return case.shared_mem if case.shared_mem > DEFAULT_SHARED_BYTES else None
