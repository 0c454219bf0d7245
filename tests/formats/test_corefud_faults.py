"""Kinds of damage that fuzzing found."""

import io

import pytest

from spacy_dialcoref import InputError, read


@pytest.mark.parametrize(
    ("comment", "misc", "cause"),
    [
        # Hours of work for a reader that is quadratic.
        pytest.param("", "Entity=" + "e" * 3_000_000, "misplaced brackets: 'eee", id="long"),
        ("", "Entity=(e1--1-_entity,5)", "_entity has no value"),
        ("", "Entity=(e1--1-_id:)", "_id has no value"),
        ("", "Entity=(e1--1-_entity:e2)(e2)", "two entities have the id 'e2'"),
        ("", "Entity=(e1--1-_score:nan)", "the score is not a number"),
        ("# turn_start = inf\n", "_", "is not a number: 'inf'"),
        pytest.param("", f"ExactBridge=1-{'9' * 5000}<1-1::", "not a link", id="digits"),
    ],
)
def test_one_short_message(comment, misc, cause):
    row = "\t".join(["1", "It", *"_" * 7, misc])
    with pytest.raises(InputError, match=cause) as raised:
        list(read(io.StringIO(f"# global.Entity = eid-etype-head-other\n{comment}{row}\n")))
    assert raised.value.line and len(str(raised.value)) < 200
