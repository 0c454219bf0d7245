"""Names from speech as it is transcribed."""

import pytest
import spacy

from spacy_dialcoref import Bridge, Dialogue, Entity, Mention, Turn, chunks, rewrite
from spacy_dialcoref.annotations.tokenizer import english, token_offsets
from spacy_dialcoref.english.naming import name_entity


@pytest.fixture(scope="module", params=["our tokenizer", "spaCy's tokenizer"])
def link(request):
    """Mara's turn, whose phrase in brackets is what Ines's "it" means."""
    tokenizer = (english() if request.param == "our tokenizer" else spacy.blank("en")).tokenizer

    def link(marked, pronoun="it"):
        start, end = marked.index("["), marked.index("]") - 1
        texts = {"Mara": marked.replace("[", "").replace("]", ""), "Ines": f"Ask about {pronoun}."}
        turns = [Turn(w, t, tokens=tuple(token_offsets(tokenizer, t))) for w, t in texts.items()]
        inside = [at for at, token in enumerate(turns[0].tokens) if start <= token[0] < end]
        bare = Dialogue("test", tuple(turns))
        last = len(bare.words) - 2
        mentions = Mention(inside[0], inside[-1] + 1), Mention(last, last + 1)
        entity = Entity("1", mentions, name=name_entity(bare, mentions, None))
        return Dialogue("test", bare.turns, (entity,))

    return link


@pytest.mark.parametrize(
    ("said", "name"),
    [
        *(
            (f"I met [{stammer}].", "Priya Nair")
            for stammer in (
                "Pri- Priya Nair",
                "Pr- Pri- Priya Nair",
                "Pri--Priya Nair",
                "Pri—Priya Nair",
                "Pri... Priya Nair",
                "Pri-, uh, Priya Nair",
                "P-P-Priya Nair",
                "Priya N-Nair",
                "Priya Priya Nair",
                "Priya, Priya Nair",
                "Priya Nair Priya Nair",
                "Priya Na- Priya Nair",
            )
        ),
        *(
            (f"Take [{stammer}].", "the red van")
            for stammer in (
                "the-the red van",
                "th- the red van",
                "the, um, red van",
                "the red the red van",
                "a the red van",
                "a gre- the red van",
                "the gr- red van",
                "the red va van",
            )
        ),
        ("Take [the red va-] no.", None),
        ("Take [the red va]- no.", None),
        ("Stop [the ADX- 16 trial].", None),
        ("So [we- we] left.", None),
        ("So [we-] left.", None),
        ("[Hello dorvik] is here.", "dorvik"),
        ("[Hi, Priya] is here.", "Priya"),
        ("[Good morning Priya], sit down.", "Priya"),
        ("[Thanks Priya]!", "Priya"),
        ("[Hello Fresh] delivers.", None),
        ("[Many tourists] came.", "the tourists"),
        ("[Several Apple engineers] came.", "the Apple engineers"),
        ("I saw [a lot of tourists].", "the tourists"),
        ("I saw [hundreds of tourists].", "the tourists"),
        ("I saw [tens of thousands of tourists].", "the tourists"),
        ("I saw [a large number of tourists].", "the tourists"),
        ("I saw [a handful of tourists].", "the tourists"),
        ("I saw [hundreds of the tourists].", None),
        ("I saw [such a big house].", "the big house"),
        ("I saw [quite a few tourists].", "the tourists"),
        ("I saw [all of the tourists].", "the tourists"),
        ("I saw [both Rosa and Bo].", "Rosa and Bo"),
        ("I saw [most of the tourists].", None),
        ("I saw [more than ten tourists].", None),
        ("I saw [every tourist].", None),
        ("I saw [almost every tourist].", None),
        ("[All Saints] is shut.", None),
        *(
            (f"I like [{whole}].", whole)
            for whole in (
                "Hello Kitty",
                "All Saints",
                "Bora Bora",
                "D-Day",
                "John Johnson",
                "welcome packs",
                "the yo-yo",
                "the re-release",
                "the 5 mm bolt",
                "the pre- and post-war rules",
            )
        ),
    ],
)
def test_an_entity_a_rewrite_a_note_and_a_chunk_have_one_clean_name(link, said, name):
    dialogue = link(said, "them" if name and (name.endswith("s") or " and " in name) else "it")
    assert dialogue.entities[0].name == name
    assert rewrite(dialogue)[1].text == f"Ask about {name or 'it'}."
    noted = rewrite(dialogue, style="brackets")[1].text
    assert noted == (dialogue.turns[1].text[:-1] + (f" [{name}]." if name else "."))
    assert chunks(dialogue)[0].entities == ({"1": name} if name else {})


def test_a_bridge_is_not_related_to_a_broken_word(link):
    dialogue = link("Take [the red va-] no.")
    anchor, anaphor = dialogue.entities[0].mentions
    bridged = Dialogue("test", dialogue.turns, bridges=(Bridge(anaphor, anchor),))
    assert rewrite(bridged, style="brackets")[1].edits == ()


@pytest.mark.parametrize("style", ["replace", "brackets"])
def test_a_cut_off_pronoun_stays(style):
    turns = (
        Turn("Mara", "Rosa", tokens=((0, 4),)),
        Turn("Ines", "Is she- no", tokens=((0, 2), (3, 6), (6, 7), (8, 10))),
    )
    entity = Entity("1", (Mention(0, 1), Mention(2, 3)))
    assert rewrite(Dialogue("test", turns, (entity,)), style=style)[1].edits == ()


@pytest.mark.parametrize(("speaker", "name"), [("Mara", "my old bike"), ("Ines", "your old bike")])
def test_a_merged_phrase_is_said_from_the_speakers_side(speaker, name):
    turns = (
        Turn("Mara", "my old bike", tokens=((0, 11),)),
        Turn(speaker, "Sell it", tokens=((0, 4), (5, 7))),
    )
    entity = Entity("1", (Mention(0, 1), Mention(2, 3)))
    assert rewrite(Dialogue("test", turns, (entity,)))[1].text == f"Sell {name}"
