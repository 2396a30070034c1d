"""Check: the verdict that a notebook shows, with what the editor puts under its lines."""

import pytest

from warplab.exercises.checker import Checker
from warplab.exercises.display import to_html
from warplab.exercises.folder import CATALOG, find

from .asking import ask, kinds

ADD = find("vector-add")


def test_a_solution_passes():
    reply = ask("check", exercise="vector-add", source=ADD.solution)
    assert (reply["passed"], reply["status"], reply["findings"]) == (True, "passed", [])


def test_a_mistake_has_its_line_and_the_notebooks_verdict():
    source = ADD.solution.replace("i < n", "i <= n")
    reply = ask("check", exercise="vector-add", source=source)
    assert (reply["passed"], kinds(reply)) == (False, [("out-of-bounds", 4)])
    assert reply["html"] == to_html(Checker(ADD, pictures=True).check(source), heading=False)
    assert "wl-figure" in reply["html"]


def test_a_wrong_result_and_a_missed_budget_have_their_lines():
    assert kinds(ask("check", exercise="vector-add", source=ADD.solution.replace("+ b", "- b"))) == [("not correct", 4)]
    reply = ask("check", exercise="swap-the-axes", source=find("swap-the-axes").starter)
    assert reply["status"] == "not efficient"
    assert "over the budget of" in reply["findings"][0]["message"]


def test_an_answer_stays_text():
    reply = ask("check", exercise="vector-add", source="<img src=x onerror=alert(1)>")
    assert reply["status"] == "does not compile"
    assert "<img" not in reply["html"]


@pytest.mark.parametrize("name", ["no-such-exercise", str(CATALOG / "vector-add"), "../vector-add", "mine"])
def test_a_request_cannot_name_a_folder_whose_python_would_run(name, tmp_path, monkeypatch):
    (tmp_path / "mine").symlink_to(CATALOG / "vector-add")
    monkeypatch.chdir(tmp_path)
    assert "no exercise" in ask("check", exercise=name, source=ADD.solution)["error"]


def test_a_malformed_request_is_named():
    assert "`action` must be one of" in ask("eval")["error"]
    assert "`source` must be text" in ask("check", exercise="vector-add", source=7)["error"]
