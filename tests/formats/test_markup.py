import pytest

from spacy_dialcoref.dialogue import LAYERS
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.training.markup import parse_markup, read_markup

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
