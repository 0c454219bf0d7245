import shutil
from dataclasses import replace

import pytest

from spacy_dialcoref import Bridge, Candidate, Dialogue, Entity, Mention, Turn
from spacy_dialcoref.rendering import render_html
from spacy_dialcoref.training.markup import parse_markup

MEETING = """
# id = launch
Mara: [I] rented [a van|van] for [[my] sister|sis].
Ines: Is [the engine|>van] loud?
Mara: [It|-] depends. [I]'m told [it|van] is new.
  [We|=@Mara+sis] moved the launch. {s1}
Ines: [That|^s1] helps.
"""


@pytest.fixture(scope="session")
def meeting():
    [dialogue] = parse_markup(MEETING)
    return replace(
        dialogue,
        turns=tuple(replace(t, start=65.0 * index) for index, t in enumerate(dialogue.turns)),
        entities=tuple(
            replace(entity, mentions=tuple(replace(m, score=0.87) for m in entity.mentions))
            for entity in dialogue.entities
        ),
        bridges=tuple(replace(bridge, score=0.6) for bridge in dialogue.bridges),
    )


@pytest.fixture(scope="session")
def unsure():
    """A doubtful "It", an unlinked "it" with candidates, and a "them" with none."""
    [dialogue] = parse_markup("""
# id = kitchen
Mara: [I] put [the kettle|k] by [the sink].
Ines: [It|k]'s wet, and [it] leaks. [You|@Mara] saw [them].
""")
    kettle, sink = (2, 4), (5, 7)
    details = {
        "I": (0.3, ()),
        "It": (0.55, (Candidate(*kettle, 0.55), Candidate(*sink, 0.4))),
        "it": (0.61, (Candidate(*sink, 0.3), Candidate(*kettle, 0.09))),
    }

    def scored(mention):
        score, candidates = details.get(dialogue.text_of(mention), (0.9, ()))
        return replace(mention, score=score, candidates=candidates)

    entities = (replace(e, mentions=tuple(map(scored, e.mentions))) for e in dialogue.entities)
    return replace(dialogue, entities=tuple(entities))


@pytest.fixture(scope="session")
def filled_with():
    """A dialogue with the same text in every field that a user can fill."""

    def build(text):
        turn = Turn(text, text, tokens=((0, len(text)),))
        first, second, third = (Mention(start, start + 1) for start in range(3))
        entities = (
            Entity(text, (first, second), name=f"a {text}", participant=text),
            Entity("other", (third,), members=(text,)),
        )
        return Dialogue(text, (turn,) * 3, entities, bridges=(Bridge(third, first, text),))

    return build


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def tab(browser):
    """One for all of a module's tests: a new one takes longer than most of them."""
    page = browser.new_page()
    page.set_default_timeout(20_000)
    yield page
    page.close()


@pytest.fixture
def open_page(tab, tmp_path):
    """Open a page from a file. The test fails if the page logs an error or loads anything."""
    files, events = [], []
    listeners = {
        "pageerror": lambda error: events.append(error.message),
        "console": lambda message: events.append(message.text),
        "request": lambda request: events.append(request.url.partition("#")[0]),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)

    def open_page(*dialogues, html=None, address="", width=1280, height=720):
        file = tmp_path / f"{len(files)}.html"
        file.write_text(html or "".join(render_html(dialogues)), encoding="utf-8")
        files.append(file.as_uri())
        tab.set_viewport_size({"width": width, "height": height})
        tab.emulate_media(color_scheme="light")
        tab.goto(f"{file.as_uri()}#{address}")
        return tab

    yield open_page
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert set(events) == set(files)
