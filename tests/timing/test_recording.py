"""The stored form of a measurement."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from warplab.measurements import Origin, Timeline, Times
from warplab.timing import recording

FIXTURES = Path(__file__).with_name("fixtures")
ORIGIN = Origin("A card", "CUDA 13.0", "14.2.0", "2026-01-02")


def stored(value, folder):
    recording.save(recording.Recording(ORIGIN, {"the function": "0"}, value), folder / "a.json")
    return recording.load(folder / "a.json").value


def test_format_1_still_opens():
    grids = recording.load(FIXTURES / "recording-1-times.json")
    assert (grids.origin.gpu, grids.value["sms"]) == ("NVIDIA H100 80GB HBM3", 132)
    assert list(grids.value["times"]) == [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, "copy"]
    assert (len(grids.value["times"][8].samples), grids.value["times"]["copy"].bytes_moved) == (7, 2**29)
    timelines = recording.load(FIXTURES / "recording-1-timeline.json").value
    assert {name: len(timeline.spans) for name, timeline in timelines.items()} == {"pinned": 24, "pageable": 24}


@pytest.mark.parametrize(
    "value", [None, "a\n</script>", (1, (2.5, "x")), [[], {}], {1: "a", ("b", 2): 3}, {"$float": "1"}, -math.inf]
)
def test_plain_values_come_back_as_they_were(value, tmp_path):
    assert repr(stored(value, tmp_path)) == repr(value)


def test_arrays_times_and_timelines_come_back(tmp_path):
    times = Times({("a", 2): [1.5, 2.5], "b": [4.0]}, bytes_moved={"b": 8e6})
    array, back, timeline = stored([np.eye(2, dtype="i2"), times, Timeline([(1, "kernel", 0, 2)])], tmp_path)
    assert (array.dtype, array.tolist()) == ("i2", [[1, 0], [0, 1]])
    assert (dict(back), back["b"].gb_per_s, timeline.ms) == (dict(times), 2.0, 2)


def test_what_cannot_be_stored_is_named_and_spoils_nothing(tmp_path):
    stored(1, tmp_path)
    with pytest.raises(TypeError, match="cannot hold a set"):
        stored({1}, tmp_path)
    assert recording.load(tmp_path / "a.json").value == 1


@pytest.mark.parametrize(
    ("text", "words"), [("{", "damaged"), ("[]", "damaged"), (json.dumps({"version": 2}), "newer")]
)
def test_an_unreadable_recording_says_why(text, words, tmp_path):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(recording.RecordingError, match=words):
        recording.load(tmp_path / "a.json")


@pytest.mark.parametrize("name", ["../x", "/x", "a/", "", 3])
def test_a_name_cannot_leave_the_folder(name):
    with pytest.raises(ValueError, match="name looks like"):
        recording.path_of(name)
