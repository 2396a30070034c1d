"""A module's `__device__` and `__constant__` variables, which outlive a launch."""

import re

import numpy as np

from warplab.ptx.declarations import parse_number, type_bits
from warplab.ptx.program import Program, Variable
from warplab.sim.errors import past_limit
from warplab.sim.regions import AddressSpace, Allocation, Space

MOST_BYTES = 64 << 20
_FUNCTION_SPACING = 16
_REFERENCE = re.compile(r"(?:(0x[0-9A-Fa-f]+)\()?(?:generic\()?([A-Za-z_$][\w$]*)\)?\s*(?:\+\s*(\d+))?")
_COMPILER_MADE = ("$", "__unnamed", "__const_", "constinit")


class ModuleVariables:
    """One instance serves both builds of a source, so a value set by the host is seen by both."""

    def __init__(self, address_space: AddressSpace) -> None:
        self.address_space = address_space
        self._allocations: dict[tuple[str, int, str], Allocation] = {}
        self._functions: list[str] = []

    def allocation(self, program: Program, symbol: str) -> Allocation:
        variable = program.variables[symbol]
        # The two builds may give one made-up name to different texts or tables.
        key = (symbol, variable.size, variable.initializer if symbol.startswith(_COMPILER_MADE) else "")
        if key not in self._allocations:
            self._make_room(variable)
            data = np.zeros(variable.size, np.uint8)
            space: Space = "constant" if variable.space == "const" else "global"
            self._allocations[key] = self.address_space.allocate(data, symbol, space)
            initial = self._initial_bytes(program, variable)
            data[: len(initial)] = np.frombuffer(initial, np.uint8)
        return self._allocations[key]

    def _make_room(self, variable: Variable) -> None:
        total = variable.size + sum(allocation.size for allocation in self._allocations.values())
        if total > MOST_BYTES:
            taken, limit = total / 2**20, MOST_BYTES >> 20
            fact = f"the source's __device__ variables take {taken:,.0f} MiB, and the limit is {limit} MiB."
            raise past_limit("variables-limit", fact, "Make them smaller, or pass arrays as arguments.")

    def function_address(self, name: str) -> int:
        if name not in self._functions:
            self._functions.append(name)
        return (self._functions.index(name) + 1) * _FUNCTION_SPACING

    def function_at(self, address: int) -> str | None:
        number, remainder = divmod(address, _FUNCTION_SPACING)
        return self._functions[number - 1] if 0 < number <= len(self._functions) and not remainder else None

    def _initial_bytes(self, program: Program, variable: Variable) -> bytes:
        size = type_bits(variable.item_type) // 8
        items = [item for part in variable.initializer.split(",") if (item := part.strip("{} \t\n"))]
        return b"".join((self._item(program, item) % (1 << 8 * size)).to_bytes(size, "little") for item in items)

    def _item(self, program: Program, text: str) -> int:
        if text.isdigit():
            return int(text)
        reference = _REFERENCE.match(text)
        if not reference:
            return int(parse_number(text).value)
        byte_mask, name, offset = reference.groups()
        address = self.allocation(program, name).base if name in program.variables else self.function_address(name)
        address += int(offset or 0)
        return address >> (int(byte_mask, 16).bit_length() - 8) if byte_mask else address
