"""Finding things and keeping one's place, on a page of several conversations, at both widths."""

import pytest

from spacy_dialcoref.rendering import render_html
from spacy_dialcoref.training.markup import parse_markup

CALL = "# id = call\nAgent: [I] sent [a kettle|k].\nCustomer: [It|k] leaks.\n"
LONG = (
    "# id = meeting\nA: [We] hired [a van|van] from [the Café Zoë|cafe].\n"
    + "".join(
        f"B: On day {day} [it|van] was late.\nA: Was [part {day}|>van] on [list {day}|l{day}]?\n"
        f"C: Yes, [it|l{day}] says so.\n"
        for day in range(2, 21)
    )
    + "B: [The old lorry|van] has a noise in [the ring|>van].\n"
    + "A: The client moved the launch to nine. {s1}\nB: [That|^s1] worries [me].\n"
)
FIRST_IN_SIGHT = """() => [...document.querySelectorAll('.open .turn')]
    .findIndex((turn) => turn.getBoundingClientRect().top > 120)"""
# On the screen, and with nothing over it.
IN_SIGHT = """(element) => {
    const [box] = element.getClientRects();
    const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return element.contains(top ?? null);
}"""


@pytest.fixture(scope="module")
def html():
    [short] = parse_markup(LONG.partition("B: On day 12")[0])
    return "".join(render_html([short, *parse_markup(CALL), *parse_markup(LONG)]))


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def page(request, open_page, html):
    return open_page(html=html, address="conversation=3", width=request.param)


def texts(page, selector):
    return page.locator(f".open {selector}").all_text_contents()


def word(page, text, number=0):
    places = [at for at, own in enumerate(texts(page, ".mention")) if own == text]
    return page.locator(".open .mention").nth(places[number])


def in_sight(page, selector):
    return page.locator(f".open {selector}").first.evaluate(IN_SIGHT)


def scroll_to_turn(page, index):
    page.locator(".open .turn").nth(index).evaluate("e => e.scrollIntoView()")
    return page.evaluate(FIRST_IN_SIGHT)


def test_a_few_letters_of_any_mention_find_an_entity(page):
    scroll_to_turn(page, 30)
    assert in_sight(page, ".search")
    search = page.locator(".open .search")
    for query, names in {"CAFE zo": ["the Café Zoë"], "xyz": [], "lorr": ["a van"]}.items():
        search.fill(query)
        assert texts(page, ".results .name") == names
    assert texts(page, ".results .wording") == ["“The old lorry”"]
    page.click(".open .results .entity")
    assert texts(page, ".current") == ["The old lorry"]
    assert in_sight(page, ".current")


def test_the_best_match_is_first_and_the_rest_can_be_reached(page):
    page.fill(".open .search", "ring")
    assert texts(page, ".results .name")[0] == "the ring"
    page.fill(".open .search", "t")
    assert texts(page, ".results h2") == ["43 found"]
    page.click(".open .results .more")
    assert len(texts(page, ".results button")) == 43


def test_reloading_going_back_and_sending_the_address_keep_the_state(page, browser):
    def state(page):
        theme = page.get_attribute("html", "data-theme")
        return page.input_value(".jump"), texts(page, ".position"), theme

    word(page, "it", 16).click()
    page.click(".theme")
    expected, place = ("3. meeting (61 turns)", ["10 of 21"], "dark"), page.evaluate(FIRST_IN_SIGHT)
    page.reload()
    assert (state(page), page.evaluate(FIRST_IN_SIGHT)) == (expected, place)

    other = browser.new_page(viewport={"width": 360, "height": 480})
    other.goto(page.url)
    assert state(other) == expected
    assert in_sight(other, ".current")
    other.close()

    word(page, "That").click()
    page.select_option(".jump", index=1)
    page.go_back()
    assert texts(page, ".current") == ["That"]
    page.go_back()
    assert state(page) == expected
    page.go_back()
    assert texts(page, ".lit") == []
    assert page.get_attribute("html", "data-theme") == "dark"


def test_the_menu_follows_and_tells_namesakes_apart(page):
    place = scroll_to_turn(page, 30)
    page.wait_for_function("() => location.hash.includes('turn=')")
    page.reload()
    assert page.evaluate(FIRST_IN_SIGHT) == place
    options = ["1. meeting (31 turns)", "2. call (2 turns)", "3. meeting (61 turns)"]
    assert page.locator("option").all_text_contents() == options
    assert page.input_value(".jump") == options[2]
    page.select_option(".jump", index=0)
    assert page.locator(".turn:visible").count() == 31


