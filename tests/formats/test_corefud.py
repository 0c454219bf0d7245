import io
import os
import random
from dataclasses import astuple, replace
from itertools import accumulate
from pathlib import Path

import pytest
import udapi
from udapi.block.read.conllu import Conllu

from spacy_dialcoref import formats
from spacy_dialcoref.dialogue import (
    LAYERS,
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Sentence,
    Turn,
    chain_deixis,
    opening_order,
)
from spacy_dialcoref.errors import DialcorefError, DialcorefWarning, InputError
from spacy_dialcoref.formats.conllua import read_conllua
from spacy_dialcoref.formats.corefud import read_corefud, write_corefud

HEADER = "# global.Entity = eid-etype-head-other\n"
AWKWARD = ["a", "(", ")", "|", "_", "#", "=", "-", "%20", "é", "x,y", "<", "a:b", "[1/2]", "\\s"]


def conllu(text):
    """Expand rows of `id form [misc]` to ten columns."""
    for line in text.splitlines():
        if line[:1].isdigit():
            id_, form, misc = [*line.split(" "), "_"][:3]
            line = "\t".join([id_, form, *"____0__", misc])
        yield line + "\n"


def read(text):
    return list(read_corefud(conllu(text), "talk.conllu"))


def written(*dialogues):
    return "".join(write_corefud(dialogues))


def round_trip(*dialogues):
    return list(read_corefud(io.StringIO(written(*dialogues)), "out.conllu"))


def in_udapi(text):
    document = udapi.Document()
    Conllu(filehandle=io.StringIO(text)).apply_on_document(document)
    return document


def texts(dialogue):
    return {e.id: [dialogue.text_of(m) for m in e.mentions] for e in dialogue.entities}


def test_turns_are_a_speakers_sentences_in_their_natural_text():
    [dialogue] = read(
        "# speaker = Ana B\n# sent_id = a\n1-2 I've\n1 I\n2 've\n3 won SpaceAfter=No\n4 !\n\n"
        "# speaker = Ana B\n1-2 Gonna SpaceAfter=No\n1 Gon\n2 na\n3 ?\n\n"
        "1-2 del\n1 de\n2 el\n3 mar\n"
    )
    assert dialogue.id == "talk"
    assert [(turn.speaker, turn.text) for turn in dialogue.turns] == [
        ("Ana B", "I've won! Gonna?"),
        (None, "de el mar"),
    ]
    assert dialogue.words[:7] == ("I", "'ve", "won", "!", "Gon", "na", "?")
    assert dialogue.turns[0].sentences == (Sentence(0, "a"), Sentence(4))
    assert (dialogue.layers, dialogue.scheme) == (frozenset(), None)


def test_fields_follow_the_header_which_holds_for_later_documents():
    first, second = read(
        "# newdoc id = a\n# global.Entity = etype-GRP-link-identity\n"
        "1 Lyon Entity=(place-1-coref-Lyon%2C_Rhône-Alpes)\n\n# newdoc\n1 it Entity=(thing-1)\n"
    )
    attributes = dict(first.entities[0].mentions[0].attributes)
    assert attributes == {"etype": "place", "link": "coref", "identity": "Lyon,_Rhône-Alpes"}
    assert (second.id, texts(second)) == ("talk-2", {"1": ["it"]})
    assert (second.layers, second.scheme) == ({"mentions", "identity"}, "corefud")


def test_bridges_split_antecedents_and_discontinuous_mentions():
    [dialogue] = read(
        HEADER + "1 van Entity=(e1)\n2 it Entity=(e1)\n3 a Entity=(e2[1/2]\n4 man Entity=e2[1/2])\n"
        "5 came\n6 with Entity=(e2[2/2]\n7 keys Entity=(e3)e2[2/2])|Bridge=e1<e3:part\n"
        "8 they Entity=(e4)|SplitAnte=e1<e4,e2<e4\n9 it Entity=(e1)\n"
    )
    entities = {entity.id: entity for entity in dialogue.entities}
    assert astuple(entities["e2"].mentions[0]) == (5, 7, None, None, ((2, 4),), (), ())
    assert entities["e4"].members == ("e1", "e2")
    assert dialogue.bridges == (Bridge(Mention(6, 7), Mention(1, 2), "part"),)
    assert "bridging" in dialogue.layers


