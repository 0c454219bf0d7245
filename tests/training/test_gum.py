import os
from itertools import combinations
from pathlib import Path

import pytest

from spacy_dialcoref.corpora.gum import read_gum
from spacy_dialcoref.dialogue import LAYERS
from spacy_dialcoref.errors import InputError


def convert(*sentences):
    """A sentence is words of `form/tag/head/relation[/brackets]`; fields are entity-link-name."""
    lines = ["# global.Entity = GRP-link-identity"]
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, head, relation, *brackets = word.split("/")
            misc = f"Entity={brackets[0]}" if brackets else "_"
            lines.append(
                "\t".join([str(number), form, "_", tag, tag, "_", head, relation, "_", misc])
            )
        lines.append("")
    [dialogue] = read_gum(lines, "gum.conllu")
    return dialogue


def chains(dialogue):
    return [[dialogue.text_of(m) for m in e.mentions] for e in dialogue.entities if e.referring]


def non_referring(dialogue):
    mentions = [entity.mentions[0] for entity in dialogue.entities if not entity.referring]
    return {dialogue.text_of(m): dict(m.attributes)["SemType"] for m in mentions}


def deixis(dialogue):
    text = dialogue.text_of
    return [(text(link.anaphor), list(map(text, link.antecedents))) for link in dialogue.deixis]


def members(dialogue):
    first = {entity.id: dialogue.text_of(entity.mentions[0]) for entity in dialogue.entities}
    return {first[e.id]: [first[id_] for id_ in e.members] for e in dialogue.entities if e.members}


LEFT = "So/ADV/3/advmod Bo/PROPN/3/nsubj/(1-disc(2) left/VERB/0/root/1) ./PUNCT/3/punct"
FILLER = "Well/INTJ/0/root"


def test_a_predicate_leaves_its_chain():
    dialogue = convert(
        "Bo/PROPN/4/nsubj/(1-pred) is/AUX/4/cop a/DET/4/det/(1-pred vet/NOUN/0/root/1)",
        "He/PRON/4/nsubj/(1-ana) is/AUX/4/cop no/DET/4/det/(2-sgl fool/NOUN/0/root/2)",
        "He/PRON/4/nsubj/(1-ana) is/AUX/4/cop at/ADP/4/case work/NOUN/0/root/(3-sgl)",
    )
    assert chains(dialogue) == [["Bo", "He", "He"], ["work"]]
    assert non_referring(dialogue) == {"a vet": "predicate", "no fool": "predicate"}
    assert (dialogue.scheme, dialogue.layers) == ("gum", LAYERS)


def test_an_apposition_is_one_mention_whose_description_is_a_predicate():
    dialogue = convert(
        "the/DET/2/det/(1 vet/NOUN/6/nsubj/1) (/PUNCT/4/punct Bo/PROPN/2/appos/(1-appos) "
        ")/PUNCT/4/punct left/VERB/0/root",
        "He/PRON/0/root/(1-ana)",
    )
    assert chains(dialogue) == [["the vet ( Bo )", "He"]]
    assert non_referring(dialogue) == {"the vet": "predicate"}


@pytest.mark.parametrize("is_mentioned_again", [False, True])
def test_a_coordination_does_not_refer_and_its_conjuncts_make_up_the_plural(is_mentioned_again):
    opening, closing = ("(3", "3)") if is_mentioned_again else ("", "")
    dialogue = convert(
        f"Bo/PROPN/0/root/{opening}(1) and/CCONJ/3/cc Al/PROPN/1/conj/(2){closing}",
        "They/PRON/0/root/(3-ana)",
    )
    assert non_referring(dialogue) == {"Bo and Al": "coordination"}
    assert members(dialogue) == ({"They": ["Bo", "Al"]} if is_mentioned_again else {})


def test_a_title_is_neither_a_coordination_nor_a_clause():
    dialogue = convert(
        "Salt/PROPN/0/root/(3-coref-Book(1) and/CCONJ/3/cc Ice/PROPN/1/conj/(2)3)",
        "Run/VERB/0/root/(4-coref-Film)",
        "it/PRON/0/root/(4-ana)",
    )
    assert chains(dialogue) == [["Salt and Ice"], ["Salt"], ["Ice"], ["Run", "it"]]
    assert not dialogue.deixis


