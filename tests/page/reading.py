"""What a reader does on the live page."""

import base64
import json
import zlib
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

FIXTURES = Path(__file__).parent / "fixtures"
CHAPTER = "notebooks/01_first_kernel.html"
PLAYGROUND = "book/playground.html"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
_RECORDS = (FIXTURES / "stored_1.json").read_text()
STORED = f"if (location.host && !localStorage.length) Object.assign(localStorage, {_RECORDS})"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def editor(scope):
    return scope.locator(".cm-content")


def code(scope):
    editor(scope).wait_for()
    return "\n".join(scope.locator(".cm-line").all_text_contents())


def status(scope):
    return scope.locator(".live-runner [role=status]")


def fetched_the_engine(tab):
    return any("/engine/" in url or "/runner-" in url for url in tab.asked)


def link(contents, version=1):
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(contents).encode())).decode()
    return f"#v{version}={packed.rstrip('=')}"


def violations(tab):
    """What axe-core finds in the editors and their controls, in both themes."""
    # The pictures are hidden from screen readers, and their thousands of labels would only slow axe down.
    tab.evaluate("document.querySelectorAll('.wl-stage > svg').forEach((svg) => svg.replaceChildren())")
    found = []
    for theme in ("dark", "light"):
        tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        response = Axe().run(tab, context=".live", options={"resultTypes": ["violations"]}).response
        found += [(theme, each["id"], each["nodes"][0]["html"]) for each in response["violations"]]
    return found
