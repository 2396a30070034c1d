"""Edit this kernel: what a figure carries on the site, and drawing it again from that."""

import json

import numpy as np
import pytest
from bs4 import BeautifulSoup

from warplab import explore, trace
from warplab import standin as cp
from warplab.figures import FIGURES, launch_file
from warplab.figures.editable import split_launch_files
from warplab.page.redraw import moved_line

from .asking import ask, kinds

SOURCE = """
extern "C" __global__ void flip(const float* x, float* y, int n) {
    __shared__ float tile[16];
    int t = threadIdx.x;
    tile[t] = x[blockIdx.x * 8 + t];
    __syncthreads();
    if (t < n) y[blockIdx.x * 8 + t] = tile[7 - t];
}"""


def flipping(n=6):
    arguments = (cp.arange(16, dtype=np.float32), cp.zeros(16, np.float32), np.int32(n))
    return trace(cp.RawKernel(SOURCE, "flip"), (2,), (8,), arguments)


@pytest.fixture
def on_site(monkeypatch):
    def shown(output):
        with monkeypatch.context() as site:
            site.setenv("WARPLAB_EDITABLE", "1")
            html, files = split_launch_files(output.to_html() if hasattr(output, "to_html") else output._repr_html_())
        return BeautifulSoup(html, "html.parser"), {name: json.loads(text) for name, text in files.items()}

    return shown


@pytest.fixture
def redraw(on_site):
    def again(output, edit=("", ""), **fields):
        soup, files = on_site(output)
        figure = soup.select_one("[data-traced]")
        launch = files[figure["data-launch"]]
        wanted = {"figure": figure["data-traced"], "options": json.loads(figure["data-options"])}
        return ask("redraw", launch=launch, source=launch["source"].replace(*edit), figures=[wanted], fields=fields)

    return again


def test_a_notebooks_output_carries_nothing(monkeypatch):
    monkeypatch.setenv("WARPLAB_STATIC", "1")
    run = flipping()
    for html in (run._repr_html_(), run.banks().to_html(), explore(flipping, n=[1, 2]).to_html()):
        assert "data-traced" not in html and "data-launch" not in html


@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_comes_back_the_same(redraw, name):
    figure = getattr(flipping(), name)(block=np.int64(1))
    assert redraw(figure)["pictures"] == [figure.to_html()]


def test_a_bare_run_comes_back_the_same(redraw):
    run = flipping()
    assert redraw(run)["pictures"] == [run._repr_html_()]


def test_an_edit_or_another_shape_brings_its_findings(redraw):
    assert ("race", 7) in kinds(redraw(flipping().data_flow(), ("__syncthreads();", "")))
    assert kinds(redraw(flipping().index_map(), **{"grid.x": "3"}))[0] == ("out-of-bounds", 5)
    refused = redraw(flipping().index_map(), ("int t", "t"))
    assert kinds(refused)[0] == ("compile", 4) and "pictures" not in refused
    assert kinds(redraw(flipping().warps(), **{"block.x": "2000"})) == [("launch", None)]


@pytest.mark.parametrize("text", ["0", "-1", "1.5", "2**3", "٣", "1e99", "9" * 5000, "1000000"])
def test_a_bad_shape_names_its_field(redraw, text):
    assert redraw(flipping().warps(), **{"grid.x": text})["field"] == "grid.x"


def test_the_books_choice_of_line_follows_the_edit_and_a_lost_block_is_explained(redraw):
    reply = redraw(flipping().coalescing(line=7), ("    int t", "    // Two\n    // more.\n    int t"))
    assert "line 9" in reply["pictures"][0] and reply["notes"] == []
    assert "There is no block 1" in redraw(flipping().warps(block=1), **{"grid.x": "1"})["notes"][0]
    assert [moved_line("a\nb\nc", "b\nC", line) for line in (1, 2, 3)] == [None, 1, 2]


def test_views_aliases_structs_constants_and_templates_are_carried_as_they_were_launched(redraw):
    source = """
    struct Range { int first; float step; };
    __constant__ float weight[2];
    __constant__ float fixed = 1.0f;
    template <typename T> __global__ void show(const T* x, T* alias, Range r, long long big, const int* none) {
        printf("%g %g %g %g %lld %d", x[r.first], alias[0] * r.step, weight[1], fixed, big, none == nullptr);
    }"""
    module = cp.RawModule(code=source, name_expressions=["show<double>"])
    cp.ndarray((2,), np.float32, module.get_global("weight"))[...] = cp.asarray(np.float32([3, 4]))
    x = cp.arange(8, dtype=np.float64)
    span = np.array([(1, 0.5)], [("first", "i4"), ("step", "f4")])
    run = trace(module.get_function("show<double>"), (1,), (1,), (x[2:], x[5:], span, np.int64(2**60 + 1), None))
    x[...] = -1
    assert f"3 2.5 4 9 {2**60 + 1} 1" in redraw(run, ("= 1.0f", "= 9.0f"))["pictures"][0]


def test_an_explorer_carries_each_frames_launch_outside_its_frames(on_site):
    soup, files = on_site(explore(lambda n: flipping(n).index_map(), n=[2, 4, 6]))
    assert soup.select_one(".wl-explorer[data-traced-frames]")
    assert sorted(launch["arguments"][2]["label"] for launch in files.values()) == ["n = 2", "n = 4", "n = 6"]


def test_what_the_page_cannot_run_says_why(on_site, monkeypatch):
    def obstacle(run):
        soup, files = on_site(run.warps())
        assert files == {}
        return soup.select_one("[data-traced]")["data-obstacle"]

    with_cub = '#include <cub/version.cuh>\nextern "C" __global__ void k() {}'
    assert "uses CUB" in obstacle(trace(cp.RawKernel(with_cub, "k"), (1,), (1,), ()))
    table = cp.RawKernel('extern "C" __global__ void k(float** rows) {}', "k")
    assert "rows holds addresses" in obstacle(trace(table, (1,), (1,), (cp.zeros(1, np.uint64),)))
    monkeypatch.setattr(launch_file, "MOST_BYTES", 100)
    assert "arrays take" in obstacle(flipping())
