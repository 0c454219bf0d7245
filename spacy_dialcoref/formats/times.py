"""The times that transcripts give, as seconds."""

from __future__ import annotations

import math
import re
from datetime import datetime, timezone

CLOCK = r"-?\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
STAMP = rf"(?:{_DATE}(?:T|,?\s))?{CLOCK}(?:\s?[AaPp]\.?[Mm]\b\.?)?(?:Z|\sUTC|[+-]\d\d:?00)?"

_PARTS = re.compile(
    rf"(?:(?P<date>{_DATE})(?:T|,?\s))?(?P<clock>{CLOCK})"
    r"\s?(?:(?P<half>[AP])\.?M\.?)?\s?(?:Z|UTC|(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d)?)?",
    re.IGNORECASE,
)


def seconds(value: object) -> float | None:
    """Read a number, `MM:SS`, `HH:MM:SS.mmm` or a date and time; None if it is none of them.

    A date that starts with its year gives seconds since 1970, in UTC unless it names a zone. Any
    other date (is 01/02/2025 in January?) is left aside, which gives seconds since midnight.
    """
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, str) and ":" in value:
        return _from_stamp(value.strip())
    try:
        number = float(value.replace(",", ".").rstrip("s") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _from_stamp(stamp: str) -> float | None:
    match = _PARTS.fullmatch(stamp)
    if not match:
        return None
    whole, _, fraction = match["clock"].lstrip("-").replace(",", ".").partition(".")
    fields = [int(field) for field in whole.split(":")]
    if len(fields) == 2:
        fields = [*fields, 0] if match["date"] or match["half"] else [0, *fields]
    hours, minutes, rest = fields
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"].upper() == "P")
    total = hours * 3600 + minutes * 60 + rest + float(f"0.{fraction}0")
    year, month, day = re.split(r"[-/.]", match["date"] or "--")
    if len(year) == 4:
        try:
            total += datetime(int(year), int(month), int(day), tzinfo=timezone.utc).timestamp()
        except ValueError:
            return None
        if zone := match["zone"]:
            offset = int(zone[1:]) * 3600 + int(match["zone_minutes"] or 0) * 60
            total += offset if zone[0] == "-" else -offset
    return round(-total if match["clock"][0] == "-" else total, 6)
