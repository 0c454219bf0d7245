"""The results, for people."""

from collections.abc import Iterator
from typing import Any

from .jobs import KINDS, SUBJECTS


def describe_results(results: dict[str, Any]) -> Iterator[str]:
    machine = results["machine"]
    yield "{device}, {threads} threads, torch {torch}, {precision}\n".format(**machine)
    if "pipeline" in results:
        yield "\n"
        yield from _speed(results)
    if agreement := results.get("agreement"):
        links, same, others = (agreement[key] for key in ("links", "same", "others"))
        share = f" ({same / links:.1%})" if links else ""
        yield f"\nAgreement: {same:,} of float32's {links:,} links{share}, and {others:,} others\n"
    if scaling := results.get("scaling"):
        (short, long), (before, after) = scaling["words"], scaling["seconds"]
        yield (
            f"\nOne meeting: {short:,} words in {before:.1f} s, {long:,} in {after:.1f} s "
            f"({after / before:.1f} times as long), peak {_megabytes(scaling['peak_megabytes'])}\n"
        )
    if chats := results.get("chats"):
        pairs = zip(chats["chats"], chats["peak_megabytes"], strict=True)
        peaks = ", ".join(f"{_megabytes(peak)} after {count:,}" for count, peak in pairs)
        yield f"\nMany chats: peak {peaks}\n"
    if live := results.get("live"):
        yield from _short_calls(live)


def _short_calls(live: dict[str, Any]) -> Iterator[str]:
    (early, late), (before, after) = live["turns"], live["seconds"]
    yield (
        f"\nLive: turn {early:,} takes {before * 1000:.0f} ms, turn {late:,} takes "
        f"{after * 1000:.0f} ms ({after / before:.2f} times as long)\n"
        f"  A turn costs {live['times_whole']:.1f} times its words in a whole meeting\n"
        f"  Restoring the state takes {live['restore_seconds'] * 1000:.0f} ms\n"
        f"\nAfter 20 turns of a chat, against {live['two_turns_seconds'] * 1000:.0f} ms for "
        "nlp(text) on the last two:\n"
    )
    for call, name in (("follow_up", "follow_up"), ("live.standalone()", "standalone")):
        seconds = live[f"{name}_seconds"]
        times = seconds / live["two_turns_seconds"]
        yield f"  {call} takes {seconds * 1000:.0f} ms ({times:.1f} times as long)\n"


def _speed(results: dict[str, Any]) -> Iterator[str]:
    subjects = [results[subject] for subject in SUBJECTS]
    rows = [["", *(subject.capitalize() for subject in SUBJECTS)]]
    for kind in (kind for kind in KINDS if kind in results["pipeline"]):
        speeds = [subject[kind]["words_per_second"] for subject in subjects]
        own = results["pipeline"][kind]
        rows += [
            [f"{kind.capitalize()} ({own['words']:,} words)", "", "", ""],
            ["  Words a second", *(f"{speed:,.0f}" for speed in speeds)],
            ["  Times the baseline", *(f"{speed / speeds[0]:.2f}" for speed in speeds)],
            ["  Heads and decoding", "", "", f"{own['heads_share']:.0%}"],
        ]
    for label, describe in (
        ("Peak memory", lambda own: _megabytes(own["peak_megabytes"])),
        ("Load time", lambda own: f"{own['load_seconds']:.1f} s"),
        ("  Times the imports", lambda own: f"{own['load_seconds'] / own['import_seconds']:.2f}"),
    ):
        rows.append([label, describe(results["baseline"]), "", describe(results["pipeline"])])
    for label, *cells in rows:
        yield (f"{label:<26}" + "".join(f"{cell:>11}" for cell in cells)).rstrip() + "\n"


def _megabytes(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.0f} MB"
