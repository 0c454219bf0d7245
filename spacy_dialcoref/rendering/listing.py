"""The page's list of speakers and entities, under its search box."""

from collections import Counter

from ..dialogue import Dialogue, Entity
from .colours import assign_colours, is_chain
from .tags import Html, element
from .wording import LONGEST_NAME, full_mentions, one_line, when

# The browser lays out only the blocks in sight. finder.css has their height.
_BLOCK_ROWS = 40
_SEARCH = Html(
    '<input class="search" type="search" placeholder="Find a name or words" '
    'aria-label="Find a name or words" autocomplete="off" spellcheck="false">'
    '<button class="browse" type="button" aria-expanded="false">List</button>'
    '<div class="results" tabindex="-1" hidden><h2 aria-live="polite"></h2><ol></ol></div>'
)


def unmentioned_speakers(dialogue: Dialogue) -> dict[str | None, str]:
    """The speakers who are no entity, each with what the page knows them by."""
    mentioned = {entity.participant for entity in dialogue.entities if entity.referring}
    return {
        speaker: f"speaker{number}"
        for number, speaker in enumerate(dialogue.speakers)
        if speaker not in mentioned
    }


def render_finder(dialogue: Dialogue, names: dict[str, str]) -> Html:
    speaker_colours, colours = assign_colours(dialogue)
    # Ids are the user's text, so the page knows an entity by its position.
    numbers = {entity.id: number for number, entity in enumerate(dialogue.entities)}
    listed = [entity for entity in dialogue.entities if _is_listed(dialogue, entity)]
    namesakes = Counter(names[entity.id].lower() for entity in listed)

    speakers: list[Html] = []
    chains: list[Html] = []
    singles: list[Html] = []
    for entity in sorted(listed, key=lambda entity: -len(entity.mentions)):
        name, first = names[entity.id], dialogue.turn_of(entity.mentions[0].start)
        row = _row(
            name,
            numbers[entity.id],
            colours.get(entity.id),
            mentions=len(entity.mentions),
            since=when(dialogue, first) if namesakes[name.lower()] > 1 else None,
            members=" ".join(str(numbers[id_]) for id_ in entity.members if id_ in numbers),
        )
        if entity.participant is not None:
            speakers.append(row)
        else:
            (chains if is_chain(entity) else singles).append(row)
    unmentioned = unmentioned_speakers(dialogue)
    speakers += [
        _row(one_line(speaker, LONGEST_NAME), unmentioned[speaker], colour, mentions=0)
        for speaker, colour in speaker_colours.items()
        if speaker in unmentioned
    ]

    lists = [
        element("div", element("h2", title), *_blocks(rows))
        for title, rows in (("Speakers", speakers), ("Entities", chains))
        if rows
    ]
    if singles:
        summary = element("summary", f"Mentioned once ({len(singles):,})", tabindex=-1)
        lists.append(element("details", summary, *_blocks(singles)))
    lists = lists or [element("h2", "No entities")]
    entities = element("div", *lists, class_="entities", tabindex=-1)
    return element("nav", _SEARCH, entities, class_="finder card", aria_label="Entities")


def _blocks(rows: list[Html]) -> list[Html]:
    starts = range(0, len(rows), _BLOCK_ROWS)
    return [element("ul", *rows[start : start + _BLOCK_ROWS]) for start in starts]


def _is_listed(dialogue: Dialogue, entity: Entity) -> bool:
    """An entity that is only ever "that" or "it" gives a reader nothing to look for."""
    known = entity.participant is not None or bool(entity.members)
    return entity.referring and (known or any(full_mentions(dialogue, entity)))


def _row(
    name: str,
    key: int | str,
    colour: int | None,
    *,
    mentions: int,
    since: str | None = None,
    members: str = "",
) -> Html:
    button = element(
        "button",
        element("span", name, class_="name"),
        "" if since is None else element("span", since, class_="since"),
        element("span", str(mentions), class_="count"),
        type="button",
        class_="entity single" if colour is None else f"entity c{colour}",
        tabindex=-1,
        title=name,
        data_entity=key,
        data_members=members or None,
    )
    return element("li", button)
