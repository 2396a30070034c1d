"""The device that the stand-in's calls go to."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

from warplab.runtime.device import Device

_State = TypeVar("_State")
_devices = [Device()]


def current_device() -> Device:
    return _devices[-1]


@contextlib.contextmanager
def using_device(device: Device) -> Iterator[None]:
    _devices.append(device)
    try:
        yield
    finally:
        _devices.pop()


def per_device(make: Callable[[], _State]) -> Callable[[], _State]:
    """Like `functools.cache`, for what CuPy itself keeps for each device: its pools and its current stream."""
    made: WeakKeyDictionary[Device, _State] = WeakKeyDictionary()

    def get() -> _State:
        if current_device() not in made:
            made[current_device()] = make()
        return made[current_device()]

    return get
