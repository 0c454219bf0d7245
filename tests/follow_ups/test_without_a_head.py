"""Follow-ups from the pipeline's links alone, which are given here, so no model is needed."""

from dataclasses import replace

import pytest
import spacy
from spacy.language import Language

from spacy_dialcoref import annotated_doc, follow_up, standalone
from spacy_dialcoref.training.markup import parse_markup


@Language.factory("given_links")
class GivenLinks:
    def __init__(self, nlp, name):
        self.nlp, self.dialogue = nlp, None

    def __call__(self, doc):
        return doc if self.dialogue is None else annotated_doc(self.nlp, self.dialogue)


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="module")
def ask():
    nlp = spacy.blank("en")
    links = nlp.add_pipe("given_links")

    def ask(turns, bridge_score=None, **settings):
        [dialogue] = parse_markup("# id = test\n" + turns.replace(" / ", "\n"))
        bridges = tuple(replace(bridge, score=bridge_score) for bridge in dialogue.bridges)
        links.dialogue = replace(dialogue, bridges=bridges)
        return follow_up(nlp, dialogue, **settings)

    return ask


GOUT = "A: What is [gout|g]? / A: "


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (GOUT + "What are [the signs|>g]?", "What are the signs of gout?"),
        (GOUT + "What are [the signs of [flu]|>g]?", "What are the signs of flu?"),
        (GOUT + 'Who said "[the signs|>g] are clear"?', 'Who said "the signs are clear"?'),
        (GOUT + "Is [it|g] rare?", "Is gout rare?"),
        (GOUT + "What is [flu|f], and is [it|f] rare?", "What is flu, and is it rare?"),
        ("A: I rented [a van|v]. / B: Is [the seat|>v] soft?", "Is the seat of the van soft?"),
        ("A: Try [my van|v]. / B: Is [the seat|>v] soft?", "Is the seat of your van soft?"),
        ("A: The shop is shut. {s} / B: Why is [that|^s]?", 'Why is that ("The shop is shut")?'),
        ("A: The shop is shut. {s} / B: I knew [that|^s].", "I knew that."),
        ("A: Try [tea] or [cocoa]. / B: Is the latter sweet?", "Is cocoa sweet?"),
    ],
)
def test_links_are_spelled_out(ask, turns, expected):
    assert ask(turns).text == expected


def test_an_edit_says_where_it_is_and_what_it_means(ask):
    result = ask(GOUT + "What are [the signs|>g]?", bridge_score=0.75)
    [edit] = result.edits
    assert (edit.turn, edit.start, edit.end, edit.replacement) == (1, 18, 18, " of gout")
    assert (edit.kind, edit.score, result.unresolved) == ("bridging", 0.75, ())


@pytest.mark.parametrize(
    ("turns", "settings", "expected"),
    [
        (GOUT + "What are [the signs|>g]?", {"bridge_score": 0.3}, [(9, 18, "the signs")]),
        ("A: Hello. / A: Is [it] open?", {}, [(3, 5, "it")]),
        ("A: Hello. / A: Is the third one open?", {}, [(3, 16, "the third one")]),
        ("A: The shop is shut. / B: Why?", {}, [(0, 3, "Why")]),
        ("A: Hello. / A: Is [it|-] raining?", {}, []),
        (GOUT + "Is [it|g] rare?", {}, []),
        (GOUT + "Is [it|g] rare?", {"style": "brackets"}, []),
    ],
)
def test_what_still_needs_the_history_is_listed(ask, turns, settings, expected):
    assert list(ask(turns, **settings).unresolved) == expected


NUMBERED = (
    "Here you are:\n\n1. **Alto 2:** small.\n   - It hums.\n2. **Brio**: tall.\n3. Coda - old."
)
BULLETS = "- Alto 2: small\n- Brio, tall\n- Coda (old)"


@pytest.mark.parametrize("answer", [NUMBERED, BULLETS, "1) Alto 2; 2) Brio; 3) Coda."])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is the first one cheap?", "Is Alto 2 cheap?"),
        ("The second, please.", "Brio, please."),
        ("Is option 2 older than the last one?", "Is Brio older than Coda?"),
        ("Is the third kettle loud?", "Is Coda loud?"),
        ("Is the fourth one cheap?", None),
        ("What is the first sign of limescale?", None),
        ("Who was the first one to sell kettles?", None),
        ('Translate "the first one" for me.', None),
    ],
)
def test_an_item_of_a_list_is_named(blank, answer, question, expected):
    chat = [("user", "Name some kettles."), ("assistant", answer), ("user", question)]
    assert standalone(blank, chat) == (expected or question)


def test_edits_count_the_turns_that_history_leaves_out(blank):
    chat = [("user", "Hi."), ("user", "Kettles?"), ("assistant", BULLETS), ("user", "The first?")]
    assert [edit.turn for edit in follow_up(blank, chat, history=1).edits] == [3]


def test_a_long_chat_is_read_in_part_unless_history_is_given(blank):
    chatter = [("user", "Hm."), ("assistant", "Take your time over the choice. " * 6)] * 2
    chat = [("user", "Kettles?"), ("assistant", BULLETS + "\n" + "All boil fast. " * 20), *chatter]
    chat.append(("user", "Is the first one cheap?"))
    assert [found.text for found in follow_up(blank, chat).unresolved] == ["the first one"]
    assert standalone(blank, chat, history=6) == "Is Alto 2 cheap?"
