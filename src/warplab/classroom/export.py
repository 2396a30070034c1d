"""An assignment for Gradescope or GitHub Classroom. Each export carries a wheel of this version."""

import json
import os
import tempfile
import zipfile
from pathlib import Path

from warplab.classroom.assignment import Assignment
from warplab.classroom.autograder import GITHUB_FOLDER
from warplab.classroom.handout import introduction, task_text
from warplab.classroom.pages import render
from warplab.inputs.errors import InputError
from warplab.publishing.colab import installed_versions
from warplab.publishing.wheel import make_wheel, wheel_name

GITHUB_HOW_TO = f"""\
Write each answer in the `.cu` file of its name, then commit and push: the **Actions** tab shows the verdicts. To check
on your own machine (Linux, Python 3.11 or later, no GPU needed):

```bash
pip install {GITHUB_FOLDER}/*.whl
python -m warplab.classroom.autograder github
```"""


def gradescope(assignment: Assignment, folder: Path) -> Path:
    """The autograder's zip. It holds the solutions and the hidden launches."""
    files = _support(assignment)
    files |= {name: render(name, wheel=wheel_name()).encode() for name in ("setup.sh", "run_autograder")}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{assignment.name}-autograder.zip"
    partial = path.with_suffix(".part")
    with zipfile.ZipFile(partial, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    os.replace(partial, path)
    return path


def github(assignment: Assignment, folder: Path) -> Path:
    """The files of a template repository. Students can read them all, so they hold public launches only."""
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder, or a fresh clone with nothing in it.")
    texts = [f"{task_text(assignment, task)}\n\nAnswer in `{task.id}.cu`." for task in assignment.tasks]
    workflow = render("classroom.yml", tasks=assignment.tasks, wheel=wheel_name(), folder=GITHUB_FOLDER)
    files = {
        "README.md": ("\n\n".join([introduction(assignment, GITHUB_HOW_TO), *texts]) + "\n").encode(),
        ".github/workflows/classroom.yml": workflow.encode(),
        **{f"{task.id}.cu": task.exercise.starter.encode() for task in assignment.tasks},
        **{f"{GITHUB_FOLDER}/{name}": data for name, data in _support(assignment.public()).items()},
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


TARGETS = {"gradescope": gradescope, "github": github}


def _support(assignment: Assignment) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        wheel = make_wheel(Path(scratch)).read_bytes()
    # The same compiler gives the same counts, and so the same grades as on the instructor's machine.
    compiler = ("nvidia-cuda-nvrtc", "nvidia-cuda-runtime", "nvidia-cuda-cccl", "nvidia-cuda-crt")
    pins = "".join(f"{name}=={version}\n" for name, version in sorted(installed_versions().items()) if name in compiler)
    return {
        wheel_name(): wheel,
        "constraints.txt": pins.encode(),
        "assignment.json": json.dumps(assignment.to_json(), indent=1).encode(),
    }
