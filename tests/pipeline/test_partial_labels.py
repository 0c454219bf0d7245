"""Learning from a sheet, where only some pronouns are known, and scoring against one."""

import io
import re

import pytest
import spacy
import torch
from spacy.tokens import DocBin
from thinc.api import Adam

from spacy_dialcoref import DialcorefError, read, to_dialogue
from spacy_dialcoref.annotations import annotated_doc, store
from spacy_dialcoref.annotations.tokenizer import tokenise
from spacy_dialcoref.dialogue import Mention
from spacy_dialcoref.pipeline.base import Scores
from spacy_dialcoref.scoring.pronouns import count_addressees, count_pronouns
from spacy_dialcoref.training.corpus import input_doc, make_example
from spacy_dialcoref.training.editing import excerpt
from spacy_dialcoref.training.markup import parse_markup
from tests.pipeline import tiny

TALK = """# dialcoref sheet 1
1 Ann: A van hit the gate, and the van stopped.
2 Bo: It[a] rained. Did you[b] move it[c]?
3 Cy: Thank you[a]. If you[b] push, it[c] starts.
"""
ANSWERS = "2a -\n2b @Ann\n2c 1 the van\n3a @Bo\n3b -\n3c 1 the gate"
SPANS = "A van", "the gate", "the van", "It", "you", "it", "you", "you", "it"
HEADS = "addressee_resolver", "dialogue_coref", "nonref_filter"


def sheet(answers):
    return next(read(io.StringIO(TALK + answers), tokenise=tokenise))


def mentions():
    words, start = sheet("").words, 0
    for span in map(str.split, SPANS):
        while list(words[start : start + len(span)]) != span:
            start += 1
        yield Mention(start, start := start + len(span))


def with_mentions(doc, rows=range(9)):
    store.write_spans(doc, "mentions", (m for row, m in enumerate(mentions()) if row in rows))
    return doc


def example(nlp, key):
    made = make_example(nlp, key)
    with_mentions(made.predicted)
    return made


@pytest.fixture
def fresh(tiny_encoder):
    return tiny.build(tiny_encoder, ["mention_extractor", *HEADS, "deixis_resolver"])


def pulled(nlp, key):
    """The (anaphor, candidate) pairs of SPANS whose scores the ranking loss raises, and lowers."""
    pipe, doc = nlp.get_pipe("dialogue_coref"), example(nlp, key).predicted
    nlp.get_pipe("transformer")(doc)
    batch, ranking = pipe.predict([doc])
    scores = ranking.scores.clone().requires_grad_()
    pipe.compute_loss(Scores(batch, ranking._replace(scores=scores)), [key]).backward()
    return [
        {(row, int(ranking.candidates[row, column])) for row, column in torch.nonzero(own).tolist()}
        for own in (scores.grad < 0, scores.grad > 0)
    ]


def test_an_answer_teaches_only_its_own_pronoun_and_only_what_it_says(fresh):
    raised, lowered = pulled(fresh, sheet("3c 1 the van"))
    assert raised == {(8, 2)} and {row for row, _ in lowered} == {8}
    # "A van" may be the same van, and either earlier "it" may be it too.
    assert (8, 1) in lowered and not lowered & {(8, 0), (8, 3), (8, 5)}
    assert (8, 5) in pulled(fresh, sheet("3c 1 the van\n2c 1 the gate"))[1]


def test_a_pronoun_whose_phrase_was_cut_off_teaches_nothing(fresh):
    cut = make_example(fresh, excerpt(sheet("2c 1 the van"), 1, 3))
    assert not any(fresh.update([cut], annotates=["mention_extractor"]).values())


@pytest.mark.parametrize(
    ("answers", "learners"),
    [
        ("", set()),
        ("2c ?", set()),
        ("2c 1 the van", {"dialogue_coref", "nonref_filter", "deixis_resolver"}),
        ("2b @Ann", {"addressee_resolver", "dialogue_coref"}),
    ],
)
def test_a_head_learns_nothing_from_what_a_sheet_leaves_open(fresh, answers, learners):
    losses = fresh.update([example(fresh, sheet(answers))])
    assert {name for name, loss in losses.items() if loss} == learners


def test_the_other_mentions_must_come_from_the_extractor(fresh):
    with pytest.raises(DialcorefError, match="annotating_components"):
        fresh.update([make_example(fresh, sheet(ANSWERS))])


def test_a_sheet_is_learnt_by_heart_and_survives_saving(tiny_encoder, tmp_path):
    nlp, key = tiny.build(tiny_encoder, HEADS), sheet(ANSWERS)
    optimizer = Adam(0.004, use_averages=False)
    stored = DocBin(docs=[annotated_doc(nlp, key)]).to_bytes()
    [key] = map(to_dialogue, DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert key.layers == {"pronouns"}
    for _ in range(30):
        nlp.update([example(nlp, key)], sgd=optimizer)
    nlp.to_disk(tmp_path)
    for own in (nlp, spacy.load(tmp_path)):
        # A sheet says nothing of a noun phrase's links, or of whether one refers.
        own.get_pipe("nonref_filter").cfg["linked_threshold"] = 0.0
        things = to_dialogue(own(with_mentions(input_doc(own, key), [1, 2, 3, 5, 8])))
        assert count_pronouns(key, things) == (2, 2, 2)
        assert [things.text_of(e.mentions[0]) for e in things.entities if not e.referring] == ["It"]
        claims = store.read_addressees(own(with_mentions(input_doc(own, key)))).values()
        assert [claim.speaker if claim.chance > 0.5 else None for claim in claims] == [
            "Ann",
            "Bo",
            None,
        ]


@pytest.mark.parametrize(
    ("answers", "pronouns", "addressees"),
    [
        ("", (0, 0, 0), (0, 0, 0)),
        ("2c 1 the van\n2b @Ann", (1, 1, 1), (1, 1, 1)),
        ("2c 1 van\n3a @Bo", (1, 1, 1), (0, 0, 1)),
        ("2c 1 the gate\n2b @Cy", (0, 1, 1), (0, 1, 1)),
        ("2c new\n3b -", (0, 1, 0), (0, 1, 0)),
        ("3c 1 the van", (0, 0, 1), (0, 0, 0)),
    ],
)
def test_only_answered_pronouns_are_scored(answers, pronouns, addressees):
    [response] = parse_markup("""# id = 1
Ann: A van hit [the gate|gate], and [the van|van] stopped.
Bo: [It|gate] rained. Did [you|@Ann] move [it|van]?
Cy: Thank [you]. If [you|@Bo] push, [it] starts.""")
    key = sheet(answers)
    assert (count_pronouns(key, response), count_addressees(key, response)) == (
        pronouns,
        addressees,
    )


def test_a_sheet_counts_as_much_as_the_full_keys_in_choosing_the_pronoun_threshold(
    run, saved, tmp_path
):
    (tmp_path / "full.txt").write_text(
        "".join(tiny.MARKUP.replace("# id = ", f"# id = n{n}") for n in range(15))
    )
    wrong = "# dialcoref sheet 1\n1 Tobias: The printer jammed.\n2 Ines: I fixed it[a].\n2a -"
    (tmp_path / "sheet.txt").write_text(wrong)

    def best_score(*keys):
        files = [tmp_path / key for key in keys]
        status, _, errors = run("tune", saved, *files, "-o", tmp_path / "tuned")
        assert status == 0
        [line] = [line for line in errors.splitlines() if "pronoun_threshold =" in line]
        return max(map(float, re.findall(r": (\d+\.\d)", line)))

    assert (best_score("full.txt"), best_score("full.txt", "sheet.txt")) == (100, 50)
