from spacy_dialcoref.corpora.gum.gumbridge import with_gumbridge
from spacy_dialcoref.training.markup import parse_markup


def row(span, kind="_", edge="_"):
    return "\t".join(["1-1", "0-1", "word", span, "_", "_", "_", kind, edge])


def test_its_bridges_replace_gums_where_both_ends_are_mentions():
    [gum] = parse_markup("# id = a\nAnn: [A van|van] lost [the door] and [paint|>van] today")
    rows = [
        "#Text=A van lost the door and paint today",
        row("object[1]", "bridge:entity-meronomy|bridge:set-member", "1-4[2_1]|1-8[4_1]"),
        row("object[1]"),
        row("_"),
        row("object[2]"),
        row("object[2]", "bridge", "1-7[3_2]"),
        row("_"),
        row("substance[3]"),
        row("time[4]"),
    ]
    [bridge] = with_gumbridge(gum, rows).bridges
    assert [*map(gum.text_of, (bridge.anaphor, bridge.anchor))] == ["the door", "A van"]
    assert bridge.relation == "poss"
