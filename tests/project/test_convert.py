from dataclasses import replace
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_dialcoref.annotations import to_dialogue
from spacy_dialcoref.dialogue import Mention
from spacy_dialcoref.formats.conllua import read_conllua, write_conllua
from spacy_dialcoref.training.markup import parse_markup

GUM = "# global.Entity = GRP\n1\tRain\t_\tNOUN\tNN\t_\t0\troot\t_\tEntity=(1)\n"
ONTONOTES = "#begin document (d); part 000\nd 0 0 It PRP * - - - A * (0)\n\n#end document\n"
MUDOCO = (
    '{"doc_key": "call", "sentences": [["Call", "Ann", "Lee"], ["Calling", "her"]], '
    '"speakers": [["user", "user", "user"], ["system", "system"]], "clusters": [[[4, 4], [1, 2]]]}'
)
# The second bracket is never closed.
MMC = """#begin document (scene); part 000
scene 0 0 Bo na na na na na Ann_Lee na na na (0)|(1
scene 0 1 left na na na na na Ann_Lee na na na -

scene 0 0 He na na na na na Cy na na na (0)

#end document
"""
# Written text with no speakers, treebank tokens, a discontinuous markable, a set, a bridge, a
# non-referring markable and a clause as an antecedent.
ARRAU = """# newdoc id = RST_DTreeBank/wsj_1
# sent_id = wsj_1-1
1 Ann _ _ _ _ _ _ _ _ (EntityID=1|MarkableID=m1|Min=1|SemType=dn|ElementOf=3) _ _ _ _
2 and _ _ _ _ _ _ _ _ _ _ _ _ _
3 Bo _ _ _ _ _ _ _ _ (EntityID=2|MarkableID=m2|Min=3,5|ElementOf=3) _ _ _ _
4 Lee _ _ _ _ _ _ _ _ (EntityID=1|MarkableID=m1|Min=1|SemType=dn) _ _ _ _
5 won _ _ _ _ _ _ _ _ _ _ (EntityID=1-DD|MarkableID=dd1|Min=5 _ _
6 # _ _ _ _ _ _ _ _ (EntityID=4-Pseudo|MarkableID=m3|SemType=quantifier _ _ _ _
7 1\\/2 _ _ _ _ _ _ _ _ ) _ ) _ _

# sent_id = wsj_1-2
8 They _ _ _ _ _ _ _ _ (EntityID=3|MarkableID=m4) (MarkableID=m4|Rel=other|MentionAnchor=m2) _ _
9 did _ _ _ _ _ _ _ _ _ _ _ _ _
10 so _ _ _ _ _ _ _ _ _ _ (EntityID=1-DD|MarkableID=m5) _ _
"""


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def conllua(name, *lengths):
    markup = (f"# id = {name}{n}\nA: [I] won{' big' * size}" for n, size in enumerate(lengths, 1))
    return "".join(write_conllua(parse_markup("\n".join(markup))))


def load(path):
    docs = DocBin().from_disk(path).get_docs(Vocab())
    return [to_dialogue(doc) for doc in docs]


def ids(corpus):
    return {
        path.relative_to(corpus).with_suffix("").as_posix(): " ".join(d.id for d in load(path))
        for path in corpus.rglob("*.spacy")
    }


@pytest.fixture
def convert(run_script, tmp_path):
    folder = tmp_path / "assets/codi-crac22"
    for name in ("light", "Persuasion"):
        save(folder / f"{name}_train.2022.CONLLUA", conllua("t", 0))
        save(folder / f"{name}_dev.2022.CONLLUA", conllua("d", *[0] * 7))
    save(folder / "Persuasion_test.2022.CONLLUA", conllua("test", 0))
    save(folder / "AMI_dev_v2.2022.CONLLUA", conllua("d", 5, 1, 3))
    save(folder / "AMI_train_v2.2022.CONLLUA", conllua("t", 0))
    for split in ("train", "dev"):
        save(tmp_path / f"assets/gum/{split}/GUM_vlog_{split}.conllu", GUM)
    save(tmp_path / "assets/mudoco/calls.jsonlines", MUDOCO)
    save(tmp_path / "assets/mmc/dev.v4_gold_conll", MMC)
    folders = [tmp_path / "assets", tmp_path / "corpus"]
    folders += [f"--{name}={tmp_path / name}" for name in ("invented", "labelled", "pronouns")]
    return lambda *arguments: run_script("convert", *folders, *arguments)


def test_the_split_keeps_validation_and_test_out_of_training(convert, tmp_path):
    output = convert("--ontonotes", "")
    assert ids(tmp_path / "corpus") == {
        **dict.fromkeys(["train/light", "train/persuasion"], "t1 d1 d2 d4 d5 d7"),
        **dict.fromkeys(["validation/light", "validation/persuasion"], "d3 d6"),
        **{"train/ami": "d1 d3", "validation/ami": "d2", "test/persuasion": "test1"},
        **{"gum/train": "GUM_vlog_train", "gum/dev": "GUM_vlog_dev"},
        **{"measuring/gum-spoken": "GUM_vlog_dev", "measuring/mudoco": "call"},
        "measuring/mmc": "scene",
    }
    for remark in ("test/ami: left out", "invented/train: left out", "ontonotes: no folder"):
        assert remark in output
    with (tmp_path / "corpus/validation/light.conllua").open(encoding="utf-8") as lines:
        keys = list(read_conllua(lines, "key"))
    stored = load(tmp_path / "corpus/validation/light.spacy")
    assert [(d.id, d.entities) for d in keys] == [(d.id, d.entities) for d in stored]


