"""One side of a copy or a set: rows of bytes, on the host or the device, checked against what holds them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warplab.programs.context import Context
from warplab.programs.errors import HostMistake
from warplab.programs.memory import MOST_SIMULATED_BYTES, Buffer
from warplab.runtime.footprints import Footprint, footprints

_NULL_PAGE = 1 << 16


@dataclass
class CopyOperand:
    context: Context
    role: str  # "source" or "destination"
    address: int
    width: int
    height: int = 1
    pitch: int = 0

    def __post_init__(self) -> None:
        self.call, self.here = self.context.call, self.context.here
        self.buffer: Buffer | None = self.context.memory.find(self.address)
        self.extent = self.pitch * (self.height - 1) + self.width

    @property
    def side(self) -> str:
        """Managed memory is on either."""
        kind = self.buffer.kind if self.buffer else "pageable"
        return {"device": "device", "managed": "either"}.get(kind, "host")

    @property
    def _offset(self) -> int:
        assert self.buffer is not None
        return self.context.memory.offset_in(self.buffer, self.address)

    def check(self) -> None:
        call, role, here, buffer = self.call, self.role, self.here, self.buffer
        if self.address < _NULL_PAGE:
            message = f"the {role} of {call} is a null pointer. Was it allocated, and did that succeed?"
            raise HostMistake("memory", "null-pointer", message)
        if self.height > 1 and self.width > self.pitch:
            message = (
                f"the {role} of {call} has a pitch of {self.pitch:,} bytes, less than its rows of {self.width:,}. "
                "Both count bytes, not elements."
            )
            raise HostMistake("memory", "bad-pitch", message, "cudaErrorInvalidPitchValue")
        if buffer and buffer.freed_by:
            message = (
                f"the {role} of {call} is {buffer.described(here)}, which was {buffer.how_freed(here)}. "
                "Free it only after its last use."
            )
            raise HostMistake("memory", "use-after-free", message)
        if buffer:
            self._check_room(self._offset, buffer.size, buffer.described(here))
        elif block := self.context.child.heap_block(self.address):
            self._check_room(self.address - block[0], block[1], "host memory from malloc or new")
        elif variable := self.context.host_code.variable_at(self.address):
            self._check_room(self.address - variable.address, variable.size, f"the host variable {variable.name}")
        elif 0 < (room := self.context.child.room_on_stack(self.address)) < self.extent:
            message = (
                f"the {role} of {call} is a local variable of the host's, which has fewer than {room:,} bytes. "
                f"The call takes {self.extent:,} bytes. Do the two sizes agree?"
            )
            raise HostMistake("memory", "copy-too-long", message)

    def read(self) -> NDArray[np.uint8]:
        if self.buffer and self.buffer.kind != "registered":
            return self._rows(self.buffer.allocation.data[self._offset :])
        return self._rows(self._from_host())

    def write(self, rows: NDArray[np.uint8] | int) -> None:
        if self.buffer and self.buffer.kind != "registered":
            self._rows(self.buffer.allocation.data[self._offset :])[...] = rows
            return
        has_gaps = self.extent > self.width * self.height
        data = self._from_host() if has_gaps else np.empty(self.extent, np.uint8)
        self._rows(data)[...] = rows
        if not self.context.child.write(self._host_address, data.data):
            raise self._not_host_memory()

    def footprints(self) -> list[Footprint]:
        """Pageable memory has none: the call is done with it when it returns."""
        return footprints(self._rows(self.buffer.allocation.data[self._offset :])) if self.buffer else []

    @property
    def _host_address(self) -> int:
        return self.buffer.address + self._offset if self.buffer else self.address

    def _rows(self, data: NDArray[Any]) -> NDArray[Any]:
        if self.height == 1:
            return data[None, : self.width]
        return np.ndarray((self.height, self.width), data.dtype, data, 0, (self.pitch, 1))

    def _from_host(self) -> NDArray[np.uint8]:
        data = self.context.child.read(self._host_address, self.extent) if self.extent <= MOST_SIMULATED_BYTES else None
        if data is None:
            raise self._not_host_memory()
        return data

    def _not_host_memory(self) -> HostMistake:
        message = (
            f"the {self.role} of {self.call}, {self.extent:,} bytes at {self.address:#x}, is not all memory that the "
            "host has. Was the pointer set, is its array that large, and has it been freed?"
        )
        return HostMistake("memory", "bad-host-range", message)

    def _check_room(self, offset: int, size: int, what: str) -> None:
        if 0 <= offset <= size - self.extent:
            return
        start = f", and starts {abs(offset):,} bytes {'into' if offset > 0 else 'before'} it" * bool(offset)
        advice = "Sizes count bytes, and a pointer moves in elements." if offset else "Do the two sizes agree?"
        excess = f", which is {offset + self.extent - size:,} past the end" * (offset >= 0)
        message = (
            f"the {self.role} of {self.call} is {what}, which has {size:,} bytes. "
            f"The call takes {self.extent:,} bytes{start}{excess}. {advice}"
        )
        raise HostMistake("memory", "copy-too-long", message)
