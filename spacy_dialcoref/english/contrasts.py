"""Modifiers that tell two things of a kind apart: "the left knee" is not "the right knee"."""

from collections.abc import Sequence

# One thing has one value on each scale. It can be both old and new, or both big and small.
_SCALES = (
    "left right",
    "upper lower",
    "top bottom",
    "front back/rear",
    "inner outer",
    "first/1st second/2nd third/3rd fourth/4th fifth/5th",
    "north/northern south/southern east/eastern west/western",
    "older/elder younger",
    "minimum/min maximum/max",
    "red green blue yellow black white",
)
_VALUES = {
    word: (scale, value)
    for scale in _SCALES
    for value in scale.split()
    for word in value.split("/")
}
# In a longer phrase, the last word is seldom the one that is modified.
_LONGEST = 5

# By a noun and a scale, the value that a phrase gives it.
Contrasts = dict[tuple[str, str], str]


def contrasts_of(words: Sequence[str]) -> Contrasts:
    """words: a phrase's, in lower case. A number after its noun counts too: "room 12"."""
    if not 1 < len(words) <= _LONGEST:
        return {}
    *modifiers, last = words
    if last.isdigit() and modifiers[-1].isalpha():
        return {(modifiers[-1], "number"): last.lstrip("0")}
    values = [_VALUES[word] for word in modifiers if word in _VALUES]
    # "The black and white cat" has no one value.
    return {(last, scale): value for scale, value in values} if len(values) == 1 else {}


def are_opposed(one: Contrasts, other: Contrasts) -> bool:
    return any(other.get(key, value) != value for key, value in one.items())
