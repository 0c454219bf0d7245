"""The shipped pipeline puts in no wrong name, with its own tokenizer or with spaCy's."""

import random
import re

import pytest
import spacy

from spacy_dialcoref import chunks, rewrite, standalone, to_dialogue, unresolved
from spacy_dialcoref.english.words import NO_SPEAKER


@pytest.fixture(
    scope="module", params=["small", pytest.param("accurate", marks=pytest.mark.download)]
)
def nlp(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module", params=["our tokenizer", "spaCy's tokenizer"])
def resolve(request, nlp):
    """Resolve `Name: text` turns that are separated by " / "."""
    tokenise = nlp.make_doc if request.param == "our tokenizer" else spacy.blank("en").make_doc
    return lambda turns: nlp(tokenise(turns.replace(" / ", "\n")))


@pytest.mark.parametrize(
    ("turns", "sentence", "pronoun", "name"),
    [
        (
            "Mara Ford: What do you drive? / Ines: Ford recalled my car.",
            "{} sent a letter.",
            "They",
            "Ford",
        ),
        ("Rose Hale: Which soap? / Ines: I like rose.", "{} smells nice.", "It", "Rose"),
        ("Austin Reed: Where do we meet? / Ines: Austin.", "{} has cheap rent.", "It", "Austin"),
        ("Hello dorvik is a plumber,", "{} lives in Tarnby", "he", "dorvik"),
        ("Many tourists walk past the chapel, but", "{} never go inside.", "they", "the tourists"),
    ],
)
def test_a_pronoun_gets_the_right_name_or_stays(resolve, turns, sentence, pronoun, name):
    start = turns + " " * (not turns.endswith(","))
    text = resolve(start + sentence.format(pronoun))._.resolved_text
    before = start[-4:]
    assert text.endswith((before + sentence.format(pronoun), before + sentence.format(name)))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (
            "Austin Reed: Where do we meet? / Ines: We picked Austin. It has cheap rent.",
            "Austin has cheap rent.",
        ),
        ("Ines Roy: Who signed? / Mara: Mr. Roy signed it. He is her father.", "Mr. Roy is "),
        ("Sam Lee: How is your son? / Ines: Sam has measles. He is off school.", "Sam is off"),
    ],
    ids=["Austin", "Mr. Roy", "Sam"],
)
def test_a_namesake_of_a_speaker_keeps_its_own_name(resolve, turns, expected):
    assert expected in resolve(turns)._.resolved_text


@pytest.mark.parametrize(
    ("said", "name"),
    [("Pri- Priya", "Priya"), ("Priya Priya Nair", "Priya Nair"), ("J-J-John", "John")],
)
def test_a_stammered_name_is_put_in_whole(resolve, said, name):
    doc = resolve(f"Mara: I spoke to {said} yesterday. / Ines: What did she say?")
    assert rewrite(doc)[1].text == f"What did {name} say?"
    assert doc[-3:-2]._.coref_entity.name == name


@pytest.mark.parametrize("said", ["Ju- Juno", "J-J-Juno", "the Juno"])
def test_a_follow_up_copies_no_stammer(nlp, said):
    turns = [
        ("user", f"Tell me about the {said} probe"),
        ("assistant", "It launched in May."),
        ("user", "How fast is it?"),
    ]
    assert standalone(nlp, turns) == "How fast is the Juno probe?"


def test_a_cut_off_pronoun_is_no_name(resolve):
    said = "we- we- we are a seasonal shop. We expect a slow spring, and our costs are fixed."
    doc = resolve(f"Analyst: When does the cash come back? / Chief: I mean, {said}")
    assert rewrite(doc)[1].text.endswith(said)
    assert not any("we" in (entity.name or "").lower() for entity in doc._.coref_entities)


def test_a_cut_off_i_is_its_own_speaker(resolve):
    doc = resolve(
        "Nora: I- I wanted to ask about the lease. / Pavel: Well, I- I signed it on Monday. / "
        "Nora: Good. I- I will file it. / Pavel: I- I would wait a day."
    )
    own = [token for token in doc if token.text in ("I", "I-")]
    meant = [doc[token.i : token.i + 1]._.coref_entity.participant for token in own]
    assert meant == ["Nora", "Nora", "Pavel", "Pavel"] * 2


def test_a_pronoun_against_a_bracket_is_no_name(resolve):
    doc = resolve("dev: start a timer, and later stop it(with timer.cancel()) when the page closes")
    names = [entity.name or "" for entity in doc._.coref_entities]
    assert "a timer" in names and not any(name.startswith("it") for name in names)


def test_a_quotation_of_two_paragraphs_stays(resolve):
    said = '"They need clean water to recover.\n\n"If they don\'t have it they\'ll weaken,"'
    assert said in resolve(f"Ansel Brock, a vet, said: {said} he added.")._.resolved_text


