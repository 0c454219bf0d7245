"""Print how much of what QMSum's queries ask for is found in chunks, plain and rewritten."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import bm25s
import numpy
import torch
import typer
from spacy.tokens import DocBin
from spacy.util import minibatch
from spacy.vocab import Vocab
from transformers import AutoModel, AutoTokenizer

from spacy_dialcoref import DialcorefError, Dialogue, Turn, chunks, dialogue_doc, to_dialogue
from spacy_dialcoref.corpora.conversations import CORPORA
from spacy_dialcoref.files import write_file
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.rewriting import Chunk

from .command import run

# No meeting of these series is trained on.
SERIES = ("ES2010", "IS1005", "TS3008", "Bdb", "Buw")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# A query gets as many chunks as can hold this many words.
BUDGET = 600
# max_words and overlap.
SIZES = ((60, 0), (60, 20), (200, 0), (200, 60))
# What is indexed for a chunk, given the one before it. The first is the baseline.
INDEXES: dict[str, Callable[[Chunk, str], str]] = {
    "`original`": lambda chunk, _: chunk.original,
    "`text`": lambda chunk, _: chunk.text,
    "`text` and `guesses`": lambda chunk, _: "\n".join([chunk.text, *chunk.guesses]),
    "`original` and the chunk before": lambda chunk, before: f"{before}\n{chunk.original}",
}
# From queries and texts to their (queries, texts) scores.
Retriever = Callable[[list[str], list[str]], numpy.ndarray]


class Meeting(NamedTuple):
    """relevant: for each query, the turns that QMSum's annotators marked."""

    dialogue: Dialogue
    queries: list[str]
    relevant: list[set[int]]


def main(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder.")],
    assets: Annotated[Path, typer.Argument(help="Holds qmsum/.")] = Path("assets"),
    dense: Annotated[int, typer.Option(help="For how many of the sizes MiniLM runs too.")] = 1,
    cache: Annotated[Path | None, typer.Option(help="Keeps this model's links.")] = None,
) -> None:
    meetings = resolved(list(read_meetings(assets)), model, cache)
    print(f"{len(meetings)} meetings, {sum(len(m.queries) for m in meetings)} queries.")
    print("Recall of the relevant turns in %, then each gain with its 95% interval.")
    print("| Retriever | Words, overlap |", " | ".join(INDEXES), "|")
    print("|---" * (2 + len(INDEXES)) + "|")
    for number, (words, overlap) in enumerate(SIZES):
        # Every line has its speaker's label, so "I" needs no name.
        cut = partial(chunks, max_words=words, overlap=overlap, participants=False)
        pieces = [cut(meeting.dialogue) for meeting in meetings]
        retrievers = {"BM25": bm25} | ({"MiniLM": Dense()} if number < dense else {})
        for name, retriever in retrievers.items():
            pairs = zip(meetings, pieces, strict=True)
            found = [recalls(meeting, own, retriever, BUDGET // words) for meeting, own in pairs]
            plain, *others = 100 * numpy.concatenate(found, axis=1)
            cells = [f"{plain.mean():.1f}", *(_gain(other - plain) for other in others)]
            print(f"| {name} | {words}, {overlap} |", " | ".join(cells), "|", flush=True)


def read_meetings(assets: Path) -> Iterator[Meeting]:
    for read, folder, pattern in (CORPORA["ami"], CORPORA["icsi"]):
        paths = [path for path in (assets / folder).glob(pattern) if path.name.startswith(SERIES)]
        if not paths:
            raise DialcorefError(f"{assets / folder}: no meetings. Run `spacy project run fetch`.")
        for path in sorted(paths):
            [(name, turns)] = read(path)
            queries = json.loads(path.read_bytes())["specific_query_list"]
            relevant = [
                {turn for first, last in spans for turn in range(int(first), int(last) + 1)}
                for spans in (query["relevant_text_span"] for query in queries)
            ]
            dialogue = Dialogue(name, tuple(Turn(*turn) for turn in turns))
            yield Meeting(dialogue, [query["query"] for query in queries], relevant)


def resolved(meetings: list[Meeting], model: str, cache: Path | None) -> list[Meeting]:
    if cache and cache.exists():
        docs = list(DocBin().from_disk(cache).get_docs(Vocab()))
    else:
        nlp = load_pipeline(model)
        docs = [nlp(dialogue_doc(nlp, meeting.dialogue)) for meeting in meetings]
        if cache:
            write_file(cache, DocBin(docs=docs).to_bytes())
    return [m._replace(dialogue=to_dialogue(doc)) for m, doc in zip(meetings, docs, strict=True)]


def recalls(meeting: Meeting, pieces: Sequence[Chunk], retriever: Retriever, top: int) -> Any:
    """The share of the relevant turns that the top chunks hold. Returns (indexes, queries)."""
    rows, earlier = [], ["", *(chunk.original for chunk in pieces)]
    for index in INDEXES.values():
        scores = retriever(meeting.queries, list(map(index, pieces, earlier)))
        best = numpy.argsort(-scores, kind="stable")[:, :top]
        found = ({turn for at in own for turn in pieces[at].turns} for own in best)
        pairs = zip(found, meeting.relevant, strict=True)
        rows.append([len(turns & wanted) / len(wanted) for turns, wanted in pairs])
    return numpy.array(rows)


def bm25(queries: list[str], texts: list[str]) -> numpy.ndarray:
    words = partial(bm25s.tokenize, stopwords="en", return_ids=False, show_progress=False)
    index = bm25s.BM25()
    index.index(words(texts), show_progress=False)
    return numpy.array([index.get_scores(query) for query in words(queries)])


class Dense:
    """The cosine of mean-pooled vectors. Many chunks have no edit, so each text is encoded once."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.model = AutoModel.from_pretrained(ENCODER)
        self.vectors: dict[str, numpy.ndarray] = {}

    @torch.inference_mode()
    def __call__(self, queries: list[str], texts: list[str]) -> numpy.ndarray:
        new = sorted({*queries, *texts} - self.vectors.keys(), key=lambda text: (len(text), text))
        for batch in minibatch(new, 8):
            inputs = self.tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            states = self.model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            pooled = torch.nn.functional.normalize(states.sum(1)).numpy()
            self.vectors.update(zip(batch, pooled, strict=True))
        asked, said = (numpy.array([self.vectors[t] for t in own]) for own in (queries, texts))
        return asked @ said.T


def _gain(differences: numpy.ndarray) -> str:
    margin = 1.96 * differences.std(ddof=1) / len(differences) ** 0.5
    return f"{differences.mean():+.1f} ± {margin:.1f}"


if __name__ == "__main__":
    run(main)
