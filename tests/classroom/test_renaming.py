"""No renaming of files gives one student's work to another with the status ok.

Each class is made to collide: namesakes, logins that differ by a digit, and ids that are counters, days or years.
One case cannot be told from an honest name, and is left out: `Wei Wang_1225`, where the other Wei Wang's id is 1225.
"""

import random

import pytest

from warplab.classroom.labels import folded

FIRST, LAST = ["Wei", "Li", "John", "Jane", "José", "Jose", "Na", "My"], ["Wang", "Smith", "Li", "New", "O'Neil"]
IDS = [*map(str, range(1, 13)), "25", "101", "102", "503", "1001", "1225", "2026", "20261225", "261225", "7340021"]
NOTHING = ["week-09", "Week 9", "Untitled", "Untitled1", "homework", "hw1", "final", "vector-add"]
MARKS = [
    *("{} ({n})", "{}({n})", "{}-{n}", "{}_{n}", "{} {n}", "Copy of {}", "{} - Copy", "{} copy {n}", "{}_v{n}"),
    *("{}_final", "{}_week-09", "week-09_{}", "{}_{n}_25", "{}_12_{n}_final", "{}_2026_{n}_hw", "{}_2026-12-25"),
    *("2026-12-25_{}", "{}_20261225", "{}-261225", "{}_2026", "{}_1225", "{} 25.12.2026", "{} (101)", "{}-102"),
]


def make_class(rng):
    people, logins = [], set()
    for number in rng.sample(IDS, 8):
        first, last = rng.choice(FIRST), rng.choice(LAST)
        stem = (first[0] + last).lower().replace("'", "")
        login = next(
            each for each in (stem, *(f"{stem}{rng.choice(['', '-'])}{n}" for n in range(1, 9))) if each not in logins
        )
        logins.add(login)
        people.append({"first": first, "last": last, "name": f"{first} {last}", "id": number, "login": login})
    # See above: a namesake's id is not one of the three or four digits that MARKS adds.
    names = [folded(" ".join(sorted(person["name"].split()))) for person in people]
    for person, name in zip(people, names, strict=True):
        if names.count(name) > 1 and person["id"] in ("101", "102", "1225"):
            person["id"] += "77"
    return people


def own_name(person, rng):
    squeezed = (person["last"] + person["first"]).lower().replace("'", "")
    turned = f"{person['last']}_{person['first']}"
    choices = [person["name"], turned, squeezed, person["login"], person["id"], f"{person['name']} {person['id']}"]
    return rng.choice([*choices, f"{squeezed}_{person['id']}_{rng.randrange(9000, 9999)}_w", *rng.sample(NOTHING, 2)])


def marked(name, rng):
    for _ in range(rng.choice([0, 1, 1, 2])):
        name = rng.choice(MARKS).format(name, n=rng.choice([1, 1, 2, 3, 12]))
    return name


def released_rightly(owners, people, files):
    """`files` gives each path's author and the name inside. Returns how many rows were ok."""
    roster = "name,id,login\n" + "".join("{name},{id},{login}\n".format(**person) for person in people)
    found = owners({path: inside for path, (_, inside) in files.items()}, roster)
    for row, path in found.released.items():
        author, _ = files[path]
        assert row in (author["name"], "{name} ({id})".format(**author)), f"{path} went to {row}\n{roster}"
    return len(found.released)


@pytest.mark.parametrize("seed", range(4))
def test_what_browsers_mail_and_students_add_to_a_name_never_moves_the_work(owners, seed):
    rng, released = random.Random(seed), 0
    for _ in range(40):
        people = make_class(rng)
        files = {
            marked(own_name(person, rng), rng) + rng.choice([".ipynb", "/w.ipynb"]): (person, "")
            for person in rng.choices(people, k=5)
        }
        released += released_rightly(owners, people, files)
    assert released > 40  # so that reviewing everything would not pass


@pytest.mark.parametrize("seed", range(2))
def test_signed_work_is_never_anothers_even_under_their_name(owners, seed):
    rng, released = random.Random(seed), 0
    for _ in range(40):
        people = make_class(rng)
        files = {
            marked(own_name(rng.choice(people), rng), rng) + ".ipynb": (person, "{name} {id} {login}".format(**person))
            for person in rng.sample(people, 5)
        }
        released += released_rightly(owners, people, files)
    assert released > 20
