"""The names that Canvas and Moodle give to the files of a download."""

import re
from dataclasses import dataclass

from warplab.classroom.labels import may_be_date

# The number is the participant's, or the group's. Moodle's default group has none.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_.*")
_CANVAS_END = r"(?:(?P<file>\d+)_.+|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(rf"(?:LATE_)?anon_(?P<id>[A-Za-z0-9]{{5}})_{_CANVAS_END}")
_CANVAS_NUMBERS = re.compile(rf"(?i:_late)?_(?P<number>\d+)_{_CANVAS_END}")
# In lower case. Canvas takes any `_123_` out of a name, so that the first such number is the user's.
_CANVAS_NAME = re.compile(r"(?!.*_\d+_)[^\W_A-Z][^\sA-Z]*")


@dataclass(frozen=True)
class Upload:
    """What a platform's name for a file says of its owner."""

    platform: str
    name: str
    number: str = ""  # the owner's there
    file_number: str = ""
    is_anonymous: bool = False

    @property
    def may_be_dated(self) -> bool:
        """Whether a student may have typed the numbers: `ada_12_25_final.ipynb` only looks like Canvas's."""
        if not self.file_number:
            return False
        return "0" in (self.number[0], self.file_number[0]) or may_be_date(self.number, self.file_number)


def read_upload(name: str) -> list[Upload]:
    """The ways to read a name, the likeliest first. `team_1_101_9001_w.ipynb` has two, and most names have none."""
    if match := _MOODLE.fullmatch(name):
        return [Upload("moodle", match["name"].strip(), match["number"] or "")]
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        return [Upload("canvas", f"anon_{match['id']}", is_anonymous=True)]
    readings = [
        Upload("canvas", name[:cut], match["number"], match["file"] or "")
        for cut in range(len(name))
        if (match := _CANVAS_NUMBERS.fullmatch(name, cut)) and _CANVAS_NAME.fullmatch(name, 0, cut)
    ]
    if len(readings) > 1 and len(readings[0].number) < 3 and not readings[0].may_be_dated:
        readings.sort(key=lambda upload: upload.may_be_dated or len(upload.number) < 3 or len(upload.file_number) < 3)
    return readings
