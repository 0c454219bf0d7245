from dataclasses import replace

import pytest

from spacy_dialcoref import Bridge, Dialogue, Entity, Mention, Turn
from spacy_dialcoref.training.markup import parse_markup

MEETING = """
# id = launch
Mara: [I] rented [a van|van] for [[my] sister|sis].
Ines: Is [the engine|>van] loud?
Mara: [It|-] depends. [I]'m told [it|van] is new.
  [We|=@Mara+sis] moved the launch. {s1}
Ines: [That|^s1] helps.
"""


@pytest.fixture(scope="session")
def meeting():
    [dialogue] = parse_markup(MEETING)
    return replace(
        dialogue,
        turns=tuple(replace(t, start=65.0 * index) for index, t in enumerate(dialogue.turns)),
        entities=tuple(
            replace(entity, mentions=tuple(replace(m, score=0.87) for m in entity.mentions))
            for entity in dialogue.entities
        ),
        bridges=tuple(replace(bridge, score=0.6) for bridge in dialogue.bridges),
    )


@pytest.fixture(scope="session")
def filled_with():
    """A dialogue with the same text in every field that a user can fill."""

    def build(text):
        turn = Turn(text, text, tokens=((0, len(text)),))
        first, second, third = (Mention(start, start + 1) for start in range(3))
        entities = (
            Entity(text, (first, second), name=f"a {text}", participant=text),
            Entity("other", (third,), members=(text,)),
        )
        return Dialogue(text, (turn,) * 3, entities, bridges=(Bridge(third, first, text),))

    return build
