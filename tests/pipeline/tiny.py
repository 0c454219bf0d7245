"""A corpus and pipelines that are small enough to train in a test."""

import spacy
from thinc.api import Adam, fix_random_seed

from spacy_dialcoref import to_dialogue
from spacy_dialcoref.training.corpus import input_doc, make_example
from spacy_dialcoref.training.markup import parse_markup

HEADS = {
    "mention_extractor": "mentions",
    "dialogue_coref": "identity",
    "nonref_filter": "non_referring",
    "deixis_resolver": "deixis",
    "bridging_resolver": "bridging",
}
MARKUP = """
# id = van
Mara: [I] rented [a van|van] for [[my] sister|sis].
  [It|-] was raining, so [we|=@Mara+sis] left early. {s1}
Ines: [That|^s1] was wise.
  Is [the engine|>van:poss] loud, or do [you|@Mara] like [it|van]?

# id = printer
Tobias: [The printer|printer] jammed. {s1}
Ines: Who told [you|@Tobias] [that|^s1]?
  [There|-] is [paper] in [the tray|>printer:poss], and [I] fixed [it|printer].
"""
DIALOGUES = list(parse_markup(MARKUP))
TEXTS = ["\n".join(f"{turn.speaker}: {turn.text}" for turn in d.turns) for d in DIALOGUES]


def encoder_config(folder, **settings):
    encoder = {"@architectures": "dialcoref.Encoder.v1", "name": str(folder)}
    return {**encoder, "precision": "float32", **settings}


def build(folder, heads=HEADS, *, tok2vec=None, **encoder):
    """An initialized pipeline. With a `tok2vec` config, there is no shared encoder."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("turn_segmenter")
    if tok2vec is None:
        model = encoder_config(folder, **encoder)
        nlp.add_pipe("dialogue_transformer", "transformer", config={"model": model})
    for head in heads:
        nlp.add_pipe(head, config={"model": {"tok2vec": tok2vec}} if tok2vec else {})
    nlp.add_pipe("doc_cleaner", config={"attrs": {"_.trf_data": None}})
    nlp.initialize(lambda: examples(nlp))
    return nlp


def examples(nlp, dialogues=DIALOGUES):
    return [make_example(nlp, dialogue) for dialogue in dialogues]


def fit(nlp, steps, rate=0.004):
    optimizer, batch = Adam(rate, use_averages=False), examples(nlp)
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)
    return nlp


def resolve(nlp, given="nothing"):
    return [to_dialogue(nlp(input_doc(nlp, dialogue, given))) for dialogue in DIALOGUES]


def snapshot(doc):
    """Everything that a user can read from a Doc, scores too, as plain data."""

    def place(span):
        return span.start_char, span.end_char

    return {
        "text": doc.text,
        "speakers": [token._.speaker for token in doc],
        "sentences": [place(sentence) for sentence in doc.sents],
        "spans": {key: [(*place(s), s.label_) for s in group] for key, group in doc.spans.items()},
        "entities": [
            (
                e.id,
                e.name,
                e.participant,
                e.scores,
                [m.id for m in e.members],
                *map(place, e.mentions),
            )
            for e in doc._.coref_entities
        ],
        "deixis": [(place(d.anaphor), [*map(place, d.antecedents)], d.score) for d in doc._.deixis],
        "bridges": [
            (place(b.anaphor), place(b.anchor), b.relation, b.score) for b in doc._.bridges
        ],
        "resolved": doc._.resolved_text,
    }


def clusters(doc):
    groups = (group for key, group in doc.spans.items() if key.startswith("coref_clusters_"))
    return [[span.text for span in group] for group in groups]