def test_the_measuring_sets_keep_speakers_and_links(convert, tmp_path):
    convert()
    [call], [scene] = (load(tmp_path / f"corpus/measuring/{n}.spacy") for n in ("mudoco", "mmc"))
    assert (call.speakers, scene.speakers) == (("user", "system"), ("Ann Lee", "Cy"))
    chains = [[list(map(d.text_of, e.mentions)) for e in d.entities] for d in (call, scene)]
    assert chains == [[["Ann Lee", "her"]], [["Bo", "He"]]]


def test_optional_files_are_used_when_there(convert, tmp_path):
    save(tmp_path / "assets/codi-crac22/AMI_test.2022.CONLLUA", conllua("test", 0))
    save(tmp_path / "invented/a.txt", "# id = made\nA: [I] won.")
    save(tmp_path / "invented/more/b.txt", "# id = further\nA: [I] lost.")
    convert("--ami-train", 1)
    found = ids(tmp_path / "corpus")
    assert (found["train/ami"], found["validation/ami"]) == ("t1 d1 d3", "d2")
    assert (found["test/ami"], found["invented/train"]) == ("test1", "made")
    assert found["all-invented/train"] == "made further"


def test_licensed_corpora_are_sorted_by_split_and_sub_corpus(convert, tmp_path):
    for split in ("train", "development", "test"):
        for language in ("english", "chinese"):
            save(tmp_path / f"on/data/{split}/data/{language}/a.v4_gold_conll", ONTONOTES)
    for name in ("Trains_91", "Trains_93", "RST_DTreeBank_dev", "RST_DTreeBank_test"):
        save(tmp_path / f"ar/v3/{name}.CONLLUA", conllua(name, 0))
    save(tmp_path / "sw/Switchboard_3_dev.2022.CONLLUA", conllua("sw", 0))
    folders = {"--ontonotes": "on", "--arrau": "ar", "--switchboard": "sw"}
    convert(*(f"{option}={tmp_path / name}" for option, name in folders.items()))
    expected = {
        **dict.fromkeys(["ontonotes/train", "ontonotes/dev", "test/ontonotes"], "d_0"),
        **{"arrau/trains91": "Trains_911", "arrau/trains93": "Trains_931"},
        **{"arrau/rst": "RST_DTreeBank_dev1", "test/arrau": "RST_DTreeBank_test1"},
        "switchboard/dev": "sw1",
    }
    assert ids(tmp_path / "corpus").items() >= expected.items()
    assert load(tmp_path / "corpus/ontonotes/train.spacy")[0].scheme == "ontonotes"


def test_what_arrau_holds_survives_the_docbin(convert, tmp_path):
    save(tmp_path / "arrau/RST_DTreeBank_train.CONLLUA", ARRAU)
    convert("--arrau", tmp_path / "arrau")
    [stored] = load(tmp_path / "corpus/arrau/rst.spacy")
    [original] = read_conllua(ARRAU.splitlines(), "arrau")
    assert stored.words[5:7] == ("#", "1\\/2")
    assert {e.id: e for e in stored.entities}["1"].mentions[0].earlier_parts == ((0, 1),)
    assert set(stored.entities) == set(original.entities) and len(stored.entities) == 4
    assert stored.deixis[0].antecedents == (Mention(4, 7),)
    assert replace(stored, entities=()) == replace(original, entities=())


def test_mistakes_name_the_file_and_leave_the_old_output(convert, tmp_path):
    convert()
    output = tmp_path / "corpus/gum/train.spacy"
    before = output.read_bytes()
    with pytest.raises(SystemExit, match=r"nowhere: no \*.conllua files"):
        convert("--arrau", tmp_path / "nowhere")
    save(tmp_path / "assets/gum/train/z.conllu", GUM.replace("(1)", "(1"))
    with pytest.raises(SystemExit, match=r"z.conllu:2: .*never finished"):
        convert()
    assert output.read_bytes() == before
    (tmp_path / "assets/codi-crac22/light_dev.2022.CONLLUA").unlink()
    with pytest.raises(SystemExit, match=r"light_dev.*run `spacy project run fetch`"):
        convert()


def test_the_smoke_data_fills_every_public_output(convert, run_script, tmp_path):
    convert()
    corpus = tmp_path / "smoke/corpus"
    run_script("convert", "nowhere", corpus, "--smoke", Path("data/smoke.txt"))
    folders = [{name.split("/")[0] for name in ids(own)} for own in (corpus, tmp_path / "corpus")]
    assert folders[0] == {*folders[1], "invented", "labelled", "pronouns", "bridges"}
    for name in ("train/light", "validation/ami", "test/persuasion"):
        dialogues = load(corpus / f"{name}.spacy")
        assert any(d.deixis for d in dialogues) and any(d.bridges for d in dialogues)
        assert any(not entity.referring for d in dialogues for entity in d.entities)