def test_the_first_anaphor_of_a_clause_points_at_its_whole_sentence():
    dialogue = convert(LEFT, "That/PRON/0/root/(1-ana)", "It/PRON/0/root/(1-ana)")
    assert deixis(dialogue) == [("That", ["So Bo left ."])]
    assert chains(dialogue) == [["Bo"], ["That", "It"]]


def test_split_clauses_become_several_antecedents():
    dialogue = convert(LEFT, "Go/VERB/0/root/(3)", "This/PRON/0/root/(4)|SplitAnte=1<4,3<4")
    assert deixis(dialogue) == [("This", ["So Bo left .", "Go"])]
    assert not members(dialogue)


@pytest.mark.parametrize(
    ("determiner", "distance", "expected"), [("the", 3, 1), ("the", 4, 0), ("an", 1, 0)]
)
def test_a_noun_is_deictic_only_if_definite_and_near(determiner, distance, expected):
    noun = f"{determiner}/DET/2/det/(1-coref exit/NOUN/0/root/1)"
    dialogue = convert(LEFT, *[FILLER] * (distance - 1), noun)
    assert len(dialogue.deixis) == expected
    assert chains(dialogue)[-1] == [f"{determiner} exit"]


def test_expletives_idioms_and_quantifiers():
    dialogue = convert(
        "It/PRON/2/expl/(1-cata) hurts/VERB/0/root to/PART/4/mark/(1-coref run/VERB/2/csubj/1)",
        "There/EX/2/expl is/VERB/0/root no/DET/4/det/(2 tea/NOUN/2/nsubj/2) of/ADP/6/case "
        "course/NOUN/2/obl",
        "Who/PRON/2/nsubj came/VERB/0/root",
    )
    assert non_referring(dialogue) == {
        **{"It": "expletive", "There": "expletive", "course": "idiom"},
        **{"no tea": "quantifier", "Who": "quantifier"},
    }
    assert not chains(dialogue) and not dialogue.deixis


def test_the_filler_you_know_is_about_nobody():
    dialogue = convert(
        "you/PRON/2/nsubj/(1) know/VERB/4/parataxis you/PRON/4/nsubj/(1) won/VERB/0/root",
        "You/PRON/2/nsubj/(1) know/VERB/0/root Bo/PROPN/2/obj/(2)",
    )
    assert chains(dialogue) == [["you"], ["you", "You"], ["Bo"]]


def test_bridges_and_split_antecedents_stay_but_a_clause_anchors_nothing():
    dialogue = convert(
        LEFT,
        "keys/NOUN/0/root/(3|Bridge=2<3 !/PUNCT/1/punct/3)",
        "noise/NOUN/0/root/(4)|Bridge=1<4",
        "both/PRON/0/root/(5)|SplitAnte=3<5,4<5",
    )
    [bridge] = dialogue.bridges
    assert (dialogue.text_of(bridge.anaphor), dialogue.text_of(bridge.anchor)) == ("keys", "Bo")
    assert members(dialogue) == {"both": ["keys", "noise"]}


def test_a_file_with_no_syntax_is_refused():
    with pytest.raises(InputError, match=r"gum.conllu:2: GUM's syntax is needed"):
        convert("Hi/_/_/_")


@pytest.mark.skipif("DIALCOREF_DATA" not in os.environ, reason="needs the corpora")
def test_the_real_files_give_well_formed_dialogues():
    links = 0
    for path in Path(os.environ["DIALCOREF_DATA"], "gum/dev").glob("*.conllu"):
        [dialogue] = read_gum(path.read_text(encoding="utf-8").split("\n"), path.name)
        mentions = sorted(m for entity in dialogue.entities for m in entity.mentions)
        referring = {m for entity in dialogue.entities if entity.referring for m in entity.mentions}
        assert len(mentions) == len(set(mentions))
        assert not any(a.start < b.start < a.end < b.end for a, b in combinations(mentions, 2))
        assert all({link.anaphor, link.anchor} <= referring for link in dialogue.bridges)
        firsts = {entity.mentions[0] for entity in dialogue.entities} & referring
        for link in dialogue.deixis:
            assert link.anaphor in firsts and set(link.antecedents) <= set(dialogue.utterances)
            links += 1
    assert links > 40