def test_switching_keeps_the_place_and_tab_stays_in_it(page):
    place = scroll_to_turn(page, 30)
    page.focus(".jump")
    page.keyboard.press("ArrowUp")
    assert texts(page, "h1") == ["call"]
    page.keyboard.press("ArrowDown")
    for _ in range(3):
        page.keyboard.press("Tab")
        assert in_sight(page, ":focus")
        assert page.evaluate(FIRST_IN_SIGHT) == place
        if texts(page, ".mention:focus"):
            return
    pytest.fail("Tab did not reach the transcript")


def test_the_card_closes_by_its_button_and_on_a_switch(page):
    word(page, "a van").click()
    assert page.locator(".detail:visible").count() == 1
    page.click(".open .close")
    assert page.locator(".detail:visible, .lit").count() == 0
    word(page, "a van").click()
    page.select_option(".jump", index=1)
    assert page.locator(".detail:visible, .lit").count() == 0


def test_a_row_stays_put_and_a_double_click_selects_it(page):
    if page.is_visible(".open .browse"):
        page.click(".open .browse")
    row = page.locator(".open .entity", has_text="list 20")
    row.scroll_into_view_if_needed()
    before = row.bounding_box()
    row.dblclick()
    assert texts(page, ".current") == ["list 20"]
    assert in_sight(page, ".current")
    if page.is_visible(".open .browse"):
        page.click(".open .browse")
    assert row.bounding_box() == before


def test_a_new_selections_answer_is_in_view_after_the_card_was_scrolled(page):
    word(page, "a van").click()
    page.locator(".open .detail .more").first.click()
    body = page.locator(".open .body")
    assert body.evaluate("e => { e.scrollTop = 1e4; return e.scrollTop; }") > 0
    word(page, "it").dispatch_event("click")
    assert in_sight(page, ".detail [aria-current]")
    body.evaluate("e => e.scrollTop = 1e4")
    word(page, "part 2").dispatch_event("click")
    assert in_sight(page, ".answer")


def test_a_chain_is_stepped_through_by_buttons_and_keys(page):
    word(page, "it", 12).click()
    button = page.locator(".open .stepper button", has_text="Next")
    before = button.bounding_box()
    button.dblclick()
    assert button.bounding_box() == before
    assert texts(page, ".position") == ["10 of 21"]
    assert texts(page, ".detail [aria-current] .context") == ["On day 10 it was late."]
    assert texts(page, ".detail [aria-current] .place") == ["B · turn 26"]
    assert in_sight(page, ".current")
    page.click(".brand")
    page.keyboard.press("n")
    assert texts(page, ".position") == ["11 of 21"]
    page.click(".open .stepper button:has-text('Previous')")
    assert texts(page, ".position") == ["10 of 21"]


def test_a_link_in_the_card_leads_to_its_other_end(page):
    word(page, "a van").click()
    page.locator(".open .detail .more").last.click()
    page.locator(".open .detail .link", has_text="the ring is related to a van").click()
    assert texts(page, ".detail h2") == texts(page, ".current") == ["the ring"]
    assert in_sight(page, ".current")
    page.click(".open .answer")
    assert texts(page, ".detail h2") == ["a van"]


def test_the_sentence_that_is_pointed_at_comes_first(page):
    word(page, "That").click()
    assert texts(page, ".body > :first-child q") == ["The client moved the launch to nine."]
    assert in_sight(page, ".answer q")
    assert texts(page, ".body > :not(.answer)") == []


def test_arcs_are_drawn_only_for_the_selection(page):
    assert page.locator(".arcs *").count() == 0
    word(page, "That").click()
    assert page.locator(".arcs g").count() == page.locator(".arcs .deixis:visible").count() == 1
    word(page, "a van").click()
    assert page.locator(".arcs .bridging:visible").count() == 4
    page.keyboard.press("Escape")
    assert page.locator(".arcs *").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_chain_is_lit_wherever_the_reader_scrolls(open_page):
    page = open_page(*parse_markup("# id = long\n" + "A: [I] do.\nB: Yes.\n" * 100))
    word(page, "I").click()
    last = word(page, "I", -1)
    last.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert "lit" in last.get_attribute("class").split()


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    settle(page)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


