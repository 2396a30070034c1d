"""Every figure draws every conformance kernel, and a bare run every mistake, or says why it does not apply."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import warplab
from warplab.figures import markup
from warplab.figures.canvas import NARROW, WIDE

from ..analysis.beginners_mistakes import CASES as MISTAKES
from ..conformance.cases import CASES, OPERATIONS
from .browsing import document, watched_tab
from .kernels import FIGURES, launch, ramp, traced

SAMPLES = Path(__file__).parents[1] / "conformance" / "samples"
SAMPLE_CASES = json.loads((SAMPLES / "cases.json").read_text())["cases"]

CLIPPED_OR_OVERLAPPING = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect(), faults = [];
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  texts.sort((one, other) => one[1].top - other[1].top);
  texts.forEach(([words, box], i) => {
    if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`${svg.id}: ${words} is clipped`);
    for (let j = i + 1; j < texts.length && texts[j][1].top < box.bottom - 4; j++) {
      const other = texts[j][1];
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      if (across > 1) faults.push(`${svg.id}: ${words} overlaps ${texts[j][0]}`);
    }
  });
  return faults.slice(0, 3);
})"""


def sample(name):
    case = SAMPLE_CASES[name]
    with np.load(SAMPLES / f"{name}.npz") as data:
        arguments = [data[f"arg{index}"][()] for index in range(sum(key.startswith("arg") for key in data))]
    kernel = warplab.cp.RawKernel((SAMPLES / f"{name}.cu").read_text(), name)
    return launch(kernel, case["grid"], case["block"], arguments, case["shared_mem"])


def drawings(run, widths=(WIDE, NARROW)):
    """The opening view of each figure that applies."""
    for name in FIGURES:
        figure = getattr(run, name)()
        if not figure.applies:
            assert name not in ("index_map", "warps", "divergence")
            assert "memory" in figure.reason
            continue
        for width in widths:
            canvas = figure.views[figure.opening].canvas(width)
            assert canvas.boxes
            assert [
                box for box in canvas.boxes if box.x < 0 or box.right > width + 1 or box.bottom > canvas.height
            ] == []
            yield name, canvas


@pytest.mark.parametrize("name", CASES)
def test_every_figure_draws_a_conformance_kernel_within_its_frame(name):
    case = CASES[name]
    run = launch(case.kernel(warplab.cp), case.grid, case.block, case.arguments(), case.shared_mem)
    # The tables of operations are all of one shape, which a few suffice to try on a phone.
    widths = (WIDE,) if case in OPERATIONS[4:] else (WIDE, NARROW)
    assert len(list(drawings(run, widths))) >= 3 * len(widths)


def text_faults(tab, name, run):
    pictures = [
        canvas.layout()["svg"].replace("<svg", f'<svg id="{name} {figure}" width="{canvas.width + 4}"')
        for figure, canvas in drawings(run)
    ]
    tab.set_content(document(markup.styles(markup.ASSETS / "drawing.css"), *pictures))
    return tab.evaluate(CLIPPED_OR_OVERLAPPING)


def test_no_text_of_the_samples_is_clipped_or_overlaps(chromium):
    with watched_tab(chromium) as tab:
        assert [fault for name in SAMPLE_CASES for fault in text_faults(tab, name, sample(name))] == []


AWKWARD = {
    "one thread": lambda: traced("float* a", "a[0] += 1;", 1, 1, ramp(1)),
    "the deepest block": lambda: traced("float* a", "a[threadIdx.z] = $t;", (2, 2, 2), (4, 4, 64), ramp(64)),
    "a tall block": lambda: traced("float* a", "a[threadIdx.y] = 1;", 1, (1, 1024), ramp(1024)),
    "many tiny blocks": lambda: traced("float* a", "a[blockIdx.y] = 1;", (1, 5000), 1, ramp(5000)),
    "an empty array": lambda: traced("float* a, float* b", "b[$t] = a[$t];", 1, 8, ramp(0), ramp(8)),
    "far out of bounds": lambda: traced("float* a", "a[($t - 4) * 100000] = 1;", 1, 8, ramp(8)),
    "off a matrix": lambda: traced("float* a", "a[(threadIdx.y - 1LL) * 6 + $t] = 1;", 1, (8, 8), ramp(6, 6)),
    "five axes": lambda: traced("float* a", "a[$t * 3] = 1;", 1, 240, ramp(2, 3, 4, 5, 6)),
    "many long names": lambda: traced(
        ", ".join(f"float* a_rather_long_name_for_array_number_{i}" for i in range(9)),
        "".join(f"a_rather_long_name_for_array_number_{i}[$t] += 1;" for i in range(9)),
        2, 4, *(ramp(4) for _ in range(9)),
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_launch_is_drawn(chromium, name):
    with watched_tab(chromium) as tab:
        assert text_faults(tab, name, AWKWARD[name]()) == []


@pytest.mark.parametrize(
    "name", [name for name, case in MISTAKES.items() if not {"compile", "argument", "launch"} & set(case["kinds"])]
)
def test_a_mistake_is_shown_with_a_picture(name):
    case = MISTAKES[name] | MISTAKES[name].get("wrong", {})
    kernel = warplab.cp.RawKernel(re.sub(r"@\[(.*?)\|.*?\]@", r"\1", case["source"]), "k")
    run = launch(kernel, case["grid"], case["block"], case["args"], case.get("shared_mem", 0))
    assert 'class="wl-stage"' in run._repr_html_()
    assert len(list(drawings(run))) >= 6
