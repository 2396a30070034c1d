"""A row is ok only when its file's owner is certain. Innocent names that look like the doubtful ones stay ok."""

import pytest

ROSTER = """\
name,id,login
John Smith,501,jsmith
Jane Smith,502,jsmith1
Ada Lovelace,503,ada
Wei Wang,1001,wwang
Wei Wang,1002,weiwang
Bob Martin,10,bob
Dee O'Neil,12,dee-7
My Tran,1,hw1
Émile Roux,2026,s_01
Kit Cho,20261225,kc2025
"""
ADA, JOHN, JANE, BOB = "Ada Lovelace", "John Smith", "Jane Smith", "Bob Martin"
CERTAIN = {
    ADA: [
        *("ada", "ADA (2)", "ada(1)", "ada-1", "Copy of ada", "ada - Copy (2)", "ada copy 2", "Lovelace, Ada", "503"),
        *("ada_week-09", "Week 9 Ada Lovelace", "adaweek09", "ada_final_v2", "ada_2026-12-25", "ada 25.12.2026"),
        *("ada_20261225", "ada_1225", "ada_12", "ada_2026", "503_week-09", "week-09_503", "lovelace_503", "ada-503"),
        *("lovelaceada_503_9001_w", "lovelaceada_LATE_77777_9001_w", "kingada_503_9001_w", "ada_12_25_w", "ada_dec25"),
    ],
    JOHN: ["jsmith", "jsmith (1)", "jsmith-2", "smith_john"],
    JANE: ["jsmith1", "jsmith1-1", "jsmith1 (1)", "jsmith1_12_25"],
    BOB: ["10", "10 (1)", "bob_12_25_final", "bob_1_2_3", "martinbob_10_25_w"],
    "Wei Wang (1001)": ["1001", "wwang", "Wei Wang (1001)", "wang_wei_1001", "1001_week-09", "wangwei_1001_9001_w"],
    "Dee O'Neil": ["dee-7", "dee_7", "dee7", "dee-7-1", "dee-7_week-09", "oneildee_12_25_w"],
    "My Tran": ["My Tran", "tran_my_final"],
    "Émile Roux": ["emile roux", "s01", "s_01-1", "2026"],
    "Kit Cho": ["20261225", "kc2025", "kc2025_2026-12-25"],
}
DOUBTFUL = [
    *("jsmith-1", "jsmith_1", "jsmith 1", "kc_2025", "Wei Wang", "weiwang", "Wei Wang (1)", "wangwei_7777_9001_w"),
    *("week-09", "week-09-1", "week-09 (10)", "week-09_12", "week-09-501", "week-09 (502)", "week-09_1001", "hw1"),
    *("week-09_2026", "20261225_week-09", "hw_12_25_final", "hw_2026_12_w", "zed_12_25_w", "zed_10_9001_w", "12-1"),
    *("martinbob_503_9001_w", "ada_502", "ada_bob", "ada smith", "ada_999", "Untitled12", "cuda_503_9001_w"),
]


@pytest.mark.parametrize("student", CERTAIN)
def test_a_name_that_fits_one_student_is_released(owners, student):
    for name in CERTAIN[student]:
        assert owners([f"{name}.ipynb"], ROSTER).released == {student: f"{name}.ipynb"}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_guess_is_reviewed_with_a_remedy(owners, name):
    found = owners([f"{name}.ipynb"], ROSTER)
    [status] = [status for status in found.status.values() if not status.startswith("missing")]
    assert status.startswith("review: ") and ("rename" in status or "--roster" in status)


def test_a_second_copy_is_not_another_students_work(owners):
    found = owners(["jsmith.ipynb", "jsmith-1.ipynb", "ada.ipynb"], ROSTER)
    assert list(found.released) == [ADA] and found.status[JANE].startswith("missing")
    assert found.status[JOHN].startswith("duplicate") and "John Smith or Jane Smith" in found.status[JOHN]


@pytest.mark.parametrize("roster", [None, ROSTER])
@pytest.mark.parametrize("folder", ["", "submissions/", "week-09/"])
def test_mailed_handouts_keep_a_row_each_and_ask_to_be_renamed(owners, roster, folder):
    names = ["week-09.ipynb", "week-09 (1).ipynb", "week-09-2.ipynb", "Copy of week-09.ipynb", "week-09.ipynb.txt"]
    found = owners([folder + name for name in names], roster)
    statuses = [found.status[name] for name in found.held if found.held[name]]
    assert len(statuses) == 5 and all(status.endswith("rename it after its student") for status in statuses)


@pytest.mark.parametrize("roster", [None, ROSTER])
@pytest.mark.parametrize("folder", ["", "from my students/"])
def test_the_name_inside_is_used_when_the_files_says_nothing(owners, roster, folder):
    written = {"week-09.ipynb": ADA, "week-09 (1).ipynb": BOB, "Untitled3.ipynb": JANE, "hw.ipynb": "Your name here"}
    found = owners({folder + name: inside for name, inside in written.items()}, roster)
    assert found.released == {inside: folder + name for name, inside in [*written.items()][:3]}


