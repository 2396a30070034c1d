import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from warplab.publishing.address import SiteAddress
from warplab.publishing.setup_cell import setup_cell
from warplab.publishing.stamp import stamp

TEXT = (
    "A [**warp**](../book/glossary.md#warp), [types](../book/c_for_python.md#types), [two](02_thread_indexing.ipynb), "
    "[NVIDIA](https://docs.nvidia.com/cuda/) and `kernel[i](x)`."
)


@pytest.fixture
def source(tmp_path):
    hidden = new_code_cell("predict(1)", metadata={"tags": ["hide-input"]})
    nbformat.write(new_notebook(cells=[setup_cell(None), new_markdown_cell(TEXT), hidden]), tmp_path / "01_a.ipynb")
    return tmp_path / "01_a.ipynb"


def test_links_lead_to_the_site_and_terms_travel_with_the_notebook(source):
    setup, text, _, terms = stamp(source, SiteAddress("https://cuda.example"), "https://cuda.example/w.whl").cells
    assert '"https://cuda.example/w.whl"' in setup.source
    assert "--no-deps" in setup.source
    assert text.source == (
        "A [**warp**](#term-warp), [types](https://cuda.example/book/c_for_python.html#types), "
        "[two](https://cuda.example/notebooks/02_thread_indexing.html), "
        "[NVIDIA](https://docs.nvidia.com/cuda/) and `kernel[i](x)`."
    )
    assert 'name="term-warp"></a>**Warp.** 32 consecutive threads' in terms.source


def test_with_no_address_no_link_is_left_dead(source):
    setup, text, *_ = stamp(source, None, None).cells
    assert "pip" not in setup.source.replace("%pip", "")
    assert ", types, [two](02_thread_indexing.ipynb)," in text.source


def test_code_that_holds_an_answer_is_folded_in_colab_and_jupyterlab(source):
    hidden = stamp(source, None, None).cells[2]
    assert (hidden.metadata.cellView, hidden.metadata.jupyter.source_hidden) == ("form", True)
    assert hidden.source.startswith("# @title")


def test_the_set_up_cell_does_nothing_where_warplab_is_there(monkeypatch, capsys):
    monkeypatch.setattr("subprocess.run", lambda *args, **kwargs: pytest.fail("it ran a command"))
    exec(setup_cell("https://cuda.example/w.whl").source, {})
    assert capsys.readouterr() == ("", "")
