"""The page, in headless Chromium."""

from dataclasses import replace

import pytest
import spacy

from spacy_dialcoref import Dialogue, Entity, Mention, Turn, show
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.rendering import render_html
from spacy_dialcoref.training.markup import parse_markup


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def mention(page, text):
    return page.locator(".mention").nth(texts(page, ".mention").index(text))


def style(element, name):
    return element.evaluate("(e, name) => getComputedStyle(e)[name]", name)


def test_a_click_lights_the_chain_and_shows_its_confidences(open_page, meeting):
    page = open_page(meeting)
    assert texts(page, ".lit") == []
    mention(page, "it").click()
    assert texts(page, ".mention.lit") == ["a van", "it"]
    assert texts(page, ".target") == ["the engine"]
    assert texts(page, ".detail .score") == ["87% sure it is new", "87% sure"]
    assert texts(page, ".detail .place") == ["Mara · 0:00", "Mara · 2:10"]
    lit = style(mention(page, "a van"), "boxShadow")
    assert len({style(mention(page, text), "backgroundColor") for text in ("a van", "it")}) == 2
    mention(page, "it").click()
    assert texts(page, ".lit") == []
    assert style(mention(page, "a van"), "boxShadow") != lit


def test_a_pronoun_with_no_link_says_so_and_offers_its_candidates(open_page, unsure):
    page = open_page(unsure)
    assert (texts(page, ".mention.unresolved"), texts(page, ".mention.doubtful")) == (
        ["it", "them"],
        ["It"],
    )
    mention(page, "them").click()
    assert texts(page, ".body") == ["Nothing was found for “them”."]
    mention(page, "It").click()
    assert texts(page, ".verdict") == ["Perhaps the kettle: 55% sure."]
    assert texts(page, ".candidate .meaning") == ["the sink"]
    mention(page, "it").click()
    assert texts(page, ".verdict") == ["Nothing was found for “it”."]
    assert texts(page, ".candidate .meaning") == ["the sink", "the kettle"]
    assert texts(page, ".detail .score") == ["30%", "9%"]
    page.click(".candidate")
    assert texts(page, ".current") == ["the sink"]


def test_cards_cite_what_the_transcript_shows_and_no_code(open_page, unsure, meeting):
    page = open_page(unsure, meeting)
    mention(page, "It").click()
    assert texts(page, ".open .who small") == ["turn 1", "turn 2"]
    assert texts(page, "[aria-current] .place") == ["Ines · turn 2"]
    assert meeting.bridges[0].relation == "undersp-rel" and "undersp" not in page.content()


def test_the_innermost_mention_takes_the_click(open_page, meeting):
    page = open_page(meeting)
    mention(page, "my").click()
    assert texts(page, ".mention.lit") == ["I", "my", "I"]


def test_links_and_members_can_be_seen(open_page, meeting):
    page = open_page(meeting)
    assert texts(page, ".transcript .link") == [
        "the engine is related to a van 60% sure",
        "That points at “We moved the launch.”",
    ]
    mention(page, "That").click()
    assert texts(page, ".target") == ["We moved the launch."]
    mention(page, "We").click()
    assert texts(page, ".member") == ["I", "my sister", "my", "I"]


def test_it_works_by_keyboard(open_page, meeting):
    page = open_page(meeting)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return texts(page, ":focus"), texts(page, ".mention.lit")

    assert press("Tab", "Tab", "Tab") == (["I"], [])
    assert press("ArrowRight", "Enter") == (["a van"], ["a van", "it"])
    assert press("n") == (["it"], ["a van", "it"])
    assert press("ArrowDown", "Escape") == (["That"], [])
    assert press("/", "ArrowDown", "Enter") == (["Mara3"], ["I", "my", "I"])
    assert press("/", "n", "g", "Enter") == (["the engine"], ["the engine"])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("kettles", "a kettle"),
        ("battery", "the batteries"),
        ("Ruth", "Ruth"),
        ("Ruth’s", "Ruth"),
        ("LED", "The L_E_D"),
        ("l.e.d.", "The L_E_D"),
    ],
)
def test_a_search_goes_to_the_mention_with_the_word_in_any_form(open_page, query, found):
    [dialogue] = parse_markup("""
# id = gift
A: [I] called [[my] niece|ruth] about [a kettle].
B: [The L_E_D] drains [the batteries], says [Ruth|ruth].
""")
    named = (
        replace(e, name="Ruth") if e.mentions[1:] and not e.participant else e
        for e in dialogue.entities
    )
    page = open_page(replace(dialogue, entities=tuple(named)))
    page.fill(".search", query)
    page.keyboard.press("Enter")
    assert texts(page, ".current") == [found]


