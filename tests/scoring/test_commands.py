import json
import subprocess
import sys
from pathlib import Path

import pytest

CASES = Path(__file__).with_name("edge-cases")
OFFICIAL = {
    pair["key"].removesuffix(".key"): pair["scores"]
    for pair in json.loads((CASES / "expected.json").read_text())["pairs"]
}


def files(name):
    return CASES / f"{name}.key", CASES / f"{name}.sys"


def test_json_layout(run):
    status, output, _ = run("score", *files("deixis"), "--json")
    scores = json.loads(output)
    metrics = ["conll", "muc", "bcub", "ceafe", "ceafm", "lea", "blanc", "mentions"]
    assert status == 0
    assert {track: list(values) for track, values in scores.items()} == {
        "identity": metrics,
        "non_referring": ["precision", "recall", "f1"],
        "deixis": metrics,
        "bridging": ["recognition", "mention", "entity"],
    }


@pytest.mark.parametrize(
    ("case", "options", "mode"),
    [
        ("min-inside", ["--min"], "min"),
        ("sets-partial-order", ["--only-split-antecedents"], "only_split_antecedent"),
        (
            "sets-partial-order",
            ["--remove-singletons", "--remove-split-antecedents"],
            "remove_singletons remove_split_antecedent",
        ),
    ],
)
def test_options_select_the_official_modes(run, case, options, mode):
    conll = json.loads(run("score", *files(case), "--json", *options)[1])["identity"]["conll"]
    assert conll == pytest.approx(OFFICIAL[case][mode]["conll"])
    assert conll != pytest.approx(OFFICIAL[case]["default"]["conll"])


def test_table_with_intervals_and_a_baseline(run):
    key, response = files("sets-partial-order")
    _, output, _ = run("score", key, response, "--intervals", "--baseline", key)
    rows = [line.split() for line in output.splitlines()]
    official = OFFICIAL["sets-partial-order"]["default"]
    conll = 100 * official["conll"]
    assert ["CoNLL", f"{conll:.2f}"] in rows
    assert [
        "MUC",
        *(f"{100 * official['muc'][n]:.2f}" for n in ("precision", "recall", "f1")),
    ] in rows
    assert ["Identity", "CoNLL", *[f"{conll:.2f}"] * 3] in rows
    assert ["Identity", "CoNLL", *[f"{conll - 100:.2f}"] * 3] in rows


def test_a_missing_document_is_refused_unless_it_is_allowed(run):
    key, response = files("missing-and-extra-document")
    status, output, messages = run("score", key, response)
    assert (status, output) == (1, "")
    assert messages.startswith(f"error: {response}: Not in the response")
    _, output, messages = run("score", key, response, "--allow-mismatch", "--json")
    official = OFFICIAL["missing-and-extra-document"]["default"]["conll"]
    assert json.loads(output)["identity"]["conll"] == pytest.approx(official)
    assert "warning: Not in the response" in messages


def test_other_words_are_refused(run, tmp_path):
    for word in ("van", "kettle"):
        row = f"1 {word} _ _ _ _ _ _ _ _ (EntityID=1|MarkableID=m) _ _ _"
        (tmp_path / word).write_text(f"# newdoc id = a\n{row}\n")
    status, _, messages = run("score", tmp_path / "van", tmp_path / "kettle")
    assert status == 1
    assert "'a' (token 1 is 'kettle', not 'van')" in messages


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("(EntityID=1|MarkableID=m", ":2: unbalanced brackets"),
        ("(EntityID=1|MarkableID=m|ElementOf=1)", ":2: ElementOf forms a cycle"),
        ("(EntityID=1|MarkableID=m|Min=1-2)", ": Min='1-2'"),
    ],
)
def test_a_bad_key_gets_one_message(run, tmp_path, cell, cause):
    path = tmp_path / "key.conllua"
    path.write_text(f"# newdoc id = a\n1 w _ _ _ _ _ _ _ _ {cell} _ _ _\n")
    status, output, messages = run("score", path, path, "--min")
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert messages.startswith(f"error: {path}{cause}")


@pytest.mark.parametrize("command", ["score", "evaluate"])
def test_a_transcript_is_no_key(run, tmp_path, command):
    path = tmp_path / "chat.txt"
    path.write_text("Mara: The printer jammed.\nInes: I fixed it.\n")
    status, _, messages = run(command, path, path)
    assert status == 1
    assert f"{path}: this is a transcript" in messages


def test_evaluate_scores_files_apart_and_together(run, monkeypatch):
    def resolve_keys(nlp, keys, *, given):
        return [key if given == "mentions" else key.without_annotations() for key in keys]

    monkeypatch.setattr("spacy_dialcoref.evaluation.phases.resolve_keys", resolve_keys)
    monkeypatch.setattr("spacy_dialcoref.cli.evaluate.load_model", lambda *_: None)
    first, second = files("deixis")[0], files("bridging")[0]
    alone = run("score", first, first, "--json")[1]
    evaluated = json.loads(run("evaluate", first, "--json", "--phase", "gold-mentions")[1])
    assert evaluated.items() >= json.loads(alone).items()
    assert json.loads(run("evaluate", first, "--json")[1])["deixis"]["conll"] == 0
    both = json.loads(run("evaluate", first, second, "--json", "--phase", "gold-mentions")[1])
    assert both["files"][str(first)].items() >= json.loads(alone).items()
    assert both["deixis"]["conll"] == both["bridging"]["entity"]["f1"] == 1
    assert "All files\n" in run("evaluate", first, second)[1]


def test_you_is_scored_against_a_key_that_names_no_participant(run, tmp_path):
    marked, key = tmp_path / "marked.txt", tmp_path / "key.conllua"
    marked.write_text(
        "# id = a\nMara: [I|m] rented [a van].\nOlu: Good.\nInes: [Mara|m], did [you|m] pay?\n"
    )
    assert run("convert", marked, "--to", "conllua", "-o", key)[0] == 0
    scores = json.loads(run("evaluate", key, "--json", "--model", "en_dialcoref:small")[1])
    assert scores["addressees"] == {"precision": 1, "recall": 1, "f1": 1}


def test_score_imports_neither_torch_nor_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_dialcoref", "score"]
    result = subprocess.run(
        [*command, *files("deixis")], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "spacy_dialcoref.scoring" in imported
    assert not imported & {"torch", "spacy"}