@pytest.mark.parametrize(
    ("name", "inside", "student"),
    [
        ("jsmith-1", JANE, JANE),
        ("jsmith-1", "smith, john", JOHN),
        ("Wei Wang", "Wei Wang 1002", "Wei Wang (1002)"),
        ("ada", "A. Lovelace", ADA),
        ("lovelace", ADA, ADA),
        ("week-09", "Ada Lovelace s1234567", ADA),
        ("week-09", "Ada Lovelace countess@example.org", ADA),
        ("week-09", "Ada Lovelace 999", None),
        ("ada", "Ada Lovelace and Bob Martin", ADA),
        ("ada", BOB, None),
        ("ada", "Zed Stranger", None),
        ("martin", ADA, None),
        ("1001", "Wei Wang 1002", None),
        ("week-09", "Wei Wang", None),
        ("week-09", "Zed Stranger", None),
        ("lovelaceada_503_9001_w", BOB, None),
    ],
)
def test_the_name_inside_settles_a_doubt_or_raises_one(owners, name, inside, student):
    assert list(owners({f"{name}.ipynb": inside}, ROSTER).released) == [student] * bool(student)


@pytest.mark.parametrize(
    ("name", "inside", "is_ok"),
    [("jsmith", JOHN, True), ("s1234", JOHN, True), ("ada_week-09", BOB, False), ("student-01", "student-02", False)],
)
def test_with_no_roster_the_two_names_must_not_disagree(owners, name, inside, is_ok):
    assert list(owners({f"{name}.ipynb": inside}).released) == [name] * is_ok


@pytest.mark.parametrize(
    "names",
    [
        ("bob (1)", "bob (2)"),
        ("bob", "bob-1"),
        ("bob-1", "bob-2", "bob 3"),
        ("bob", "Bob_final", "bob_v2"),
        ("bob_week-09", "bob_week-09-1"),
        ("bob_2026-03-01", "bob_2026-04-02"),
        ("bob_12_25_w", "bob_12_26_w"),
        ("bob_20260301", "bob"),
        ("student-01", "student-01-1"),
        ("bob/w", "bob (1)/w"),
    ],
)
def test_a_resubmission_is_not_a_new_student(owners, names):
    assert list(owners([f"{name}.ipynb" for name in (*names, "ada")]).released) == ["ada"]


@pytest.mark.parametrize(
    "names",
    [
        ("student-1", "student-2", "student"),
        ("1", "2"),
        ("20260301", "20260302"),
        ("student-2025", "student-2026"),
        ("wang_1001", "wang_1002"),
        ("jsmith", "jsmith1", "jsmith2"),
        ("ann-a", "anna", "Anna Copia"),
        ("may12", "jan2"),
        [f"cs-{number}" for number in range(1, 7)],
    ],
)
def test_students_who_differ_by_a_number_stay_apart(owners, names):
    assert owners([f"{name}.ipynb" for name in names]).released.keys() == set(names)


@pytest.mark.parametrize(
    ("roster", "rows"),
    [
        ("Name,Matric No\nWei Wang,1001\nWei Wang,1002\n", ["Wei Wang (1001)", "Wei Wang (1002)"]),
        ("Name,Seat\nWei Wang,4\nWei Wang,9\n", ["Wei Wang (4)", "Wei Wang (9)"]),
        ("Wei Wang\nWei Wang\n", ["Wei Wang (1 of 2)", "Wei Wang (2 of 2)"]),
    ],
)
def test_namesakes_stay_two_people(owners, roster, rows):
    found = owners(["Wei Wang.ipynb", "Wei Wang (1).ipynb"], roster)
    assert [name for name in found.held if not found.held[name]] == rows
    assert len(found.held) == 4 and not found.released


def test_the_canvas_gradebook_knows_a_student_by_id_under_any_name_but_anothers(owners):
    roster = 'Student,ID,Section\n"Marsh, Robert",11,A\n"Lovelace, Ada",12,A\n'
    assert list(owners(["bob_11_9001_w.ipynb"], roster).released) == ["Marsh, Robert"]
    assert not owners(["lovelaceada_11_9001_w.ipynb", "bob_11_25_w.ipynb"], roster).released


def test_two_senders_of_one_name_are_not_the_rosters_one_student(owners):
    found = owners(["wangwei_7001_9001_w.ipynb", "wangwei_7002_9002_w.ipynb"], "Wei Wang\n")
    assert "two senders" in found.status["Wei Wang"]


def test_a_folder_that_holds_another_students_file_is_reviewed(owners):
    found = owners(["ada/bob.ipynb", "jsmith/week-09.ipynb"], ROSTER)
    assert list(found.released) == [JOHN] and "a file of Bob Martin" in found.status[ADA]


def test_an_anonymous_canvas_student_is_one_student_whom_nothing_unmasks(owners):
    files = {"anon_Xk3Pq_9001_w.ipynb": "", "anon_Xk3Pq_9002_w-1.ipynb": "", "LATE_anon_a1B2c_9003_w.ipynb": ADA}
    found = owners(files, ROSTER)
    assert list(found.status) == ["anon_a1B2c", "anon_Xk3Pq"] and list(found.released) == ["anon_a1B2c"]
    assert "anonymous" in found.warnings[0]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Иван Петров", "cp1251"), ("Łukasz Żak", "cp1250"), ("王伟", "gbk"), ("王伟", "ascii")]
)
def test_a_roster_in_a_legacy_encoding_says_so_when_names_do_not_match(owners, name, encoding):
    found = owners([f"{name}.ipynb", "ada.ipynb"], f"name,id\n{name},1\nada,2\n".encode(encoding, "replace"))
    assert len(found.status) == 3 and list(found.released) == ["ada"]
    assert "CSV UTF-8" in found.status[name] and "CSV UTF-8" in found.warnings[0]


def test_the_encoding_is_not_blamed_without_cause(owners):
    assert not owners(["emile roux.ipynb"], ROSTER.encode("cp1252")).warnings
    assert not owners(["zed.ipynb"], ROSTER.encode("utf-16")).warnings
    assert not owners(["zed.ipynb"], ROSTER.encode("utf-8-sig")).warnings
