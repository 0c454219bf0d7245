import json

import pytest

from scripts import search
from spacy_dialcoref import DialcorefError, chunks


def test_a_name_that_was_put_in_is_found(parse):
    dialogue = parse("Mara: Take [a van|v]. / Ines: Lunch is red. / Bo: [It|v] is red.")
    meeting = search.Meeting(dialogue, ["Is the van red?"], [{1, 2}])
    found = search.recalls(
        meeting._replace(relevant=[{2}]), chunks(dialogue, max_words=5), search.bm25, 1
    )
    assert found[:3, 0].tolist() == [0, 1, 1]
    assert search.recalls(meeting, chunks(dialogue, max_words=5), search.bm25, 1)[1, 0] == 0.5


def test_only_held_out_meetings_are_read_and_silent_turns_keep_their_place(tmp_path):
    with pytest.raises(DialcorefError, match="fetch"):
        list(search.read_meetings(tmp_path))
    record = {
        "meeting_transcripts": [{"speaker": "A", "content": t} for t in ("{gap}", "Hi .", "Bye")],
        "specific_query_list": [{"query": "Who?", "relevant_text_span": [["1", "2"]]}],
    }
    for name in ("Product/ES2002a", "Product/ES2010a", "Academic/Bdb001"):
        (path := tmp_path / f"qmsum/{name}.json").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record))
    first, second = search.read_meetings(tmp_path)
    assert (first.dialogue.id, second.dialogue.id) == ("ES2010a", "Bdb001")
    assert first.relevant == [{1, 2}] and first.dialogue.turns[1].text == "Hi."
