"""Runs a parsed program on the CPU. It emits events and judges nothing."""

from warplab.sim.events import Observer
from warplab.sim.launch import Launch
from warplab.sim.limits import Limits
from warplab.sim.regions import AddressSpace, Allocation
from warplab.sim.simulation import Result, simulate
from warplab.sim.variables import ModuleVariables

__all__ = ["AddressSpace", "Allocation", "Launch", "Limits", "ModuleVariables", "Observer", "Result", "simulate"]
