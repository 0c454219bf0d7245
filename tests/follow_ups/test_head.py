"""Training, saving and using the head, on a tiny pipeline that learns a few chats by heart."""

import random
import shutil
from functools import partial
from pathlib import Path

import pytest
import spacy

from scripts.follow_ups import main
from spacy_dialcoref import DialcorefError, LiveConversation, follow_up, standalone
from spacy_dialcoref.follow_ups.talk import read_talks
from spacy_dialcoref.rewriting.edits import apply_edits
from spacy_dialcoref.training.rewrites.added_words import tally_added_words
from spacy_dialcoref.training.rewrites.chats import Line, dialogue_of, read_invented
from spacy_dialcoref.training.rewrites.fitting import Reading, fit_head
from spacy_dialcoref.training.rewrites.flagged_turns import report_flags

HERE = Path(__file__).parent
TINY = HERE.parent / "pipeline" / "version-1"
CHATS = """
What is gout?
What are the early signs{ of gout}?
How is cheese made?

Tell me about geese.
Which is the smallest{ goose}?
Can I keep {one|a goose}?
Where do the grey {ones|geese} live?

Tell me about Ghent.
How do I get {there|to Ghent}?
Is parking free {there|in Ghent}?

What is an overlocker?
Do I need {one|an overlocker}?
How much are {they|overlockers}?

What was the Hanseatic League?
Who ended {the League|the Hanseatic League}?

Why do we like tulips?
Where {does it|do tulips} come from?

What is Oslo like?
How did {it|Oslo} get its name?
"""


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    file = tmp_path_factory.mktemp("chats") / "chats.txt"
    file.write_text(CHATS)
    return list(read_invented(file))


@pytest.fixture(scope="module", autouse=True)
def encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIALCOREF_ENCODER", str(TINY / "encoder"))
        yield


def bare_encoder():
    # These components know one dialogue, and would only add noise.
    untaught = ["mention_extractor", "dialogue_coref", "nonref_filter"]
    untaught += ["deixis_resolver", "bridging_resolver"]
    return spacy.load(TINY / "pipeline", exclude=untaught)


@pytest.fixture(scope="module")
def trained(chats, encoder):
    nlp = bare_encoder()
    prefixes = [chat[:end] for chat in chats for end in range(2, len(chat) + 1)]
    talks = read_talks(nlp, map(dialogue_of, prefixes))
    readings = [Reading(chat, talk, 1.0) for chat, talk in zip(prefixes, talks, strict=True)]
    fit_head(nlp.add_pipe("follow_up_head"), readings, networks=1, epochs=300, seed=0)
    return nlp


def test_it_learns_each_kind_of_gap(trained, chats):
    asked = [chat[:end] for chat in chats for end in range(1, len(chat) + 1)]
    found = [standalone(trained, dialogue_of(chat)) for chat in asked]
    assert found == [chat[-1].rewrite for chat in asked]


def test_a_head_that_release_0_2_0_saved_still_knows_them(chats):
    nlp, saved = bare_encoder(), HERE.parent / "release" / "0.2.0" / "follow_up.head"
    head = nlp.add_pipe("follow_up_head").from_bytes(saved.read_bytes())
    head.from_bytes(head.to_bytes())
    test_it_learns_each_kind_of_gap(nlp, chats)
    assert follow_up(nlp, [("user", "What is gout?"), ("user", "What about tea?")]).unresolved


def test_only_the_listed_edits_change_a_turn_and_never_code_or_a_quotation(trained):
    chance = random.Random(0)
    words = "it they one ones there the signs its which is do I get that League ? , - 's 2".split()
    edited = 0
    for _ in range(150):
        left, inside, right = (" ".join(chance.choices(words, k=4)) for _ in range(3))
        quotation = chance.choice(['"{}"', "“{}”", "`{}`", "\n```\n{}\n```\n"]).format(
            f"x {inside} x"
        )
        question = f"{left} {quotation} {right}"
        result = follow_up(trained, [("user", "What is an overlocker?"), ("user", question)])
        assert result.text == apply_edits(question, result.edits)
        assert all(question[edit.start : edit.end] == edit.original for edit in result.edits)
        assert quotation in result.text
        edited += bool(result.edits)
    assert edited > 30


def test_a_head_of_a_later_format_is_refused(trained):
    head = trained.get_pipe("follow_up_head")
    with pytest.raises(DialcorefError, match="format 9"):
        head.from_bytes(head.to_bytes().replace(b'"version": 2', b'"version": 9'))


def test_the_step_adds_a_head_that_a_live_conversation_uses_too(tmp_path, chats):
    (tmp_path / "chats.txt").write_text(CHATS)
    tuned, finished = shutil.copytree(TINY / "pipeline", tmp_path / "tuned"), tmp_path / "finished"
    main(["train", str(tuned), str(finished), "--invented", str(tmp_path), "--smoke"])
    nlp = spacy.load(finished)
    assert nlp.pipe_names[-2:] == ["follow_up_head", "doc_cleaner"]
    assert nlp.get_pipe("follow_up_head").networks
    for model in tuned.glob("*/model"):
        assert (finished / model.relative_to(tuned)).read_bytes() == model.read_bytes()
    live, turns = LiveConversation(nlp), [("user", line.text) for line in chats[1]]
    assert live.standalone() == ""
    for count, turn in enumerate(turns, 1):
        live.add(*turn)
        assert live.standalone(threshold=0.0) == standalone(nlp, turns[:count], threshold=0.0)
    assert live.follow_up(threshold=0.0).edits and not live.follow_up(threshold=1.0).edits


def test_the_measure_counts_only_words_that_an_earlier_turn_has():
    chat = [Line("What are barn owls?", ""), Line("Where?", "Where do barn owls nest?")]
    tally = tally_added_words([chat], lambda dialogue: "Where is the owl of Athens?")
    assert str(tally) == "F 50.0, precision 50.0, recall 50.0"


def test_the_measure_of_flags_tells_the_two_kinds_of_turn_apart():
    chat = [Line("Hi.", "Hi."), Line("Why?", "Why?", True), Line("More!", "More!", True)]
    chat += [Line("Who was Chopin?", "Who was Chopin?")]
    report = report_flags([chat], partial(follow_up, spacy.blank("en")))
    assert "Of 2 turns that need their history, 50.0% are completed or flagged" in report
    assert "Of 1 complete turns, 100.0% are unchanged" in report