def test_empty_nodes_are_not_words_and_a_zero_mention_is_reported():
    with pytest.warns(DialcorefWarning, match="1 mention.* only empty nodes"):
        [dialogue] = read(
            HEADER + "0.1 _ Entity=(e1)\n1 saw\n1.1 _ Entity=(e2\n2 two Bridge=e1<e2\n"
            "2.1 _ Entity=e2)\n3 go\n"
        )
    assert (dialogue.turns[0].text, texts(dialogue)) == ("saw two go", {"e2": ["two"]})
    assert not dialogue.bridges


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("1 a Entity=(e1\n2 b", 2, "never finished"),
        ("1 a\n2 b Entity=e1)", 3, "was not opened"),
        ("1 a Entity=e1", 2, "misplaced brackets"),
        ("1 a Entity=(e1[1/2])", 2, "never finished"),
        ("1 a Entity=(e1[2/2])", 2, "does not follow"),
        ("1 a Entity=(-person)", 2, "no entity id"),
        ("1 a Entity=(e1--1-_score:high)", 2, "not a number"),
        ("1 a Entity=(e1)|Bridge=e9<e1", 2, "e9, which has no mention"),
        ("1 a Entity=(e1)|Bridge=e1", 2, "not a link"),
        ("1 a Entity=(e1)\n2 b Entity=(e2)\n3 c Bridge=e1<e2", 4, "no mention that opens here"),
        ("1 a Entity=(e1)|ExactBridge=1-1<5-6::", 2, "words of this document"),
        ("1 a Entity=(e1)(e2)|SplitAnte=e1<e2,e2<e1", 2, "cycle"),
        ("1 a\n3 b", 3, "expected word 2"),
        ("1-3 abc\n1 a", 2, "no words 1-3"),
        ("1x a", 2, "not a word's number"),
        ("Mara: hello", 2, "10 columns"),
        ("# turn_start = noon\n1 a", 1, "seconds"),
        ("# layers = syntax\n1 a", 1, "unknown layers"),
        ("1 a\n\n# sent_id = 2", 4, "ends in a sentence with no words"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_cause(rows, line, cause):
    with pytest.raises(InputError, match=rf"^talk.conllu:{line}: .*{cause}"):
        read(HEADER + rows)


def test_mentions_need_a_header():
    with pytest.raises(InputError, match=r"talk.conllu:1: .*global.Entity"):
        read("1 a Entity=(e1)")


@pytest.mark.parametrize(
    "save",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip],
    ids=["clean", "windows", "no-last-line"],
)
def test_the_stored_example_still_reads(save):
    text = save((Path(__file__).parent / "ferry.conllu").read_text(encoding="utf-8"))
    [dialogue] = formats.read(io.BytesIO(text.encode()))
    assert astuple(dialogue.turns[0])[:5] == (
        "Wren",
        "It snowed, so the ferry is late.",
        1.5,
        4,
        "t1",
    )
    assert [entity.referring for entity in dialogue.entities] == [False, True, True, True]
    assert dialogue.entities[1].name == "Night Ferry"
    assert dialogue.bridges == (Bridge(Mention(9, 11), Mention(4, 6), "poss", 0.25),)
    assert dialogue.deixis == (Deixis(Mention(12, 13), (Mention(0, 9),)),)
    assert dialogue.layers == LAYERS


def test_what_corefud_cannot_hold_is_reported():
    [plain] = read("1 a\n2 b\n3 c\n\n1 d\n")
    entities = (Entity("x", (Mention(0, 2), Mention(1, 3))), Entity("y", (Mention(2, 4),)))
    dialogue = replace(plain, turns=(*plain.turns, Turn("A", "", tokens=())), entities=entities)
    with pytest.warns(DialcorefWarning) as caught:
        [result] = round_trip(dialogue)
    assert texts(result) == {"x": ["a b"], "y": ["c"]}
    for warning, cause in zip(caught, ["no words", "crosses", "cut"], strict=True):
        assert cause in str(warning.message)
    with pytest.raises(DialcorefError, match="tokenised"):
        written(Dialogue("raw", (Turn("A", "hello"),)))


def random_turn(rng, number):
    words = rng.choices(AWKWARD, k=rng.randint(1, 9))
    gaps = rng.choices(["", " ", " ", "  ", "\n", "\t\u00a0"], k=len(words) + 1)
    ends = list(accumulate(len(gap + word) for gap, word in zip(gaps, words, strict=False)))
    starts = sorted({0, *rng.choices(range(len(words)), k=2)})
    return Turn(
        rng.choice([None, "A", "Dr. B = C"]),
        "".join(gap + word for gap, word in zip(gaps, [*words, ""], strict=True)),
        *rng.choice([(None, None, None), (0.0, rng.random(), f"t{number}")]),
        tokens=tuple((end - len(word), end) for end, word in zip(ends, words, strict=True)),
        sentences=tuple(Sentence(start, f"{rng.random()}") for start in starts),
    )


