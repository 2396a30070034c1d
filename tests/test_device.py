"""The choice between CuPy and the stand-in is never made in silence."""

import sys

import pytest

from warplab import device, standin


@pytest.fixture
def machine(monkeypatch):
    def set_up(wanted, driver):
        monkeypatch.setenv("WARPLAB_DEVICE", wanted)
        monkeypatch.setattr(device, "driver_version", lambda: driver)
        monkeypatch.setitem(sys.modules, "cupy", None)

    return set_up


@pytest.mark.parametrize(("wanted", "driver"), [("", None), ("cpu", 13000), (" CPU ", None)])
def test_the_stand_in_is_chosen(machine, wanted, driver):
    machine(wanted, driver)
    assert device.choose() == (standin, False)


@pytest.mark.parametrize(
    ("wanted", "driver", "words"),
    [
        ("gpu", None, "no NVIDIA GPU was found"),
        ("", 12080, "pip install .cupy-cuda12x"),
        ("", 13000, "pip install .cupy-cuda13x"),
        ("cuda", None, "Set it to cpu or gpu"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_an_error(machine, wanted, driver, words):
    machine(wanted, driver)
    with pytest.raises(device.DeviceError, match=words):
        device.choose()
