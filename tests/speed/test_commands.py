import json
from importlib import import_module

import pytest
import torch
from torch.torch_version import TorchVersion

from spacy_dialcoref.cli import main
from spacy_dialcoref.cli.model import load_model
from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.evaluation.benchmark import jobs, meters
from spacy_dialcoref.evaluation.benchmark.summary import describe_results
from spacy_dialcoref.formats import FORMATS
from tests.pipeline import tiny


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code, *capsys.readouterr()


def test_the_benchmark_reports_every_figure(folder, tiny_encoder, capsys, monkeypatch):
    command = import_module("spacy_dialcoref.cli.benchmark")
    sizes = jobs.Sizes(speed_words=300, repeats=1, meeting_words=1000, chats=20, live_turn=50)
    monkeypatch.setattr(command, "QUICK", sizes)
    # A new process for each part would take a minute to import torch.
    monkeypatch.setattr(command, "run_apart", jobs._run)
    options = "--model", folder, "--baseline", tiny_encoder, "--precision", "bfloat16"
    status, output, _ = run(capsys, "benchmark", "--quick", "--json", *options)
    results = json.loads(output)
    assert status == 0 and results["machine"]["precision"] == "bfloat16"
    for kind in ("chats", "meetings"):
        [words] = {results[subject][kind]["words"] for subject in jobs.SUBJECTS}
        assert 300 <= words < 400 and 0 < results["pipeline"][kind]["heads_share"] < 1
    assert [words // 100 for words in results["scaling"]["words"]] == [1, 10]
    assert len(results["chats"]["peak_megabytes"]) == 3
    assert 0 < 0.8 * results["agreement"]["links"] < results["agreement"]["same"]
    table = "".join(describe_results(results))
    assert all(part in table for part in ("baseline", "Agreement", "One meeting", "Many", "Live"))
    assert all(call in table for call in ("whole meeting", "follow_up takes", "standalone() takes"))
    assert results["live"]["times_whole"] > 1


def test_a_mistake_in_the_measuring_process_is_one_message(capsys):
    status, output, errors = run(capsys, "benchmark", "--only", "live", "--model", "nowhere")
    assert (status, output) == (1, "")
    assert errors.splitlines()[-1].startswith("error: nowhere: no such pipeline")


@pytest.fixture
def apple_gpu(monkeypatch):
    target = "spacy_dialcoref.encoder.precision.get_torch_default_device"
    monkeypatch.setattr(target, lambda: torch.device("mps"))


def test_apples_gpu_is_refused_with_a_torch_that_lacks_an_operator(
    folder, apple_gpu, capsys, monkeypatch
):
    monkeypatch.setattr(torch, "__version__", TorchVersion("2.9.1"))
    status, _, errors = run(capsys, "resolve", "examples/call.txt", "--model", folder)
    assert status == 1 and "Apple's GPU needs torch 2.10" in errors


def test_the_benchmark_waits_for_apples_gpu_and_names_it(apple_gpu, monkeypatch):
    monkeypatch.setattr(torch.mps, "synchronize", lambda: waits.append(1))
    waits = []
    meters.now()
    assert waits == [1] and meters.describe_machine(0)["device"].startswith("the GPU of ")


def test_precision_is_an_option(folder, tmp_path, capsys):
    assert encoders_of(load_model(str(folder), precision="bfloat16"))[0].precision == "bfloat16"
    (chat := tmp_path / "chat.txt").write_text(tiny.TEXTS[0])
    status, _, errors = run(capsys, "resolve", chat, "--model", folder, "--precision", "half")
    assert status == 1 and "Unknown precision 'half'" in errors


def test_evaluate_can_give_one_turn_at_a_time(fitted, folder, tmp_path, capsys):
    key = tmp_path / "key.conllua"
    key.write_text("".join(FORMATS["conllua"].write(tiny.resolve(fitted)[:1])))
    status, output, _ = run(capsys, "evaluate", key, "--model", folder, "--live", "--json")
    assert status == 0 and json.loads(output)["identity"]["conll"] == 1
    status, _, errors = run(capsys, "evaluate", key, "--live", "--phase", "gold-mentions")
    assert status == 1 and "no other --phase" in errors
