"""Every recorded kernel gives the card's outputs and counters on the simulator, and no false alarm."""

import functools
import json
from pathlib import Path

import numpy as np
import pytest

import warplab

from . import patterns
from .case import KERNELS, upload
from .cases import CASES
from .compare import RECORDED, mismatches, read_recording
from .simulated import run_build

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_CASES = json.loads((SAMPLES / "cases.json").read_text())["cases"]


@functools.cache
def recording(name):
    return read_recording((RECORDED / f"{name}.json").read_text())


@functools.cache
def traced(name):
    case, cp = CASES[name], warplab.cp
    arguments = upload(cp, case.arguments())
    return warplab.trace(case.kernel(cp), case.grid, case.block, arguments, shared_mem=case.shared_mem)


def assert_outputs(case, got, prefixes):
    arguments = case.arguments()
    with np.load(RECORDED / f"{case.name}.npz") as data:
        want = [
            next((data[f"{prefix}{index}"] for prefix in prefixes if f"{prefix}{index}" in data), before)
            for index, before in enumerate(arguments)
        ]
    report = mismatches(case.source, arguments, got, want, case.rtol, case.atol)
    if report:
        pytest.fail("\n".join(report), pytrace=False)


def wrong_counters(run, measured):
    """Key -> (simulated, measured). A count that is labelled "at most" may lie above the card's."""

    def holds(key, count):
        return run.counters[key] >= count if run.counters.label(key) == "at most" else run.counters[key] == count

    return {key: (run.counters[key], count) for key, count in measured.items() if not holds(key, count)}


def test_every_kernel_has_a_launch_and_a_fresh_recording():
    assert {path.stem for path in KERNELS.glob("*.cu")} == set(CASES)
    recorded = {name: case["fingerprint"] for name, case in recording("cases")["cases"].items()}
    assert recorded == {name: case.fingerprint() for name, case in CASES.items()}, "renew them with ci/gpu"


@pytest.mark.parametrize("name", CASES)
def test_outputs(name):
    assert_outputs(CASES[name], traced(name).outputs, ["out"])


@pytest.mark.parametrize("name", CASES)
def test_no_false_alarm(name):
    # Some are given the largest floats on purpose, and do make infinities of them.
    assert [finding for finding in traced(name).findings if finding.code != "non-finite"] == []


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.counters])
def test_counters(name):
    measured = recording("cases")["cases"][name]["counters"]
    assert measured
    assert wrong_counters(traced(name), measured) == {}


@pytest.mark.parametrize("name", CASES)
def test_debug_build(name):
    case = CASES[name]
    got, printed = run_build(
        "debug",
        case.source,
        case.expression or name,
        case.grid,
        case.block,
        case.arguments(),
        case.shared_mem,
        expressions=(case.expression,) if case.expression else (),
        constants=case.constants,
    )
    assert_outputs(case, got, ["debug", "out"])
    assert sorted(printed.splitlines()) == recording("cases")["cases"][name]["printed"]


def test_printed_text():
    case = CASES["printf_formats"]
    _, printed = run_build("optimised", case.source, case.name, case.grid, case.block, case.arguments())
    assert sorted(printed.splitlines()) == recording("cases")["cases"][case.name]["printed"] != []


@pytest.mark.parametrize("width", patterns.TYPES)
def test_access_patterns(width):
    cp = warplab.cp
    kernel = cp.RawKernel(patterns.source(width), "pattern")
    measured = [pattern for pattern in recording("patterns")["patterns"] if pattern["width"] == width]
    assert {pattern["name"]: pattern["elements"] for pattern in measured} == patterns.patterns()
    report = []
    for pattern in measured:
        run = warplab.trace(kernel, (1,), (32,), upload(cp, patterns.arguments(width, pattern["elements"])))
        assert not run.counters.label("shared_load_conflicts")
        if wrong := wrong_counters(run, pattern["counters"]):
            report.append(f"{pattern['name']}: (simulated, measured) {wrong}")
    if report:
        pytest.fail("\n".join(report), pytrace=False)


@pytest.mark.parametrize("name", SAMPLE_CASES)
def test_textbook_samples(name):
    case, source = SAMPLE_CASES[name], (SAMPLES / f"{name}.cu").read_text()
    with np.load(SAMPLES / f"{name}.npz") as data:
        arguments = [data[f"arg{index}"][()] for index in range(sum(key.startswith("arg") for key in data))]
        want = [data.get(f"out{index}", before) for index, before in enumerate(arguments)]
    cp = warplab.cp
    launch = tuple(case["grid"]), tuple(case["block"]), upload(cp, arguments)
    run = warplab.trace(cp.RawKernel(source, name), *launch, shared_mem=case["shared_mem"])
    assert mismatches(source, arguments, run.outputs, want, case["rtol"]) == []
    assert [finding for finding in run.findings if finding.severity == "error"] == []
    measured = case["counters"] or {}
    assert {key: run.counters[key] for key in measured} == measured
