"""The Hub is played by a server on this machine, which is also the proxy for every other host."""

import os
import re
import shutil
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import safetensors.torch
import spacy
import torch
from huggingface_hub import constants

from spacy_dialcoref import DialcorefError
from tests.pipeline import tiny

REVISION = "a" * 40
PROGRAM = f"""
import os, sys, urllib.request
from spacy_dialcoref import DialcorefError
from spacy_dialcoref.encoder.pretrained import load_pretrained

for name in sys.argv[1:]:
    urllib.request.urlopen(os.environ["HF_ENDPOINT"] + "/next/" + name)
    encoder, _, tokenizer = ("some/" + name).partition("+")
    try:
        model, _ = load_pretrained(encoder, revision="{REVISION}", tokenizer=tokenizer or None)
        print(model.config.model_type)
    except DialcorefError as error:
        print(repr(str(error)))
"""


def cut_short(file):
    os.truncate(file, file.stat().st_size // 2)


@pytest.fixture(scope="module")
def loads(tiny_encoder, tmp_path_factory):
    """For each model, what loading it printed, and the paths that were requested meanwhile."""
    cache, requests, refusals = tmp_path_factory.mktemp("hub"), {}, [503, 429, 429]
    for name in ("cached", "cut"):
        folder = shutil.copytree(tiny_encoder, cache / f"models--some--{name}/snapshots" / REVISION)
    cut_short(folder / "model.safetensors")
    # As SpanBERT's are published: a pickle, in half precision.
    pickled = shutil.copytree(tiny_encoder, cache / "pickled")
    weights = safetensors.torch.load((pickled / "model.safetensors").read_bytes())
    torch.save({name: t.half() for name, t in weights.items()}, pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/next/"):
                requests[self.path.removeprefix("/next/")] = []
                return self.answer(200)
            list(requests.values())[-1].append(self.path)
            file = Path(
                pickled if "some/pickled" in self.path else tiny_encoder,
                self.path.rpartition("/")[2],
            )
            if "some/unreachable" in self.path:
                return None
            if "/resolve/" in self.path and file.is_file():
                return (
                    self.answer(refusals.pop()) if refusals else self.answer(200, file.read_bytes())
                )
            return self.answer(404)

        do_HEAD = do_CONNECT = do_GET

        def answer(self, status, body=b""):
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.send_header("ETag", sha1(body).hexdigest())
            self.send_header("X-Repo-Commit", REVISION)
            if status == 404:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}"
        foreign = ("HF_", "DIALCOREF_", "DISABLE_", "DO_NOT_TRACK")
        environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(foreign)},
            **dict.fromkeys(["HF_ENDPOINT", "http_proxy", "https_proxy"], address),
            **dict.fromkeys(["HF_HOME", "HF_HUB_CACHE"], str(cache)),
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", PROGRAM, "cached", "cut", "unreachable", "busy", "pickled"]
        command += ["cached+some/unreachable", "cached+some/pieces"]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert result.returncode == 0, result.stderr
    printed = result.stdout.splitlines()
    return {name: (line, requests[name]) for name, line in zip(requests, printed, strict=True)}


def test_a_cached_encoder_asks_nothing(loads):
    assert loads["cached"] == ("bert", [])


def test_a_hub_that_cannot_be_reached_is_asked_once(loads):
    message, requests = loads["unreachable"]
    assert "Cannot load the encoder some/unreachable" in message and "DIALCOREF_ENCODER" in message
    assert sum("some/unreachable" in path for path in requests) == 1


def test_a_tokenizer_of_its_own_is_fetched_alone_and_has_its_own_advice(loads):
    message, requests = loads["cached+some/unreachable"]
    assert "Cannot load the tokenizer some/unreachable" in message and len(requests) == 1
    assert "--vars.tokenizer" in message and "DIALCOREF_ENCODER" not in message
    printed, requests = loads["cached+some/pieces"]
    assert printed == "bert" and not any("some/cached" in path for path in requests)


def test_the_hub_has_as_long_to_answer_as_its_own_setting_says(monkeypatch):
    def ask(url, timeout):
        raise TimeoutError(f"nothing in {timeout} s")

    monkeypatch.delenv("DIALCOREF_ENCODER", raising=False)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 77)
    monkeypatch.setattr("spacy_dialcoref.encoder.pretrained.get_hf_file_metadata", ask)
    with pytest.raises(DialcorefError, match="nothing in 77 s"):
        tiny.build("some/slow", [])


def test_no_kernel_is_requested_in_loading_or_training(tiny_encoder, monkeypatch):
    pytest.importorskip("kernels")
    requests = []
    monkeypatch.setattr(
        "transformers.modeling_utils.kernelize", lambda *_, **__: requests.append(1)
    )
    tiny.fit(tiny.build(tiny_encoder, ["mention_extractor"]), 1)(tiny.TEXTS[0])
    assert not requests


def test_a_busy_hub_is_asked_again(loads):
    assert loads["busy"][0] == "bert"


def test_pickled_weights_load_and_nobody_is_asked_to_convert_them(loads):
    printed, requests = loads["pickled"]
    assert printed == "bert" and any(path.endswith("pytorch_model.bin") for path in requests)
    assert [
        path
        for path in requests
        if re.search("commits|discussions|hf.space|api.models.some.pickled$", path)
    ] == []


def test_weights_that_are_cut_short_are_named(loads, tiny_encoder, tmp_path):
    message, requests = loads["cut"]
    assert "models--some--cut" in message and "cut short" in message and requests == []
    shutil.copytree(tiny_encoder, tmp_path / "base")
    tiny.build(tmp_path / "base", [], adapter_rank=2).to_disk(tmp_path / "model")
    # A new file, since the old one is mapped.
    weights = tmp_path / "base/model.safetensors"
    cut_short(Path(shutil.copy(weights, tmp_path / "half")))
    (tmp_path / "half").replace(weights)
    with pytest.raises(DialcorefError, match=r"weights in .*base, which may be cut short"):
        spacy.load(tmp_path / "model")
