"""Asks the page's Python as the browser does."""

import json

from warplab.page.api import handle


def ask(action, **request):
    return json.loads(handle(json.dumps({"action": action, **request})))


def kinds(reply):
    return [(finding["kind"], finding["line"]) for finding in reply["findings"]]
