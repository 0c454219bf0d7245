"""On a Ray cluster of this machine, which listens on loopback and contacts nothing else."""

import json
import os
import socketserver
import subprocess
import sys
import tempfile
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.bulk import connection

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

# Waits for its standard input to close, so the cluster also ends if the tests are killed.
HEAD = """
import sys
from spacy_dialcoref.bulk.connection import local_cluster
with local_cluster(num_cpus=3, num_gpus=0, object_store_memory=100_000_000) as address:
    import pathlib, ray
    print(address, ray.get(ray.remote(lambda: pathlib.Path.home()).remote()), flush=True)
    sys.stdin.read()
"""
# The recipe of the docs, on local folders. Planning for a GPU needs none.
DATASET = """
import sys, ray
address, page, source, model, target = sys.argv[1:]
ray.init(address)
recipe = open(page, encoding="utf-8").read().split("```py\\n")[1].split("```")[0]
recipe = recipe.replace('"s3://archive/chats"', "source")
recipe = recipe.replace('"s3://archive/resolved"', "target")
assert "s3:" not in recipe
exec(recipe.replace("workers=64", "workers=1, model=model"))
resolve_dataset(chats, model=model, use_gpu=True)
"""


@pytest.fixture(scope="module")
def outside():
    """The proxy for every host but this one. Gives its address, and the requests that it gets."""
    requests = []

    class HangUp(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    with socketserver.TCPServer(("127.0.0.1", 0), HangUp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}", requests
        server.shutdown()


@pytest.fixture(scope="module")
def address(findable_trap, outside):
    # Not in pytest's folder: the path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())
        patch.setenv("http_proxy", outside[0])
        patch.setenv("https_proxy", outside[0])
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HEAD], text=True, **pipes) as head:
            found, home = head.stdout.readline().strip().split(" ", 1)
            assert found.startswith("127.0.0.1:") and home == str(Path.home())
            # What a program that joins this cluster needs.
            patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
            patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
            patch.setenv("RAY_AUTH_MODE", "token")
            yield found


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def test_ray_equals_one_process_though_a_conversation_kills_its_workers(
    address, outside, tmp_path, chats, trapped, expected
):
    source, output = tmp_path / "chats.jsonl", tmp_path / "out.jsonl"
    bad = json.dumps({"id": "bad", "turns": [["Mara", "Hi"]]})
    source.write_text(f"{chats.read_text()}{{broken\n{bad}\n")
    trapped.plan({"chat-9": "kill", "bad": "raise"})
    options = "--model", trapped.model, "--to", "json", "-o", output, "--processes", 1
    result = python("-m", "spacy_dialcoref", "resolve", source, *options, "--ray", address)
    assert result.returncode == 3, result.stderr
    assert output.read_text().splitlines() == [
        line for line in expected.splitlines() if '"chat-9"' not in line
    ]
    assert "conversation 'chat-9': it ended a worker" in result.stderr
    assert f"{source}:25: " in result.stderr and "conversation 'bad'" in result.stderr
    assert len(trapped.log("killed")) == 2
    assert len(trapped.log("loads")) == len(set(trapped.log("loads"))) == 3
    assert outside[1] == []


def test_a_dataset_from_parquet_to_parquet(address, tmp_path, run, chats, model, expected):
    from pyarrow import Table, parquet

    rows = [json.loads(line) for line in chats.read_text().splitlines()]
    rows.append({"id": "bad", "turns": [{"speaker": "Mara", "text": None}], "version": 1})
    parquet.write_table(Table.from_pylist(rows), tmp_path / "in.parquet")
    (tmp_path / "out").mkdir()
    parquet.write_table(
        Table.from_pylist([{"id": "of an earlier run"}]), tmp_path / "out/0.parquet"
    )
    page = Path(__file__).parents[2] / "docs/recipes.md"
    result = python("-c", DATASET, address, page, tmp_path / "in.parquet", model, tmp_path / "out")
    assert result.returncode == 0, result.stderr
    written = parquet.read_table(tmp_path / "out").to_pylist()
    assert len(written) == len(rows)
    errors = {row["id"]: row["error"] for row in written if row["error"]}
    assert errors == {"bad": "turns[0].text is missing"}
    lines = run("convert", tmp_path / "out", "--to", "json")[1].splitlines()
    assert sorted(line for line in lines if '"bad"' not in line) == sorted(expected.splitlines())


def test_ray_local_starts_that_cluster(run, monkeypatch, chats):
    def refuse():
        raise DialcorefError("on loopback")

    monkeypatch.setattr(connection, "local_cluster", refuse)
    monkeypatch.setattr(connection, "_joined", None)
    assert run("resolve", chats, "--ray", "local") == (1, "", "error: on loopback\n")


def test_a_local_cluster_is_refused_if_ray_could_not_ask_for_a_token(run, monkeypatch):
    monkeypatch.setattr(connection, "version", lambda name: "2.51.1")
    monkeypatch.setattr(connection, "_joined", lambda *_, **__: pytest.fail("started"))
    status, _, errors = run("resolve", "examples/call.txt", "--ray", "local")
    assert status == 1 and "needs Ray 2.52" in errors
