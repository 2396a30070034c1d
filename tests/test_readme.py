"""The README's example runs as printed, and the manual's links lead somewhere."""

import re
from pathlib import Path

import pytest

from warplab.publishing.chapter_rules import broken_links

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "classroom" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_example_prints_what_it_shows(capsys):
    code, shown = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", PAGES[0].read_text(), re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert list(broken_links(page.read_text(), page.parent)) == []
