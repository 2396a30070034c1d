"""What readers take away from the site: the stamped notebooks, and the wheel that they install."""

import hashlib
import shutil
from pathlib import Path

import nbformat

from warplab.publishing.address import SiteAddress
from warplab.publishing.sources import chapters
from warplab.publishing.stamp import stamp
from warplab.publishing.wheel import make_wheel


def add_downloads(html: Path, address: SiteAddress | None) -> None:
    """Put the wheel and the stamped notebooks into the site."""
    latest = make_wheel(html / "wheels")
    # A second copy is named by its contents. No later build replaces it, so a saved notebook keeps its own library.
    lasting = latest.parent / hashlib.sha256(latest.read_bytes()).hexdigest()[:12] / latest.name
    lasting.parent.mkdir(exist_ok=True)
    shutil.copyfile(latest, lasting)
    wheel_url = f"{address.site_url}/{lasting.relative_to(html).as_posix()}" if address else None
    (html / "notebooks").mkdir(exist_ok=True)
    for chapter in chapters():
        nbformat.write(stamp(chapter, address, wheel_url), html / "notebooks" / chapter.name)
    (html / ".nojekyll").touch()  # GitHub Pages would otherwise drop _static/
