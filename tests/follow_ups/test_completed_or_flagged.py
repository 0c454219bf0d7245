"""What any well-trained head should do. The chats are invented, and no training data holds them."""

import pytest
import spacy

from spacy_dialcoref import LiveConversation, follow_up

KESTREL = (
    "How much is a Kestrel 500 oil change? / An oil change for the Kestrel 500 costs $60. / "
    "What about an inspection?"
)
SPANIEL = (
    "my spaniel just swallowed 3 socks and the clinic is closed / "
    "Fabric can block the gut. Call an emergency vet line. / ok - they coughed up 2 of the socks"
)
RICE = "What is the shelf life of brown rice? / Six months. / What about white rice?"
WARRANTY = (
    "How long is the warranty? / "
    "It lasts two years. Would you like to know more about accidental damage cover? / yes"
)
DEPENDENT = {
    RICE: "What is the shelf life of white rice?",
    KESTREL: "the Kestrel 500",
    WARRANTY: "accidental damage cover",
    "How do I reverse a linked list? / Walk the list and flip each pointer as you go. / "
    "do via recursion": "list",
    SPANIEL: "my spaniel coughed",
    "Who won the county cup in 2014? / Tarnby Rovers won the county cup in 2014. / "
    "Where was it played?": "the county cup in 2014",
}
JACKET = (
    "I want to buy a rain jacket / We have several rain jackets in stock. Which size do you wear?"
)


def turns_of(chat):
    return [("assistant" if at % 2 else "user", text) for at, text in enumerate(chat.split(" / "))]


def live_of(nlp, turns):
    live = LiveConversation(nlp)
    for turn in turns:
        live.add(*turn)
    return live


@pytest.fixture(params=["whole", "live"])
def ask(request, small):
    if request.param == "whole":
        return lambda chat: follow_up(small, turns_of(chat))
    return lambda chat: live_of(small, turns_of(chat)).follow_up()


@pytest.mark.parametrize("chat", DEPENDENT, ids=lambda chat: chat.split(" / ")[-1])
def test_a_follow_up_is_completed_or_left_and_flagged(ask, chat):
    result = ask(chat)
    assert DEPENDENT[chat] in result.text if result.edits else result.unresolved


@pytest.mark.parametrize(
    "question", ["What are the opening hours?", "Who painted the Mona Lisa?", "Thanks, bye!"]
)
def test_a_complete_turn_is_unchanged_and_unflagged(ask, question):
    result = ask(f"{JACKET} / {question}")
    assert (result.text, result.unresolved) == (question, ())


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (RICE, DEPENDENT[RICE]),
        ("Is the museum open on Monday? / No. / And on Tuesday?", "Is the museum open on Tuesday?"),
        (WARRANTY, 'yes ("Would you like to know more about accidental damage cover?")'),
    ],
)
def test_a_question_that_was_left_out_is_put_back(ask, chat, expected):
    result = ask(chat)
    assert (result.text, result.unresolved) == (expected, ())


@pytest.mark.parametrize(
    "chat", [KESTREL, "My parcel is late. / Sorry. Shall I cancel it? / yes please"]
)
def test_a_fragment_stays_flagged_until_it_has_its_question(ask, chat):
    assert ask(chat).unresolved


@pytest.mark.parametrize("question", ["Is the fifth one cheap?", "How big is the third one?"])
def test_an_item_past_the_end_of_a_list_is_flagged_and_not_guessed(ask, question):
    result = ask(f"Name two kettles. / 1. **Alto**: small. 2. **Brio**: tall. / {question}")
    assert result.text == question and result.unresolved


def test_a_long_chat_keeps_its_turn_numbers_and_its_results_once_restored(small):
    filler = [("user", "Who was Chopin?"), ("assistant", "Chopin wrote piano music. " * 10)] * 12
    turns = [*filler, *turns_of("What is shingles? / Shingles hurts. / Is it catching?")]
    live = live_of(small, turns)
    for result in follow_up(small, turns), live.follow_up(), live.follow_up(history=26):
        assert result.text == "Is shingles catching?"
        assert [edit.turn for edit in result.edits] == [26]
    restored = LiveConversation.from_bytes(small, live.to_bytes())
    assert restored.follow_up(history=26) == live.follow_up(history=26)


def test_a_hosted_pipeline_uses_its_head():
    host = spacy.blank("en")
    host.add_pipe("dialcoref", config={"preset": "small"})
    assert follow_up(host, turns_of(RICE)).text == DEPENDENT[RICE]
