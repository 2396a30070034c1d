"""Serve a built site or an assignment's page to this machine alone. A page that is opened as a file runs no kernel."""

import argparse
import contextlib
import errno
import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from warplab.inputs.errors import InputError

# Fixed, since a browser keeps a reader's answers by address.
PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # Stop ends a download in the middle
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuilt site shows at once
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", help="the site (default: _build/html, or else this folder)"
    )
    parser.add_argument("--port", type=_port, default=PORT, help=f"default: {PORT}; 0 takes any free port")


def run(args: argparse.Namespace) -> int:
    site = find_site(args.folder)
    with make_server(site, args.port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving {site} at http://localhost:{server.server_port}/ until Ctrl+C.", flush=True)
        server.serve_forever()
    return 0


def find_site(folder: Path | None) -> Path:
    for candidate in [folder, folder / "html"] if folder else [Path("_build/html"), Path(), Path("html")]:
        if (candidate / "index.html").is_file():
            return candidate
    raise InputError(f"there is no site in {folder or '_build/html or this folder'}. `warplab build DIR` makes one.")


def make_server(site: Path, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), functools.partial(_Handler, directory=str(site)))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use. End what uses it, or choose another with --port.") from None
        raise


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)
