import json
import re

import pytest

from warplab.classroom.quiz.kinds import all_kinds
from warplab.classroom.quiz.sheets import Sitter, choose, draw_sheets, kinds_for
from warplab.cli import main

ROSTER = "name,id\nstudent <b>one</b>,11\nnamesake,12\nnamesake,13\n../`élève`,14\n"


@pytest.fixture
def quiz(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")

    def run(arguments):
        status = main(["quiz", *arguments.split()])
        return status, "".join(capsys.readouterr())

    return run


def wording(sheet):
    return [(question.example.launch, question.prompt, question.answer) for question in sheet.questions]


def test_each_student_gets_a_sheet_and_only_the_key_has_answers(quiz, tmp_path):
    status, text = quiz("--chapters 1,6 --topics banks --seed 48217 --roster roster.csv --spares 1 -o out --json")
    assert status == 0 and len(json.loads(text)["questions"]) == 6
    names = sorted(path.name for path in (tmp_path / "out" / "sheets").iterdir())
    assert names == ["001-student-b-one-b.html", "002-namesake.html", "003-namesake.html", "004-élève.html", "005.html"]
    sheets, key = ((tmp_path / "out" / name).read_text(encoding="utf-8") for name in ("sheets.html", "key.html"))
    assert sheets.count("<section>") == key.count('class="working"') == 30
    assert "48217" in key and "48217" not in sheets and 'class="working"' not in sheets
    assert re.findall("<pre.*?class=.prompt.*?</p>", sheets, re.S) == re.findall(
        "<pre.*?class=.prompt.*?</p>", key, re.S
    )
    for page in (sheets, key):
        assert "student &lt;b&gt;one&lt;/b&gt;" in page and "../`élève`" in page


def test_the_same_quiz_can_be_written_again_but_another_does_not_replace_it(quiz, tmp_path):
    assert quiz("--chapters 2 --seed 1 --spares 2 -o out")[0] == 0
    key = (tmp_path / "out" / "key.html").read_bytes()
    assert quiz("--chapters 2 --seed 1 --spares 2 -o out")[0] == 0
    status, text = quiz("--chapters 2 --seed 2 --spares 2 -o out")
    assert status == 2 and "another quiz" in text
    assert (tmp_path / "out" / "key.html").read_bytes() == key


def test_sheets_differ_by_student_and_by_seed_but_not_by_the_rest_of_the_roster():
    kinds = choose(kinds_for(["2"], []), 2, "7")
    sitters = [Sitter("namesake"), Sitter("namesake"), *(Sitter(f"student-{n}") for n in range(8))]
    sheets = [wording(sheet) for sheet in draw_sheets(kinds, sitters, "7")]
    assert len(set(map(tuple, sheets))) == 10
    assert [wording(sheet) for sheet in draw_sheets(kinds, sitters[:3:-1], "7")] == sheets[:3:-1]
    assert wording(draw_sheets(kinds, sitters[:1], "8")[0]) != sheets[0]


@pytest.mark.parametrize("seed", "abcde")
def test_a_quiz_spreads_over_its_chapters_before_it_repeats(seed):
    kinds = kinds_for(["1-6"], [])
    assert [kind.chapter for kind in choose(kinds, 6, seed)] == [1, 2, 3, 4, 5, 6]
    assert set(choose(kinds, len(kinds) + 2, seed)) == set(kinds)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--seed 1 --spares 1 -o out", "--chapters or --topics"),
        ("--chapters 0-2 --seed 1 --spares 1 -o out", "none on 0"),
        ("--chapters 5-2 --seed 1 --spares 1 -o out", "not a chapter's number"),
        ("--topics bank --seed 1 --spares 1 -o out", "Did you mean 'banks'"),
        ("--chapters 1 --spares 1 -o out", "--seed"),
        ("--chapters 1 --seed 1 -o out", "--roster"),
        ("--chapters 1 --seed 1 --spares 1", "-o DIR"),
        ("--chapters 1 --seed 1 --spares 1 --questions 0 -o out", "from 1 to 40"),
        ("--chapters 1 --seed 1 --roster absent.csv -o out", "cannot read absent.csv"),
    ],
)
def test_a_bad_call_is_named_and_writes_nothing(quiz, tmp_path, arguments, words):
    status, text = quiz(arguments)
    assert status == 2 and words in text and not (tmp_path / "out").exists()


def test_the_list_has_every_kind(quiz):
    status, text = quiz("--list")
    assert status == 0 and all(f"{kind.name} " in text and kind.summary in text for kind in all_kinds())


def test_each_sheet_starts_a_page_and_no_line_of_code_is_cut_off(quiz, tmp_path, chromium):
    assert quiz(f"--chapters 1-12 --questions {len(all_kinds())} --seed 1 --spares 2 -o out")[0] == 0
    page = chromium.new_page(viewport={"width": 673, "height": 900})  # A4 within its margins
    page.emulate_media(media="print")
    page.goto((tmp_path / "out" / "sheets.html").as_uri())
    assert page.evaluate("[...document.querySelectorAll('pre')].filter(p => p.scrollWidth > p.clientWidth).length") == 0
    assert page.evaluate("getComputedStyle(document.querySelectorAll('article')[1]).breakBefore") == "page"
