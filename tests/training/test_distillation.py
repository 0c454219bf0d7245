"""A new encoder learns to stand in for a trained pipeline's."""

import shutil
from itertools import islice

import numpy
import pytest
import spacy
from thinc.api import Adam, fix_random_seed
from transformers import AutoConfig, AutoModel

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.training.corpus import create_mixture
from tests.pipeline import tiny


def student(encoder, teacher, heads=tiny.HEADS):
    nlp = tiny.build(encoder, heads)
    nlp.add_pipe("distiller", before="doc_cleaner", config={"teacher": str(teacher)})
    nlp.initialize(lambda: tiny.examples(nlp))
    return nlp


def vectors(nlp):
    docs = [example.predicted for example in tiny.examples(nlp)]
    return numpy.concatenate(nlp.get_pipe("transformer").predict(docs))


def test_the_teacher_alone_trains_the_encoder(tiny_encoder, saved):
    nlp, wanted = student(tiny_encoder, saved, heads=[]), vectors(spacy.load(saved))
    before = numpy.linalg.norm(vectors(nlp) - wanted)
    assert numpy.linalg.norm(vectors(tiny.fit(nlp, 40)) - wanted) < before / 2


def test_the_heads_start_as_the_teachers(tiny_encoder, saved):
    nlp, source = student(tiny_encoder, saved), spacy.load(saved)
    for head in tiny.HEADS:
        assert nlp.get_pipe(head).model.to_bytes() == source.get_pipe(head).model.to_bytes()


def test_a_trained_student_needs_no_teacher(tiny_encoder, saved, tmp_path):
    shutil.copytree(saved, tmp_path / "teacher")
    nlp = tiny.fit(student(tiny_encoder, tmp_path / "teacher"), 10)
    nlp.to_disk(tmp_path / "student")
    shutil.rmtree(tmp_path / "teacher")
    found = tiny.resolve(spacy.load(tmp_path / "student"))
    assert found == tiny.resolve(nlp) and all(dialogue.entities for dialogue in found)


def test_a_missing_teacher_is_named(tiny_encoder, tmp_path):
    with pytest.raises(DialcorefError, match=r"absent: no such pipeline"):
        student(tiny_encoder, tmp_path / "absent")


@pytest.fixture
def narrow(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "narrow")
    fix_random_seed(0)
    config = AutoConfig.from_pretrained(folder, hidden_size=16)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture
def talk(tmp_path):
    (folder := tmp_path / "talk").mkdir()
    for number, text in enumerate(tiny.TEXTS):
        (folder / f"{number}.txt").write_text(text)
    return folder


def pupil(encoder, teacher, **settings):
    """With its heads after the distiller."""
    nlp = tiny.build(encoder)
    nlp.add_pipe("distiller", after="transformer", config={"teacher": str(teacher), **settings})
    nlp.initialize(lambda: tiny.examples(nlp))
    return nlp


def unlabelled(nlp, folder, count=2, **settings):
    reader = create_mixture({"talk": {"path": folder, "annotated": False}}, **settings)
    return list(islice(reader(nlp), count))


def test_a_narrower_encoder_learns_the_teachers_links_from_plain_talk(
    narrow, saved, talk, tmp_path
):
    nlp = pupil(narrow, saved, loss_weight=1.0, cache=str(tmp_path / "lessons"))
    optimizer, batch = Adam(0.006, use_averages=False), unlabelled(nlp, talk)
    losses = [nlp.update(batch, sgd=optimizer)["distiller"] for _ in range(120)]
    assert losses[-1] < losses[0] / 2
    teacher = spacy.load(saved)
    for example in batch:
        assert "mentions" not in example.reference.spans
        wanted, found = (tiny.clusters(one(example.predicted.copy())) for one in (teacher, nlp))
        assert wanted and found == wanted


def test_annotations_are_not_replaced_by_the_teachers(narrow, saved):
    taught, alone = pupil(narrow, saved, annotated=False), pupil(narrow, saved)
    alone.remove_pipe("distiller")
    alone.from_bytes(taught.to_bytes())
    losses = []
    for nlp in taught, alone:
        fix_random_seed(0)
        losses.append(nlp.update(tiny.examples(nlp), sgd=False))
    assert losses[0] == {**losses[1], "distiller": 0.0}


def test_a_lesson_is_read_once_and_is_the_same_from_the_cache(narrow, saved, talk, tmp_path):
    cache, losses, times = tmp_path / "lessons", [], []
    for folder in None, str(cache), str(cache):
        nlp = pupil(narrow, saved, cache=folder)
        batch = unlabelled(nlp, talk, 6, max_words=12, typed=0.5, heard=0.5, stammered=1.0)
        losses.append([nlp.update(batch)["distiller"] for _ in range(2)])
        times.append({file: file.stat().st_mtime_ns for file in cache.glob("*")})
    assert losses[0] == losses[1] == losses[2]
    assert times[1] and times[1] == times[2]
    nlp.update(unlabelled(nlp, talk, 30, max_words=12, heard=1.0))
    assert set(cache.glob("*")) == times[1].keys()


def test_another_teacher_does_not_get_the_lessons_of_the_first(narrow, saved, talk, tmp_path):
    tiny.fit(spacy.load(saved), 1).to_disk(tmp_path / "other")
    for teacher in saved, tmp_path / "other":
        nlp = pupil(narrow, teacher, cache=str(tmp_path / "lessons"))
        nlp.update(unlabelled(nlp, talk))
    assert len(list(tmp_path.glob("lessons/*"))) == 4


def test_the_projection_is_in_a_checkpoint(narrow, saved):
    nlp, restored = tiny.fit(pupil(narrow, saved), 5), pupil(narrow, saved)
    restored.from_bytes(nlp.to_bytes())
    losses = []
    for one in nlp, restored:
        fix_random_seed(0)
        losses.append(one.update(tiny.examples(one), sgd=False)["distiller"])
    assert losses[0] == losses[1]


def test_unlabelled_talk_needs_a_distiller(trained, talk):
    with pytest.raises(DialcorefError, match='talk: only a pipeline with a "distiller"'):
        unlabelled(trained, talk)
