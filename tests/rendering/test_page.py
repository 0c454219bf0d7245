"""The page, in headless Chromium."""

import shutil

import pytest
import spacy

from spacy_dialcoref import Dialogue, Entity, Mention, Turn, show
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.rendering import render_html
from spacy_dialcoref.training.markup import parse_markup


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open a page from a file. The test fails if the page logs an error or loads anything."""
    page, file, events = browser.new_page(), tmp_path / "page.html", []
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: events.append(request.url))

    def open_page(*dialogues, html=None):
        file.write_text(html or "".join(render_html(dialogues)), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert events == [file.as_uri()]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def mention(page, text):
    return page.locator(".mention").nth(texts(page, ".mention").index(text))


def test_a_click_lights_the_chain_and_shows_its_confidences(open_page, meeting):
    page = open_page(meeting)
    assert texts(page, ".lit") == []
    mention(page, "it").click()
    assert texts(page, ".mention.lit") == ["a van", "it"]
    assert texts(page, ".target") == ["the engine"]
    assert texts(page, ".detail .score") == ["87%", "87%"]
    assert texts(page, ".detail .place") == ["Mara 0:00", "Mara 2:10"]
    lit = mention(page, "a van").evaluate("e => getComputedStyle(e).backgroundColor")
    mention(page, "it").click()
    assert texts(page, ".lit") == []
    assert mention(page, "a van").evaluate("e => getComputedStyle(e).backgroundColor") != lit


def test_the_innermost_mention_takes_the_click(open_page, meeting):
    page = open_page(meeting)
    mention(page, "my").click()
    assert texts(page, ".mention.lit") == ["I", "my", "I"]


def test_links_and_members_can_be_seen(open_page, meeting):
    page = open_page(meeting)
    assert texts(page, ".transcript .link") == [
        "the engine is related to a van 60%",
        "That points at “We moved the launch.”",
    ]
    for kind in ("deixis", "bridging"):
        page.locator(f".arcs .{kind} .curve").wait_for(state="visible")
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

    assert press("Tab", "Tab") == (["I"], [])
    assert press("ArrowRight", "Enter") == (["a van"], ["a van", "it"])
    assert press("n") == (["it"], ["a van", "it"])
    assert press("ArrowDown", "Escape") == (["That"], [])
    assert press("Tab", "Enter") == (["Mara3"], ["I", "my", "I"])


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


def test_a_long_meeting_and_another_conversation_stay_apart(open_page, meeting):
    turns = "Mara: [I] like [the van|v].\nInes: [Its|v] [door|>v] is stuck.\n" * 500
    page = open_page(*parse_markup(f"# id = long\n{turns}"), meeting)
    page.locator(".turn").nth(998).locator(".mention").first.click()
    assert texts(page, ".mention.lit") == ["I"] * 500
    page.keyboard.press("n")
    assert page.evaluate("scrollY") < 500
    page.select_option(".jump", "launch")
    assert page.locator("h1").last.bounding_box()["y"] < page.viewport_size["height"]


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
