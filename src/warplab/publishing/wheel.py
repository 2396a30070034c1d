"""A wheel of the running version.

An installed package has no source tree to give a build back end, and a classroom may have no network to fetch one.
So the wheel is packed from the package's own files. The same files always give the same bytes.
"""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from warplab.publishing.sources import IN_CHECKOUT, PACKAGE, ROOT, project, version

LITTER = {"__pycache__", ".ipynb_checkpoints", ".ruff_cache", ".DS_Store"}


def wheel_name() -> str:
    return f"warplab-{version()}-py3-none-any.whl"


def make_wheel(folder: Path) -> Path:
    """Write the wheel into `folder`, and return its path."""
    contents = dict(files_under(PACKAGE, "warplab"))
    if IN_CHECKOUT:
        for source, target in project()["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].items():
            contents.update(files_under(ROOT / source, target))
    info = f"warplab-{version()}.dist-info"
    contents.update({f"{info}/{name}": text.encode() for name, text in _metadata().items()})
    contents[f"{info}/RECORD"] = _record(contents, f"{info}/RECORD")

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / wheel_name()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def files_under(source: Path, target: str) -> Iterator[tuple[str, bytes]]:
    if source.is_file():
        yield target, source.read_bytes()
    else:
        for child in sorted(source.iterdir()):
            if child.name not in LITTER:
                yield from files_under(child, f"{target}/{child.name}")


def _metadata() -> dict[str, str]:
    table = project()["project"]
    fields = [
        "Metadata-Version: 2.1",
        "Name: warplab",
        f"Version: {table['version']}",
        f"Summary: {table['description']}",
        f"License: {table['license']}",
        f"Requires-Python: {table['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in table["dependencies"]),
    ]
    for extra, requirements in table["optional-dependencies"].items():
        fields.append(f"Provides-Extra: {extra}")
        for requirement in requirements:
            package, _, marker = requirement.partition(";")
            condition = f"({marker.strip()}) and " if marker else ""
            fields.append(f"Requires-Dist: {package}; {condition}extra == '{extra}'")
    scripts = "".join(f"{name} = {target}\n" for name, target in table["scripts"].items())
    return {
        "METADATA": "\n".join(fields) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: warplab\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": f"[console_scripts]\n{scripts}",
        "licenses/LICENSE": (ROOT / "LICENSE").read_text(encoding="utf-8"),
    }


def _record(contents: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
