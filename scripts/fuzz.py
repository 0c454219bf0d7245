"""Feed damaged files to the parsers: python scripts/fuzz.py --seconds 600 --jobs 4 [PARSER ...]

A fault is any error but DialcorefError, a result that does not survive our own JSON, or a small
input that takes seconds. One input for each kind of fault is saved. Needs POSIX, for the timer.
To see a saved fault again: python scripts/fuzz.py PARSER --replay FILE
"""

import argparse
import io
import random
import re
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from spacy_dialcoref import DialcorefError, read
from spacy_dialcoref.formats import FORMATS
from spacy_dialcoref.formats.native import write_json
from spacy_dialcoref.formats.transcripts.turn_finding import find_turns

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "formats"
SLOW_SECONDS = 3
FRAGMENTS = [
    *(bytes([byte]) for byte in b"\n\r\t \"'\\:,;|=#_-.*&<>()[]{}09\x00\x1b\xff"),
    *b"null true [] {} -1 1e999 NaN --> <v \\ud83d ``` 0:0:0 99/99/99 Mara:".split(),
    *b"nan inf %00 %2D [1/2] [2/2] ^s1 |- |= |> @Mara #newdoc".split(),
    *(character.encode() for character in "²٣ſİ\u2028\x85\ufeff：😀"),
]
VALUE = re.compile(rb'"[^"\n]*"|\d+|\w+|\[[^\[\]]*\]|\{[^{}]*\}')
CONLL_2012 = b"""#begin document (call); part 000
call 0 0 I PRP * - - - Mara * (0)
call 0 1 met VBD * - - - Mara * -
call 0 2 my PRP$ * - - - Mara * (1|(0)
call 0 3 boss NN * - - - Mara * 1)

#end document
#begin document (call); part 001
call 1 0 Yes UH * - - - Ines * -

#end document
"""


def samples(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for name in patterns for path in sorted(FIXTURES.glob(name))]


def corpus(format: str) -> list[bytes]:
    write = FORMATS[format].write
    assert write
    dialogues = list(read(FIXTURES / "version-1.jsonl"))
    return ["".join(write(dialogues * copies)).encode() for copies in (1, 2)]


def conllua() -> list[bytes]:
    return corpus("conllua") + samples("../scoring/edge-cases/[bdms]*.key")


def markup() -> list[bytes]:
    blocks = (ROOT / "data" / "smoke.txt").read_bytes().split(b"\n\n")[1:]
    return [*blocks, b"\n\n".join(blocks[:2])]


def parquet() -> list[bytes]:
    import pyarrow.parquet

    file, rows = io.BytesIO(), [{"speaker": "Mara", "text": "The printer jammed.", "start": 1.5}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file, compression="none")
    return [file.getvalue()]


def word_document() -> list[bytes]:
    import docx

    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Mara   0:03\nThe printer jammed.")
    document.save(file)
    return [file.getvalue()]


def check_file(format: str | None, data: bytes) -> None:
    # Half of the inputs are read as `resolve` reads them, going on past a bad conversation.
    on_error = [None, lambda error: None][len(data) % 2]
    dialogues = list(read(io.BytesIO(data), format=format, on_error=on_error))
    written = "".join(write_json(dialogues))
    try:
        again = list(read(io.BytesIO(written.encode())))
    except DialcorefError as error:
        raise AssertionError(f"our JSON is refused: {error}") from None
    before, after = (
        [(t.speaker, t.text) for d in ds for t in d.turns] for ds in (dialogues, again)
    )
    assert before == after, "our JSON reads back differently"


def check_labels(data: bytes) -> None:
    text, position = data.decode(errors="replace"), 0
    for _, start, end in find_turns(text):
        assert position <= start <= end <= len(text), "turns overlap"
        assert text[start:end] == text[start:end].strip(), "a turn is not trimmed"
        position = end


