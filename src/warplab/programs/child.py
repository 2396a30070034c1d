"""The simulator's end of its link to the running program. native/channel.h is the other."""

import mmap
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

_REQUEST = struct.Struct("64sQ40Q48Q")
_COMMAND, _REPLY = struct.Struct("4Q"), struct.Struct("2Q")
_Verb = IntEnum("_Verb", "RETURN READ WRITE MAP UNMAP PROTECT PRINT FIND_BLOCK FIND_FRAME", start=0)


class ChildGone(Exception):
    """The program ended in the middle of a call."""


@dataclass(frozen=True)
class RuntimeCall:
    name: str
    thread: int
    arguments: tuple[int, ...]
    frames: tuple[int, ...]  # the innermost first


class Child(ExitStack):
    """Between a request and its answer, the program does what it is told."""

    def __init__(self) -> None:
        super().__init__()
        self._socket, self.far_end = map(self.enter_context, socket.socketpair())
        self._transfer, self._pages = os.memfd_create("transfer"), os.memfd_create("pages")
        self.callback(os.close, self._transfer)
        self.callback(os.close, self._pages)
        self._pages_end = 0

    @property
    def inherited_files(self) -> tuple[int, int, int]:
        return self.far_end.fileno(), self._transfer, self._pages

    def requests(self) -> Iterator[RuntimeCall]:
        while True:
            name, thread, *words = _REQUEST.unpack(self._receive(_REQUEST.size))
            yield RuntimeCall(name.rstrip(b"\0").decode(), thread, tuple(words[:40]), tuple(filter(None, words[40:])))

    def answer(self, result: int) -> None:
        self._send(_Verb.RETURN, result)

    def read(self, address: int, size: int) -> NDArray[np.uint8] | None:
        """None if any of it is not the program's to read."""
        if self._tell(_Verb.READ, address, size)[1] != size:
            return None
        data = np.empty(size, np.uint8)
        os.preadv(self._transfer, [data.data], 0)
        return data

    def write(self, address: int, data: bytes | memoryview) -> bool:
        size = os.pwrite(self._transfer, data, 0)
        return self._tell(_Verb.WRITE, address, size)[1] == size

    def print(self, text: str) -> None:
        """Through the program's own stdout, so that it takes its turn there."""
        self._tell(_Verb.PRINT, 0, os.pwrite(self._transfer, text.encode(errors="replace"), 0))

    def share(self, address: int, size: int) -> mmap.mmap | None:
        """New pages that both processes see, the program at this address. None if it has something else there."""
        offset, size = self._pages_end, whole_pages(max(size, 1))
        self._pages_end += size
        os.ftruncate(self._pages, self._pages_end)
        if self._tell(_Verb.MAP, address, size, offset)[0] != address:
            return None
        return mmap.mmap(self._pages, size, offset=offset)

    def unshare(self, address: int, pages: mmap.mmap) -> None:
        self._tell(_Verb.UNMAP, address, len(pages))
        pages.madvise(mmap.MADV_REMOVE)

    def protect(self, address: int, size: int, protection: int) -> None:
        self._tell(_Verb.PROTECT, address, size, protection)

    def heap_block(self, address: int) -> tuple[int, int] | None:
        """The start and size of what malloc or new gave out around this address, if that is known."""
        start, size = self._tell(_Verb.FIND_BLOCK, address)
        return (start, size) if size else None

    def room_on_stack(self, address: int) -> int:
        """The most bytes that a local variable at this address can have; 0 if it is none."""
        return self._tell(_Verb.FIND_FRAME, address)[1]

    def _tell(self, verb: _Verb, address: int, size: int = 0, extra: int = 0) -> tuple[int, int]:
        self._send(verb, address, size, extra)
        return _REPLY.unpack(self._receive(_REPLY.size))

    def _send(self, verb: _Verb, address: int, size: int = 0, extra: int = 0) -> None:
        try:
            self._socket.sendall(_COMMAND.pack(verb, address % 2**64, size, extra))
        except ConnectionError:
            raise ChildGone from None

    def _receive(self, size: int) -> bytes:
        try:
            data = self._socket.recv(size, socket.MSG_WAITALL)
        except ConnectionError:
            raise ChildGone from None
        if len(data) < size:
            raise ChildGone
        return data


def whole_pages(size: int) -> int:
    return -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
