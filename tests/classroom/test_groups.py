"""Every member gets the group's mark, and a group's number is never taken for a student's."""

import pytest

from warplab.inputs.errors import InputError

WORKSHEET = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade
Participant 11,Ada L,a@example.org,Submitted,Team A,,10.00
Participant 12,Bob M,b@example.org,Submitted,Team B,,10.00
Participant 14,Cy N,c@example.org,Submitted,Team B,,10.00
"""
CANVAS = "name,canvas_user_id,login_id,group_name\nAda L,101,ada,Team A\nBob M,102,bob,Team B\nCy N,103,cy,Team B\n"
NUMBERED = "name,id,login,team\nAda L,2,ada,1\nBob M,8,bob,3\nCy N,9,cy,3\n"
MOODLE = "_assignsubmission_file/w.ipynb"


@pytest.mark.parametrize(
    ("roster", "first", "second"),
    [
        (WORKSHEET, f"Team A_12{MOODLE}", f"Team B_13{MOODLE}"),
        (WORKSHEET, "Team A_14_assignsubmission_file_w.ipynb", "Team B_11_assignsubmission_file_w.ipynb"),
        (WORKSHEET, "team-a.ipynb", "Team B/week-09.ipynb"),
        (WORKSHEET.replace("Group", "Groups").replace("Team B", '"Lab 1, Team B"'), "TeamA.ipynb", "team_b (1).ipynb"),
        (CANVAS, "teama_101_9001_w.ipynb", "teamb_LATE_103_9002_w.ipynb"),
        (CANVAS.replace("Team B", "team_2"), "teama_101_9001_w.ipynb", "team_2_102_9002_w.ipynb"),
        (CANVAS, "ada.ipynb", "Team B bob cy week-09.ipynb"),
        (NUMBERED, "1.ipynb", "Group 3_week-09.ipynb"),
    ],
)
def test_a_groups_file_is_credited_to_its_members(owners, roster, first, second):
    assert owners([first, second], roster).released == {"Ada L": first, "Bob M": second, "Cy N": second}


def test_an_older_moodle_gives_each_member_a_copy(owners):
    paths = [f"Team A-Ada L_11{MOODLE}", f"Team B-Bob M_12{MOODLE}", f"Team B-Participant_14{MOODLE}"]
    assert list(owners(paths, WORKSHEET).released.values()) == paths
    assert len(owners(paths).released) == 3


@pytest.mark.parametrize(
    ("roster", "path"),
    [
        (None, f"Team A_12{MOODLE}"),
        (WORKSHEET.replace("Group", "Note"), f"Team A_12{MOODLE}"),
        (WORKSHEET.replace("Group", "Note"), f"The Warps_12{MOODLE}"),
        (WORKSHEET, f"Team Z_12{MOODLE}"),
        (WORKSHEET.replace("Team B", "Default group"), f"Default group{MOODLE}"),
        (CANVAS, "teamb_101_9001_w.ipynb"),
        (CANVAS.replace("group_name", "note"), "teamb_102_9001_w.ipynb"),
        (NUMBERED, "week-09-3.ipynb"),
        (NUMBERED.replace(",1\n", ",8\n"), "8.ipynb"),
        (CANVAS, "bob_cy.ipynb"),
    ],
)
def test_a_group_that_is_not_certain_is_reviewed(owners, roster, path):
    found = owners([path], roster)
    assert not found.released and any(status.startswith("review") for status in found.status.values())


def test_one_members_file_counts_for_the_others_only_when_the_instructor_says_so(owners):
    found = owners(["ada.ipynb", "bob.ipynb"], CANVAS)
    assert list(found.released) == ["Ada L", "Bob M"] and "--groups" in found.status["Cy N"]
    assert owners(["ada.ipynb", "bob.ipynb"], CANVAS, groups=True).released["Cy N"] == "bob.ipynb"
    assert owners(["bob.ipynb", "cy.ipynb"], CANVAS, groups=True).status["Cy N"].startswith("duplicate")
    with pytest.raises(InputError, match="column headed `group`"):
        owners(["ada.ipynb"], "Ada L\n", groups=True)


def test_members_who_worked_alone_keep_their_own_marks(owners):
    found = owners(["ada.ipynb", "bob.ipynb"], CANVAS.replace("Team A", "Team B"))
    assert found.released == {"Ada L": "ada.ipynb", "Bob M": "bob.ipynb"} and not found.held["Cy N"]


def test_a_member_with_a_file_of_their_own_too_is_not_chosen_for(owners):
    found = owners(["Team B.ipynb", "bob.ipynb"], CANVAS)
    assert list(found.released) == ["Cy N"] and found.status["Bob M"].startswith("duplicate")
