"""Our own JSON, and what any transcript writer's output reads back as."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_dialcoref import Bridge, Deixis, Dialogue, Entity, InputError, Mention, Turn, read
from spacy_dialcoref.dialogue import LAYERS, chain_deixis, opening_order
from spacy_dialcoref.formats.native import write_json

VERSION_1 = Path(__file__).with_name("version-1.jsonl")
seeded = settings(derandomize=True, deadline=None, max_examples=100)


def parse(data):
    (dialogue,) = read(io.StringIO(data if isinstance(data, str) else json.dumps(data)))
    return dialogue


def test_version_1():
    (dialogue,) = read(VERSION_1)
    text = dialogue.text_of
    assert [(text(e.mentions[0]), e.participant, e.members) for e in dialogue.entities] == [
        ("I", "Mara", ()),
        ("a van", None, ()),
        ("it", None, ()),
        ("the engine", None, ()),
        ("you", "Ines", ()),
        ("we", None, ("1", "5")),
    ]
    assert [entity.id for entity in dialogue.entities if not entity.referring] == ["3"]
    (link,), (bridge,) = dialogue.deixis, dialogue.bridges
    assert (text(link.anaphor), text(*link.antecedents)) == ("That", "I rented a van.")
    assert (text(bridge.anchor), bridge.relation, bridge.score) == ("a van", "poss", 0.5)
    assert json.loads(*write_json([dialogue])) == json.loads(VERSION_1.read_text())


def test_supplied_mentions_decide_the_tokens():
    mentions = [{"turn": 0, "start": 9, "end": 13}, {"turn": 0, "start": 13, "end": 17}]
    entities = [{"mentions": [mention]} for mention in mentions]
    dialogue = parse({"turns": [{"text": "I didn't bookshop."}], "entities": entities})
    assert dialogue.words == ("I", "did", "n't", "book", "shop", ".")
    assert [entity.mentions for entity in dialogue.entities] == [(Mention(3, 4),), (Mention(4, 5),)]
    assert dialogue.layers == {"mentions", "identity"}


def test_turns_without_annotations_are_kept_exactly():
    turns = (Turn("Mara", " a\n b\u2028", 1.5, 2.0, "t1"), Turn("Mara", ""), Turn(None, "😀"))
    (line,) = write_json([Dialogue("call", turns)])
    assert len(line.splitlines()) == 1
    assert parse(line) == Dialogue("call", turns)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2 .* upgrade"),
        ('"text": "I",', '"text": "J",', r"entities\[0\].mentions\[0\] has the text 'J'"),
        ('"turn": 2', '"turn": 3', "there is no turn 3"),
        ('"end": 1,', '"end": 99,', "outside the text"),
        ('"end": 1,', '"end": 0,', "covers no text"),
        ('"end": 1,', '"end": "1",', "end must be a whole number"),
        ('"id": "2"', '"id": "1"', "two entities have the id '1'"),
        ('["1", "5"]', '["9"]', "unknown member '9'"),
        ('["1", "5"]', '["6"]', "among its own members"),
        ('"anchor"', '"other"', r"bridging\[0\].anchor must be an object"),
    ],
)
def test_mistakes_are_named(old, new, message):
    with pytest.raises(InputError, match=f"<input>:1: .*{message}"):
        parse(VERSION_1.read_text().replace(old, new, 1))


@st.composite
def annotated_dialogues(draw):
    texts = draw(st.lists(st.text(), max_size=3))
    turns = tuple(
        Turn(draw(st.none() | st.text()), text, tokens=tuple(m.span() for m in tokens))
        for text in ["first", *texts]
        for tokens in [re.finditer(r"\S{1,3}", text)]
    )
    positions = st.integers(0, sum(len(turn.tokens) for turn in turns))
    ranges = st.lists(positions, min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    scores = st.none() | st.floats(0, 1)
    mentions = st.builds(
        lambda span, score, parts: Mention(*span, score=score, earlier_parts=tuple(parts)),
        ranges,
        scores,
        st.lists(ranges, max_size=1),
    )
    groups = st.lists(mentions, min_size=1, max_size=3).map(lambda g: sorted(g, key=opening_order))
    ordered = sorted(draw(st.lists(groups, max_size=4)), key=lambda g: opening_order(g[0]))
    entities = tuple(
        Entity(str(number), tuple(group), referring=draw(st.booleans()))
        for number, group in enumerate(ordered)
    )
    deixis = draw(st.lists(st.builds(Deixis, mentions, groups.map(tuple), scores), max_size=1))
    bridges = draw(st.lists(st.builds(Bridge, mentions, mentions, st.text(), scores), max_size=2))
    return Dialogue(draw(st.text()), turns, entities, chain_deixis(deixis), tuple(bridges), LAYERS)


@seeded
@given(annotated_dialogues())
def test_annotations_read_back_the_same(dialogue):
    (line,) = write_json([dialogue])
    assert list(write_json([parse(line)])) == [line]


@seeded
@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"])), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_spreadsheet(texts, delimiter, encoding):
    rows = [(f"s{number}", f"{text}\nend") for number, text in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("speaker", "text"), *rows])
    (dialogue,) = read(io.BytesIO(file.getvalue().encode(encoding)))
    assert [(t.speaker, t.text.split()) for t in dialogue.turns] == [
        (s, t.split()) for s, t in rows
    ]
