"""The times that transcripts give, as seconds."""

import math
import re
from datetime import datetime

FRAMES = r"\d\d[:;]\d\d[:;]\d\d[:;]\d\d"
CLOCK = rf"(?:{FRAMES}|-?\d{{1,4}}:\d{{1,2}}(?::\d{{1,2}})?(?:[.,]\d{{1,9}})?)"
SPELLED = r"(?=\d)(?:\d+ hours? ?)?(?:\d+ minutes? ?)?(?:\d+ seconds?)?(?<=[a-z])"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?i:(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?)"
DATE = (
    r"(?:[A-Z][a-z]{2,5}day,?\ |[A-Z][a-z]{2},\ )?(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
    rf"|(?:\d\d?[ -]{_MONTH}[ -]|{_MONTH}\ \d\d?,?\ )\d\d(?:\d\d)?)"
)
_BETWEEN = r"(?:T|,?\s(?:at\s)?)"
_HALF = r"[AaPp]\.?\s?[Mm]\b\.?"
STAMP = rf"(?:{DATE}{_BETWEEN})?{CLOCK}(?:\s?{_HALF})?(?:Z|\sUTC|\s?[+-]\d\d:?00)?"

_PARTS = re.compile(
    rf"(?:(?P<date>{DATE}){_BETWEEN})?(?P<clock>{CLOCK})\s?(?P<half>{_HALF})?"
    r"\s?(?:Z|UTC|(?P<zone>[+-]\d\d(?::?\d\d)?))?",
    re.IGNORECASE,
)
# "1 minute 5 seconds", "PT1M5S" or "65.0s".
_UNITS = ("h(?:ours?)?", "m(?:inutes?)?", "s(?:econds?)?")
_DURATION = re.compile("(?i)(?:PT)?" + "".join(rf"(?:([\d.]+){unit})?" for unit in _UNITS))


def seconds(value: object) -> float | None:
    """Read a number, `MM:SS`, `HH:MM:SS.mmm` or a date and time; None if it is none of them.

    With a date this is seconds since 1970, in UTC unless a zone is named. An ambiguous date is
    left aside, which gives seconds since midnight.
    """
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        if isinstance(value, str) and (":" in value or ";" in value):
            return _from_stamp(match) if (match := _PARTS.fullmatch(value.strip())) else None
        if isinstance(value, str):
            value = "".join(value.split()).replace(",", "" if "." in value else ".")
            if value[-1:].isalpha() and (match := _DURATION.fullmatch(value)):
                parts = zip(match.groups("0"), (3600, 60, 1), strict=True)
                value = sum(float(part) * unit for part, unit in parts)
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def has_ambiguous_date(value: object) -> bool:
    """Whether the date is like 01/02/2025, which may be in January or in February."""
    match = _PARTS.fullmatch(value.strip()) if isinstance(value, str) else None
    return bool(match and match["date"] and not _year_month_day(match["date"]))


def _year_month_day(date: str) -> tuple[int, int, int] | None:
    numbers = re.findall(r"\d+", date)
    if len(numbers) == 2:
        month = next((n for n, name in enumerate(_MONTHS, 1) if name in date.lower()), 0)
        return int(numbers[1]) + 2000 * (len(numbers[1]) == 2), month, int(numbers[0])
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return first, second, third
    return (third, second, first) if "." in date and len(numbers[2]) == 4 else None


def _from_stamp(match: re.Match[str]) -> float:
    whole, _, fraction = match["clock"].lstrip("-").replace(",", ".").partition(".")
    fields = [int(field) for field in re.split("[:;]", whole)[:3]]
    if len(fields) == 2:
        fields = [*fields, 0] if match["date"] or match["half"] else [0, *fields]
    hours, minutes, rest = fields
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"][0].upper() == "P")
    total = hours * 3600 + minutes * 60 + rest + float(f"0.{fraction}0")
    if match["date"] and (date := _year_month_day(match["date"])):
        midnight = "{:04}-{:02}-{:02}T00:00".format(*date) + (match["zone"] or "Z")
        total += datetime.fromisoformat(midnight).timestamp()
    return round(-total if match["clock"][0] == "-" else total, 6)
