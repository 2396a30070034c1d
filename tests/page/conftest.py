"""A reader's browser on the built site."""

import contextlib

import pytest
from playwright.sync_api import expect

PATIENCE_MS = 120_000


@pytest.fixture
def patience():
    """The engine takes seconds to start, and far longer on a busy runner."""
    expect.set_options(timeout=PATIENCE_MS)
    yield
    expect.set_options(timeout=None)


@pytest.fixture
def reader(chromium, site_url):
    """reader(**options) gives a browser profile's `open(path)`. A script error in any of its tabs fails the test."""
    errors = []
    with contextlib.ExitStack() as profiles:

        def profile(script="", **options):
            # The service worker would hide the site's requests from the tests that make them fail.
            context = profiles.enter_context(chromium.new_context(service_workers="block", **options))
            context.on("weberror", lambda error: errors.append(str(error.error)))
            if script:
                context.add_init_script(script)

            def open_tab(path):
                tab = context.new_page()
                tab.asked = []
                tab.on("request", lambda request: tab.asked.append(request.url))
                tab.goto(f"{site_url}/{path}")
                return tab

            return open_tab

        yield profile
    assert errors == []
