import threading
import urllib.request

import pytest

from warplab.cli import main
from warplab.publishing.serve_command import find_site, make_server


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "_build" / "html"
    folder.mkdir(parents=True)
    (folder / "index.html").write_text("the book")
    return folder


@pytest.fixture
def server(site):
    with make_server(site, 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_site_is_served_fresh_and_to_this_machine_alone(server):
    assert server.server_address[0] == "127.0.0.1"
    with urllib.request.urlopen(f"http://127.0.0.1:{server.server_port}/") as response:
        assert (response.read(), response.headers["Cache-Control"]) == (b"the book", "no-cache")


def test_the_site_is_found_from_the_checkout_the_build_folder_or_itself(site, tmp_path, monkeypatch):
    assert find_site(site) == find_site(site.parent) == site
    for folder in (tmp_path, site.parent, site):
        monkeypatch.chdir(folder)
        assert find_site(None).resolve() == site


def test_a_missing_site_and_a_busy_port_are_named(site, server, tmp_path, capsys):
    assert main(["serve", str(tmp_path / "typo")]) == 2
    assert "there is no site in" in capsys.readouterr().err
    assert main(["serve", str(site), "--port", str(server.server_port)]) == 2
    assert "choose another with --port" in capsys.readouterr().err