@pytest.mark.parametrize("phrase", ["her old bicycle", "Priya Nair", "sold her old bicycle"])
def test_merged_tokens_give_what_merging_afterwards_gives(nlp, phrase):
    text = "Priya Nair sold her old bicycle. She misses it."

    def merged(doc):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc.char_span(text.index(phrase), text.index(phrase) + len(phrase)))
        return doc

    expected = to_dialogue(merged(nlp(text)))
    assert "She" in map(expected.text_of, expected.entities[0].mentions)
    doc = nlp(merged(nlp.make_doc(text)))
    assert to_dialogue(doc) == expected and phrase in [token.text for token in doc]
    assert to_dialogue(nlp(doc)) == expected
    assert [to_dialogue(again) for again in nlp.pipe([merged(nlp(text))])] == [expected]


NAMESAKES = {
    "Ford": "{} recalled my van. They sent a letter, and their fix was free.",
    "Chase": "I bank with {}. They froze my card. I rang them twice.",
    "Dell": "{} shipped late. It blamed its suppliers.",
    "Austin": "We picked {}. It has cheap rent.",
    "Florence": "{}. It is warm there, and its museums are free.",
    "Jordan": "We toured Egypt, {}, Oman and Qatar. It was hot.",
    "rose": "I like {}. It smells nice.",
    "amber": "The ring is set with {}. It glows.",
    "holly": "We planted {}. It needs no water.",
}
OTHERS = {
    "Priya": "I met {} today. She likes her desk.",
    "Tobias": "I rang {} twice. He lost his keys.",
    "kettle": "I bought a {} today. It leaks, so I sent it back.",
    "printer": "The {} broke. Can you fix it?",
}
STAMMERS = ["{part}- {word}", "{letter}-{letter}-{word}", "{word} {word}", "{part}- uh {word}"]
BROKEN = re.compile(r"\w-|\b(\w+) \1\b|\buh\b", re.IGNORECASE)


def conversation(seed):
    """Its turns, and its stammered words with the pieces of them that were said."""
    chance = random.Random(seed)
    namesake, other = chance.choice(list(NAMESAKES)), chance.choice(list(OTHERS))
    label = chance.choice(["{} Hale", "Mara {}", "{}"]).format(namesake.title())
    turns, pieces = [f"{label}: {chance.choice(['I- I', 'I'])} am listening."], set()
    for word in chance.sample([namesake, other], 2):
        part, form = word[: chance.randint(2, 3)], chance.choice([*STAMMERS, "{word}", "{word}"])
        said = form.format(part=part, letter=word[0], word=word)
        turns.append("Ines: " + (NAMESAKES | OTHERS)[word].format(said))
        turns.append(f"{label}: {chance.choice(['We- we knew that.', 'Go on.'])}")
        pieces |= {part.lower(), word[0].lower()} - {"a", "am"}
    return " / ".join(turns), label, pieces


def test_no_name_holds_a_broken_word_and_no_thing_is_a_participant(resolve):
    things = 0
    for seed in range(25):
        turns, label, pieces = conversation(seed)
        doc = resolve(turns)
        edits = [
            edit
            for style in ("replace", "brackets")
            for turn in rewrite(doc, style=style, threshold=0)
            for edit in turn.edits
            if edit.kind != "deixis"
        ]
        names = [
            *(edit.replacement for edit in edits),
            *(entity.name or "" for entity in doc._.coref_entities),
            *(name for c in chunks(doc) for name in (*c.entities.values(), *c.guesses)),
            *(guess.name for one in unresolved(doc) for guess in one.candidates if guess.entity),
        ]
        for name in names:
            assert not BROKEN.search(name) and pieces.isdisjoint(name.lower().split()), turns
        speakers = {e.id: e for e in doc._.coref_entities if e.participant}
        said = {m.text.lower().rstrip("-") for e in speakers.values() for m in e.mentions}
        assert NO_SPEAKER.isdisjoint(said), turns
        for edit in (edit for edit in edits if edit.original.lower() in NO_SPEAKER):
            assert edit.entity not in speakers and (" " not in label or label != edit.replacement)
            things += 1
    assert things > 25


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the front door", "the rear door"),
        ("the upper shelf", "the lower shelf"),
        ("the first invoice", "the 2nd invoice"),
        ("the red cable", "the black cable"),
        ("room 12", "room 21"),
    ],
)
def test_phrases_with_opposed_modifiers_are_never_one_entity(nlp, monkeypatch, one, other):
    # So that each mention takes its best link, however weak.
    monkeypatch.setitem(nlp.get_pipe("dialogue_coref").cfg, "dummy_score", -20.0)
    doc = nlp(f"Mara: I checked {one}.\nInes: So you checked {other}.\nMara: I checked {one}.")
    phrases = [[span.text for span in entity.mentions] for entity in doc._.coref_entities]
    assert any(own.count(one) == 2 and other not in own for own in phrases)


@pytest.mark.parametrize(
    "said",
    [
        "Now you, dear listener, can order it too.",
        "Viewers, you should try your luck.",
        "We made this for you, the reader.",
    ],
)
@pytest.mark.parametrize("third", ["", "Olu: Welcome back.\n"], ids=["two speakers", "three"])
def test_an_audience_is_no_participant(nlp, said, third):
    doc = nlp(f"{third}Mara: I love the book.\nInes: {said}\nMara: Yes.\nInes: Do you, Mara?")
    assert "Mara" not in rewrite(doc)[-3].text
    named = [span.text for e in doc._.coref_entities if e.participant for span in e.mentions]
    assert sorted(named) == ["I", "Mara", "you"]
