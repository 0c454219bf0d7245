import io
import random
from dataclasses import replace

import pytest

from spacy_dialcoref import DialcorefWarning, read
from spacy_dialcoref.dialogue import LAYERS, Entity, Mention
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.formats.markup import write_markup
from spacy_dialcoref.training.markup import parse_markup, read_markup
from tests.formats.awkward import annotated, meaning

VAN = """# A comment
# id = van-rental
Mara: [I] rented [a van|van] for [[my] sister|sis].
  [It|-] was raining, so [we|us=@Mara+sis] left [it|van] early. {s1}

Ines: [That|^s1] was wise.
  Is [the engine|>van:poss] loud, or don't [you|@Mara] mind [it|van]?
"""


def parse(body):
    [dialogue] = parse_markup(f"# id = one\n{body}")
    return dialogue


def texts(dialogue, mentions):
    return [dialogue.text_of(mention) for mention in mentions]


def test_every_layer_is_read():
    [dialogue] = parse_markup(VAN)
    assert (dialogue.id, dialogue.layers) == ("van-rental", LAYERS)
    assert dialogue.turns[1].text == "That was wise. Is the engine loud, or don't you mind it?"
    assert len(dialogue.utterances) == 4
    assert [texts(dialogue, entity.mentions) for entity in dialogue.entities] == [
        ["I", "my", "you"], ["a van", "it", "it"], ["my sister"], ["It"], ["we"], ["That"],
        ["the engine"],
    ]  # fmt: skip
    mara, van, sister, rain, we, *_ = dialogue.entities
    assert (mara.participant, van.participant) == ("Mara", None)
    assert [entity for entity in dialogue.entities if not entity.referring] == [rain]
    assert we.members == (mara.id, sister.id)
    [deixis], [bridge] = dialogue.deixis, dialogue.bridges
    assert deixis.antecedents == (dialogue.utterances[1],)
    assert (bridge.anchor, bridge.relation) == (van.mentions[1], "poss")


def test_brackets_split_tokens():
    assert parse("A: a [rain]coat,  isn't it").words == (
        "a",
        "rain",
        "coat",
        ",",
        "is",
        "n't",
        "it",
    )


def test_escapes():
    dialogue = parse(r"A: \[noise\] [a\|b] \{x\}")
    assert dialogue.turns[0].text == "[noise] a|b {x}"
    assert texts(dialogue, dialogue.entities[0].mentions) == ["a|b"]


def test_participants():
    dialogue = parse('Dr Wu: [I] heard "[I|tom] quit".\nspk_0: [you|@Dr_Wu] and [me|@spk_0]')
    found = [(entity.participant, len(entity.mentions)) for entity in dialogue.entities]
    assert found == [("Dr Wu", 2), (None, 1), ("spk_0", 1)]


def test_links_combine_and_deixis_may_hold_its_own_sentence():
    dialogue = parse("A: [Tea|t]. {a}\n  Note [this|x^a+b>t]. {b}")
    assert dialogue.deixis[0].antecedents == dialogue.utterances
    assert dialogue.bridges[0].relation == "undersp-rel"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("B: [x|>later] [y|later]", "unknown anchor"),
        ("B: [x|=tea+milk]", "unknown member"),
        ("B: [x|^s2]", "unknown tag"),
        ("B: [x|@C]", "unknown participant"),
        ("B: [x|>tea:part]", "unknown relation"),
        ("B: [x|a=b+tea] [y|b=a+tea]", "cycle"),
        ("B: [x|tea>tea]", "cycle"),
        ("B: [x", "unbalanced"),
        ("B: x]", "unbalanced"),
        ("B: [x|a [y]", "unbalanced"),
        ("B: a | b", "unexpected"),
        ("B: {s2} b", "unexpected"),
        ("B: []", "empty"),
        ("B: [[x]]", "twice"),
        ("B: x {s1}", "twice"),
        ("B: {s2}", "no sentence"),
        ("B: [x|->tea]", "cannot read"),
        ("B: [x|^s1^s1]", "cannot read"),
        ("no speaker", "expected 'Name"),
        ("# id = one", "twice"),
        ("# id = two", "no turns"),
    ],
)
def test_a_mistake_names_its_line(line, cause):
    with pytest.raises(InputError, match=f"^talk.txt:3: .*{cause}"):
        list(parse_markup(f"# id = one\nA: [Tea|tea]? {{s1}}\n{line}", "talk.txt"))


