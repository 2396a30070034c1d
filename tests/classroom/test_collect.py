"""Each file is given to the right student, in a folder or in a zip."""

import os
import unicodedata
import zipfile

import pytest

from warplab.classroom import files as reading
from warplab.classroom.answers import read_work
from warplab.classroom.collect import collect
from warplab.classroom.grading import status_of
from warplab.classroom.roster import load_roster
from warplab.inputs.errors import InputError

TWO = ["student-01", "student-02"]
LITTER = ["__MACOSX/._student-01.ipynb", ".DS_Store", ".ipynb_checkpoints/student-01-checkpoint.ipynb", "Thumbs.db"]
LAYOUTS = {
    "flat": (["student-01.ipynb", "student-02.ipynb", *LITTER, "student-01-checkpoint.ipynb", "README.md"], TWO),
    "a folder each": (["student-01/week-09.ipynb", "student-02/done/w.ipynb", "student-02/.git/a.ipynb"], TWO),
    "in one more folder": (["cs101/student-01/w.ipynb", "cs101/student-02/w.ipynb"], TWO),
    "in a folder of submissions": (["Submissions/student-01.ipynb", "Submissions/student-02.ipynb"], TWO),
    "a lone student's folder": (["student-01/week-09.ipynb"], TWO[:1]),
    "Canvas": (
        ["student01_101_9001_week-09.ipynb", "student02_LATE_102_9002_my_week-09-1.ipynb"],
        ["student01", "student02"],
    ),
    "Canvas, names with underscores": (
        ["student_a_101_9001_w.ipynb", "student_2_LATE_102_9002_w.ipynb", "student_3_103_9003_01_intro.ipynb"],
        ["student_2", "student_3", "student_a"],
    ),
    "Canvas, anonymous": (
        ["anon_Xk3Pq_9001_w.ipynb", "anon_xK3Pq_9002_w.ipynb", "LATE_anon_23456_9003_w.ipynb"],
        ["anon_23456", "anon_Xk3Pq", "anon_xK3Pq"],
    ),
    "Canvas, two of one name": (["s_101_9001_w.ipynb", "s_102_9002_w.ipynb"], ["s (101)", "s (102)"]),
    "Canvas, a checkpoint handed in": (["student01_101_9001_w-checkpoint.ipynb"], ["student01"]),
    "dates that look like Canvas's ids": (["student-01_2026_09_w.ipynb", "student-02_2026_09_w.ipynb"], TWO),
    "Moodle": (
        ["Student Één_11_assignsubmission_file_/w.ipynb", "Student 02_12_assignsubmission_file_w.ipynb"],
        ["Student 02", "Student Één"],
    ),
    "Moodle 4": (["student-01_11_assignsubmission_file/w.ipynb"], TWO[:1]),
    "names from a Mac": ([unicodedata.normalize("NFD", "élève-01.ipynb"), "学生.ipynb"], ["élève-01", "学生"]),
    "dots in a name": (["s.01.ipynb", "s.02.ipynb.txt", "notes.ipynb"], ["notes", "s.01", "s.02"]),
}


@pytest.fixture(params=["folder", "zip", "zip in a folder"])
def handed_in(request, tmp_path, make):
    def write(files):
        if request.param == "folder":
            return make.folder(tmp_path / "in", files)
        folder = make.folder(tmp_path / "in", {"submissions.zip": make.zip(files)})
        return folder / "submissions.zip" if request.param == "zip" else folder

    return write


@pytest.fixture
def statuses(assignment):
    def of(source, roster=None):
        students = collect(source, assignment, roster and load_roster(roster)).students
        return {s.name: status_of(read_work(s.files, assignment), s.doubts) if s.files else "missing" for s in students}

    return of


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_names_its_students(handed_in, statuses, clean, layout):
    names, students = LAYOUTS[layout]
    assert statuses(handed_in(dict.fromkeys(names, clean))) == dict.fromkeys(students, "ok")


def test_cuda_files_are_gathered_by_the_rest_of_their_names(handed_in, assignment):
    add, total = (task.exercise.solution for task in assignment.tasks)
    files = {"s-01_vector-add.cu": add, "s-01_block_sum.cu": total, "vector-add-s-02.cu": add, "s-03.cu": add + total}
    students = collect(handed_in(files), assignment).students
    assert {s.name: len(read_work(s.files, assignment).answers) for s in students} == {"s-01": 2, "s-02": 1, "s-03": 2}


def test_files_named_only_for_exercises_are_the_folders_unless_it_is_a_mailbox(tmp_path, make, statuses, assignment):
    add, total = (task.exercise.solution for task in assignment.tasks)
    folder = make.folder(tmp_path / "student-01", {"vector-add.cu": add, "block_sum.cu": total})
    assert statuses(folder) == {"student-01": "ok"}
    found = statuses(make.folder(folder, {"vector-add (1).cu": add, "vector-add-2.cu": add}))
    assert len(found) == 4 and all("rename it" in status for status in found.values())