def random_mention(rng, sentence):
    start, end = sorted(rng.sample(range(sentence.start, sentence.end + 1), 2))
    parts = ((sentence.start, start - 1),) if start - sentence.start > 1 else ()
    return Mention(
        start,
        end,
        rng.choice([None, *AWKWARD]),
        rng.choice([None, rng.random(), 1e-7]),
        rng.choice([(), parts]),
        rng.choice([(), (("Min", rng.choice(AWKWARD)),), (("etype", "a-b"), ("x y", ""))]),
    )


def random_dialogue(rng):
    turns = tuple(random_turn(rng, number) for number in range(rng.randint(1, 4)))
    sentences = Dialogue("", turns).utterances
    entities, seen = [], set()
    for number in range(rng.randint(0, 6)):
        chosen = rng.sample(sentences, rng.randint(1, min(3, len(sentences))))
        mentions = sorted({random_mention(rng, s) for s in chosen} - seen, key=opening_order)
        seen.update(mentions)
        members = tuple(entity.id for entity in entities if rng.random() < 0.2)
        name, participant = rng.choices([None, "A b", *AWKWARD], k=2)
        if mentions:
            id_ = f"{number}{rng.choice(AWKWARD)}"
            entities.append(
                Entity(id_, tuple(mentions), members, name, participant, rng.random() < 0.8)
            )
    mentions = sorted(seen, key=opening_order)
    links = [
        Deixis(mention, tuple(rng.choices(earlier, k=2)), rng.random())
        for mention in mentions
        if (earlier := [s for s in sentences if s.end <= mention.start]) and rng.random() < 0.3
        # One anaphor for each sentence, so that none crosses another of its chain.
        if mention == next(m for m in mentions if m.start >= earlier[-1].end)
    ]
    bridges = tuple(
        Bridge(mention, rng.choice(mentions), rng.choice([None, *AWKWARD]), rng.random())
        for mention in mentions
        if rng.random() < 0.3
    )
    entities.sort(key=lambda entity: opening_order(entity.mentions[0]))
    layers = frozenset(rng.sample(sorted(LAYERS), rng.randint(0, 5)))
    scheme = rng.choice([None, "gum"])
    return Dialogue("a/b c", turns, tuple(entities), chain_deixis(links), bridges, layers, scheme)


@pytest.mark.parametrize("seed", range(10))
def test_random_dialogues_come_back_whole_and_udapi_reads_them(seed):
    rng = random.Random(seed)
    dialogues = [random_dialogue(rng) for _ in range(20)]
    # astuple also compares the fields that Mention's equality leaves out.
    assert list(map(astuple, round_trip(*dialogues))) == list(map(astuple, dialogues))
    theirs = in_udapi(written(*dialogues)).coref_entities
    assert sorted(sorted(len(m.words) for m in e.mentions) for e in theirs) == sorted(
        sorted(sum(b - a for a, b in [*m.earlier_parts, (m.start, m.end)]) for m in e.mentions)
        for dialogue in dialogues
        for e in dialogue.entities
    )


def test_udapi_sees_the_text_the_bridges_and_the_split_antecedents():
    [dialogue] = read(
        HEADER + "1 van Entity=(a)|SpaceAfter=No\n2 ,\n3 keys Entity=(b)|Bridge=a<b:part\n"
        "4 both Entity=(c)|SplitAnte=a<c,b<c\n"
    )
    document = in_udapi(written(dialogue))
    van, keys, both = document.coref_entities
    assert next(document.trees).compute_text() == "van, keys both"
    assert [(link.target, link.relation) for link in keys.mentions[0].bridging] == [(van, "part")]
    assert both.split_ante == [van, keys]


@pytest.mark.skipif("DIALCOREF_DATA" not in os.environ, reason="needs the corpora")
@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("gum/dev/GUM_conversation_grounded.conllu", read_corefud),
        ("codi-crac22/light_train.2022.CONLLUA", read_conllua),
    ],
)
def test_corpora_come_back_and_udapi_reads_them(name, reader):
    with Path(os.environ["DIALCOREF_DATA"], name).open(encoding="utf-8") as lines:
        dialogues = list(reader(lines, name))
    for before, after in zip(dialogues, round_trip(*dialogues), strict=True):
        assert [turn.text for turn in after.turns] == [turn.text for turn in before.turns]
        assert replace(after, turns=before.turns) == before
    entities = in_udapi(written(*dialogues)).coref_entities
    assert len(entities) == sum(len(dialogue.entities) for dialogue in dialogues)
