"""The engine in Chromium, on a site under a sub-path, with a host that can be made to fail."""

import functools
import shutil
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from warplab.exercises.folder import find
from warplab.page.markup import exercise_html
from warplab.publishing.live.site import make_live

ADD = find("vector-add")
SLOW_TO_COMPILE = "".join(f"#define A{i} A{i + 1} A{i + 1}\n" for i in range(40)) + "#define A40\nA0\n"
PATIENCE_MS = 120_000


def sabotaged(name, code):
    """An exercise whose reference misbehaves in the browser."""
    reference = f"{ADD.reference}\nimport os, sys\nif sys.platform == 'emscripten':\n    {code}\n"
    return replace(ADD, id=name, reference=reference)


CRASH = sabotaged("crash", "os.abort()")
# It leaves enough for the launch's arrays, and too little for a long answer.
GREEDY = sabotaged(
    "greedy",
    """import numpy
    ballast, size = [], 2**30
    while size > 2**20:
        try:
            ballast.append(numpy.empty(size, numpy.uint8))
        except MemoryError:
            size //= 2""",
)


class Host(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.fault == "offline":
            self.close_connection = True
        elif self.server.fault and "llvm.core.wasm" in self.path:
            self.send_faulty()
        else:
            super().do_GET()

    def send_faulty(self):
        if isinstance(self.server.fault, int):
            return self.send_error(self.server.fault)
        with open(self.translate_path(self.path), "rb") as file:
            whole = file.read()
        self.send_response(200)
        self.end_headers()
        self.wfile.write({"cut": whole[:1_000_000], "damaged": whole[:-8] + bytes(8)}[self.server.fault])

    def log_message(self, *args):
        pass


def build(site, *exercises):
    site.mkdir(parents=True, exist_ok=True)
    head = '<!DOCTYPE html><head><meta charset="utf-8"><link rel="icon" href="data:,"></head>'
    (site / "index.html").write_text(head + "".join(map(exercise_html, exercises)))
    make_live(site, exercises)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = tmp_path_factory.mktemp("live")
    build(site, ADD, CRASH, GREEDY)
    return site


@pytest.fixture
def host(built, tmp_path):
    shutil.copytree(built, tmp_path / "my course" / "book")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Host, directory=tmp_path)) as server:
        server.asked, server.fault, server.site = [], None, tmp_path / "my course" / "book"
        server.handle_error = lambda *args: None  # a stopped download breaks its pipe
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(chromium, host):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/my%20course/book/", wait_until="networkidle")
        yield page


def press_check(page, source=ADD.solution, exercise=ADD):
    box = page.locator(f"[data-exercise={exercise.id}]")
    box.get_by_role("textbox").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(source)
    box.get_by_role("button", name="Check").click()
    return box


def check(page, source=ADD.solution, exercise=ADD):
    """What the exercise says once the run has ended."""
    box = press_check(page, source, exercise)
    expect(box).not_to_have_attribute("data-verdict", "running", timeout=PATIENCE_MS)
    return box.get_by_role("status").first.inner_text()


def pieces_asked(host):
    return sorted(path.rpartition("/")[2].partition("-")[0] for path in host.asked if "/engine/" in path)


def test_the_engine_is_fetched_once_works_offline_and_follows_a_rebuild(page, host):
    page.get_by_role("textbox").first.click()
    page.wait_for_timeout(300)
    assert pieces_asked(host) == []
    assert check(page) == "Passed."
    assert len(pieces_asked(host)) == len(list(host.site.glob("_static/live/engine/*")))

    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    host.fault = "offline"
    page.reload()
    assert check(page) == "Passed."

    host.fault, host.asked = None, []
    clamp = find("clamp")
    build(host.site, clamp)
    page.reload()
    assert check(page, clamp.solution, clamp) == "Passed."
    assert pieces_asked(host) == ["warplab.tar"]


def test_a_failed_download_is_named_and_can_be_tried_again(page, host):
    messages = {
        "offline": "could not be downloaded",
        503: "answered 503",
        404: "Reload the page",
        "cut": "stopped before its end",
        "damaged": "arrived damaged",
    }
    for host.fault, message in messages.items():
        assert message in check(page)
    host.fault = None
    assert check(page) == "Passed."


def test_the_engine_outlives_a_stop_a_crash_and_a_lack_of_memory(page, host):
    for source, stage in [(ADD.solution, "MB"), (SLOW_TO_COMPILE, "Running")]:
        box = press_check(page, source)
        expect(box).to_contain_text(stage, timeout=PATIENCE_MS)
        box.get_by_role("button", name="Stop").click()
        expect(box).to_contain_text("Stopped")
    host.asked = []
    assert "crashed" in check(page, exercise=CRASH)
    assert "out of memory" in check(page, f"{ADD.solution}// {'long ' * 20_000}", GREEDY)
    assert check(page) == "Passed."
    assert pieces_asked(host) == []