def test_a_lone_students_files_are_not_taken_for_a_class(tmp_path, make, statuses, clean):
    make.folder(tmp_path / "student-01", {"mine.ipynb": clean, "plot.png": b"\x89PNG", "essay.pdf": "%PDF"})
    assert statuses(tmp_path) == {"student-01": "ok"}


@pytest.mark.parametrize("second", ["student-01 (1).ipynb", "Student-01.py", "student-01/w.ipynb", "student-01.json"])
def test_a_second_file_is_reported(handed_in, statuses, clean, second):
    found = statuses(handed_in({"student-01.ipynb": clean, second: clean.replace("+ b[i]", "- b[i]")}))
    assert [status.partition(":")[0] for status in found.values()] == ["duplicate"]


@pytest.mark.parametrize("name", ["student-02/", "student-02/.ipynb_checkpoints/w-checkpoint.ipynb"])
def test_a_student_with_an_empty_folder_keeps_a_row(handed_in, statuses, clean, name):
    found = statuses(handed_in({"student-01/": "", "student-01/w.ipynb": clean, name: ""}))
    assert list(found) == TWO and found["student-01"] == "ok" and "holds no file" in found["student-02"]


def test_a_roster_names_the_missing_and_the_strangers(tmp_path, make, statuses, clean):
    roster = (
        "Name,ID,Email\nÉlève Un,101,s1@example.edu\nÉlève Deux,102,s2@example.edu\nÉlève Trois,103,\nQuatre,104,\n"
    )
    names = ["x_101_9001_w.ipynb", "s2_week-09.ipynb", "trois_eleve.ipynb", "stranger.ipynb"]
    make.folder(tmp_path, {"roster.csv": roster, **dict.fromkeys(names, clean)})
    assert statuses(tmp_path, tmp_path / "roster.csv") == {
        **dict.fromkeys(["Élève Un", "Élève Deux", "Élève Trois"], "ok"),
        "Quatre": "missing",
        "stranger": "review: not on the roster: rename the file as the roster has its student, or add them to it",
    }


def test_a_name_that_is_not_utf_8_is_read(tmp_path, statuses, clean):
    (tmp_path / os.fsdecode(b"\xe9l\xe8ve.ipynb")).write_text(clean)
    assert statuses(tmp_path) == {"élève": "ok"}


def test_links_and_pipes_are_not_followed(tmp_path, make, statuses, clean):
    make.folder(tmp_path, {"private/key.ipynb": clean, "in/": ""})
    (tmp_path / "in/student-01.ipynb").symlink_to(tmp_path / "private/key.ipynb")
    os.mkfifo(tmp_path / "in/student-02.ipynb")
    assert ["does not follow" in status for status in statuses(tmp_path / "in").values()] == [True, True]


def test_a_zips_paths_lead_nowhere(tmp_path, make, statuses, clean, snapshot):
    names = ["../student-01.ipynb", "/student-02.ipynb", "..\\student-03\\w.ipynb"]
    make.folder(tmp_path, {"in/class.zip": make.zip(dict.fromkeys(names, clean))})
    before = snapshot(tmp_path)
    assert statuses(tmp_path / "in/class.zip") == dict.fromkeys([*TWO, "student-03"], "ok")
    assert snapshot(tmp_path) == before


def test_a_zip_bomb_costs_only_its_own_row(tmp_path, make, statuses, clean, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 2**20)
    monkeypatch.setattr(reading, "FREELY_UNPACKED_BYTES", 2**21)
    nested = clean
    for depth in range(12):
        nested = make.zip({"w.zip" if depth else "w.ipynb": nested})
    bombs = {
        "large.zip": (make.zip({"w.ipynb": " " * 2**21}), "the limit is 1"),
        "many.zip": (make.zip({f"{number}.cu": " " * 2**20 for number in range(4)}), "more than 100 times"),
        "nested.zip": (nested, "more than 10 zips"),
        "unbounded.zip": (make.zip({"w.ipynb": clean}, zipfile.ZIP_BZIP2), "unusual method"),
    }
    found = statuses(make.folder(tmp_path, {"fine.ipynb": clean, **{name: data for name, (data, _) in bombs.items()}}))
    assert found["fine"] == "ok"
    for name, (_, reason) in bombs.items():
        assert reason in found[name.removesuffix(".zip")]


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent", "no folder"), ("empty", "no submissions"), ("cut.zip", "damaged zip"), ("a.tar.gz", "Unpack it")],
)
def test_submissions_that_cannot_be_used_are_named(tmp_path, make, assignment, name, words):
    make.folder(tmp_path, {"empty/.DS_Store": "", "cut.zip": "PK", "a.tar.gz": b"\x1f\x8b"})
    with pytest.raises(InputError, match=words):
        collect(tmp_path / name, assignment)
