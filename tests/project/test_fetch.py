import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import srsly

DATA = os.environ.get("DIALCOREF_DATA")
CONTENT = b"hello\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
GIT_BLOB = "ce013625030ba8dba906f756967f9e9ca394464a"


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requests.append(self.path)

    def do_GET(self):
        if self.server.refusals:
            self.send_response(self.server.refusals.pop(0))
            self.send_header("Retry-After", "37")
            return self.end_headers()
        if self.path != "/cut/file.txt":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", "100")
        self.end_headers()
        self.wfile.write(CONTENT[:2])


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("DIALCOREF_DATA", raising=False)
    monkeypatch.delenv("DIALCOREF_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, content in (("good", CONTENT), ("bad", b"<html>")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file.txt").write_bytes(content)
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.requests, server.refusals = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "assets/set/file.txt"


@pytest.fixture
def fetch(run_script, server, tmp_path):
    def fetch(*arguments, name="good", kind="files", folder="set", digest=SHA256):
        manifest = tmp_path / "assets.yml"
        source = {"url": f"{server.url}/{name}", kind: {"file.txt": digest}}
        srsly.write_yaml(manifest, {folder: source})
        return run_script("fetch", tmp_path / "assets", "--manifest", manifest, *arguments)

    return fetch


@pytest.mark.parametrize("digest", [SHA256, GIT_BLOB])
def test_a_file_is_downloaded_once(fetch, server, target, digest):
    assert "1 downloaded" in fetch(digest=digest)
    assert "1 already here" in fetch(digest=digest)
    assert (target.read_bytes(), server.requests) == (CONTENT, ["/good/file.txt"])


@pytest.mark.parametrize(("local", "requests"), [(CONTENT, []), (b"edited", ["/good/file.txt"])])
def test_a_sound_local_copy_comes_before_a_download(
    fetch, server, target, tmp_path, monkeypatch, local, requests
):
    (tmp_path / "local/set").mkdir(parents=True)
    (tmp_path / "local/set/file.txt").write_bytes(local)
    monkeypatch.setenv("DIALCOREF_DATA", str(tmp_path / "local"))
    fetch()
    assert (target.read_bytes(), server.requests) == (CONTENT, requests)


@pytest.mark.parametrize("digest", [SHA256, GIT_BLOB])
@pytest.mark.parametrize(
    ("name", "cause"), [("bad", "wrong checksum"), ("gone", "404"), ("cut", "IncompleteRead")]
)
def test_a_failed_download_stops_the_step_and_leaves_no_file(fetch, tmp_path, name, cause, digest):
    with pytest.raises(SystemExit, match=f"Cannot get set/file.txt: .*{cause}"):
        fetch(name=name, digest=digest)
    assert not list(tmp_path.glob("assets/**/*.*"))


def test_a_busy_server_is_asked_again_when_it_says(fetch, server, target, monkeypatch):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    server.refusals = [429] * 20
    with pytest.raises(SystemExit, match=r"Cannot get set/file.txt: .*429"):
        fetch()
    server.refusals, waits[:] = [429, 503], []
    assert "1 downloaded" in fetch()
    assert (target.read_bytes(), waits) == (CONTENT, [37, 37])


def test_a_damaged_file_is_set_aside_even_if_nothing_replaces_it(fetch, target):
    fetch()
    target.write_bytes(b"edited")
    assert "optional, and left out" in fetch(name="gone", kind="optional")
    assert {p.name: p.read_bytes() for p in target.parent.iterdir()} == {
        "file.txt.rejected": b"edited"
    }


def test_a_file_on_request_is_skipped_until_asked_for_and_then_required(fetch, server):
    assert "not asked for" in fetch(kind="on_request")
    assert not server.requests
    with pytest.raises(SystemExit, match="404"):
        fetch("--ami-train", 1, name="gone", kind="on_request")
    assert "file.txt: downloaded" in fetch("--ami-train", 1, kind="on_request")


def test_offline_never_downloads(fetch, server, monkeypatch):
    with pytest.raises(SystemExit, match="downloading is off"):
        fetch("--offline")
    monkeypatch.setenv("DIALCOREF_OFFLINE", "1")
    with pytest.raises(SystemExit, match="downloading is off"):
        fetch()
    assert not server.requests


@pytest.mark.parametrize("folder", ["../x", "/x"])
def test_a_place_outside_the_folder_is_refused(fetch, folder):
    with pytest.raises(SystemExit, match=r"assets.yml: .*not inside"):
        fetch(folder=folder)


@pytest.mark.skipif(not DATA, reason="needs the corpora")
def test_the_manifest_agrees_with_the_corpora(run_script, tmp_path):
    output = run_script("fetch", tmp_path / "assets", "--source", DATA, "--offline")
    assert "657 copied" in output
