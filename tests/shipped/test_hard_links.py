"""Kinds of link that real talk needs. The examples are invented, and none was trained on."""

import re
from pathlib import Path

import pytest

from spacy_dialcoref import dialogue_doc, read

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def nlp(accurate):
    return accurate


class Answer:
    """A resolved conversation. "it#2" names the second "it" in it."""

    def __init__(self, doc):
        self.doc = doc

    def span(self, phrase):
        words, _, number = phrase.partition("#")
        found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", self.doc.text))
        return self.doc.char_span(*found[int(number or 1) - 1].span())

    def entity(self, phrase):
        entity = self.span(phrase)._.coref_entity
        assert entity is not None, f"{phrase} is no mention"
        return entity

    def same(self, *phrases):
        return len({self.entity(phrase).id for phrase in phrases}) == 1

    def who(self, phrase):
        entity = self.span(phrase)._.coref_entity
        return entity and entity.participant

    def others(self, phrase):
        return " / ".join(span.text for span in self.entity(phrase).mentions)

    def antecedents(self):
        return [span.text for link in self.doc._.deixis for span in link.antecedents]

    def bridges(self):
        return [(link.anaphor.text, link.anchor._.coref_entity.name) for link in self.doc._.bridges]


_CHORES = " / ".join(
    f"{('Jo', 'Ravi')[n % 2]}: The parcel for room {n} is on shelf {n + 3} by the door."
    for n in range(125)
)
CASES = {
    "two owners": (
        "Ann: My flight leaves at six. / Bob: My flight was cancelled. I need to rebook it.",
        lambda a: not a.same("My flight", "My flight#2") and a.same("My flight#2", "it"),
    ),
    "two owners of a person": (
        "Ann: My manager approved the budget. / Bob: My manager refused. She wants a cut.",
        lambda a: not a.same("My manager", "She") and a.same("My manager#2", "She"),
    ),
    "contrasting modifiers": (
        "Doctor: Which side hurts? / Patient: My left knee. / Doctor: So your right knee is fine."
        " / Patient: It seems to be, yes.",
        lambda a: not a.same("My left knee", "your right knee") and a.same("your right knee", "It"),
    ),
    "reported speech": (
        "Ann: I spoke to the landlord. He said, I will not renew the lease. / Bob: Oh no.",
        lambda a: a.same("the landlord", "He", "I#2"),
    ),
    "you as the group": (
        "Ann: I'm away next week, so if you need anything, you should tell me today. / Bob: Okay."
        " / Cara: Will do. / Dev: Fine.",
        lambda a: a.who("you") is None and a.who("you#2") is None,
    ),
    "an introduction": (
        "Doctor: Hello, I'm Dr. Nair. Can you hear me? / Patient: Yes. I'm Tom Baker."
        " I have a cough.",
        lambda a: (a.who("Dr. Nair"), a.who("Tom Baker")) == ("Doctor", "Patient"),
    ),
    "a first name, much later": (
        f"Ravi: Thea Lindqvist starts on Monday. / {_CHORES} / Jo: I will tell Thea.",
        lambda a: a.same("Thea Lindqvist", "Thea#2"),
    ),
    "different medicines": (
        "Doctor: I will give you a stronger antibiotic, and some lozenges. It's also worth taking"
        " painkillers. / Patient: I have tried painkillers, but it didn't help. / Doctor: There are"
        " different types of painkillers. But I think using the antibiotics and the lozenges for a"
        " week should do it.",
        lambda a: "painkillers" not in a.others("the antibiotics"),
    ),
    "different groups": (
        "Doctor: We talked about your diet last time, and we agreed on less salt. / Patient: Yes."
        " / Doctor: Can you start in May? / Patient: Our kitchen should be finished by then.",
        lambda a: not a.same("we", "Our"),
    ),
    "different men": (
        "Ann: Omar backed Felix because he shared his opinions.",
        lambda a: not a.same("he", "his"),
    ),
    "the topic under discussion": (
        "Ana: My proposal adds a retry flag to the uploader. / Bo: I think timeouts already suffice"
        " for this. It seems to add too much complexity.",
        lambda a: re.search("proposal|flag", a.others("It")),
    ),
    "a chain with no name": (
        "Patient: I have like a lump, and a swollen ankle. It's kind of, it's really painful."
        " / Doctor: When did it start?",
        lambda a: re.search("ankle|lump", a.others("it#2")),
    ),
    "an idiom": (
        "Agent: Your parcel ships on Monday. / Customer: That's all, have a good evening!",
        lambda a: not a.antecedents(),
    ),
    "another idiom": (
        "Agent: Your parcel ships on Monday. Anything else? / Customer: No, that's it.",
        lambda a: not a.antecedents(),
    ),
    "deixis to several sentences": (
        "Doctor: Take the tablets twice a day. Drink more water. I will book a scan."
        " Does that sound like a plan?",
        lambda a: len(a.antecedents()) == 3,
    ),
    "siblings": (
        "Patient: The rash was only on my neck. But now it's also on the back."
        " And on the feet as well.",
        lambda a: ("the feet", "the back") not in a.bridges(),
    ),
    "an addressee with no comma": (
        "Ann: Tomas will you bring the ladder to Greta? You are a star.",
        lambda a: a.same("Tomas", "you", "You"),
    ),
    "handles": (
        "Ann: Pavel_Orlov coaches Nina_Strand. Nina_Strand trusts him.",
        lambda a: a.same("Pavel_Orlov", "him"),
    ),
    "a description, then the name": (
        "Ann: Our new treasurer gave a fine speech. Miriam Okafor spoke for an hour without notes.",
        lambda a: a.same("Our new treasurer", "Miriam Okafor"),
    ),
    "a long apposition": (
        "Ann: Solway Insurance, a newly formed affiliate of Bartram Keene Mutual Assurance Group"
        " Inc., wants to double its claims staff.",
        lambda a: a.others("its").startswith("Solway Insurance"),
    ),
    "we as an organisation": (
        "Dana: Here at Spokewise we repair old bicycles, and our mechanics are volunteers.",
        lambda a: a.same("Spokewise", "we", "our"),
    ),
    "you among three": (
        "Judge Amari: I am asking whether the permit lapsed. / Mr. Voss: You are right that it"
        " lapsed. / Judge Amari: When? / Mr. Voss: In May. The county can renew it. / Judge Lindt:"
        " But the county never renewed it. The dates you gave are not in the record. / Mr. Voss:"
        " Respectfully, when you say the record, the clerk's file has them.",
        lambda a: (a.who("you"), a.who("you#2")) == ("Mr. Voss", "Judge Lindt"),
    ),
    "an addressee's prefix": (
        "kip: my tests hang / lola: kip: did you pin the version? / max: lola: can you review my"
        " patch? / kip: lola: yes I did / lola: max: send me your branch",
        lambda a: (a.who("you#2"), a.who("your")) == ("lola", "max"),
    ),
    "the audience": (
        "Rhea: Our guest today is Tomas. Welcome, Tomas. / Tomas: Glad to be here. / Olu: We saved"
        " the best chair for you. / Tomas: Lovely. And for you as well, dear viewer, I wish a good"
        " chair.",
        lambda a: a.who("you#2") is None,
    ),
    "people, not an activity": (
        "kip: the compiler maintainers refused my patch / lola: inlining would fix the slowdown"
        " / kip: I doubt inlining will ever handle closures / lola: because they won't touch the"
        " old backend",
        lambda a: a.same("the compiler maintainers", "they"),
    ),
    "an event, not the nearest noun": (
        "dev: The bank tries to debit me for next week. Either that works, and you keep letting me"
        " use your gym. Or it bounces, and you cancel my pass.",
        lambda a: "it" not in a.others("your gym").split(" / "),
    ),
    "a denied guess": (
        "Ana: Somebody left a dog here. I forget who the owner was. He was very polite."
        " / Bo: Victor? / Ana: No, it wasn't Victor.",
        lambda a: "Victor" not in a.others("He"),
    ),
    "a participant as he": (
        "Marco: And then the oven caught fire, again. / Olu: His hands, everyone. You can't see his"
        " hands, but they are shaking. / Marco: My hands are fine.",
        lambda a: a.who("His") == "Marco",
    ),
    "a pronoun against a bracket": (
        "dev: start a timer, and later stop it(with timer.cancel()) when the page closes",
        lambda a: a.same("a timer", "it"),
    ),
    "a speech tag after two quoted paragraphs": (
        'Ana: Lydia Marsh, a teacher, said: "They need new books to pass the exam.\n\n'
        "\"If they don't get them they'll fail,\" she added.",
        lambda a: a.others("she").startswith("Lydia Marsh"),
    ),
    "a long name": (
        "Ana: Edda Rose Finwick MBE (born July 14, 1975) is a sailor and broadcaster. She is the"
        " chair of Harbourline. Finwick lives in Selby.",
        lambda a: a.others("She").startswith("Edda Rose Finwick"),
    ),
    "deixis to a question": (
        "Customer: When does my warranty run out? I'd love to keep the blender for my parrot's"
        " smoothies. / Agent: Let me check that.",
        lambda a: a.antecedents() == ["When does my warranty run out?"],
    ),
    "deixis past other remarks": (
        "Ana: Last month we moved all billing to a new provider. / Bo: And the invoices came out in"
        " Dutch. / Cy: We are teaching our clients languages. / Bo: Yeah. / Ana: So that was a"
        " major migration.",
        lambda a: a.antecedents() == ["Last month we moved all billing to a new provider."],
    ),
    "siblings as a bridge": (
        "Ana: I packed some apples. I also have some sandwiches. / Bo: Do you sell scarves?"
        " I'd like a woollen hat too.",
        lambda a: not a.bridges(),
    ),
    "a contrast as a bridge": (
        "Ana: Our coastal shops did well this spring. Inland shops did not. / Bo: I had six ovens"
        " running, and now a single oven does the job.",
        lambda a: not a.bridges(),
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_a_hard_link(kind, resolve_pairs):
    turns, is_right = CASES[kind]
    pairs = [tuple(turn.split(": ", 1)) for turn in turns.split(" / ")]
    assert is_right(Answer(resolve_pairs(pairs)))


def test_the_example_meeting_has_no_wrong_bridge(nlp):
    [meeting] = read(EXAMPLES / "meeting.vtt")
    assert set(Answer(nlp(dialogue_doc(nlp, meeting))).bridges()) <= {("the driver", "the van")}


def test_no_pronoun_is_shown_as_a_bridge(nlp, resolve_pairs):
    resolver = nlp.get_pipe("bridging_resolver")
    turns = [("Ana", "I rented a van."), ("Bo", "I heard. Our budget is small. Is the engine old?")]
    with pytest.MonkeyPatch.context() as patch:
        for setting in ("threshold", "least_confidence", "strict_threshold"):
            patch.setitem(resolver.cfg, setting, 0.0)
        assert "Our" in dict(Answer(resolve_pairs(turns)).bridges())
        patch.setitem(resolver.cfg, "strict_threshold", 1e-9)
        shown = dict(Answer(resolve_pairs(turns)).bridges())
    assert "Our" not in shown and "the engine" in shown
