import pytest

from warplab.classroom.roster import load_roster
from warplab.inputs.errors import InputError

PLAIN = "name,email\nÉlève Un,s1@example.edu\nÉlève Deux,s2@example.edu\n"
FORMS = {
    "plain": PLAIN,
    "Excel's UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "Excel in Europe": f"sep=;\n{PLAIN.replace(',', ';')}".encode("cp1252"),
    "a title, gaps and a total": f"Autumn term\n\n{PLAIN},\nTotal,2\n",
    "other headings": PLAIN.replace("name,email", " Full Name , E-mail "),
    "quoted and padded": 'student,id\n"Élève Un ",="001"\n "Élève\nDeux",002\n',
    "a row twice": f"{PLAIN}Élève Un,s1@example.edu\n",
    "pasted from a chat": f"```csv\n{PLAIN}```\n",
    "names alone": "Élève Un\n\n# auditing\nÉlève\u00a0Deux",
    "Moodle's participants": "First name,Last name,ID number,Email address\nÉlève,Un,,\nÉlève,Deux,,\n",
    "Canvas's gradebook": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 9 (77)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
        'Élève Un,101,,s1,A,\nÉlève Deux,102,,s2,A,\n"Student, Test",999,,,A,\n'
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_lists_the_same_students(tmp_path, make, form):
    roster = load_roster(make.folder(tmp_path, {"r.csv": FORMS[form]}) / "r.csv")
    assert [person.name for person in roster.people] == ["Élève Un", "Élève Deux"]
    assert roster.matches("deux_eleve") == roster.people[1:]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "lists no students"),
        ("name,email\n", "lists no students"),
        (b"PK\x03\x04", "Save the roster as CSV"),
        ("who,where\na,b\n", "no heading that names the students"),
        ('name,id\n"a,1\nb,2\nc,3\n', "never closed"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(tmp_path, make, content, words):
    with pytest.raises(InputError, match=words):
        load_roster(make.folder(tmp_path, {"r.csv": content}) / "r.csv")
