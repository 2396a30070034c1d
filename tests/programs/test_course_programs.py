"""Programs in the styles of other courses print on the simulator what they printed on a real GPU.

Each takes seconds to build, so a sample runs unless WARPLAB_ALL_PROGRAMS is set.
"""

import json
import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

courses = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("course_programs.py"))))
RECORDED = json.loads(courses.RECORDING.read_text())["programs"]
SAMPLE = ["refused_calls", "samples_errors", "university_particles"]


def test_the_recording_is_of_these_sources():
    assert {name: courses.fingerprint(name) for name in courses.PATHS} == {
        name: recorded["source"] for name, recorded in RECORDED.items()
    }


@pytest.mark.parametrize("name", RECORDED if os.environ.get("WARPLAB_ALL_PROGRAMS") else SAMPLE)
def test_the_simulator_prints_what_the_card_did(nvcc, name):
    outcome = courses.run(name)
    assert (outcome.exit_code, outcome.stdout) == (0, RECORDED[name]["stdout"]), outcome.to_text()
    assert bool(outcome.findings) == (name == "refused_calls"), outcome.to_text()


@pytest.mark.gpu
def test_the_card_still_prints_that():
    assert courses.record("university_particles") == RECORDED["university_particles"]