PARSERS: dict[str, tuple[Callable[[], list[bytes]], Callable[[bytes], None]]] = {
    "detection": (partial(samples, "transcripts/[!e]*.*"), partial(check_file, None)),
    "labels": (partial(samples, "transcripts/*.txt"), check_labels),
    "text": (partial(samples, "transcripts/*.txt", "*/g*.md"), partial(check_file, "text")),
    "subtitles": (partial(samples, "transcripts/*.[vs][tr]t"), partial(check_file, "vtt")),
    "tables": (partial(samples, "transcripts/*.?sv"), partial(check_file, "csv")),
    "json": (partial(samples, "transcripts/[!e]*.json*"), partial(check_file, "json")),
    "our-json": (partial(samples, "version-*.jsonl"), partial(check_file, "json")),
    "conllua": (conllua, partial(check_file, "conllua")),
    "corefud": (lambda: corpus("corefud") + samples("*.conllu"), partial(check_file, "corefud")),
    "conll2012": (lambda: [CONLL_2012], partial(check_file, "conll2012")),
    "markup": (markup, partial(check_file, "markup")),
    "parquet": (parquet, partial(check_file, None)),
    "docx": (word_document, partial(check_file, None)),
}


def mutate(data: bytes, seeds: list[bytes], rng: random.Random) -> bytes:
    start = rng.randint(0, len(data))
    end = start + rng.choice([0, 1, 1, 5, 50])
    choice = rng.random()
    if choice < 0.45 and (value := VALUE.search(data, start)):
        # A whole value for another, which gets past the syntax and into the logic.
        start, end = value.span()
        new = rng.choice(rng.choice([FRAGMENTS, VALUE.findall(data[:3000]) or FRAGMENTS]))
    elif choice < 0.7:
        new = rng.choice([b"", *FRAGMENTS])
    elif choice < 0.85:
        new = rng.choice(rng.choice(seeds).splitlines(keepends=True))
    elif choice < 0.87:
        # Long runs show up anything quadratic.
        new = rng.choice([data[start:end][:5], rng.choice(FRAGMENTS)]) * 20_000
    elif choice < 0.94:
        new = rng.randbytes(rng.randint(1, 4))
    else:
        return rng.choice([data[:start], data[start:]])
    return data[:start] + new + data[end:]


def fuzz(name: str, *, seconds: float, seed: int, folder: Path) -> int:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, too_slow)
    make_seeds, check = PARSERS[name]
    try:
        seeds = make_seeds()
        # Imports happen here, off the clock.
        with suppress(DialcorefError):
            check(seeds[0])
    except ModuleNotFoundError as error:
        print(f"{name}: not fuzzed, as {error.name} is not installed", flush=True)
        return 0
    rng, faults, runs = random.Random(seed), set(), 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        data = rng.choice(seeds)
        for _ in range(rng.choice([1, 1, 2, 4])):
            data = mutate(data, seeds, rng)
        runs += 1
        signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
        try:
            check(data)
        except DialcorefError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = [frame for frame in frames if frame.name != "too_slow"][-1]
            kind = f"{name}-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if kind not in faults:
                faults.add(kind)
                folder.mkdir(parents=True, exist_ok=True)
                (folder / kind).write_bytes(data)
                print(f"  {folder / kind}: {str(error)[:150]!r}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {runs} inputs, {len(faults)} kinds of fault", flush=True)
    return len(faults)


def too_slow(*_: object) -> None:
    raise TimeoutError(f"took over {SLOW_SECONDS} seconds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    parser.add_argument("--seconds", type=float, default=600, help="for each parser")
    parser.add_argument("--jobs", type=int, default=1, help="parsers to fuzz at once")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="parse only this input")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("fuzz-faults"))
    options = parser.parse_args()
    if unknown := set(options.parsers) - set(PARSERS):
        parser.error(f"no such parser: {', '.join(sorted(unknown))}")
    if options.replay:
        for name in options.parsers or ["detection"]:
            PARSERS[name][1](options.replay.read_bytes())
        return
    run = partial(fuzz, seconds=options.seconds, seed=options.seed, folder=options.out)
    with ProcessPoolExecutor(options.jobs) as pool:
        faults = list(pool.map(run, options.parsers or PARSERS))
    sys.exit(any(faults))


if __name__ == "__main__":
    main()