def test_it_follows_the_systems_theme_until_switched(open_page, meeting):
    page = open_page(meeting)

    def red():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert red() > 200
    page.emulate_media(color_scheme="dark")
    assert red() < 50
    page.click(".theme")
    assert red() > 200


@pytest.mark.parametrize(
    "text", ["<script>console.log(1)</script>", "{{x}}", "\"'></title><b id=bold>&amp;"]
)
def test_users_text_stays_text(open_page, filled_with, text):
    page = open_page(filled_with(text))
    page.locator(".mention").first.click()
    assert page.title() == text
    assert texts(page, "h1") == [text]
    assert texts(page, ".speaker") == texts(page, ".text") == [text] * 3
    assert texts(page, ".detail h2") == [f"a {text}"]
    page.fill(".search", text)
    page.click(".results .entity")
    page.reload()
    assert page.input_value(".search") == text
    assert texts(page, ".results .name") == [f"a {text}"] * 2
    assert texts(page, "option") == [f"1. {text} (3 turns)"]
    assert page.locator("script, #bold").count() == 1


def test_crossing_and_discontinuous_mentions_keep_the_text(open_page):
    turn = Turn(None, "a b c d e", tokens=tuple((at, at + 1) for at in range(0, 9, 2)))
    mentions = Mention(0, 2), Mention(1, 3), Mention(4, 6, earlier_parts=((2, 3),))
    entities = tuple(Entity(str(m.start), (m,)) for m in mentions)
    page = open_page(Dialogue("odd", (turn, turn), entities))
    assert texts(page, ".text") == [turn.text] * 2
    for name, expected in {"b c": "b c", "e": "cea"}.items():
        page.locator(".entity", has=page.get_by_text(name, exact=True)).dispatch_event("click")
        assert "".join(texts(page, ".mention.lit")) == expected


@pytest.mark.parametrize(
    "address",
    [
        "conversation=9&mention=%22%5D%3Cb%3E&turn=1e99&theme=%3Cb%3E",
        "conversation=0.5&mention=__proto__&turn=-3&search=(%5B%",
    ],
)
def test_an_address_that_does_not_fit_opens_the_first_conversation(open_page, meeting, address):
    page = open_page(meeting, address=address)
    assert texts(page, ".open h1") == ["launch"]
    assert texts(page, ".lit") == []
    assert page.get_attribute("html", "data-theme") is None


def test_the_list_has_every_speaker_by_name_and_no_bare_pronoun(open_page):
    [dialogue] = parse_markup("""
# id = letters
A: [Declan|@B], did [you|@B] see [that]? [It|x] broke, [the kettle|x].
B: [I] saw [it|y]. [Sir|@A], [it|y] is [the kettle].
C: Hmm.
A: Right.
C: Sorry.
""")
    page = open_page(dialogue)
    assert texts(page, ".entities .name") == ["Declan (B)", "A", "C", "the kettle", "the kettle"]
    assert texts(page, ".entities .since") == ["turn 1", "turn 2"]
    page.locator(".entity").nth(2).click()
    assert texts(page, ".context") == ["Hmm.", "Sorry."]
    page.keyboard.press("n")
    page.reload()
    assert texts(page, ".position") == ["2 of 2"]


def test_a_doubtful_link_looks_doubtful(open_page, meeting):
    def look(score):
        entities = tuple(
            replace(entity, mentions=tuple(replace(m, score=score) for m in entity.mentions))
            for entity in meeting.entities
        )
        bridges = tuple(replace(bridge, score=score) for bridge in meeting.bridges)
        page = open_page(replace(meeting, entities=entities, bridges=bridges))
        borders = [
            style(element, "borderStyle")
            for element in (
                mention(page, "a van"),
                mention(page, "it"),
                page.locator(".link").first,
            )
        ]
        return texts(page, ".link")[0], borders

    assert look(0.9) == ("the engine is related to a van 90% sure", ["none", "none", "dashed"])
    assert look(0.3) == (
        "the engine may be related to a van 30% sure",
        ["none", "dashed", "dotted"],
    )


def test_no_conversations_is_still_a_page(open_page):
    assert texts(open_page(), "main p") == ["No conversations."]


def test_a_notebook_gets_the_same_page_in_a_frame_of_its_own(open_page, meeting):
    view = show(annotated_doc(spacy.blank("en"), meeting))
    page = open_page(html=f'<meta charset="utf-8">{view._repr_html_()}')
    frame = page.frame_locator("iframe")
    frame.locator(".turn").last.wait_for()
    mention(frame, "it").click()
    assert texts(frame, ".mention.lit") == ["a van", "it"]
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None
    assert "it [a van]" in repr(view)


def test_conversations_are_read_one_at_a_time(meeting):
    dialogues = iter([meeting] * 3)
    pieces = render_html(dialogues)
    next(piece for piece in pieces if "<section" in piece)
    assert len(list(dialogues)) == 2