@pytest.mark.parametrize("sizes", [[(360, 720), (720, 360)], [(1280, 720), (390, 720)]])
def test_another_width_keeps_the_place_and_the_selection_in_sight(open_page, sizes):
    said = "and so on, " * 20
    lines = (f"A: {said}[{'the thermostat' if n == 60 else 'a dial'}].\n" for n in range(120))
    [dialogue] = parse_markup("# id = wordy\n" + "".join(lines))
    (width, height), other = sizes
    page = open_page(dialogue, width=width, height=height)
    page.fill(".search", "thermostat")
    page.keyboard.press("Enter")
    scrolled = page.evaluate("scrollY")
    resize(page, *other)
    assert in_sight(page, ".current")
    resize(page, width, height)
    assert page.evaluate("scrollY") == pytest.approx(scrolled, abs=1)

    page.keyboard.press("Escape")
    place = scroll_to_turn(page, 30)
    settle(page)
    resize(page, *other)
    assert abs(page.evaluate(FIRST_IN_SIGHT) - place) <= 1


@pytest.mark.parametrize("by_keys", [False, True])
def test_the_keys_work_after_the_menu(page, by_keys):
    page.focus(".jump")
    if by_keys:
        page.keyboard.press("Home")
    else:
        page.select_option(".jump", index=0)
    for key, test in (("PageDown", "scrollY > 400"), ("PageUp", "scrollY < 100")):
        page.keyboard.press(key)
        page.wait_for_function(f"() => {test}")
    assert page.input_value(".jump") == "1. meeting (31 turns)"
    page.keyboard.press("/")
    assert page.locator(".open .search:focus").count() == 1


@pytest.mark.parametrize("reloading", [False, True])
def test_a_conversation_is_found_as_it_was_left(page, reloading):
    word(page, "it", 12).click()
    page.keyboard.press("n")
    place = page.evaluate(FIRST_IN_SIGHT)
    page.select_option(".jump", index=1)
    if reloading:
        page.reload()
    page.select_option(".jump", index=2)
    assert (texts(page, ".position"), page.evaluate(FIRST_IN_SIGHT)) == (["9 of 21"], place)
    assert in_sight(page, ".current")


def test_words_that_are_no_entity_are_found_in_the_transcript(page):
    page.fill(".open .search", "moved launches")
    assert texts(page, ".results .context") == ["The client moved the launch to nine."]
    page.keyboard.press("Enter")
    assert page.locator(".open .text", has_text="launch").evaluate(IN_SIGHT)
    found = "[...CSS.highlights.get('found') ?? []].map(String).sort()"
    assert page.evaluate(found) == ["launch", "moved"]
    word(page, "That").click()
    assert page.evaluate(found) == []


@pytest.mark.parametrize("key", ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"])
def test_an_arrow_starts_from_what_is_in_sight(page, key):
    place = scroll_to_turn(page, 30)
    page.keyboard.press(key)
    before = page.get_attribute(".mention:focus", "data-span")
    assert in_sight(page, ":focus") and page.evaluate(FIRST_IN_SIGHT) == place
    page.keyboard.press(key)
    assert page.get_attribute(".mention:focus", "data-span") != before


def test_the_help_and_the_legend_are_there_at_any_width(page):
    if page.is_visible(".ask"):
        page.click(".ask")
    assert page.locator(".legend:visible").count() == page.locator(".keys:visible").count() == 1


def test_wrapping_round_is_announced(page):
    word(page, "The old lorry").click()
    seen = []
    for key in "nnpp":
        page.keyboard.press(key)
        seen += zip(texts(page, ".position"), texts(page, ".notice"), strict=True)
    assert seen == [
        ("1 of 21", "Wrapped round to the first"),
        ("2 of 21", ""),
        ("1 of 21", ""),
        ("21 of 21", "Wrapped round to the last"),
    ]
    assert in_sight(page, ".notice")


def test_an_opened_list_of_mentions_stays_open_and_still(page):
    word(page, "a van").click()
    page.locator(".open .detail .more").first.click()
    rows = page.locator(".open .detail .occurrence")
    rows.nth(14).scroll_into_view_if_needed()
    before = rows.nth(14).bounding_box()
    rows.nth(14).click()
    assert (texts(page, ".position"), rows.count()) == (["15 of 21"], 21)
    assert rows.nth(14).bounding_box() == pytest.approx(before, abs=1)
