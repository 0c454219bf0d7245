"""On a Ray cluster of this machine, which listens on loopback and contacts nothing else."""

import json
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

# Waits for its standard input to close, so the cluster also ends if the tests are killed.
HEAD = """
import sys, ray
cluster = ray.init(
    "local", num_cpus=3, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
    object_store_memory=100_000_000, _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1],
)
print(cluster.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
DATASET = """
import sys, ray
from spacy_dialcoref.bulk import resolve_dataset
address, source, model, target = sys.argv[1:]
ray.init(address)
resolve_dataset(ray.data.read_parquet(source), model=model, workers=1).write_parquet(target)
"""


@pytest.fixture(scope="module")
def address(findable_trap):
    # Not in pytest's folder: the path of a socket must be short.
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Without this file, Ray asks the clouds' metadata services where it is, even with the
        # dashboard and usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_DATA_USAGE_DISABLED", "1")
        # On any system: use loopback, and do not look for the outward address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HEAD, home], text=True, **pipes) as head:
            found = head.stdout.readline().strip()
            assert found.startswith("127.0.0.1:")
            yield found


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def test_ray_equals_one_process_though_a_worker_is_killed(
    address, tmp_path, chats, trapped, expected
):
    source, output = tmp_path / "chats.jsonl", tmp_path / "out.jsonl"
    bad = json.dumps({"id": "bad", "turns": [["Mara", "Hi"]]})
    source.write_text(f"{chats.read_text()}{{broken\n{bad}\n")
    trapped.plan({"chat-9": "kill once", "bad": "raise"})
    options = "--model", trapped.model, "--to", "json", "-o", output, "--processes", 2
    result = python("-m", "spacy_dialcoref", "resolve", source, *options, "--ray", address)
    assert result.returncode == 3, result.stderr
    assert output.read_text() == expected
    assert f"{source}:25: " in result.stderr and "conversation 'bad'" in result.stderr
    assert len(trapped.log("killed")) == 1
    assert len(trapped.log("loads")) == len(set(trapped.log("loads"))) <= 3


def test_a_dataset_from_parquet_to_parquet(address, tmp_path, run, chats, model, expected):
    from pyarrow import Table, parquet

    rows = [json.loads(line) for line in chats.read_text().splitlines()]
    rows.append({"id": "bad", "turns": [{"speaker": "Mara", "text": None}], "version": 1})
    parquet.write_table(Table.from_pylist(rows), tmp_path / "in.parquet")
    result = python("-c", DATASET, address, tmp_path / "in.parquet", model, tmp_path / "out")
    assert result.returncode == 0, result.stderr
    written = parquet.read_table(tmp_path / "out").to_pylist()
    errors = {row["id"]: row["error"] for row in written if row["error"]}
    assert errors == {"bad": "turns[0].text is missing"}
    lines = run("convert", tmp_path / "out", "--to", "json")[1].splitlines()
    assert sorted(line for line in lines if '"bad"' not in line) == sorted(expected.splitlines())
