import pytest

from spacy_dialcoref.dialogue import Mention
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.formats.conll2012 import read_conll2012

BEGIN, END = "#begin document (tc/call_01); part 000\n", "#end document\n"


def read(text, ending="\n"):
    """Expand rows of `word speaker coreference` to a row with one predicate's column."""
    lines = []
    for line in text.splitlines():
        if line.count(" ") == 2 and not line.startswith("#"):
            word, speaker, brackets = line.split()
            line = f"tc/call_01   0  0   {word}  NN  (NP*)  -  -  -  {speaker}  *  (V*)  {brackets}"
        lines.append(line + ending)
    return list(read_conll2012(lines, "call.gold_conll"))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_parts_speakers_and_nested_mentions(ending):
    first, second = read(
        BEGIN + "My Ana_Ruiz (1|(0)\ncat Ana_Ruiz 1)\n/. Ana_Ruiz -\n\nIt Ana_Ruiz (1)\n\n"
        "-LRB- B -\nyou B (0\nyourself B (0)|0)\n\n" + END + "\n"
        "#begin document (tc/call_01); part 001\nIt - (1)\n" + END,
        ending,
    )
    assert (first.id, second.id) == ("tc/call_01_0", "tc/call_01_1")
    assert [(turn.speaker, turn.text) for turn in first.turns] == [
        ("Ana Ruiz", "My cat . It"),
        ("B", "( you yourself"),
    ]
    assert first.utterances == (Mention(0, 3), Mention(3, 4), Mention(4, 7))
    assert [[first.text_of(m) for m in entity.mentions] for entity in first.entities] == [
        ["My cat", "It"],
        ["My", "you yourself", "yourself"],
    ]
    assert (first.layers, first.scheme) == ({"mentions", "identity"}, "ontonotes")
    assert second.turns[0].speaker is None
    assert second.entities[0].mentions == (Mention(0, 1),)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (BEGIN + "a A (1\nb A -\n" + END, 2, "never closed"),
        (BEGIN + "a A -\nb A 1)\n" + END, 3, "not opened"),
        (BEGIN + "a A 1\n" + END, 2, "not a coreference bracket"),
        (BEGIN + "a A\n" + END, 2, "at least 12 columns"),
        (BEGIN + "[WORD] A -\n" + END, 2, "skeleton"),
        (BEGIN + "a A -\n", 1, "no '#end document'"),
        (BEGIN + "a A -\n" + BEGIN + END, 1, "no '#end document'"),
        ("a A -\n", 1, "expected '#begin document'"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_cause(text, line, cause):
    with pytest.raises(InputError, match=rf"^call.gold_conll:{line}: .*{cause}"):
        read(text)
