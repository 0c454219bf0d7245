"""The `score` command."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import scoring
from ..dialogue import Dialogue, is_partial
from ..errors import DialcorefError, InputError
from .output import write_output
from .scores import AsJson, WithIntervals, read_key, read_tokenised, table


def score(
    key: Annotated[Path, Argument(metavar="KEY", help="The right annotations.")],
    response: Annotated[Path, Argument(metavar="RESPONSE", help="The annotations to score.")],
    as_json: AsJson = False,
    intervals: WithIntervals = False,
    baseline: Annotated[
        Path | None,
        Option(metavar="FILE", help="Another response: add the difference, with its interval."),
    ] = None,
    remove_singletons: Annotated[
        bool, Option("--remove-singletons", help="Leave out entities of one mention.")
    ] = False,
    remove_split_antecedents: Annotated[
        bool, Option("--remove-split-antecedents", help="Ignore ElementOf.")
    ] = False,
    only_split_antecedents: Annotated[
        bool, Option("--only-split-antecedents", help="Score identity on split antecedents alone.")
    ] = False,
    use_min: Annotated[bool, Option("--min", help="Match by the key's Min attribute.")] = False,
    allow_mismatch: Annotated[
        bool,
        Option(
            "--allow-mismatch",
            help="Score a response that lacks documents or has other words, as the official "
            "scorer does.",
        ),
    ] = False,
) -> None:
    """Score a response on every track, as the Universal Anaphora scorer does."""
    if [key, response, baseline].count(Path("-")) > 1:
        raise DialcorefError("only one file can be standard input")
    mode = scoring.Mode(
        remove_singletons=remove_singletons,
        remove_split_antecedents=remove_split_antecedents,
        only_split_antecedents=only_split_antecedents,
        use_min=use_min,
    )
    keys = read_key(key)
    if any(map(is_partial, keys)):
        raise InputError("a sheet marks too few mentions; `dialcoref evaluate` takes it", key)

    def align(path: Path) -> list[tuple[Dialogue, Dialogue]]:
        responses = read_tokenised(path)
        try:
            return scoring.align(keys, responses, allow_mismatch=allow_mismatch)
        except DialcorefError as error:
            raise InputError(str(error), path) from None

    pairs = align(response)
    try:
        scores = scoring.score_pairs(pairs, mode=mode)
    except DialcorefError as error:  # Only a malformed Min in the key can fail here.
        raise InputError(str(error), key) from None
    if intervals:
        scores["intervals"] = scoring.intervals(pairs, mode=mode)
    if baseline is not None:
        others = align(baseline)
        if [one.id for one, _ in others] != [one.id for one, _ in pairs]:
            raise InputError(f"this must hold the same documents as {response}", baseline)
        scores["difference"] = scoring.difference_intervals(pairs, others, mode=mode)
    write_output([json.dumps(scores) + "\n" if as_json else table(scores)], None)