def test_text_needs_a_dialogue_and_a_turn():
    with pytest.raises(InputError, match=":1: text before"):
        list(parse_markup("A: Hello."))
    with pytest.raises(InputError, match=":2: an indented"):
        parse("  Hello.")


def test_files(tmp_path):
    path = tmp_path / "talk.txt"
    with pytest.raises(InputError, match="No such file"):
        read_markup(path)
    path.write_bytes(VAN.replace("\n", " \r\n").encode("utf-8-sig"))
    assert list(read_markup(path)) == list(parse_markup(VAN))
    path.write_bytes("# id = one\nA: café".encode("latin-1"))
    assert next(read_markup(path)).turns[0].text == "café"


def test_a_long_line_is_cut_at_every_bracket():
    [dialogue] = parse_markup("# id = long\nMara: " + "s[I] " * 20_000)
    assert dialogue.words[-2:] == ("s", "I") and len(dialogue.entities[0].mentions) == 20_000


def written(*dialogues):
    return "".join(write_markup(dialogues))


@pytest.mark.filterwarnings("error::spacy_dialcoref.DialcorefWarning")
def test_random_conversations_come_back_whole():
    for seed in range(400):
        dialogue = annotated(random.Random(seed))
        text = written(dialogue)
        for back in (*read(io.BytesIO(text.encode())), *parse_markup(text)):
            assert meaning(back) == meaning(dialogue), (seed, text)
        trimmed = "".join(line.rstrip() + "\r\n" for line in text.splitlines())
        assert [meaning(one) for one in parse_markup(trimmed)] == [meaning(dialogue)], seed


def test_what_is_written_is_what_a_person_would_write():
    assert written(*parse_markup(VAN)).splitlines() == [
        "# id = van-rental",
        "Mara: [I] rented [a van|e2] for [[my] sister|e3].",
        "  [It|-] was raining, so [we|=@Mara+e3] left [it|e2] early. {s1}",
        "Ines: [That|^s1] was wise.",
        "  Is [the engine|>e2:poss] loud, or don't [you|@Mara] mind [it|e2]?",
    ]


def test_a_mention_that_brackets_cannot_hold_is_named():
    crossing = Entity("1", (Mention(0, 2), Mention(1, 3)))
    with pytest.warns(DialcorefWarning, match="one: .* 1 span.s. that cross"):
        text = written(replace(parse("A: red van door"), entities=(crossing,)))
    assert "A: [red van] door" in text


def test_a_converted_transcript_is_annotated_only_once_it_has_brackets(run, tmp_path):
    (talk := tmp_path / "talk.txt").write_text("Ann: The van [sic] broke. Fix it.\nBo: Why?\n")
    text = run("convert", talk, "--to", "markup")[1]
    assert "Ann: The van \\[sic\\] broke.\n  Fix it.\n" in text
    assert not next(parse_markup(text)).layers
    assert next(parse_markup(text.replace("Fix it", "Fix [it]"))).layers == LAYERS


def test_every_command_takes_it(run, saved, tmp_path):
    (key := tmp_path / "key.txt").write_text(VAN)
    assert '"text": "I rented a van' in run("convert", key, "--to", "json")[1]
    assert "Mara rented a van" in run("rewrite", key, "--model", saved)[1]
    assert "Discourse deixis" in run("evaluate", key, "--model", saved)[1]
    assert run("resolve", key, "--model", saved, "--to", "markup", "-o", tmp_path / "out")[0] == 0
    status, output, _ = run("score", key, tmp_path / "out")
    assert status == 0 and "CoNLL" in output


def test_a_bad_dialogue_costs_no_other():
    errors, text = [], "# id = a\nA: [x\n# id = b\nA: Fine."
    assert [one.id for one in read(io.StringIO(text), on_error=errors.append)] == ["b"]
    assert [error.line for error in errors] == [2]
