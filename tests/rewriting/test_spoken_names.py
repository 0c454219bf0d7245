"""The name that stands in for a label such as "spk_1"."""

import pytest

from spacy_dialcoref.rewriting import rewrite
from tests.rewriting.test_certainty import last_edits, predicted

CALL = "spk_0: Hello, [Ines|@spk_1]."
CROWD = "spk_2: Hi. / "


def test_an_annotated_name_is_certain(parse):
    dialogue = parse("spk_0: Ask [Ines|@spk_1] now. / spk_1: [I] agree.")
    assert last_edits(dialogue)[0] == ("Ines agrees", 1.0)


@pytest.mark.parametrize(
    ("turns", "name", "score"),
    [
        ("spk_1: My name is, uh, [Ines Roy|@spk_1].", "Ines Roy", 0.95),
        (CROWD + "spk_0: Hi. / spk_1: I'm [Ines|@spk_1].", "Ines", 0.95),
        (CROWD + "spk_0: Hi. / spk_1: [Ines|@spk_1] here.", "Ines", 0.95),
        (CALL, "Ines", 0.9),
        ("spk_0: Meet [Ines Roy|@spk_1] now. / " + CALL, "Ines Roy", 0.9),
        ("spk_0: Ask [Kurt|@spk_1] now. / " + CALL, "Ines", 0.9),
        (f"{CROWD}{CALL} / spk_1: Hi. / {CALL}", "Ines", 0.9),
    ],
    ids=["given", "given in a crowd", "here", "called", "in full", "not the first", "called twice"],
)
def test_a_name_that_is_given_or_called_goes_in_with_its_chance(parse, turns, name, score):
    dialogue = predicted(parse(turns + " / spk_1: [I] agree."), 0.9)
    assert last_edits(dialogue)[0] == (f"{name} agrees", score)


@pytest.mark.parametrize(
    "turns",
    [
        "spk_0: We looked at [Kurt Moss|@spk_1] today.",
        "spk_0: Hi. / spk_1: I do love [Kurt|@spk_1].",
        'spk_0: Hi. / spk_1: He wrote "I am [Kurt|@spk_1]".',
        "spk_0: [Sir|@spk_1], sit down.",
        CALL + " / spk_1: Hi. / spk_0: Sorry, [Kurt|@spk_1].",
        CROWD + CALL,
        f"{CROWD}{CALL} / spk_1: Ines is out. / {CALL}",
        f"{CROWD}spk_1: Hi. / {CALL} / spk_2: Hi. / spk_1: Hi. / {CALL} / spk_2: Hi.",
    ],
    ids=[
        "talked of",
        "talked of by the speaker",
        "quoted",
        "a form of address",
        "two names",
        "called once in a crowd",
        "a name that the speaker says",
        "another speaker answers",
    ],
)
def test_a_doubtful_name_leaves_the_label(parse, turns):
    dialogue = predicted(parse(turns + " / spk_1: [I] agree."), 0.9)
    assert rewrite(dialogue, threshold=0)[-1].text == "I agree."
    assert "Ines" not in rewrite(dialogue, style="brackets")[-1].text
